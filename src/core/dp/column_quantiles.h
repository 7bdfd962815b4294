// Quantiles of several columns under the same weights, for many draws of those weights.
#pragma once

#include <cstddef>
#include <vector>

#include "core/matrix_view.h"
#include "core/parallel/host.h"

namespace bnp {

// A weight for each observed row, and then one for each of its own `fresh` rows. They sum to 1.
struct WeightedDraw {
  const double* weights;
  MatrixView<const double> fresh;
};

// Each column of `order` lists the observed rows, from 0, by that column's values.
void order_columns(Host& host, MatrixView<const double> observed, MatrixView<int> order);

// `out` has a row for each draw, and for each column in turn all the probabilities.
void column_quantiles(Host& host, MatrixView<const double> observed, MatrixView<const int> order,
                      const std::vector<WeightedDraw>& draws,
                      const std::vector<double>& probabilities, MatrixView<double> out);

}  // namespace bnp

#pragma once

#include <vector>

#include "feature_draws.h"
#include "measure.h"

namespace bnp {

// A univariate process whose base need only be drawn from. The values are sorted.
struct Group {
  Masses masses;
  const double* values;
  BaseSampler base;
};

// Draws of Pr(Y > X) + Pr(Y = X) / 2, with a column for each of the others as Y. Within a draw they
// all meet the same X.
void draw_superiority(Host& host, Key key, const Group& reference, const std::vector<Group>& others,
                      double tolerance, MatrixView<double> out);

}  // namespace bnp

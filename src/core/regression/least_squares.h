// The fit with fixed weights, in pieces small enough to interrupt.
#pragma once

#include <vector>

#include "core/matrix_view.h"
#include "core/parallel/host.h"

namespace bnp {

// The triangular factor of the weighted columns of `x`, and then `y`. As in R's lm(), a column that
// earlier ones determine gets no row of its own. Returns the others. `triangle` starts as zeros.
std::vector<int> reduce_design(Host& host, MatrixView<const double> x, const double* y,
                               const double* weights, MatrixView<double> triangle);

// Solves an upper triangular system, or its transpose, for each column in place.
void solve_triangle(Host& host, MatrixView<const double> root, bool transposed,
                    MatrixView<double> columns);

}  // namespace bnp

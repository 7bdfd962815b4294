#pragma once

#include "core/matrix_view.h"
#include "core/random/random.h"

namespace bnp {

// One variate in each row of `out`. The covariance may be singular.
void draw_multivariate_normal(Random& random, const double* mean, const double* covariance,
                              MatrixView<double> out);

}  // namespace bnp

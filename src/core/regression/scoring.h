// One step of Fisher scoring with fixed weights.
#pragma once

#include "core/matrix_view.h"
#include "loss.h"

namespace bnp {

// `x` has a row for each row, which `weights` scale and `counts` repeat.
struct ScoredRows {
  MatrixView<const double> x;
  const double *y, *offset, *weights, *counts;
};

// The deviance is NaN where the family has no such means. The rest are plain means over the rows:
// of the fitted mean, and of the information times the squared residual and the squared predictor.
struct ScoringSums {
  double deviance = 0, mean = 0, residual = 0, predictor = 0;
};

// Writes each row's working information, for one count, and residual.
ScoringSums score_rows(Deviance deviance, const ScoredRows& rows, const double* coefficients,
                       double* information, double* residuals);

}  // namespace bnp

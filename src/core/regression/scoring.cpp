#include "scoring.h"

namespace bnp {

ScoringSums score_rows(Deviance deviance, const ScoredRows& rows, const double* coefficients,
                       double* information, double* residuals) {
  ScoringSums sums;
  // Steps are judged by differences in the deviance, which must not be lost to rounding. Kahan's
  // sum keeps them where a long double is only a double, as on Apple's processors.
  double excess = 0;
  const std::size_t count = rows.x.rows;
  for (std::size_t i = 0; i < count; ++i) {
    double predictor = rows.offset[i];
    for (std::size_t j = 0; j < rows.x.columns; ++j) predictor += rows.x(i, j) * coefficients[j];
    const Deviance::Working row = deviance.working(rows.y[i], predictor);
    information[i] = rows.weights[i] * row.information;
    residuals[i] = row.residual;
    const double term = rows.weights[i] * rows.counts[i] * row.deviance - excess;
    const double total = sums.deviance + term;
    excess = (total - sums.deviance) - term;
    sums.deviance = total;
    sums.mean += row.mean / count;
    sums.residual += information[i] * row.residual * row.residual / count;
    sums.predictor += information[i] * predictor * predictor / count;
  }
  return sums;
}

}  // namespace bnp

#include "multivariate_normal.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>

namespace bnp {

void draw_multivariate_normal(Random& random, const double* mean, const double* covariance,
                              MatrixView<double> out) {
  const Eigen::Index size = out.columns;
  const Eigen::LDLT<Eigen::MatrixXd> factors(
      Eigen::Map<const Eigen::MatrixXd>(covariance, size, size));
  Eigen::MatrixXd root = factors.matrixL();
  root = factors.transpositionsP().transpose() * root;
  root *= factors.vectorD().cwiseMax(0).cwiseSqrt().asDiagonal();

  Eigen::MatrixXd standard(out.rows, size);
  random.normal(standard.size(), standard.data());
  for (Eigen::Index j = 0; j < size; ++j) {
    Eigen::Map<Eigen::VectorXd> column(out.column(j), out.rows);
    column.setConstant(mean[j]);
    for (Eigen::Index k = 0; k < size; ++k) {
      if (root(j, k) != 0) column += root(j, k) * standard.col(k);
    }
  }
}

}  // namespace bnp

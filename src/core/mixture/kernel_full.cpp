// A multivariate normal with a normal and inverse Wishart prior.
#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <stdexcept>

#include "kernel_normal.h"
#include "model_of.h"

namespace bnp {
namespace {

// The upper triangle by columns is the lower one by rows, which is how the vector kernels read it.
using RowMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// With the size known to the compiler, a small factorisation is several times faster.
template <int kSize>
bool factorise(double* matrix, Eigen::Index size) {
  using Matrix = Eigen::Matrix<double, kSize, kSize, Eigen::RowMajor>;
  Eigen::Map<Matrix> whole(matrix, size, size);
  Eigen::Ref<Matrix> in_place(whole);
  return Eigen::LLT<Eigen::Ref<Matrix>>(in_place).info() == Eigen::Success;
}

class FullNormal : public NormalKernel<false> {
 public:
  using NormalKernel::NormalKernel;

  void refresh(Cluster& c) {
    update_posterior(c);
    if (!(dimension_ == 2 ? factorise<2> : factorise<Eigen::Dynamic>)(c.factor.data(),
                                                                      dimension_)) {
      throw std::domain_error(
          "The covariance of a cluster must be invertible, but is singular to rounding. Drop a "
          "column that the others determine, or a row that is far out in several, or use "
          "`covariance = \"diagonal\"`.");
    }
    update_terms(c, 2 * invert_diagonal(c.factor));
  }

  // Bartlett's decomposition, arranged to give the Cholesky factor of the covariance.
  void draw(Random& random, const Cluster& c, Parameters& p) const {
    const Eigen::Index d = dimension_;
    RowMatrix bartlett(d, d),
        root = Eigen::Map<const RowMatrix>(c.factor.data(), d, d).triangularView<Eigen::Lower>();
    root.diagonal() = root.diagonal().cwiseInverse();
    random.normal(d * d, bartlett.data());
    const Eigen::VectorXd standard = bartlett.diagonal();
    for (Eigen::Index j = 0; j < d; ++j) {
      bartlett(j, j) =
          std::sqrt(2 * std::max(1e-100, random.gamma((prior_.df + c.size - d + j + 1) / 2)));
    }
    root = root.lazyProduct(invert_lower(bartlett)).eval();
    const RowMatrix whitening = invert_lower(root);
    const Eigen::VectorXd centre =
        Eigen::Map<const Eigen::VectorXd>(c.centre.data(), d) +
        root.lazyProduct(standard) / std::sqrt(prior_.mean_weight + c.size);
    const Eigen::VectorXd gap = centre - Eigen::Map<const Eigen::VectorXd>(prior_.mean.data(), d);
    p.distance = whitening.lazyProduct(gap).squaredNorm();
    p.precisions.resize(d);
    for (Eigen::Index j = 0; j < d; ++j) p.precisions[j] = whitening.col(j).squaredNorm();
    p.centre.assign(centre.data(), centre.data() + d);
    p.factor.assign(root.data(), root.data() + d * d);
    p.constant = -invert_diagonal(p.factor) - d * kLogRootTwoPi;
  }

 private:
  static RowMatrix invert_lower(const RowMatrix& matrix) {
    return matrix.triangularView<Eigen::Lower>().solve(
        RowMatrix::Identity(matrix.rows(), matrix.rows()));
  }

  // Returns the log of the product that the diagonal had.
  double invert_diagonal(std::vector<double>& factor) const {
    LogProduct determinant;
    for (std::size_t j = 0; j < dimension_; ++j) {
      determinant.times(factor[at(j, j)]);
      factor[at(j, j)] = 1 / factor[at(j, j)];
    }
    return determinant.value();
  }
};

}  // namespace

std::unique_ptr<MixtureModel> full_normal_model(const NormalSettings& settings,
                                                std::size_t observations) {
  return std::make_unique<ModelOf<FullNormal>>(FullNormal(settings, observations));
}

}  // namespace bnp

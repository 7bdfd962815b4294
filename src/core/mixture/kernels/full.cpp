// A multivariate normal with a normal and inverse Wishart prior.
#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <stdexcept>

#include "core/mixture/model_of.h"
#include "normal.h"

namespace bnp {
namespace {

// The upper triangle by columns is the lower one by rows, which is how the vector routines read it.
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
    if (!factorise_keeping_digits(c.factor)) factorise_far_cluster(c);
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
  // A pivot below this share of its diagonal element has lost half its digits.
  static constexpr double kLeastPivot = 1e-9;

  bool factorise_keeping_digits(std::vector<double>& matrix) const {
    double diagonal[kMostFullDimensions];
    for (std::size_t j = 0; j < dimension_; ++j) diagonal[j] = matrix[at(j, j)];
    bool kept =
        (dimension_ == 2 ? factorise<2> : factorise<Eigen::Dynamic>)(matrix.data(), dimension_);
    for (std::size_t j = 0; j < dimension_; ++j) {
      kept &= matrix[at(j, j)] * matrix[at(j, j)] > kLeastPivot * diagonal[j];
    }
    return kept;
  }

  // A cluster far from the prior's mean has a shift that swamps the rest of its scale, so that is
  // added to the factor instead. While a far row shares a cluster with others, which has next to no
  // posterior mass, the scatter itself is singular to rounding and needs a ridge.
  void factorise_far_cluster(Cluster& c) const {
    const Eigen::Index d = dimension_;
    update_posterior(c, false);
    Eigen::Map<RowMatrix> matrix(c.factor.data(), d, d);
    Eigen::LLT<RowMatrix> factors(matrix);
    for (double ridge = 1e-14; factors.info() != Eigen::Success; ridge *= 100) {
      if (ridge > 1e100) throw std::domain_error("The covariance of a cluster must be finite.");
      matrix.diagonal() *= 1 + ridge;
      factors.compute(matrix);
    }
    Eigen::VectorXd gap(d);
    for (Eigen::Index j = 0; j < d; ++j) gap[j] = shift(c, j);
    if (c.size > 0) factors.rankUpdate(gap, shift_weight(c));
    matrix = factors.matrixLLT();
  }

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

// A multivariate normal with a normal and inverse Wishart prior.
#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <stdexcept>

#include "normal.h"
#include "product.h"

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
    RowMatrix bartlett(d, d), root = root_of(c);
    random.normal(d * d, bartlett.data());
    const Eigen::VectorXd standard = bartlett.diagonal();
    for (Eigen::Index j = 0; j < d; ++j) {
      bartlett(j, j) =
          std::sqrt(2 * std::max(1e-100, random.gamma((df() + c.size - d + j + 1) / 2)));
    }
    root = root.lazyProduct(invert_lower(bartlett)).eval();
    const RowMatrix whitening = invert_lower(root);
    const Eigen::VectorXd centre =
        Eigen::Map<const Eigen::VectorXd>(c.centre.data(), d) +
        root.lazyProduct(standard) / std::sqrt(prior_.mean_weight + c.size);
    const Eigen::VectorXd gap = centre - Eigen::Map<const Eigen::VectorXd>(prior_.mean.data(), d);
    p.distance = whitening.lazyProduct(gap).squaredNorm();
    store_precision(whitening, p.precision);
    p.centre.assign(centre.data(), centre.data() + d);
    p.factor.assign(root.data(), root.data() + d * d);
    p.constant = -invert_diagonal(p.factor) - d * kLogRootTwoPi;
  }

  void marginalise(Cluster& c, OpenCells& missing, Points& points) const {
    std::vector<double> precision;
    store_precision(invert_lower(root_of(c)), precision);
    marginalise_with(std::move(precision), c, missing, points);
  }

  void learn(Random& random, const std::vector<Cluster*>& clusters) {
    if (prior_.learn_df) learn_df(random, clusters);
    drawn_.resize(clusters.size());
    for (std::size_t k = 0; k < clusters.size(); ++k) draw(random, *clusters[k], drawn_[k]);
    learn_given_atoms(random);
    if (prior_.learn_mean) learn_mean(random);
    if (prior_.learn_correlation) learn_whole_scale(random);
  }

 private:
  // A Metropolis step with the parameters integrated out, which would otherwise pin it. The prior
  // of the extra degrees falls as 1 / (extra + 2), so each doubling is about as likely as another.
  void learn_df(Random& random, const std::vector<Cluster*>& clusters) {
    const std::size_t before = extra_df_, step = std::size_t{1} << random.index(7);
    const std::size_t proposed = random.uniform() < 0.5 ? before + step : before - step;
    if (proposed > kMostExtraDf) return;
    const auto log_target = [&] {
      double sum = -std::log(extra_df_ + 2.0);
      for (const Cluster* c : clusters) sum += log_marginal(*c);
      return sum;
    };
    const auto move_to = [&](std::size_t extra) {
      const double factor = (prior_.df + extra) / df();
      for (double& element : prior_.scale) element *= factor;
      extra_df_ = extra;
      refresh(empty_);
      for (Cluster* c : clusters) refresh(*c);
    };
    const double needed = log_target() + std::log(random.uniform());
    move_to(proposed);
    if (!(log_target() > needed)) move_to(before);
  }

  // Fixed at the medians, it would pull small clusters off the plane that correlated columns lie
  // near.
  void learn_mean(Random& random) {
    constexpr double kHyperpriorPrecision = 0.01;
    const Eigen::Index d = dimension_;
    RowMatrix precision = kHyperpriorPrecision * RowMatrix::Identity(d, d);
    Eigen::VectorXd pull = Eigen::VectorXd::Zero(d), noise(d);
    for (const Parameters& p : drawn_) {
      const Eigen::Map<const RowMatrix> own(p.precision.data(), d, d);
      precision += prior_.mean_weight * own;
      pull += prior_.mean_weight *
              own.lazyProduct(Eigen::Map<const Eigen::VectorXd>(p.centre.data(), d));
    }
    if (!factorise<Eigen::Dynamic>(precision.data(), d)) return;
    const RowMatrix whitening = invert_lower(precision);
    random.normal(d, noise.data());
    noise += whitening.lazyProduct(pull);
    Eigen::Map<Eigen::VectorXd>(prior_.mean.data(), d) = whitening.transpose().lazyProduct(noise);
  }

  // Its correlation matrix is uniform (Lewandowski, Kurowicka and Joe 2009). That prior is
  // Wishart's but for a power of each diagonal element, which one gamma variate apiece removes.
  void learn_whole_scale(Random& random) {
    const Eigen::Index d = dimension_;
    RowMatrix rate = RowMatrix::Zero(d, d), bartlett(d, d);
    for (const Parameters& p : drawn_)
      rate += Eigen::Map<const RowMatrix>(p.precision.data(), d, d);
    random.normal(d * d, bartlett.data());
    for (Eigen::Index j = 0; j < d; ++j) {
      rate(j, j) += 1 / stretch() + 2 * random.gamma(d / 2.0) / prior_.scale[at(j, j)];
      bartlett(j, j) = std::sqrt(2 * random.gamma((d + 1 + df() * drawn_.size() - j) / 2));
    }
    const Eigen::LLT<RowMatrix> factors(rate);
    if (factors.info() != Eigen::Success) return;
    const RowMatrix root = invert_lower(factors.matrixLLT())
                               .transpose()
                               .lazyProduct(RowMatrix(bartlett.triangularView<Eigen::Lower>()));
    const RowMatrix scale = root.lazyProduct(root.transpose());
    std::vector<double> drawn(scale.data(), scale.data() + d * d), factor = drawn;
    if (scale.diagonal().minCoeff() > kFloor && factorise_keeping_digits(factor))
      prior_.scale = drawn;
  }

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

  // The lower Cholesky factor of a cluster's scale.
  RowMatrix root_of(const Cluster& c) const {
    RowMatrix root = Eigen::Map<const RowMatrix>(c.factor.data(), dimension_, dimension_)
                         .triangularView<Eigen::Lower>();
    root.diagonal() = root.diagonal().cwiseInverse();
    return root;
  }

  static void store_precision(const RowMatrix& whitening, std::vector<double>& precision) {
    precision.resize(whitening.size());
    Eigen::Map<RowMatrix>(precision.data(), whitening.rows(), whitening.rows()) =
        whitening.transpose().lazyProduct(whitening);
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

  Cluster empty_ = empty_cluster();
};

}  // namespace

std::unique_ptr<MixtureModel> full_model(const KernelSettings& settings) {
  return model_around<FullNormal>(settings);
}

}  // namespace bnp

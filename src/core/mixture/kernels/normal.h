// What the two normal kernels share. The data are standardised, so the hyperpriors need no units.
#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "atoms.h"
#include "core/math/special.h"
#include "core/mixture/cells/open_cells.h"
#include "core/mixture/model.h"
#include "core/mixture/points.h"

namespace bnp {

// Sums are of distances from the cluster's first member, so a tight cluster keeps its digits. The
// diagonal kernel has `dimension` squares and factors; the full one has matrices, of which it uses
// the upper triangle.
template <bool kDiagonal>
class NormalKernel {
 public:
  struct Cluster {
    std::size_t size = 0;
    std::vector<double> origin, sums, squares, centre, factor;
    double log_determinant = 0;
    StudentTerms terms[2] = {};
  };

  using Parameters = NormalAtom;

  explicit NormalKernel(const KernelSettings& settings)
      : prior_(settings.normal),
        dimension_(settings.dimension()),
        block_(kDiagonal ? 1 : dimension_),
        width_(settings.width()),
        log_weights_(std::min(settings.observations + 2, kMostRemembered), kNotANumber) {
    std::vector<double> sums(settings.observations + 2 + prior_.learn_df * kMostExtraDf);
    for (std::size_t n = 0; n + 1 < sums.size() && dimension_ > 0; ++n) {
      const double step = log_rising((prior_.df + n + 1 - block_) / 2, block_ / 2.0);
      sums[n + 1] = sums[n] + step * (dimension_ / block_) - dimension_ * std::log(kPi) / 2;
    }
    log_gammas_ = std::make_shared<const std::vector<double>>(std::move(sums));
  }

  Cluster empty_cluster() const {
    const std::vector<double> vector(dimension_), matrix(dimension_ * block_);
    return {0, vector, vector, matrix, vector, matrix};
  }

  void add(Cluster& c, Point x, int sign) const {
    if (c.size == 0) {
      clear(c);
      for (std::size_t j = 0; j < dimension_; ++j) c.origin[j] = x[j];
    }
    c.size += sign;
    for (std::size_t j = 0; j < dimension_; ++j) {
      const double gap = sign * (x[j] - c.origin[j]);
      c.sums[j] += gap;
      for (std::size_t k = first_partner(j); k <= j; ++k)
        c.squares[at(k, j)] += gap * (x[k] - c.origin[k]);
    }
  }

  void absorb(Cluster& c, const Cluster& other) const {
    c.size += other.size;
    for (std::size_t j = 0; j < dimension_; ++j) {
      const double shift = other.origin[j] - c.origin[j], sum = other.sums[j] + other.size * shift;
      c.sums[j] += sum;
      for (std::size_t k = first_partner(j); k <= j; ++k) {
        c.squares[at(k, j)] +=
            other.squares[at(k, j)] + other.sums[k] * shift + (other.origin[k] - c.origin[k]) * sum;
      }
    }
  }

  double log_marginal(const Cluster& c) const {
    return log_gammas(c.size) - log_gammas(0) +
           dimension_ * (log_weight(0) - log_weight(c.size)) / 2 +
           (df() * prior_log_determinant_ - (df() + c.size) * c.log_determinant) / 2;
  }

  void log_predictive(const Cluster& c, const BlockQuery& query, double* out) const {
    routines().student_logs({dimension_, kDiagonal, c.centre.data(), c.factor.data(), width_},
                            c.terms, query, out);
  }

  void log_density(const Parameters& p, double offset, BlockRun run, double* out) const {
    routines().normal_logs({dimension_, kDiagonal, p.centre.data(), p.factor.data(), width_},
                           p.constant + offset, run, out);
  }

  static double log_peak(const Cluster& c) { return c.terms[0].constant; }
  static double log_peak(const Parameters& p) { return p.constant; }

  static AtomParts parts(const Parameters& p) { return {p, nullptr, nullptr}; }

  bool learns() const { return prior_.learn_mean_weight || prior_.learn_scale; }

  // Of the logs of the hyperparameters, which is the scale that they vary on.
  double log_hyperprior() const {
    const auto term = [](double value) { return (std::log(value) - value) / 2 - kLogRootTwoPi; };
    double sum = prior_.learn_mean_weight ? term(prior_.mean_weight) : 0;
    for (std::size_t j = 0; j < dimension_ && prior_.learn_scale; ++j)
      sum += term(prior_.scale[at(j, j)] / stretch());
    return sum;
  }

  // The mean, then the sums of squares about it.
  void save(const Cluster& c, std::vector<double>& out) const {
    const double size = std::max<std::size_t>(c.size, 1);
    for (std::size_t j = 0; j < dimension_; ++j) out.push_back(c.origin[j] + c.sums[j] / size);
    for (std::size_t j = 0; j < dimension_; ++j) {
      for (std::size_t k = first_partner(j); k <= j; ++k) {
        out.push_back(c.squares[at(k, j)] - c.sums[k] * c.sums[j] / size);
      }
    }
  }

  // Returns where its numbers end, as restore_hyperparameters() does.
  const double* restore(Cluster& c, const double* from) const {
    clear(c);
    for (std::size_t j = 0; j < dimension_; ++j) c.origin[j] = *from++;
    for (std::size_t j = 0; j < dimension_; ++j) {
      for (std::size_t k = first_partner(j); k <= j; ++k) c.squares[at(k, j)] = *from++;
    }
    return from;
  }

  void save_hyperparameters(std::vector<double>& out) const {
    out.push_back(prior_.mean_weight);
    for (std::size_t j = 0; j < dimension_; ++j) out.push_back(prior_.scale[at(j, j)]);
    if (prior_.learn_df) out.push_back(df());
    if (prior_.learn_mean) out.insert(out.end(), prior_.mean.begin(), prior_.mean.end());
    for (std::size_t j = 0; j < dimension_ && prior_.learn_correlation; ++j) {
      for (std::size_t k = 0; k < j; ++k) out.push_back(prior_.scale[at(k, j)]);
    }
  }

  const double* restore_hyperparameters(const double* from) {
    prior_.mean_weight = *from++;
    for (std::size_t j = 0; j < dimension_; ++j) prior_.scale[at(j, j)] = *from++;
    if (prior_.learn_df) extra_df_ = std::lround(*from++ - prior_.df);
    for (std::size_t j = 0; j < dimension_ && prior_.learn_mean; ++j) prior_.mean[j] = *from++;
    for (std::size_t j = 0; j < dimension_ && prior_.learn_correlation; ++j) {
      for (std::size_t k = 0; k < j; ++k) prior_.scale[at(k, j)] = *from++;
    }
    forget_weights();
    return from;
  }

 protected:
  // With so many more, the clusters all but share one covariance.
  static constexpr std::size_t kMostExtraDf = 256;
  // Keeps data that lie in a plane from drawing the scale down to 0. A Gibbs draw that is refused
  // below it leaves the floored posterior invariant.
  static constexpr double kFloor = 1e-12;

  double df() const { return prior_.df + extra_df_; }
  // A full scale over the degrees of freedom is a typical covariance. With the hyperprior on the
  // scale itself, many columns would rule out one cluster as wide as the data.
  double stretch() const { return kDiagonal ? 1 : df(); }

  // Given `drawn_`. Each has a Gamma(1/2, 1/2) hyperprior, the scale's before it is stretched.
  void learn_given_atoms(Random& random) {
    const auto redraw = [&](double& value, double rate, double shape_each, const auto& statistic) {
      for (const Parameters& p : drawn_) rate += statistic(p) / 2;
      const double drawn = random.gamma(0.5 + shape_each * drawn_.size() / 2) / rate;
      if (drawn > kFloor) value = drawn;
    };
    if (prior_.learn_mean_weight) {
      redraw(prior_.mean_weight, 0.5, dimension_, [](const Parameters& p) { return p.distance; });
      forget_weights();
    }
    if (!prior_.learn_scale || prior_.learn_correlation) return;
    for (std::size_t j = 0; j < dimension_; ++j) {
      redraw(prior_.scale[at(j, j)], 0.5 / stretch(), df(),
             [&](const Parameters& p) { return p.precision[at(j, j)]; });
    }
  }

  // For marginalise(), given the inverse of the cluster's scale. A margin of Student's law has the
  // same distance, where the missing cells are centred.
  void marginalise_with(std::vector<double> precision, Cluster& c, OpenCells& missing,
                        Points& points) const {
    StudentTerms& terms = c.terms[0];
    const double count = missing.count(), half_block = kDiagonal ? 0.5 : count / 2;
    terms.constant += missing.centre({c.centre, {}, 0, std::move(precision)}, points) -
                      count / 2 *
                          (std::log(2 * terms.slope) +
                           log_rising(-terms.power - half_block, half_block) / half_block);
    if (!kDiagonal) terms.power += half_block;
  }

  // The mean of a cluster less the prior's. Its square times shift_weight() adds to the scale.
  double shift(const Cluster& c, std::size_t j) const {
    return c.origin[j] - prior_.mean[j] + c.sums[j] * (1.0 / c.size);
  }
  double shift_weight(const Cluster& c) const {
    return c.size * (prior_.mean_weight / (prior_.mean_weight + c.size));
  }

  // Sets the posterior's centre, and leaves its scale matrix in `factor`.
  void update_posterior(Cluster& c, bool with_shift = true) const {
    if (c.size == 0) {
      c.centre = prior_.mean;
      c.factor = prior_.scale;
      return;
    }
    const double per_member = 1.0 / c.size,
                 prior_share = prior_.mean_weight / (prior_.mean_weight + c.size);
    const double weight = with_shift ? shift_weight(c) : 0;
    for (std::size_t j = 0; j < dimension_; ++j) {
      const double gap = shift(c, j);
      c.centre[j] = c.origin[j] + (c.sums[j] * per_member - prior_share * gap);
      for (std::size_t k = first_partner(j); k <= j; ++k) {
        const double scatter = c.squares[at(k, j)] - c.sums[k] * c.sums[j] * per_member;
        c.factor[at(k, j)] = prior_.scale[at(k, j)] + (k == j ? std::max(0.0, scatter) : scatter) +
                             weight * gap * shift(c, k);
      }
    }
  }

  // The predictive of an outsider, and of a member given the rest.
  void update_terms(Cluster& c, double log_determinant) {
    c.log_determinant = log_determinant;
    if (c.size == 0) prior_log_determinant_ = log_determinant;
    const double weight = prior_.mean_weight + c.size, df = this->df() + c.size;
    const auto constant = [&](std::size_t n) {
      return log_gammas(n + 1) - log_gammas(n) +
             (dimension_ * (log_weight(n) - log_weight(n + 1)) - log_determinant) / 2;
    };
    c.terms[0] = {constant(c.size), -(df + 1) / 2, weight / (weight + 1)};
    c.terms[1] = c.size == 0
                     ? c.terms[0]
                     : StudentTerms{constant(c.size - 1), (df - 1) / 2, -weight / (weight - 1)};
  }

  std::size_t at(std::size_t k, std::size_t j) const { return kDiagonal ? j : k + j * dimension_; }

  NormalSettings prior_;
  // `block_` coordinates share one covariance matrix.
  std::size_t dimension_, block_, width_;
  std::size_t extra_df_ = 0;
  std::vector<Parameters> drawn_;

 private:
  // Small clusters change most often, and forgetting a longer table would cost more than its logs.
  static constexpr std::size_t kMostRemembered = 4096;

  static std::size_t first_partner(std::size_t j) { return kDiagonal ? j : 0; }

  static void clear(Cluster& c) {
    std::fill(c.sums.begin(), c.sums.end(), 0.0);
    std::fill(c.squares.begin(), c.squares.end(), 0.0);
  }

  double log_gammas(std::size_t n) const { return (*log_gammas_)[n + extra_df_]; }
  double log_weight(std::size_t n) const {
    if (n >= log_weights_.size()) return std::log(prior_.mean_weight + n);
    if (std::isnan(log_weights_[n])) log_weights_[n] = std::log(prior_.mean_weight + n);
    return log_weights_[n];
  }
  void forget_weights() { std::fill(log_weights_.begin(), log_weights_.end(), kNotANumber); }

  double prior_log_determinant_ = 0;
  // The part of the log marginal that depends on the size alone.
  std::shared_ptr<const std::vector<double>> log_gammas_;
  mutable std::vector<double> log_weights_;
};

// The log of a product of positive numbers, with few logarithms.
class LogProduct {
 public:
  void times(double x) {
    product_ *= x;
    if (product_ < 1e-100 || product_ > 1e100) logs_ += std::log(std::exchange(product_, 1));
  }
  double value() const { return logs_ + std::log(product_); }

 private:
  double product_ = 1, logs_ = 0;
};

}  // namespace bnp

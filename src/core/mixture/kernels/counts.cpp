// Poisson counts with a gamma prior, and binomial counts with a beta prior.
#include <cmath>

#include "core/dirichlet/dirichlet.h"
#include "core/mixture/model_of.h"

namespace bnp {
namespace {

// An observation is two numbers that add up over a cluster, and then the log of the part of its
// mass that is free of the parameter. `Family` gives the rest.
template <typename Family>
class CountKernel {
 public:
  struct Cluster {
    std::size_t size = 0;
    double sums[3] = {};
    // The learned hyperparameter, as refresh() found it.
    double prior_second = 0;
  };
  // The mean or the probability, and what each of the two numbers adds to the log mass.
  struct Parameters {
    double value, per_first, per_second;
  };

  CountKernel(double first, double second, bool learns)
      : first_(first), second_(second), learns_(learns), typical_second_(second) {}

  Cluster empty_cluster() const { return {}; }
  void refresh(Cluster& c) const {
    if (c.size == 0) c = {};
    c.prior_second = second_;
  }
  void add(Cluster& c, Point x, int sign) const {
    refresh(c);
    c.size += sign;
    for (int j = 0; j < 3; ++j) c.sums[j] += sign * x[j];
  }
  void absorb(Cluster& c, const Cluster& other) const {
    c.size += other.size;
    for (int j = 0; j < 3; ++j) c.sums[j] += other.sums[j];
  }

  double log_marginal(const Cluster& c) const {
    return c.sums[2] + Family::log_evidence(first_, c.prior_second, c.sums[0], c.sums[1]);
  }
  void log_predictive(const Cluster& c, const BlockQuery& query, double* out) const {
    for (std::size_t i = 0; i < query.blocks * kBlockSize; ++i) {
      const std::size_t lane = i % kBlockSize;
      const Point x{query.block + 3 * (i - lane) + lane};
      const bool member = query.labels[lane] == query.label;
      out[i] = query.offset[member] + x[2] +
               Family::log_evidence(first_ + (c.sums[0] - member * x[0]),
                                    c.prior_second + (c.sums[1] - member * x[1]), x[0], x[1]);
    }
  }

  void draw(Random& random, const Cluster& c, Parameters& p) const {
    Family::draw(random, first_ + c.sums[0], second_ + c.sums[1], p.value, p.per_second);
    p.per_first = std::log(std::max(p.value, 1e-300));
  }
  void log_density(const Parameters& p, double offset, BlockRun run, double* out) const {
    for (std::size_t b = 0; b < run.blocks; ++b) {
      for (std::size_t lane = 0; lane < kBlockSize; ++lane) {
        const Point x{run.first + 3 * b * kBlockSize + lane};
        out[b * run.out_stride + lane] = offset + x[2] + x[0] * p.per_first + x[1] * p.per_second;
      }
    }
  }
  static double log_peak(const Cluster&) { return 0; }
  static double log_peak(const Parameters&) { return 0; }
  double cdf(const Parameters& p, Point x) const { return Family::cdf(p.value, x[0], x[1]); }

  // Only the Poisson kernel learns, and it learns its rate.
  bool learns() const { return learns_; }
  void learn(Random& random, const std::vector<Parameters>& clusters) {
    double rate = 1 / typical_second_;
    for (const Parameters& p : clusters) rate += p.value;
    second_ = random.gamma(1 + first_ * clusters.size()) / rate;
  }

  double log_hyperprior() const {
    return learns_ ? std::log(second_ / typical_second_) - second_ / typical_second_ : 0;
  }

  void save(const Cluster& c, std::vector<double>& out) const {
    out.insert(out.end(), c.sums, c.sums + 2);
  }
  void restore(Cluster& c, const double* from) const { std::copy_n(from, 2, c.sums); }
  void save_hyperparameters(std::vector<double>& out) const {
    out.insert(out.end(), {first_, second_});
  }
  void restore_hyperparameters(const double* from) { second_ = from[1]; }

 private:
  double first_, second_;
  bool learns_;
  double typical_second_;
};

// The two numbers are the count and 1.
struct Poisson {
  static double log_evidence(double shape, double rate, double count, double exposure) {
    return log_rising(shape, count) - shape * std::log1p(exposure / rate) -
           count * std::log(rate + exposure);
  }
  static void draw(Random& random, double shape, double rate, double& mean, double& per_second) {
    mean = random.gamma(shape) / rate;
    per_second = -mean;
  }
  static double cdf(double mean, double count, double) {
    return gamma_tail(count + 1, mean, Tail::upper);
  }
};

// The two numbers are the successes and the failures.
struct Binomial {
  static double log_evidence(double a, double b, double successes, double failures) {
    return log_rising(a, successes) + log_rising(b, failures) -
           log_rising(a + b, successes + failures);
  }
  static void draw(Random& random, double a, double b, double& p, double& per_second) {
    const double shapes[] = {a, b};
    double shares[2];
    DirichletSampler().draw(random, shapes, false, {shares, 1, 2});
    p = shares[0];
    per_second = std::log(std::max(shares[1], 1e-300));
  }
  static double cdf(double p, double successes, double failures) {
    return failures == 0 ? 1 : beta_tail(successes + 1, failures, p, Tail::upper);
  }
};

static_assert(kHasCdf<CountKernel<Poisson>> && kHasCdf<CountKernel<Binomial>>);

}  // namespace

std::unique_ptr<MixtureModel> poisson_model(double shape, double rate, bool learn_rate) {
  return std::make_unique<ModelOf<CountKernel<Poisson>>>(
      CountKernel<Poisson>(shape, rate, learn_rate));
}

std::unique_ptr<MixtureModel> binomial_model(double shape1, double shape2) {
  return std::make_unique<ModelOf<CountKernel<Binomial>>>(
      CountKernel<Binomial>(shape1, shape2, false));
}

}  // namespace bnp

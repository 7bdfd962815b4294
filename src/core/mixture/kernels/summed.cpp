// The two numbers of a cell, and the two hyperparameters:
//   poisson   the count and the exposure; a gamma's shape and rate. A learned rate has an
//             exponential hyperprior whose mean is the rate given.
//   binomial  the successes and the failures; a beta's shapes.
//   effect    y / v and 1 / v, for an estimate y of known variance v; a normal's mean and
//             deviation. The data are standardised, so the hyperpriors need no units.
#include "summed.h"

#include <algorithm>
#include <cmath>

#include "core/dirichlet/dirichlet.h"
#include "core/random/truncated_normal.h"

namespace bnp {
namespace {

// The base's mean is normal, and its deviation half normal, with these deviations.
constexpr double kMeanSpread = 100, kDeviationSpread = 2;

// Of its log.
double log_deviation_prior(double deviation) {
  return std::log(deviation) - std::pow(deviation / kDeviationSpread, 2) / 2;
}

// Of the numbers x and y, under a prior that is worth the numbers a and b.
double log_evidence(SummedFamily family, double a, double b, double x, double y) {
  if (family == SummedFamily::poisson)
    return log_rising(a, x) - a * std::log1p(y / b) - x * std::log(b + y);
  if (family == SummedFamily::binomial)
    return log_rising(a, x) + log_rising(b, y) - log_rising(a + b, x + y);
  return ((x * x + a * (2 * x - y * a / b)) / (b + y) - std::log1p(y / b)) / 2;
}

}  // namespace

Summed::Summed(const KernelSettings& settings, std::size_t part)
    : prior_(settings.summed[part]),
      typical_second_(prior_.second),
      column_(settings.first_sum(part)),
      width_(settings.width()) {}

void Summed::refresh(Cluster& c) const {
  const bool effect = prior_.family == SummedFamily::effect;
  c.prior[1] = effect ? 1 / (prior_.second * prior_.second) : prior_.second;
  c.prior[0] = prior_.first * (effect ? c.prior[1] : 1);
}

double Summed::log_marginal(const Cluster& c) const {
  return c.sums[2] + log_evidence(prior_.family, c.prior[0], c.prior[1], c.sums[0], c.sums[1]);
}

void Summed::add_log_predictive(const Cluster& c, const BlockQuery& query, double* out) const {
  for (std::size_t block = 0; block < query.blocks; ++block, out += kBlockSize) {
    const double* cells = query.block + (width_ * block + column_) * kBlockSize;
    if (prior_.family == SummedFamily::effect) {
      routines().add_effect_logs(c.prior, c.sums, query, cells, out);
    } else {
      routines().add_count_logs(prior_.family == SummedFamily::binomial, c.prior, c.sums, query,
                                cells, out);
    }
  }
}

void Summed::draw(Random& random, const Cluster& c, SummedAtom& p) const {
  const double posterior[] = {c.prior[0] + c.sums[0], c.prior[1] + c.sums[1]};
  const auto log_of = [](double x) { return std::log(std::max(x, 1e-300)); };
  if (prior_.family == SummedFamily::poisson) {
    const double mean = random.gamma(posterior[0]) / posterior[1];
    p = {mean, log_of(mean), -mean};
  } else if (prior_.family == SummedFamily::binomial) {
    double shares[2];
    DirichletSampler().draw(random, posterior, false, {shares, 1, 2});
    p = {shares[0], log_of(shares[0]), log_of(shares[1])};
  } else {
    const double effect = posterior[0] / posterior[1] +
                          truncated_normal(random, -kInfinity, kInfinity) / std::sqrt(posterior[1]);
    p = {effect, effect, -effect * effect / 2};
  }
}

void Summed::add_log_density(const SummedAtom& p, BlockRun run, double* out) const {
  for (std::size_t b = 0; b < run.blocks; ++b) {
    for (std::size_t lane = 0; lane < kBlockSize; ++lane) {
      const Point x{run.first + (width_ * b + column_) * kBlockSize + lane};
      out[b * run.out_stride + lane] += x[2] + x[0] * p.per_first + x[1] * p.per_second;
    }
  }
}

void Summed::learn(Random& random, const std::vector<Cluster*>& clusters) {
  if (prior_.family == SummedFamily::effect) return learn_base(random, clusters);
  double rate = 1 / typical_second_;
  for (const Cluster* c : clusters) {
    SummedAtom atom;
    draw(random, *c, atom);
    rate += atom.value;
  }
  prior_.second = random.gamma(1 + prior_.first * clusters.size()) / rate;
}

// The clusters' effects are integrated out, so a small deviation does not trap itself. Its log
// takes a slice step (Neal 2003) from a random window that spans all its likely values.
void Summed::learn_base(Random& random, const std::vector<Cluster*>& clusters) {
  constexpr double kWindow = 6;
  const auto log_target = [&](double deviation) {
    const double precision = 1 / (deviation * deviation);
    double sum = log_deviation_prior(deviation);
    for (const Cluster* c : clusters)
      sum +=
          log_evidence(prior_.family, prior_.first * precision, precision, c->sums[0], c->sums[1]);
    return sum;
  };
  if (prior_.learn_second) {
    const double level = log_target(prior_.second) + std::log(random.uniform());
    double low = -kWindow * random.uniform(), high = low + kWindow, step;
    do {
      step = low + (high - low) * random.uniform();
      (step < 0 ? low : high) = step;
    } while (log_target(prior_.second * std::exp(step)) < level);
    prior_.second *= std::exp(step);
  }
  if (!prior_.learn_first) return;
  double precision = 1 / (kMeanSpread * kMeanSpread), sum = 0;
  for (const Cluster* c : clusters) {
    const double shrink = 1 / (1 + c->sums[1] * prior_.second * prior_.second);
    precision += shrink * c->sums[1];
    sum += shrink * c->sums[0];
  }
  prior_.first = sum / precision + random.normal() / std::sqrt(precision);
}

double Summed::log_hyperprior() const {
  if (prior_.family == SummedFamily::effect) {
    return (prior_.learn_second ? log_deviation_prior(prior_.second) : 0) -
           prior_.learn_first * std::pow(prior_.first / kMeanSpread, 2) / 2;
  }
  const double ratio = prior_.second / typical_second_;
  return learns() ? std::log(ratio) - ratio : 0;
}

void Summed::save_hyperparameters(std::vector<double>& out) const {
  out.insert(out.end(), {prior_.first, prior_.second});
}

const double* Summed::restore_hyperparameters(const double* from) {
  prior_.first = from[0];
  prior_.second = from[1];
  return from + 2;
}

double count_tail(SummedFamily family, double value, double size, double count, Tail tail) {
  count = std::floor(count);
  const bool poisson = family == SummedFamily::poisson;
  if (count < 0 || count >= (poisson ? kInfinity : size))
    return (count < 0) == (tail == Tail::upper);
  return poisson ? gamma_tail(count + 1, value * size, opposite(tail))
                 : beta_tail(count + 1, size - count, value, opposite(tail));
}

}  // namespace bnp

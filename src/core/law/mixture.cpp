// A finite mixture of laws.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "law.h"

namespace bnp {
namespace {

class Mixture final : public Law {
 public:
  Mixture(std::vector<LawPointer> parts, std::vector<double> weights)
      : parts_(std::move(parts)), weights_(std::move(weights)) {
    std::vector<Atom> indices;
    for (std::size_t i = 0; i < parts_.size(); ++i) indices.push_back({1.0 * i, weights_[i]});
    chooser_ = make_finite_law(std::move(indices));
  }

  Kind kind() const override {
    const Kind first = parts_.front()->kind();
    const auto same = [first](const LawPointer& part) { return part->kind() == first; };
    return std::all_of(parts_.begin(), parts_.end(), same) ? first : Kind::mixed;
  }

  bool thread_safe() const override {
    return std::all_of(parts_.begin(), parts_.end(),
                       [](const LawPointer& part) { return part->thread_safe(); });
  }

  double log_density(double x) const override {
    double sum = -kInfinity;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      sum = log_add(sum, std::log(weights_[i]) + parts_[i]->log_density(x));
    }
    return sum;
  }

  double tail(double x, Tail side) const override {
    tails(&x, 1, side);
    return x;
  }

  void tails(double* x, std::size_t count, Tail side) const override {
    const std::vector<double> points(x, x + count);
    std::fill_n(x, count, 0.0);
    double total = 0;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      std::vector<double> part = points;
      parts_[i]->tails(part.data(), count, side);
      for (std::size_t j = 0; j < count; ++j) x[j] += weights_[i] * part[j];
      total += weights_[i];
    }
    // The weights sum to 1 only up to rounding, and a whole tail has to be exactly 1.
    for (std::size_t j = 0; j < count; ++j) x[j] /= total;
  }

  double quantile(double p, Tail side) const override {
    double low = kInfinity, high = -kInfinity;
    for (const LawPointer& part : parts_) {
      const double x = part->quantile(p, side);
      low = std::min(low, x);
      high = std::max(high, x);
    }
    if (p == 0 || p == 1) return (p == 0) == (side == Tail::lower) ? low : high;
    return invert_tail(p, side, low, high);
  }

  Moments moments() const override {
    std::vector<Moments> each;
    for (const LawPointer& part : parts_) each.push_back(part->moments());
    return pool_moments(weights_, each);
  }

  Restriction restrict(double low, double high) const override {
    std::vector<LawPointer> parts;
    std::vector<double> weights;
    double log_mass = -kInfinity;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const Restriction part = parts_[i]->restrict(low, high);
      parts.push_back(part.law);
      weights.push_back(std::log(weights_[i]) + part.log_mass);
      log_mass = log_add(log_mass, weights.back());
    }
    if (log_mass == -kInfinity) return {nullptr, log_mass};
    for (double& weight : weights) weight = std::exp(weight - log_mass);
    return {make_mixture(std::move(parts), std::move(weights)), log_mass};
  }

  void sample(Random& random, std::size_t count, double* out) const override {
    chooser_->sample(random, count, out);
    std::vector<std::vector<double>> variates(parts_.size());
    std::vector<std::size_t> left(parts_.size());
    for (std::size_t j = 0; j < count; ++j) ++left[static_cast<std::size_t>(out[j])];
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      variates[i].resize(left[i]);
      if (left[i] > 0) parts_[i]->sample(random, left[i], variates[i].data());
    }
    for (std::size_t j = 0; j < count; ++j) {
      const std::size_t i = static_cast<std::size_t>(out[j]);
      out[j] = variates[i][--left[i]];
    }
  }

  void discretise(QuadratureRule rule, double weight, std::vector<Atom>& atoms) const override {
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      parts_[i]->discretise(rule, weight * weights_[i], atoms);
    }
  }

 private:
  std::vector<LawPointer> parts_;
  std::vector<double> weights_;
  LawPointer chooser_;
};

}  // namespace

LawPointer make_mixture(std::vector<LawPointer> parts, std::vector<double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<LawPointer> kept;
  std::vector<double> shares;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (weights[i] == 0) continue;
    kept.push_back(parts[i]);
    shares.push_back(weights[i] / total);
  }
  if (kept.size() == 1) return kept.front();
  return std::make_shared<Mixture>(std::move(kept), std::move(shares));
}

}  // namespace bnp

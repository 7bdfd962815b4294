// A named family, conditioned on an interval.
#include <algorithm>
#include <cmath>
#include <optional>

#include "core/math/solve.h"
#include "family.h"
#include "moments.h"
#include "sliced_sampler.h"

namespace bnp {
namespace {

// With less mass than this, too many of the family's own variates would be rejected.
constexpr double kLeastMassToReject = 0.02;
// Moments are integrated down to tails of this size. Beyond it a heavy tail is a pure power.
constexpr double kLeastTail = 1e-100;

class Truncated final : public Law {
 public:
  Truncated(FamilyPointer family, double low, double high, double below, double log_mass)
      : family_(std::move(family)), low_(low), high_(high), below_(below), log_mass_(log_mass) {}

  Kind kind() const override { return family_->kind(); }

  std::optional<Formula> formula() const override {
    const Formula whole = *family_->formula();
    return Formula{whole.name, whole.parameters, low_, high_};
  }

  double log_density(double x) const override {
    return x < low_ || x > high_ ? -kInfinity : family_->log_density(x) - log_mass_;
  }

  double tail(double x, Tail side) const override {
    x = std::clamp(x, below_, high_);
    const double log_mass =
        side == Tail::lower ? family_->log_mass(below_, x) : family_->log_mass(x, high_);
    return std::min(1.0, std::exp(log_mass - log_mass_));
  }

  double quantile(double p, Tail side) const override {
    if (p > 0.5) return quantile(1 - p, opposite(side));
    if (p <= 0) return side == Tail::lower ? low_ : high_;
    if (kind() == Kind::discrete) return invert_tail(p, side, low_, high_);

    const double end = side == Tail::lower ? low_ : high_, mass = std::exp(log_mass_);
    const double outside = family_->tail(end, side), inside = family_->tail(end, opposite(side));
    if (mass < 1e-150 || mass < 1e-3 * std::min(outside, inside)) return solve_tail(p, side);
    const double x = outside < inside ? family_->quantile(outside + p * mass, side)
                                      : family_->quantile(inside - p * mass, opposite(side));
    return std::clamp(x, low_, high_);
  }

  Moments moments() const override {
    if (kind() == Kind::discrete) {
      std::vector<Atom> atoms;
      discretise({}, 1, atoms);
      return make_finite_law(std::move(atoms))->moments();
    }
    return integrate_moments(*this, {kLeastTail, tail_index(Tail::lower)},
                             {kLeastTail, tail_index(Tail::upper)}, 32);
  }

  Restriction restrict(double low, double high) const override {
    Restriction inner = truncate(family_, std::max(low, low_), std::min(high, high_));
    inner.log_mass -= log_mass_;
    return inner;
  }

  void sample(Random& random, std::size_t count, double* out) const override {
    if (kind() == Kind::discrete) return Law::sample(random, count, out);
    if (std::exp(log_mass_) < kLeastMassToReject) {
      std::call_once(sliced_, [this] { slices_.emplace(*this); });
      for (std::size_t i = 0; i < count; ++i) out[i] = slices_->draw(random);
      return;
    }
    double tried[256];
    for (std::size_t kept = 0; kept < count;) {
      family_->sample(random, std::size(tried), tried);
      for (std::size_t i = 0; i < std::size(tried) && kept < count; ++i) {
        out[kept] = tried[i];
        kept += (tried[i] >= low_) & (tried[i] <= high_);
      }
    }
  }

 private:
  double tail_index(Tail side) const {
    return std::isinf(side == Tail::lower ? low_ : high_) ? family_->tail_index(side) : kInfinity;
  }

  // For intervals so narrow or remote that the family's own quantiles cannot resolve them. The
  // density is monotone there, or nearly flat, so its value at the denser end gives the scale.
  double solve_tail(double p, Tail side) const {
    const double dense = log_density(low_) > log_density(high_) ? low_ : high_;
    const double scale = std::exp(-log_density(dense)), sign = side == Tail::lower ? 1 : -1;
    const Function gap = [&](double x) {
      return sign * std::log(std::max(tail(x, side), 1e-300) / p);
    };
    return find_increasing_root(gap, dense, scale, low_, high_, kEpsilon * scale);
  }

  FamilyPointer family_;
  double low_, high_;
  // The interval is (below_, high_].
  double below_, log_mass_;
  mutable std::once_flag sliced_;
  mutable std::optional<SlicedSampler> slices_;
};

}  // namespace

Restriction truncate(FamilyPointer family, double low, double high) {
  const bool integer = family->kind() == Law::Kind::discrete;
  if (integer) {
    low = std::ceil(low);
    high = std::floor(high);
  }
  const double below = low - integer, log_mass = family->log_mass(below, high);
  if (log_mass == -kInfinity) return {nullptr, log_mass};
  return {std::make_shared<Truncated>(std::move(family), low, high, below, log_mass), log_mass};
}

}  // namespace bnp

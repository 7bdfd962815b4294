// Total variation is half the sum of |F - G| over the stretches between the densities' crossings.
#include <cmath>
#include <limits>
#include <stdexcept>

#include "core/math/solve.h"
#include "family_pair.h"

namespace bnp {
namespace {

// A crossing beyond this quantile of either law changes the result by no more than that.
constexpr double kNegligibleTail = 1e-14;

// Between `edge` and an end of the support, the mass beyond x is a pure power of x's distance. With
// a small index, much of the mass, and a crossing too, can lie where no double does.
struct PowerEnd {
  double edge, index;
};

std::optional<PowerEnd> power_end(const Formula& f, Tail side) {
  const std::array<double, 3>& p = f.parameters;
  const bool lower = side == Tail::lower;
  const double end = lower ? f.low : f.high;
  if (f.name == Name::gamma && end == 0) return PowerEnd{1e-20 / p[1], p[0]};
  if (f.name == Name::beta && end == 0) return PowerEnd{1e-20 / (1 + p[1]), p[0]};
  if (f.name == Name::beta && end == 1) return PowerEnd{1 - 0x1p-44, p[1]};
  if (f.name == Name::inverse_gamma && std::isinf(end)) return PowerEnd{1e20 * p[1], p[0]};
  if (f.name == Name::student_t && std::isinf(end)) {
    return PowerEnd{(lower ? -1e20 : 1e20) * (std::abs(p[1]) + p[2]), p[0]};
  }
  return std::nullopt;
}

// The integral of |f - g| where the two tails are f_mass * u^a and g_mass * u^b, for u in (0, 1].
double power_variation(double f_mass, double a, double g_mass, double b) {
  const double log_crossing = std::log((f_mass * a) / (g_mass * b)) / (b - a);
  const double beyond =
      log_crossing < 0 ? f_mass * std::exp(a * log_crossing) - g_mass * std::exp(b * log_crossing)
                       : 0;
  return std::abs(beyond) + std::abs(f_mass - g_mass - beyond);
}

double inner(Tail side, double a, double b) {
  return side == Tail::lower ? std::max(a, b) : std::min(a, b);
}

// One end of the common support.
class End {
 public:
  End(const Law& f, const Law& g, Tail side)
      : f_(f),
        g_(g),
        side_(side),
        f_power_(power_end(*f.formula(), side)),
        g_power_(power_end(*g.formula(), side)) {}

  // Where the first of the two tails becomes negligible. A law may be narrower than a double's
  // step.
  double bulk() const {
    const double x =
        inner(side_, f_.quantile(kNegligibleTail, side_), g_.quantile(kNegligibleTail, side_));
    if (integer()) return x;
    const double beyond = std::nextafter(x, side_ == Tail::lower ? -kInfinity : kInfinity);
    // Quantiles lose accuracy at extreme shapes.
    const double left = std::min(f_.tail(beyond, side_), g_.tail(beyond, side_));
    return left < 100 * kNegligibleTail ? beyond : end();
  }

  // The last point at which the densities can be compared. At the end itself they may be infinite.
  double resolved() const {
    if (both_powers()) return inner(opposite(side_), f_power_->edge, g_power_->edge);
    if (integer()) return end();
    if (end() == 0 && side_ == Tail::lower) return std::numeric_limits<double>::min();
    return std::nextafter(end(), side_ == Tail::lower ? kInfinity : -kInfinity);
  }

  // The integral of |f - g| beyond a cut that is bulk() or resolved().
  double variation(double cut) const {
    const double step = integer() && side_ == Tail::lower;
    const double f_tail = f_.tail(cut - step, side_), g_tail = g_.tail(cut - step, side_);
    if (both_powers() && cut == resolved()) {
      return power_variation(f_tail, f_power_->index, g_tail, g_power_->index);
    }
    // Past the end of the common support one law is alone.
    const double f_alone = f_.tail(end() - step, side_), g_alone = g_.tail(end() - step, side_);
    const double f_mass = f_tail - f_alone, g_mass = g_tail - g_alone;
    if (!(std::abs(cut) < 1e308 && std::abs(cut) > 1e-307) && cut == resolved() &&
        std::min(f_mass, g_mass) > 1e-10) {
      throw std::range_error("`f` and `g` must not both have mass beyond the range of a double.");
    }
    return std::abs(f_mass - g_mass) + f_alone + g_alone;
  }

 private:
  bool both_powers() const {
    return f_power_ && g_power_ && f_.quantile(0, side_) == g_.quantile(0, side_);
  }
  bool integer() const { return f_.kind() == Law::Kind::discrete; }
  double end() const { return inner(side_, f_.quantile(0, side_), g_.quantile(0, side_)); }

  const Law &f_, &g_;
  Tail side_;
  std::optional<PowerEnd> f_power_, g_power_;
};

Formula on_log_scale(const Formula& lognormal) {
  return {Name::normal, lognormal.parameters, std::log(lognormal.low), std::log(lognormal.high)};
}

// Doubles are sparse near 1, so two betas that lean that way are compared as 1 - x.
bool leans_to_one(const Formula& f) {
  return f.name == Name::beta && f.parameters[0] > f.parameters[1] && f.high > 0.5;
}

Formula reflected(const Formula& beta) {
  return {Name::beta, {beta.parameters[1], beta.parameters[0]}, 1 - beta.high, 1 - beta.low};
}

}  // namespace

double FamilyPair::distance() const {
  if (!ratio_) return 1;
  const Formula f = *f_->formula(), g = *g_->formula();
  if (f.name == Name::lognormal && g.name == Name::lognormal) {
    return FamilyPair(law_of(on_log_scale(f)), law_of(on_log_scale(g))).distance();
  }
  if (leans_to_one(f) && leans_to_one(g)) {
    return FamilyPair(law_of(reflected(f)), law_of(reflected(g))).distance();
  }
  const bool integer = f.integer();
  if (ratio_->low() >= ratio_->high() + integer) return 1;
  const End left(*f_, *g_, Tail::lower), right(*f_, *g_, Tail::upper);
  const double bulk_low = left.bulk(), bulk_high = right.bulk();
  if (bulk_low > bulk_high) return 1;
  const double least = left.resolved(), greatest = std::max(least, right.resolved());
  const double first = std::clamp(bulk_low, least, greatest),
               last = std::clamp(bulk_high, least, greatest);

  const auto gap = [&](double x) { return f_->tail(x, Tail::lower) - g_->tail(x, Tail::lower); };
  const auto g_denser = [&](double x) {
    if (integer) x = std::floor(x);
    return g_->log_density(x) > f_->log_density(x);
  };
  std::vector<double> turns;
  for (const double turn : ratio_->turns()) {
    if (turn > first && turn < last) turns.push_back(turn);
  }
  double variation = left.variation(first) + right.variation(last), before = gap(first - integer);
  for (const double crossing : sign_changes(g_denser, turns, first, last)) {
    const double here = gap(crossing - integer);
    variation += std::abs(here - before);
    before = here;
  }
  return std::min(1.0, (variation + std::abs(gap(last) - before)) / 2);
}

}  // namespace bnp

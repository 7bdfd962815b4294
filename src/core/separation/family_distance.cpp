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

struct End {
  double cut, variation;
};

// Where the search for crossings stops on one side, and the integral of |f - g| beyond it.
End find_end(const Law& f, const Law& g, Tail side) {
  const bool lower = side == Tail::lower, integer = f.kind() == Law::Kind::discrete;
  const auto inner = [lower](double a, double b) {
    return lower ? std::max(a, b) : std::min(a, b);
  };
  const auto outer = [lower](double a, double b) {
    return lower ? std::min(a, b) : std::max(a, b);
  };
  double cut = inner(f.quantile(kNegligibleTail, side), g.quantile(kNegligibleTail, side));
  if (integer) return {cut, std::abs(f.tail(cut - lower, side) - g.tail(cut - lower, side))};

  const std::optional<PowerEnd> a = power_end(*f.formula(), side),
                                b = power_end(*g.formula(), side);
  if (a && b && inner(cut, outer(a->edge, b->edge)) != cut) {
    cut = outer(a->edge, b->edge);
    return {cut, power_variation(f.tail(cut, side), a->index, g.tail(cut, side), b->index)};
  }
  // A density may be 0 or infinite at the very end.
  const double largest = std::numeric_limits<double>::max();
  cut = std::clamp(cut, -largest, largest);
  if (cut == 0 && lower) cut = std::numeric_limits<double>::min();
  if (cut == 1 && !lower) cut = std::nextafter(cut, 0.0);
  const double f_mass = f.tail(cut, side), g_mass = g.tail(cut, side);
  if ((std::abs(cut) == largest || std::abs(cut) < 1e-307) && std::min(f_mass, g_mass) > 1e-10) {
    throw std::range_error("`f` and `g` must not both have mass beyond the range of a double.");
  }
  return {cut, std::abs(f_mass - g_mass)};
}

Formula on_log_scale(const Formula& lognormal) {
  return {Name::normal, lognormal.parameters, std::log(lognormal.low), std::log(lognormal.high)};
}

}  // namespace

double FamilyPair::distance() const {
  if (!ratio_) return 1;
  const Formula f = *f_->formula(), g = *g_->formula();
  if (f.name == Name::lognormal && g.name == Name::lognormal) {
    return FamilyPair(law_of(on_log_scale(f)), law_of(on_log_scale(g))).distance();
  }
  const bool integer = f.integer();
  if (ratio_->low() >= ratio_->high() + integer) return 1;
  const End first = find_end(*f_, *g_, Tail::lower), last = find_end(*f_, *g_, Tail::upper);
  const auto gap = [&](double x) { return f_->tail(x, Tail::lower) - g_->tail(x, Tail::lower); };
  if (first.cut > last.cut) return std::abs(gap(last.cut));

  const auto g_denser = [&](double x) {
    if (integer) x = std::floor(x);
    return g_->log_density(x) > f_->log_density(x);
  };
  std::vector<double> turns;
  for (const double turn : ratio_->turns()) {
    if (turn > first.cut && turn < last.cut) turns.push_back(turn);
  }
  double variation = first.variation + last.variation, before = gap(first.cut - integer);
  for (const double crossing : sign_changes(g_denser, turns, first.cut, last.cut)) {
    const double here = gap(crossing - integer);
    variation += std::abs(here - before);
    before = here;
  }
  return std::min(1.0, (variation + std::abs(gap(last.cut) - before)) / 2);
}

}  // namespace bnp

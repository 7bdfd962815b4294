#include "family.h"

#include <algorithm>
#include <cmath>

#include "core/math/solve.h"

namespace bnp {

double Family::log_density(double x) const {
  const bool inside = x >= low_ && x <= high_ && std::isfinite(x);
  return inside && (!integer_ || x == std::floor(x)) ? inner_log_density(x) : -kInfinity;
}

double Family::tail(double x, Tail side) const {
  if (integer_) x = std::floor(x);
  if (x >= high_) return side == Tail::lower;
  if (integer_ ? x < low_ : x <= low_) return side == Tail::upper;
  return inner_tail(x, side);
}

double Family::quantile(double p, Tail side) const {
  if (p > 0.5) return quantile(1 - p, opposite(side));
  if (p <= 0) return side == Tail::lower ? low_ : high_;
  return std::clamp(inner_quantile(p, side), low_, high_);
}

Restriction Family::restrict(double low, double high) const {
  if (low <= low_ && high >= high_) return {shared_from_this(), 0};
  return truncate(std::static_pointer_cast<const Family>(shared_from_this()), std::max(low, low_),
                  std::min(high, high_));
}

double Family::log_mass(double low, double high) const {
  low = std::max(integer_ ? std::floor(low) : low, low_ - integer_);
  high = std::min(integer_ ? std::floor(high) : high, high_);
  if (low >= high) return -kInfinity;

  const double below = tail(low, Tail::lower);
  const bool above_median = below > 0.5;
  const double outer = above_median ? tail(low, Tail::upper) : tail(high, Tail::lower);
  const double mass = outer - (above_median ? tail(high, Tail::upper) : below);
  if (outer > 1e-280 && mass > 1e-3 * outer) return std::log(mass);

  // The tails have underflowed or cancelled: add up the density, outwards from the nearer end.
  if (integer_) return above_median ? log_sum_from(low + 1, high) : log_sum_from(high, low + 1);
  return above_median ? log_integral_from(low, high) : log_integral_from(high, low);
}

double Family::log_sum_from(double anchor, double end) const {
  const double reference = log_density(anchor), direction = end < anchor ? -1 : 1;
  // Past 2^53 whole numbers run together, and the first term is all that counts.
  if (anchor >= 0x1p53 || std::isinf(reference)) return reference;
  double sum = 1, term = 1;
  for (double i = 1; i <= std::abs(end - anchor) && term > 1e-18 * sum; ++i) {
    term = std::exp(log_density(anchor + direction * i) - reference);
    sum += term;
  }
  return reference + std::log(sum);
}

double Family::log_integral_from(double anchor, double end) const {
  const double reference = log_density(anchor), direction = end < anchor ? -1 : 1;
  if (std::isinf(reference)) return -kInfinity;
  const Function log_ratio = [&](double t) {
    return log_density(anchor + direction * t) - reference;
  };
  const Function ratio = [&](double t) { return std::exp(log_ratio(t)); };
  const double length = std::abs(end - anchor);
  double width = first_where([&](double t) { return !(std::abs(log_ratio(t)) < 2); }, 0, length);
  double sum = 0, panel = 1;
  for (double from = 0; from < length && panel > 1e-18 * sum; from += width, width *= 2) {
    panel = integrate(ratio, from, std::min(from + width, length));
    sum += panel;
  }
  return reference + std::log(sum);
}

}  // namespace bnp

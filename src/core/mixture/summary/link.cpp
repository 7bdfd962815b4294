#include "link.h"

#include <algorithm>
#include <cmath>

#include "core/math/special.h"

namespace bnp {

bool Link::is_logarithmic() const { return std::isinf(lower) != std::isinf(upper); }

double Link::to_core(double x) const {
  if (std::isnan(x)) return x;
  if (x <= lower || x >= upper) return x <= lower ? -kInfinity : kInfinity;
  double z = x;
  if (is_logarithmic()) {
    z = std::isinf(upper) ? std::log(x - lower) : -std::log(upper - x);
  } else if (std::isfinite(lower)) {
    const double share = std::max(std::min(x - lower, upper - x) / (upper - lower), 1e-300);
    z = normal_quantile(share, x - lower < upper - x ? Tail::lower : Tail::upper);
  }
  return (z - centre) / unit;
}

double Link::from_core(double z) const { return mean(z, 0); }

double Link::log_slope(double x) const {
  if (is_logarithmic()) return -std::log(std::min(x - lower, upper - x)) - std::log(unit);
  if (std::isinf(lower)) return -std::log(unit);
  return std::pow(centre + unit * to_core(x), 2) / 2 + kLogRootTwoPi -
         std::log(unit * (upper - lower));
}

double Link::mean(double z, double deviation) const {
  const double mean = centre + unit * z, variance = unit * deviation * unit * deviation;
  if (is_logarithmic()) {
    const auto distance = [&](double log) { return std::exp(std::min(log + variance / 2, 690.0)); };
    return std::isinf(upper) ? lower + distance(mean) : upper - distance(-mean);
  }
  if (std::isinf(lower)) return mean;
  return std::min(
      upper, lower + (upper - lower) * normal_tail(mean / std::sqrt(1 + variance), Tail::lower));
}

}  // namespace bnp

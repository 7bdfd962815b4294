#include "link.h"

#include <algorithm>
#include <cmath>

#include "core/math/special.h"

namespace bnp {

bool Link::has_one_bound() const { return std::isinf(lower) != std::isinf(upper); }
bool Link::is_logarithmic() const { return has_one_bound() && std::isinf(bend); }

double Link::distance_at(double z) const {
  return std::isinf(bend) ? std::exp(std::min(z, 690.0))
                          : bend * (z > 40 ? z : std::log1p(std::exp(z)));
}

double Link::to_core(double x) const {
  if (std::isnan(x)) return x;
  if (x <= lower || x >= upper) return x <= lower ? -kInfinity : kInfinity;
  double z = x;
  if (has_one_bound()) {
    const double distance = std::min(x - lower, upper - x);
    z = std::isinf(bend) ? std::log(distance)
                         : distance / bend + std::log(-std::expm1(-distance / bend));
    if (std::isinf(lower)) z = -z;
  } else if (std::isfinite(lower)) {
    const double share = std::max(std::min(x - lower, upper - x) / (upper - lower), 1e-300);
    z = normal_quantile(share, x - lower < upper - x ? Tail::lower : Tail::upper);
  }
  return (z - centre) / unit;
}

double Link::from_core(double z) const { return mean(z, 0); }

double Link::log_slope(double x) const {
  if (has_one_bound()) {
    const double distance = std::min(x - lower, upper - x);
    return -std::log(unit * (std::isinf(bend) ? distance : -bend * std::expm1(-distance / bend)));
  }
  if (std::isinf(lower)) return -std::log(unit);
  return std::pow(centre + unit * to_core(x), 2) / 2 + kLogRootTwoPi -
         std::log(unit * (upper - lower));
}

double Link::mean(double z, double deviation) const {
  const double mean = centre + unit * z, variance = unit * deviation * unit * deviation;
  if (has_one_bound()) {
    const double away = std::isinf(upper) ? mean : -mean;
    double distance = distance_at(away + variance / 2);
    if (std::isfinite(bend) && variance > 0) {
      // The trapezoid rule, which has four digits up to a deviation of 2.
      double total = distance = 0;
      for (double node = -5.25; node < 5.3; node += 0.75) {
        const double weight = std::exp(-node * node / 2);
        distance += weight * distance_at(away + node * unit * deviation);
        total += weight;
      }
      distance /= total;
    }
    return std::isinf(upper) ? lower + distance : upper - distance;
  }
  if (std::isinf(lower)) return mean;
  return std::min(
      upper, lower + (upper - lower) * normal_tail(mean / std::sqrt(1 + variance), Tail::lower));
}

}  // namespace bnp

#include "truncated_normal.h"

#include <algorithm>
#include <cmath>

#include "core/math/special.h"

namespace bnp {

// By rejection on a narrow interval and in a far tail (Robert 1995), and otherwise by inversion.
double truncated_normal(Random& random, double low, double high) {
  if (-low > high) return -truncated_normal(random, -high, -low);
  const double nearest = std::max(low, 0.0);
  const auto keep = [&](double drop) {
    const double u = random.uniform();
    return u < 1 - drop || u < std::exp(-drop);
  };
  if ((high - nearest) * (high + nearest) < 4) {
    for (;;) {
      const double z = low + (high - low) * random.uniform();
      if (keep((z - nearest) * (z + nearest) / 2)) return z;
    }
  }
  if (low > 4) {
    for (;;) {
      const double excess = -std::log(random.uniform()) / low;
      if (excess < high - low && keep(excess * excess / 2)) return low + excess;
    }
  }
  const double least = normal_tail(high, Tail::upper), most = normal_tail(low, Tail::upper);
  const double p = std::min(least + random.uniform() * (most - least), 1 - kEpsilon);
  return std::clamp(normal_quantile(p, Tail::upper), low, high);
}

double log_normal_mass(double low, double high) {
  if (-low > high) return log_normal_mass(-high, -low);
  // Further out erfc() underflows, and the series has six digits.
  if (low < 35) {
    const double mass = normal_tail(low, Tail::upper) - normal_tail(high, Tail::upper);
    return std::log(std::max(mass, 1e-300));
  }
  const auto log_tail = [](double z) { return -z * z / 2 - std::log(z + 1 / z) - kLogRootTwoPi; };
  return log_tail(low) + std::log(std::max(-std::expm1(log_tail(high) - log_tail(low)), 1e-300));
}

}  // namespace bnp

#include "curve.h"

#include <algorithm>
#include <cmath>

namespace bnp {
namespace {

// Turns logs into values relative to the greatest, whose log it returns.
double exponentiate(double* logs, std::size_t count) {
  const double top = std::max(routines().range(logs, count).greatest, -1e300);
  for (std::size_t s = 0; s < count; ++s) logs[s] -= top;
  routines().exp(logs, count);
  return top;
}

}  // namespace

Estimate summarise_curve(double* drawn, double* expected, const StoredDraws& stored,
                         const Request& request, std::size_t point) {
  const auto summarise = [&] {
    return summarise_draws(drawn, stored.weights, stored.count, request.alpha);
  };
  if (request.curve == Curve::cdf) return summarise();
  const double jacobian = request.log_jacobians[point],
               shift = exponentiate(expected, stored.count);
  const double log_mean =
      jacobian + shift + std::log(routines().dot(expected, stored.weights, stored.count));
  if (request.curve == Curve::log_density) {
    const Estimate logs = summarise();
    return {log_mean, logs.sd, logs.low + jacobian, logs.high + jacobian};
  }
  const double top = jacobian + exponentiate(drawn, stored.count);
  const Estimate relative = summarise();
  const auto scaled = [&](double x) { return std::exp(top + std::log(x)); };
  return {std::exp(log_mean), scaled(relative.sd), scaled(relative.low), scaled(relative.high)};
}

}  // namespace bnp

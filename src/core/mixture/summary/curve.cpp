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

Estimate summarise_density(double* drawn, double* expected, const StoredDraws& stored,
                           const DensityRequest& request, std::size_t point) {
  const auto summarise = [&] {
    return summarise_draws(drawn, stored.weights, stored.count, request.alpha);
  };
  const double jacobian = request.log_jacobians[point],
               shift = exponentiate(expected, stored.count);
  const double log_mean =
      jacobian + shift + std::log(routines().dot(expected, stored.weights, stored.count));
  if (request.log) {
    const Estimate logs = summarise();
    return {log_mean, logs.sd, logs.low + jacobian, logs.high + jacobian};
  }
  const double top = jacobian + exponentiate(drawn, stored.count);
  const Estimate relative = summarise();
  const auto scaled = [&](double x) { return std::exp(top + std::log(x)); };
  return {std::exp(log_mean), scaled(relative.sd), scaled(relative.low), scaled(relative.high)};
}

// Where the draws have no finite moments, the median and the central two thirds stand in.
Estimate summarise_curve(const double* drawn, const StoredDraws& stored,
                         const CurveRequest& request) {
  Estimate found = summarise_draws(drawn, stored.weights, stored.count, request.alpha);
  if (request.response.link.is_logarithmic() &&
      (request.curve == Curve::mean || request.curve == Curve::quantile)) {
    const double probabilities[] = {0.15865525, 0.5, 0.84134475};
    double ends[3];
    weighted_quantiles(drawn, stored.weights, stored.count, probabilities, 3, ends);
    found.estimate = ends[1];
    found.sd = (ends[2] - ends[0]) / 2;
  }
  return found;
}

}  // namespace bnp

#include "estimators.h"

#include <algorithm>
#include <cmath>

#include "beta_limits.h"
#include "core/math/solve.h"
#include "mean_law.h"

namespace bnp {
namespace {

// The p-quantile is at most t when F(t) >= p. This is the mass up to t at which that event (for
// Tail::lower), or its complement, has probability `chance`.
double mass_at_quantile(double total, double p, double chance, Tail side) {
  if (p == 0 || p == 1) return p * total;
  const double sign = side == Tail::lower ? 1 : -1;
  const Function gap = [&](double mass) {
    const double tail = mass <= 0 || mass >= total
                            ? (mass > 0) == (side == Tail::lower)
                            : beta_tail(mass, total - mass, p, opposite(side));
    return sign * (tail - chance);
  };
  return find_increasing_root(gap, p * total, std::sqrt(p * total), 0, total, 0);
}

}  // namespace

Estimate beta_estimate(double a, double b, double alpha, bool robust) {
  const Moments moments = beta_moments(a, b);
  const auto limit = [&](double first, double second, Tail side) {
    return first == 0 || second == 0 ? first > 0 : beta_quantile(first, second, alpha, side);
  };
  return {moments.mean, moments.sd, limit(a, b + robust, Tail::lower),
          limit(a + robust, b, Tail::upper)};
}

Estimate estimate_mean(Host& host, const Process& process, double alpha, bool robust) {
  Moments moments = process.moments();
  moments.sd /= std::sqrt(process.total() + 1);
  if (!(moments.sd > 0) || std::isinf(moments.mean)) {
    return {moments.mean, moments.sd, moments.mean, moments.mean};
  }
  MeanLaw law(host, process, moments);
  const auto limit = [&](Tail side) {
    if (robust) law.add_observation(side == Tail::lower ? process.lowest() : process.highest());
    return law.quantile(alpha, side);
  };
  return {moments.mean, moments.sd, limit(Tail::lower), limit(Tail::upper)};
}

std::vector<Estimate> estimate_cdf(Host& host, const Process& process, const double* points,
                                   std::size_t count, double alpha, Tail side, bool robust) {
  std::vector<BetaShapes> shapes(count);
  // A base that calls back into the host's language answers best all at once.
  const Blocks blocks{count, process.thread_safe() ? 4096 : count + 1};
  host.run(blocks.count(), process.thread_safe() ? 4e5 : 0, [&](std::size_t block) {
    const std::size_t first = blocks.first(block), size = blocks.length(block);
    const std::vector<double> inside = process.tail_masses(points + first, size, side);
    const std::vector<double> outside = process.tail_masses(points + first, size, opposite(side));
    for (std::size_t i = 0; i < size; ++i) shapes[first + i] = {inside[i], outside[i]};
  });
  std::vector<Estimate> estimates = beta_estimates(host, shapes, process.total(), alpha, robust);
  for (std::size_t i = 0; i < count; ++i) {
    if (!std::isfinite(points[i])) estimates[i] = beta_estimate(shapes[i].a, shapes[i].b, alpha);
  }
  return estimates;
}

Estimate estimate_quantile(const Process& process, double p, double alpha, bool robust) {
  const double total = process.total();
  // A mass this close to the edge of a gap is on it: rounding must not pick the answer.
  const double slack = p == 0 || p == 1 ? 0 : 64 * kEpsilon;
  const auto locate = [&](double chance, Tail side, double nudge) {
    return process.locate(mass_at_quantile(total, p, chance, side) * (1 + nudge));
  };
  const double first = locate(0.5, Tail::lower, -slack), last = locate(0.5, Tail::lower, slack);
  const auto limit = [&](Tail side) {
    if (!robust) return locate(alpha, side, -slack);
    // The further observation is at the end of the line.
    const double mass = mass_at_quantile(total + 1, p, alpha, side) * (1 - slack);
    if (side == Tail::lower) return mass <= 1 ? -kInfinity : process.locate(mass - 1);
    return mass > total ? kInfinity : process.locate(mass);
  };
  return {first == last ? first : first + (last - first) / 2, kNotANumber, limit(Tail::lower),
          limit(Tail::upper)};
}

double estimate_variance(const Process& process) {
  const double sd = process.moments().sd;
  return sd * sd * (process.total() / (process.total() + 1));
}

}  // namespace bnp

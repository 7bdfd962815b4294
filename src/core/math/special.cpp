#include "special.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/special_functions/log1p.hpp>
#include <cmath>

#include "core/simd/routines.h"
#include "solve.h"

namespace bnp {
namespace {

namespace bm = boost::math;
using Policy = bm::policies::policy<bm::policies::promote_double<false>,
                                    bm::policies::overflow_error<bm::policies::ignore_error>>;
using Student = bm::students_t_distribution<double, Policy>;

constexpr double kRootTwo = 1.41421356237309504880;

double sign(Tail tail) { return tail == Tail::lower ? 1 : -1; }

// log(Gamma(k + 1)) less Stirling's formula, for k >= 15.
double stirling_remainder(double k) {
  const double r = 1 / (k * k);
  return (1.0 / 12 - r * (1.0 / 360 - r * (1.0 / 1260 - r * (1.0 / 1680 - r / 1188)))) / k;
}

// log(1 + x) - x. `whole` is 1 + x, which has more digits than x does near -1.
double log1p_less(double x, double whole) {
  return std::abs(x) < 0.5 ? bm::log1pmx(x, Policy()) : std::log(whole) - x;
}

// Past this shape Boost's series slow down and then fail, and the saddlepoint has 11 digits.
constexpr double kLargestExactShape = 1e6;
// A beta whose shapes are this far apart is a gamma to 11 digits, after a logarithm.
constexpr double kGammaLimit = 1e7;

// The formula of Lugannani and Rice, at a point whose log density is `deviance` below the mean's.
// `score` is its distance from the mean in standard deviations.
double saddlepoint_tail(double deviance, double score, double skewness, Tail tail) {
  if (!(deviance < 800)) return (score > 0) == (tail == Tail::lower);
  const double root = std::copysign(std::sqrt(2 * deviance), score);
  const double correction = std::abs(score) < 1e-4 ? skewness / 6 : 1 / root - 1 / score;
  const double found =
      normal_tail(root, tail) + sign(tail) * correction * std::exp(-deviance - kLogRootTwoPi);
  return std::clamp(found, 0.0, 1.0);
}

// A quantile from the tail function alone, since Boost's inverses can throw or land far away. The
// law is near a normal of mean 0 and deviation `spread` in t, where x = place(t).
double invert(const Function& tail_at, const Function& place, double spread, double p, Tail tail) {
  constexpr double kReach = 1500, kLeast = std::numeric_limits<double>::denorm_min();
  // Tiny shapes pile their mass where doubles end, and only bisection lands on such a step.
  if (spread > 4) {
    return first_where([&](double x) { return sign(tail) * (tail_at(x) - p) >= 0; }, 0,
                       place(kReach));
  }
  const double target = normal_quantile(p, tail);
  const Function gap = [&](double t) {
    return normal_quantile(std::clamp(tail_at(place(t)), kLeast, 1 - kEpsilon), tail) - target;
  };
  return place(find_increasing_root(gap, target * spread, std::min(spread, spread * spread),
                                    -kReach, kReach, kEpsilon));
}

}  // namespace

double log_add(double a, double b) {
  const double larger = std::max(a, b);
  return std::isinf(larger) ? larger : larger + std::log1p(std::exp(-std::abs(a - b)));
}

double log_sum(double* logs, std::size_t count) {
  const double top = routines().range(logs, count).greatest;
  if (!std::isfinite(top)) return top;
  for (std::size_t i = 0; i < count; ++i) logs[i] -= top;
  routines().exp(logs, count);
  return top + std::log(routines().sum(logs, count));
}

double log_gamma(double x) { return bm::lgamma(x, Policy()); }

double log_rising(double x, double k) {
  if (k == 0) return 0;
  if (x < 15) return log_gamma(x + k) - log_gamma(x);
  return k * (std::log(x + k) - 1) + (x - 0.5) * std::log1p(k / x) + stirling_remainder(x + k) -
         stirling_remainder(x);
}

double log_gamma_half_step(double x) { return -std::log(bm::tgamma_delta_ratio(x, 0.5, Policy())); }

double log_poisson_term(double k, double mean, double log_mean) {
  if (k == 0 || std::isinf(mean)) return -mean;
  if (k < 15) return k * log_mean - mean - log_gamma(k + 1);
  const double excess = (mean - k) / k;
  const double deviance =
      std::abs(excess) < 0.5 ? bm::log1pmx(excess, Policy()) : log_mean - std::log(k) - excess;
  return k * deviance - 0.5 * std::log(k) - kLogRootTwoPi - stirling_remainder(k);
}

// A product of gamma densities over the density of their sum.
double log_dirichlet_density(const double* x, const double* shape, std::size_t size) {
  double total = 0;
  for (std::size_t j = 0; j < size; ++j) total += shape[j];
  const double log_total = std::log(total);
  double sum = -log_total - log_poisson_term(total, total, log_total);
  bool unbounded = false;
  for (std::size_t j = 0; j < size; ++j) {
    if (shape[j] == 0) {
      if (x[j] > 0) return -kInfinity;
    } else if (x[j] == 0) {
      if (shape[j] > 1) return -kInfinity;
      unbounded |= shape[j] < 1;
      sum += log_total;
    } else {
      const double log_x = std::log(x[j]);
      sum +=
          std::log(shape[j]) - log_x + log_poisson_term(shape[j], total * x[j], log_total + log_x);
    }
  }
  return unbounded ? kInfinity : sum;
}

double normal_tail(double z, Tail tail) { return 0.5 * std::erfc(-sign(tail) * z / kRootTwo); }

double normal_quantile(double p, Tail tail) {
  return -sign(tail) * kRootTwo * bm::erfc_inv(2 * p, Policy());
}

double student_tail(double df, double t, Tail tail) {
  t *= sign(tail);
  if (df == 1) return std::atan2(1, -t) / kPi;
  return bm::cdf(Student(df), t);
}

double student_quantile(double df, double p, Tail tail) {
  return sign(tail) * bm::quantile(Student(df), p);
}

double gamma_tail(double shape, double x, Tail tail) {
  if (std::isinf(x) || x == 0) return (x > 0) == (tail == Tail::lower);
  if (shape > kLargestExactShape) {
    const double excess = (x - shape) / shape;
    return saddlepoint_tail(-shape * log1p_less(excess, x / shape), excess * std::sqrt(shape),
                            2 / std::sqrt(shape), tail);
  }
  // Far below the mean, Boost can divide by a gamma function that has overflowed.
  if (shape > 170 && x < 1e-6) return tail == Tail::upper;
  return tail == Tail::lower ? bm::gamma_p(shape, x, Policy()) : bm::gamma_q(shape, x, Policy());
}

double gamma_quantile(double shape, double p, Tail tail) {
  // At these shapes Boost's inverse is sound, and twice as fast.
  if (shape >= 0.25 && shape <= 100) {
    return tail == Tail::lower ? bm::gamma_p_inv(shape, p, Policy())
                               : bm::gamma_q_inv(shape, p, Policy());
  }
  return invert([&](double x) { return gamma_tail(shape, x, tail); },
                [&](double t) { return shape * std::exp(t); }, 1 / std::sqrt(shape), p, tail);
}

double beta_tail(double a, double b, double x, Tail tail) {
  // Boost loses digits at subnormal numbers, below which a small shape still has mass.
  if (x > 0 && x < 1e-300) {
    const double lower = beta_tail(a, b, 1e-300, Tail::lower) * std::pow(x / 1e-300, a);
    return tail == Tail::lower ? lower : 1 - lower;
  }
  // Boost's arcsine loses half the digits of a tail near 1, here and for the Cauchy law.
  if (a == 0.5 && b == 0.5) {
    const double near = std::sqrt(x), far = std::sqrt(1 - x);
    return (tail == Tail::lower ? std::atan2(near, far) : std::atan2(far, near)) * 2 / kPi;
  }
  if (x <= 0 || x >= 1) return (x > 0) == (tail == Tail::lower);
  if (std::min(a, b) > kLargestExactShape) {
    const double total = a + b, spread = std::sqrt(a / total * b);
    const double gap = x < 0.5 ? std::fma(total, x, -a) : std::fma(total, x - 1, b);
    const double deviance =
        -a * log1p_less(gap / a, total * x / a) - b * log1p_less(-gap / b, total * (1 - x) / b);
    return saddlepoint_tail(deviance, gap / spread, 2 * (b - a) / total / spread, tail);
  }
  // Beside a far larger shape, 1 - x has too few digits for Boost, and the law is a gamma.
  if (b > kGammaLimit * (1 + a)) return gamma_tail(a, -(b + (a - 1) / 2) * std::log1p(-x), tail);
  if (a > kGammaLimit * (1 + b)) {
    return gamma_tail(b, -(a + (b - 1) / 2) * std::log(x), opposite(tail));
  }
  return tail == Tail::lower ? bm::ibeta(a, b, x, Policy()) : bm::ibetac(a, b, x, Policy());
}

double beta_quantile(double a, double b, double p, Tail tail) {
  // Doubles are sparse near 1, where a search would crawl.
  if (sign(tail) * (beta_tail(a, b, 0.75, tail) - p) < 0) {
    return 1 - beta_quantile(b, a, p, opposite(tail));
  }
  const auto at_log_odds = [&](double t) {
    const double odds = a / b * std::exp(t);
    return odds < 1 ? odds / (1 + odds) : 1 - 1 / (1 + odds);
  };
  return invert([&](double x) { return beta_tail(a, b, x, tail); }, at_log_odds,
                std::sqrt(1 / a + 1 / b), p, tail);
}

}  // namespace bnp

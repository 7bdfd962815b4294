#include "special.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/special_functions/log1p.hpp>
#include <cmath>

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

}  // namespace

double log_add(double a, double b) {
  const double larger = std::max(a, b);
  return std::isinf(larger) ? larger : larger + std::log1p(std::exp(-std::abs(a - b)));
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
  if (std::isinf(x)) return tail == Tail::lower;
  return tail == Tail::lower ? bm::gamma_p(shape, x, Policy()) : bm::gamma_q(shape, x, Policy());
}

double gamma_quantile(double shape, double p, Tail tail) {
  return tail == Tail::lower ? bm::gamma_p_inv(shape, p, Policy())
                             : bm::gamma_q_inv(shape, p, Policy());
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
  return tail == Tail::lower ? bm::ibeta(a, b, x, Policy()) : bm::ibetac(a, b, x, Policy());
}

double beta_quantile(double a, double b, double p, Tail tail) {
  // Boost's Newton iteration can fail to converge at extreme shapes and probabilities.
  if (std::min(a, b) < 0.05 || std::max(a, b) > 1e9 || p < 1e-15) {
    return first_where([&](double x) { return sign(tail) * (beta_tail(a, b, x, tail) - p) >= 0; },
                       0, 1);
  }
  return tail == Tail::lower ? bm::ibeta_inv(a, b, p, Policy()) : bm::ibetac_inv(a, b, p, Policy());
}

}  // namespace bnp

// Special functions. All are safe off the main thread.
#pragma once

#include <cstddef>
#include <limits>

namespace bnp {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();
constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
constexpr double kPi = 3.14159265358979323846;
constexpr double kLogRootTwoPi = 0.91893853320467274178;

// Pr(X <= x), or Pr(X > x).
enum class Tail { lower, upper };

inline Tail opposite(Tail tail) { return tail == Tail::lower ? Tail::upper : Tail::lower; }

// log(exp(a) + exp(b)).
double log_add(double a, double b);
// The log of the sum of exp(), which leaves the terms relative to the greatest in their place.
double log_sum(double* logs, std::size_t count);
double log_gamma(double x);
// log(Gamma(x + k) / Gamma(x)), free of cancellation at large x.
double log_rising(double x, double k);
// log(Gamma(x + 1/2) / Gamma(x)).
double log_gamma_half_step(double x);
// log(mean^k * exp(-mean) / Gamma(k + 1)) for real k >= 0, free of cancellation at large k.
// `log_mean` is given apart because `mean` may have underflowed.
double log_poisson_term(double k, double mean, double log_mean);
// The log density at a point of the simplex, its boundary included. Zero shapes confine the law to
// a face. Where one factor is 0 and another infinite, the density is 0.
double log_dirichlet_density(const double* x, const double* shape, std::size_t size);

double normal_tail(double z, Tail tail);
double normal_quantile(double p, Tail tail);
double student_tail(double df, double t, Tail tail);
double student_quantile(double df, double p, Tail tail);
double gamma_tail(double shape, double x, Tail tail);
double gamma_quantile(double shape, double p, Tail tail);
double beta_tail(double a, double b, double x, Tail tail);
double beta_quantile(double a, double b, double p, Tail tail);

}  // namespace bnp

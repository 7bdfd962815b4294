#include "loss.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/math/special.h"
#include "core/simd/routines.h"

namespace bnp {
namespace {

// The mean, one less the mean, and the slope of the mean.
struct Mean {
  double value, rest, slope;
};

// For the log link, `x` has already been exponentiated.
Mean invert(Deviance::Link link, double x) {
  switch (link) {
    case Deviance::Link::log:
      return {x, 1 - x, x};
    case Deviance::Link::logit: {
      const double odds = std::exp(std::min(x, 300.0)), rest = 1 / (1 + odds);
      return {odds * rest, rest, odds * rest * rest};
    }
    case Deviance::Link::probit:
      x = std::clamp(x, -25.0, 25.0);
      return {normal_tail(x, Tail::lower), normal_tail(x, Tail::upper),
              std::exp(-x * x / 2 - kLogRootTwoPi)};
    case Deviance::Link::cloglog: {
      const double rate = std::exp(std::clamp(x, -300.0, 5.5)), rest = std::exp(-rate);
      return {-std::expm1(-rate), rest, rate * rest};
    }
    case Deviance::Link::cauchit:
      return {student_tail(1, x, Tail::lower), student_tail(1, x, Tail::upper),
              1 / (kPi * (1 + x * x))};
    case Deviance::Link::inverse:
      return {1 / x, 1 - 1 / x, -1 / (x * x)};
    case Deviance::Link::sqrt:
      return {x > 0 ? x * x : kNotANumber, 1 - x * x, 2 * x};
    default:
      return {x, 1 - x, 1};
  }
}

// Newton's terms for the log-binomial loss. Successes alone would carry a probability past 1, so a
// stiff quadratic holds it there, to within about 1 / kStiffness.
void log_binomial_terms(const double* y, std::size_t rows, double* predictors, double* weights) {
  constexpr double kStiffness = 1e8, kLeastInformation = 1e-6;
  for (std::size_t at = 0; at < rows * kLanes; ++at) {
    const double x = predictors[at], failures = 1 - y[at / kLanes];
    double score = y[at / kLanes], information = kLeastInformation * score;
    if (failures > 0) {
      const double odds = x < 0 ? 1 / std::expm1(-x) : kNotANumber;
      score -= failures * odds;
      information += failures * odds * (1 + odds);
    } else if (x > 0) {
      score -= kStiffness * x;
      information = kStiffness;
    }
    predictors[at] = weights[at] > 0 ? weights[at] * score : 0;
    weights[at] = weights[at] > 0 ? weights[at] * information : 0;
  }
}

double times_log_ratio(double y, double mean) { return y > 0 ? y * std::log(y / mean) : 0; }

}  // namespace

bool Deviance::by_newton() const {
  return quadratic() || has_wall() || link == Link::logit ||
         (variance == Variance::mean && link == Link::log) ||
         (variance == Variance::square && link == Link::inverse);
}

void Deviance::differentiate(const double* y, std::size_t rows, double* predictors,
                             double* weights) const {
  if (link == Link::logit) return routines().logistic_terms(y, rows, predictors, weights);
  if (has_wall()) return log_binomial_terms(y, rows, predictors, weights);
  if (quadratic()) {
    for (std::size_t i = 0; i < rows; ++i) {
      double residuals[kLanes];
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        residuals[lane] = weights[i * kLanes + lane] * (y[i] - predictors[i * kLanes + lane]);
      }
      std::copy_n(residuals, kLanes, predictors + i * kLanes);
    }
    return;
  }
  if (link == Link::log && by_newton()) {
    return routines().poisson_terms(y, rows, predictors, weights);
  }
  if (link == Link::log) routines().exp(predictors, rows * kLanes);
  for (std::size_t at = 0; at < rows * kLanes; ++at) {
    const Mean mean = invert(link, predictors[at]);
    const double response = y[at / kLanes];
    double spread = 1, residual = response - mean.value;
    if (variance == Variance::binomial) {
      spread = mean.value * mean.rest;
      residual = response * mean.rest - (1 - response) * mean.value;
    } else if (variance != Variance::constant) {
      spread = mean.value * (variance == Variance::square ? std::abs(mean.value) : 1);
    }
    // A row of another draw has no weight here, and no say in whether this one is valid.
    const double factor = spread > 0 ? weights[at] * mean.slope / spread : kNotANumber;
    predictors[at] = weights[at] > 0 ? factor * residual : 0;
    weights[at] = weights[at] > 0 ? factor * mean.slope : 0;
  }
}

void Deviance::valid_means(double* predictors, std::size_t count) const {
  double* const end = predictors + count;
  if (link == Link::log || link == Link::logit) routines().exp(predictors, count);
  if (link == Link::logit) {
    for (double* x = predictors; x < end; ++x) *x = *x < 1e300 ? *x / (1 + *x) : 1;
    return;
  }
  const bool positive = link == Link::sqrt || (variance != Variance::constant &&
                                               (link == Link::identity || link == Link::inverse));
  for (double* x = predictors; x < end; ++x) {
    if (positive && !(*x > 0)) *x = 0;
    if (link == Link::sqrt) {
      *x *= *x;
    } else if (link == Link::cauchit) {
      *x = std::atan2(1, -*x) / kPi;
    } else if (link != Link::identity) {
      *x = invert(link, *x).value;
    }
    if (variance == Variance::binomial) *x = std::min(*x, 1.0);
  }
}

Deviance::Working Deviance::working(double y, double predictor) const {
  Mean mean = invert(link, link == Link::log ? std::exp(predictor) : predictor);
  // As in R's families, so that a row on its way to 0 or 1 keeps some information.
  constexpr double kLeast = std::numeric_limits<double>::epsilon();
  if (link != Link::identity && link != Link::inverse && link != Link::sqrt) {
    mean = {std::max(mean.value, kLeast),
            link == Link::log ? mean.rest : std::max(mean.rest, kLeast),
            std::max(mean.slope, kLeast)};
  }
  double spread = 1, gap = y - mean.value, deviance = gap * gap;
  bool valid = std::isfinite(mean.value) && (variance == Variance::constant || mean.value > 0);
  if (variance == Variance::binomial) {
    valid = valid && mean.rest > 0;
    // A probability next to the wall would otherwise take all the weight.
    const double rest = has_wall() ? std::max(mean.rest, 0.05) : mean.rest;
    spread = mean.value * rest;
    gap = (y * mean.rest - (1 - y) * mean.value) * (rest / mean.rest);
    deviance = 2 * (times_log_ratio(y, mean.value) + times_log_ratio(1 - y, mean.rest));
  } else if (variance == Variance::mean) {
    spread = mean.value;
    deviance = 2 * (times_log_ratio(y, mean.value) - gap);
  } else if (variance == Variance::square) {
    spread = mean.value * mean.value;
    deviance = 2 * (gap / mean.value - std::log(y / mean.value));
  }
  return {mean.value, mean.slope * (mean.slope / spread), gap / mean.slope,
          valid ? deviance : kNotANumber};
}

}  // namespace bnp

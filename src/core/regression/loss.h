#pragma once

#include <cstddef>

namespace bnp {

// The deviance of a generalised linear model.
struct Deviance {
  enum class Variance { constant, binomial, mean, square };
  enum class Link { identity, log, logit, probit, cloglog, cauchit, inverse, sqrt };

  Variance variance;
  Link link;

  bool quadratic() const { return variance == Variance::constant && link == Link::identity; }
  // Whether scoring is Newton's method, which converges quadratically.
  bool by_newton() const;
  // Under a log link, the best fit often has a probability of 1, where the coefficients must stop.
  bool has_wall() const { return variance == Variance::binomial && link == Link::log; }
  // For kLanes draws of each row, turns the linear predictors into weighted scores, and the weights
  // into weighted information. A mean that the family cannot have gives NaN.
  void differentiate(const double* y, std::size_t rows, double* predictors, double* weights) const;
  // Turns linear predictors into means. Away from the data a predictor can leave the link's range,
  // and its mean then stays at the nearer end.
  void valid_means(double* predictors, std::size_t count) const;

  // For one row of weight 1. The `deviance` is NaN where the family has no such mean.
  struct Working {
    double mean, information, residual, deviance;
  };
  Working working(double y, double predictor) const;
};

}  // namespace bnp

// Distances between two weightings of the same draws. Weights sum to 1.
#pragma once

#include <cstddef>

namespace bnp {

// The total variation when the weights are multiplied by exp(log_ratios).
double tilt_distance(const double* weights, const double* log_ratios, std::size_t size);

struct Marginal {
  double distance;
  // Pearson's statistic, were the change unrelated to the variable, and its degrees of freedom.
  double statistic, degrees;
};

// On bins of equal rank. `own` are the sample's own weights, and `change` the second weighting less
// the first.
Marginal marginal_distance(const double* ranks, const double* own, const double* change,
                           std::size_t size);

}  // namespace bnp

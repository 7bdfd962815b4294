// Summaries of draws, none of which may be NaN. Weights sum to 1.
#pragma once

#include <cstddef>

namespace bnp {

struct Estimate {
  double estimate, sd, low, high;
};

// The least x whose weight, with that of all below it, reaches each of the probabilities.
void weighted_quantiles(const double* x, const double* weights, std::size_t size,
                        const double* probabilities, std::size_t count, double* out);

// `alpha` is the probability that each limit leaves outside. With null weights, these are the
// sample's deviation and interpolated quantiles, as R defines them.
Estimate summarise_draws(const double* x, const double* weights, std::size_t size, double alpha);

}  // namespace bnp

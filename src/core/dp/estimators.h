// Bayes estimates, with intervals from their exact posteriors. `alpha` is the probability that
// each limit leaves outside. A `robust` limit is the posterior's after one more observation in the
// least favourable place. It is for a process with data and no base.
#pragma once

#include <vector>

#include "core/math/summarise.h"
#include "core/parallel/host.h"
#include "process.h"

namespace bnp {

// Of Beta(a, b). A shape of 0 gives a point mass.
Estimate beta_estimate(double a, double b, double alpha, bool robust = false);
// The places are the least and greatest values.
Estimate estimate_mean(Host& host, const Process& process, double alpha, bool robust);
std::vector<Estimate> estimate_cdf(Host& host, const Process& process, const double* points,
                                   std::size_t count, double alpha, Tail side, bool robust);
// `sd` is NaN.
Estimate estimate_quantile(const Process& process, double p, double alpha, bool robust);
// The posterior mean of the variance.
double estimate_variance(const Process& process);

// The alpha at which the limits of estimate_cdf() hold at all the points at once with probability
// `level`, estimated from draws. The points are sorted.
double simultaneous_alpha(Host& host, Key key, const Process& process, const double* points,
                          std::size_t count, double level, std::size_t draws);

}  // namespace bnp

// The limits of many beta distributions whose shapes have one sum.
#pragma once

#include <cstddef>
#include <vector>

#include "core/math/summarise.h"
#include "core/parallel/host.h"

namespace bnp {

struct BetaShapes {
  double a, b;
};

// beta_estimate() of each, to 11 digits or more. Every a + b is `total`, but for rounding.
std::vector<Estimate> beta_estimates(Host& host, const std::vector<BetaShapes>& shapes,
                                     double total, double alpha, bool robust);

}  // namespace bnp

#pragma once

namespace bnp {

// Beta(a, b), stretched over [low, high].
struct RescaledBeta {
  double a, b, low, high;
};

// The total variation. NaN where both have mass closer to an end than doubles can resolve.
double rescaled_beta_distance(RescaledBeta f, RescaledBeta g);

}  // namespace bnp

#include "sticks.h"

#include <algorithm>
#include <cmath>

namespace bnp {

Sticks::Sticks(double concentration, double tolerance)
    : concentration_(concentration), depth_(-std::log(tolerance)) {}

// A break leaves the fraction exp(-E / concentration), for a standard exponential E.
std::size_t Sticks::next(Random& random, double* weights) {
  if (finished_) return 0;
  const double likely = concentration_ * (depth_ + log_left_);
  const std::size_t tried =
      kLanes * static_cast<std::size_t>(std::min(1 + (likely + 2 * std::sqrt(likely)) / kLanes,
                                                 kLongestPiece / kLanes - 1.0));
  random.exponential(tried, weights);
  const double rate = -1 / concentration_;
  std::size_t count = 0;
  double log_left = log_left_;
  while (count < tried && log_left > -depth_) {
    log_left += weights[count] * rate;
    weights[count++] = log_left;
  }
  log_left_ = log_left;
  finished_ = log_left <= -depth_;

  routines().exp(weights, (count + kGenerators - 1) / kGenerators * kGenerators);
  if (finished_) weights[count++] = 0;
  double left = left_;
  for (std::size_t i = 0; i < count; ++i) {
    const double after = std::min(left, weights[i]);
    weights[i] = left - after;
    left = after;
  }
  left_ = left;
  return count;
}

}  // namespace bnp

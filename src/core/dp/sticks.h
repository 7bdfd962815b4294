#pragma once

#include <cstddef>

#include "core/random/random.h"

namespace bnp {

// The stick-breaking weights of one draw, a piece at a time, so that memory does not grow with the
// concentration. What is left once it falls below `tolerance` is the last weight.
class Sticks {
 public:
  static constexpr std::size_t kLongestPiece = 512;

  Sticks(double concentration, double tolerance);

  double expected_count() const { return 2 + concentration_ * depth_; }
  // Writes at most kLongestPiece weights and says how many. 0 means that they have summed to 1.
  std::size_t next(Random& random, double* weights);

 private:
  double concentration_, depth_;
  double left_ = 1, log_left_ = 0;
  bool finished_ = false;
};

}  // namespace bnp

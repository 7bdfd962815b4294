#pragma once

#include <algorithm>

#include "core/math/special.h"

namespace bnp {

// The infimum and supremum of log(g / f) over a set, less a constant that is fixed for the pair.
// Where only f has mass `low` is -Inf, and where only g has, `high` is Inf. By default the set is
// empty: neither has mass on it.
struct Extremes {
  double low = kInfinity, high = -kInfinity;

  void include(double value) { include({value, value}); }
  void include(Extremes other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }
  bool empty() const { return low > high; }
  // log(1 + separation).
  double width() const {
    if (empty()) return 0;
    return low == -kInfinity || high == kInfinity ? kInfinity : high - low;
  }
};

}  // namespace bnp

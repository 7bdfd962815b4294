// The moments of a continuous law, from its quantile function.
#pragma once

#include "law.h"

namespace bnp {

// The last `mass` of a tail is taken to fall as a pure power, whose `index` is the least order of
// moment that it makes infinite.
struct FarTail {
  double mass, index;
  // The index a little nearer in. Where the two give different moments, neither is trusted.
  double inner_index = index;
};

// For a law whose quantiles are known down to a tail of `least`, and whose index is not.
FarTail measure_tail(const Law& law, double least, Tail side);

// Each side has so many `panels` of Gauss-Legendre points.
Moments integrate_moments(const Law& law, FarTail lower, FarTail upper, int panels);

}  // namespace bnp

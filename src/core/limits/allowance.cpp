#include "allowance.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/math/special.h"
#include "core/simd/routines.h"

namespace bnp {

void add_observation(const double* draws, std::size_t count, double place, double size,
                     double* out) {
  if (std::isinf(place) || size == 0) {
    std::fill_n(out, count, place);
    return;
  }
  // Multiples of the golden ratio, modulo 1.
  std::uint32_t turn = 0;
  for (std::size_t i = 0; i < count; ++i) out[i] = ((turn += 0x9e3779b9u) + 0.5) * 0x1p-32;
  routines().negative_log(out, count);
  routines().scale(out, count, -1 / size);
  routines().exp(out, count);
  for (std::size_t i = 0; i < count; ++i) out[i] = draws[i] + (1 - out[i]) * (place - draws[i]);
}

void take_in(const double* values, std::size_t count, double* low, double* high) {
  for (std::size_t i = 0; i < count; ++i) {
    const bool known = !std::isnan(values[i]);
    low[i] = std::min(low[i], known ? values[i] : -kInfinity);
    high[i] = std::max(high[i], known ? values[i] : kInfinity);
  }
}

}  // namespace bnp

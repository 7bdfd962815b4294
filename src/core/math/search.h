#pragma once

#include <cstddef>

namespace bnp {

// The index of the first sorted number that reaches x, or of the last. This is std::lower_bound
// without its branches, which random arguments defeat.
inline std::size_t count_below(const double* sorted, std::size_t size, double x) {
  std::size_t first = 0;
  for (std::size_t length = size; length > 1; length -= length / 2) {
    first += (sorted[first + length / 2 - 1] < x) * (length / 2);
  }
  return first;
}

}  // namespace bnp

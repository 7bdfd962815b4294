// Draws as they would be after one more observation.
#pragma once

#include <cstddef>

namespace bnp {

// Beside `size` observations, one more at `place` has a Beta(1, size) share of each draw, whatever
// the rest of that draw is. The shares are evenly spread, and use no random numbers.
void add_observation(const double* draws, std::size_t count, double place, double size,
                     double* out);

// Widens each pair of bounds to take in a value. NaN could be anything.
void take_in(const double* values, std::size_t count, double* low, double* high);

}  // namespace bnp

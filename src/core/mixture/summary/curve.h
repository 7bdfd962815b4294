#pragma once

#include <cstddef>

#include "core/mixture/model.h"

namespace bnp {

// The estimate at one point, from a value for each draw. Densities come as logs, with `expected`
// ones of the same mean. Both are overwritten.
Estimate summarise_curve(double* drawn, double* expected, const StoredDraws& stored,
                         const Request& request, std::size_t point);

}  // namespace bnp

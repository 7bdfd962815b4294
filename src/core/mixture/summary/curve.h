#pragma once

#include <cstddef>

#include "core/mixture/model.h"

namespace bnp {

// The estimate at one point, from the log of its density in each draw, and `expected` ones of the
// same mean. Both are overwritten.
Estimate summarise_density(double* drawn, double* expected, const StoredDraws& stored,
                           const DensityRequest& request, std::size_t point);

Estimate summarise_curve(const double* drawn, const StoredDraws& stored,
                         const CurveRequest& request);

}  // namespace bnp

// Draws of the mean alone, by inverting its exact distribution.
#pragma once

#include <cstddef>

#include "core/parallel/host.h"
#include "process.h"

namespace bnp {

// The exact distribution function at a draw is this close to the uniform that made it, but for the
// rounding of the draw.
constexpr double kMeanDrawAccuracy = 1e-8;

// Turns uniforms into draws, in place. False where stick-breaking to `tolerance` and weights would
// cost less or be more accurate, or the distribution cannot be tabulated. That never depends on the
// uniforms, so the other route is free of selection.
bool invert_mean(Host& host, const Process& process, double tolerance, double* uniforms,
                 std::size_t count);

}  // namespace bnp

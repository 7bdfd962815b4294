// Two unnormalised mass functions on one finite set. Each has some mass.
#pragma once

#include <cstddef>

#include "core/parallel/host.h"
#include "extremes.h"

namespace bnp {

struct MassVector {
  const double* values;
  std::size_t size;
  bool log;
};

// These two need no mass, so they serve for a subset too.
// log(g / f) less a constant, to a small relative error. It is NaN where both are 0.
void mass_log_ratios(Host& host, MassVector f, MassVector g, double* out);
// log(1 + separation).
double mass_log_range(Host& host, MassVector f, MassVector g);

void normalise_masses(MassVector masses, double* out);

}  // namespace bnp

// Fewer cells for draws of a mean, where a long curve has far more than its limits can show.
#pragma once

#include <vector>

#include "hazards.h"

namespace bnp {

struct MergedHazards {
  std::vector<double> inside, beyond, positions;

  Hazards view() const { return {inside.data(), beyond.data(), positions.data(), inside.size()}; }
};

// The mass that outlives all the cells lies at `cap`. The mean keeps its expectation, its standard
// deviation to 1 part in 1e4 and its skewness to 1e-4, by the exact moments of both sets of cells.
// Few cells, and any that cannot be merged so, come back as they are.
MergedHazards merge_hazards(Hazards hazards, double cap);

}  // namespace bnp

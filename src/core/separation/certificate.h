// Every bound that follows from what is known about a pair on a region.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "bounds.h"
#include "extremes.h"

namespace bnp {

// Upper limits may stand in for the masses outside.
struct Evidence {
  Extremes inside, everywhere;
  Split f, g;
};

// Global: Smith-Rigat, linear, Kobayashi, sharp. Local: Smith-Rigat, Kobayashi, sharp, range, range
// with f and g swapped, two-mass.
using AllBounds = std::array<double, 10>;
AllBounds certify(const Evidence& evidence);

// Of two independent coordinates, on the product of their regions.
Evidence multiply(const Evidence& a, const Evidence& b);

// A part of a partition, with its masses under f and g.
struct Cell {
  Extremes ratio;
  double f, g;
};

// The cells first, ..., last - 1.
struct Run {
  std::size_t first, last;
};

// The run that gives the least bound, when joined with the other coordinates.
Run best_run(const std::vector<Cell>& cells, const Evidence& others);

}  // namespace bnp

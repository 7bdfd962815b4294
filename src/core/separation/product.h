#pragma once

#include <vector>

#include "core/parallel/host.h"

namespace bnp {

// The masses of one cell of a partition, under f and under g.
struct CellMasses {
  double f, g;
};

// The total variation between two products of independent coordinates, each given on a fine
// partition. Past two coordinates, cells of nearly equal ratio are merged as it goes, into
// `bins`, which is a power of 2.
double product_distance(Host& host, std::vector<std::vector<CellMasses>> coordinates,
                        std::size_t bins);

}  // namespace bnp

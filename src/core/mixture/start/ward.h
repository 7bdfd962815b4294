#pragma once

#include <cstddef>
#include <vector>

#include "core/matrix_view.h"
#include "core/parallel/host.h"
#include "core/random/random.h"

namespace bnp {

// A partition by distance alone, labelled from 0, into at most so many clusters. It finds many
// narrow ones, which moves that start from a few wide ones never do.
std::vector<std::size_t> fine_partition(Host& host, Random& random, MatrixView<const double> data,
                                        std::size_t most_clusters);

}  // namespace bnp

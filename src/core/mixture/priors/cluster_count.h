#pragma once

#include <cstddef>
#include <vector>

#include "core/parallel/host.h"
#include "partition_prior.h"

namespace bnp {

// The prior probabilities of 1, 2, ... clusters, up to the last that is not negligible.
std::vector<double> cluster_count_prior(Host& host, const PartitionPrior& prior,
                                        std::size_t observations);

}  // namespace bnp

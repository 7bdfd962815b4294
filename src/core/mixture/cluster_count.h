#pragma once

#include <cstddef>
#include <vector>

#include "core/law/law.h"
#include "core/parallel/host.h"

namespace bnp {

// The prior probabilities of 1, ..., observations clusters.
std::vector<double> cluster_count_prior(Host& host, const Law& concentration,
                                        std::size_t observations);

}  // namespace bnp

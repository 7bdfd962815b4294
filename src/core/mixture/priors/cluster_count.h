#pragma once

#include <cstddef>
#include <vector>

#include "core/law/law.h"
#include "core/parallel/host.h"

namespace bnp {

// The prior probabilities of 1, 2, ... clusters, up to the last that is not negligible.
std::vector<double> cluster_count_prior(Host& host, LawPointer concentration,
                                        std::size_t observations);

}  // namespace bnp

#pragma once

#include <vector>

#include "core/parallel/host.h"
#include "core/random/random.h"
#include "overlaps.h"

namespace bnp {

enum class Loss { variation_of_information, binder };

// The best of several local searches of the expected loss, labelled from 0 with gaps.
std::vector<int> search_partitions(Host& host, Key key, const SampledCells& sampled, Loss loss);

}  // namespace bnp

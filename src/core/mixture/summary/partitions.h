// Summaries of sampled partitions. `labels` has a column for each, numbered from 1.
#pragma once

#include <vector>

#include "core/matrix_view.h"
#include "core/parallel/host.h"
#include "core/random/random.h"

namespace bnp {

enum class Loss { variation_of_information, binder };

struct SummaryPartition {
  // From 0, with gaps.
  std::vector<int> labels;
  // The expected share of the observation's sampled cluster that lies in its summary cluster.
  std::vector<double> probabilities;
};

// The best of several local searches of the expected loss.
SummaryPartition summarise_partitions(Host& host, Key key, MatrixView<const int> labels, Loss loss);

// How often each two of the chosen rows share a cluster.
void similarity(Host& host, MatrixView<const int> labels, const std::vector<std::size_t>& rows,
                MatrixView<double> out);

}  // namespace bnp

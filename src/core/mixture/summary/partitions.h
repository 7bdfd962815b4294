// Sampled partitions beside a summary one, whose `labels` count from 0 without gaps.
#pragma once

#include <vector>

#include "core/matrix_view.h"
#include "core/parallel/host.h"
#include "overlaps.h"

namespace bnp {

struct Share {
  int label;
  double share;
};
using Shares = std::vector<std::vector<Share>>;

// Divides each cell that has no shares yet among the summary clusters, by the rows in common.
void share_out(const SampledCells& sampled, const std::vector<int>& labels, Shares& shares);

// For each row, the expected share of its sampled cluster that lies in its summary cluster.
std::vector<double> shares_kept(const SampledCells& sampled, const std::vector<int>& labels);

// The adjusted Rand index of the summary with each draw (Hubert and Arabie 1985).
std::vector<double> rand_indices(const SampledCells& sampled, const std::vector<int>& labels);

// How often each two of the chosen rows share a cluster. `labels` has a column for each draw.
void similarity(Host& host, MatrixView<const int> labels, const std::vector<std::size_t>& rows,
                MatrixView<double> out);

}  // namespace bnp

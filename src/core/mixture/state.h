#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "points.h"

namespace bnp {

// A partition with the statistics of its clusters. Cluster 0 stays empty: it stands for a new one.
// Others may be empty until the next rebuild().
template <typename Kernel, typename Prior>
struct MixtureState {
  using Cluster = typename Kernel::Cluster;

  MixtureState(Kernel kernel, Prior prior, MatrixView<const double> data)
      : kernel(std::move(kernel)),
        prior(std::move(prior)),
        points(data),
        labels(points.blocks() * kBlockSize) {}

  std::size_t label(std::size_t i) const { return static_cast<std::size_t>(labels[i]); }

  // An empty cluster, counted as occupied.
  std::size_t open() {
    std::size_t slot = 1;
    while (slot < slots && clusters[slot].size > 0) ++slot;
    slots = std::max(slots, slot + 1);
    if (clusters.size() < slots) clusters.push_back(kernel.empty_cluster());
    ++occupied;
    return slot;
  }

  // Numbers the clusters by first appearance, and sums them afresh, which sheds rounding error.
  void rebuild() {
    renamed_.assign(slots, 0);
    occupied = 0;
    while (clusters.size() < slots) clusters.push_back(kernel.empty_cluster());
    for (Cluster& cluster : clusters) cluster.size = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      std::size_t& name = renamed_[label(i)];
      if (name == 0) name = ++occupied;
      labels[i] = name;
      kernel.add(clusters[name], points[i], 1);
    }
    slots = occupied + 1;
    refresh();
  }

  void refresh() {
    for (std::size_t k = 0; k < slots; ++k) kernel.refresh(clusters[k]);
  }

  Kernel kernel;
  Prior prior;
  const Points points;
  // Doubles, which the vector kernels compare directly. The padding is 0.
  std::vector<double> labels;
  std::vector<Cluster> clusters;
  std::size_t slots = 1, occupied = 0;

 private:
  std::vector<std::size_t> renamed_;
};

}  // namespace bnp

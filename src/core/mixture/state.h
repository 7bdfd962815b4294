#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "core/mixture/priors/partition_prior.h"
#include "core/parallel/host.h"
#include "points.h"

namespace bnp {

// A partition with the statistics of its clusters. Cluster 0 stays empty: it stands for a new one.
// Others may be empty, or held at drawn parameters (held_atoms.h), until the next settle().
template <typename Kernel>
struct MixtureState {
  using Cluster = typename Kernel::Cluster;
  using Parameters = typename Kernel::Parameters;
  // The mass is on the scale of the other clusters' sizes.
  struct HeldAtom {
    double mass, log_mass;
    Parameters parameters;
  };

  MixtureState(Kernel kernel, const PartitionPrior& prior, MatrixView<const double> data,
               std::size_t located)
      : kernel(std::move(kernel)),
        prior(prior.clone()),
        points(data),
        located(located),
        labels(points.blocks() * kBlockSize) {
    add_slots(1);
  }

  std::size_t label(std::size_t i) const { return static_cast<std::ptrdiff_t>(labels[i]); }

  void add_slots(std::size_t count) {
    slots += count;
    if (clusters.size() >= slots) return;
    clusters.resize(slots, kernel.empty_cluster());
    held.resize(slots);
    atoms.resize(slots);
  }

  // The labels may have gaps.
  void assign(const std::vector<std::size_t>& given) {
    slots = 1;
    add_slots(1 + *std::max_element(given.begin(), given.end()));
    for (std::size_t i = 0; i < given.size(); ++i) labels[i] = 1 + given[i];
    settle(true);
  }

  bool alone(std::size_t i) const { return clusters[label(i)].size == 1 && !held[label(i)]; }

  // Each row's log weight for a cluster that is integrated out, given all the other rows.
  void score(std::size_t k, std::size_t block, double* out) const {
    const std::size_t size = clusters[k].size;
    if (k > 0) {
      const BlockQuery query{points.block(block),
                             labels.data() + block * kBlockSize,
                             static_cast<double>(k),
                             {prior->log_join(size), prior->log_join(size - 1)},
                             1};
      return kernel.log_predictive(clusters[k], query, out);
    }
    kernel.log_predictive(clusters[0], outsiders(points.block(block), 0), out);
    add_opening(block, out, out);
  }
  void add_opening(std::size_t block, const double* logs, double* out) const {
    for (std::size_t lane = 0; lane < kBlockSize; ++lane) {
      out[lane] = logs[lane] + prior->log_open(occupied - alone(block * kBlockSize + lane));
    }
  }

  // An empty cluster, counted as occupied.
  std::size_t open() {
    std::size_t slot = 1;
    while (slot < slots && (clusters[slot].size > 0 || held[slot])) ++slot;
    if (slot == slots) add_slots(1);
    ++occupied;
    return slot;
  }

  // The caller sets the parameters.
  Parameters& hold(std::size_t slot, double mass) {
    held[slot] = true;
    atoms[slot].mass = mass;
    atoms[slot].log_mass = std::log(mass);
    return atoms[slot].parameters;
  }

  void relabel(std::size_t i, std::size_t to) {
    const std::size_t from = label(i);
    labels[i] = static_cast<std::ptrdiff_t>(to);
    if (held_sums_current ? from == to : held[from] && held[to]) return;
    if (held_sums_current || !held[from]) kernel.add(clusters[from], points[i], -1);
    if (held_sums_current || !held[to]) kernel.add(clusters[to], points[i], 1);
  }

  double log_weight(const Cluster& cluster) const {
    return prior->log_growth(cluster.size) + kernel.log_marginal(cluster);
  }

  // The log posterior odds of merging two clusters into `whole`.
  double merge_gain(std::size_t first, std::size_t second, Cluster& whole) {
    // The sums keep more digits about the larger one's origin.
    if (clusters[second].size > clusters[first].size) std::swap(first, second);
    whole = clusters[first];
    kernel.absorb(whole, clusters[second]);
    kernel.refresh(whole);
    return log_weight(whole) - prior->log_open(occupied - 1) - log_weight(clusters[first]) -
           log_weight(clusters[second]);
  }

  // The caller moves the labels.
  void commit_merge(std::size_t kept, std::size_t lost, Cluster& whole) {
    std::swap(clusters[kept], whole);
    clusters[lost].size = 0;
    --occupied;
  }

  // Calls visit(i) for each row whose label is `least` or more. Where those are the small clusters,
  // most runs of rows have none.
  template <typename Visit>
  void for_rows_from(std::size_t least, const Visit& visit) const {
    const Blocks runs{least < slots ? points.size() : 0, 32 * kBlockSize};
    for (std::size_t run = 0; run < runs.count(); ++run) {
      const std::size_t first = runs.first(run), length = runs.length(run);
      if (routines().range(&labels[first], length).greatest < least) continue;
      for (std::size_t i = first; i < first + length; ++i) {
        if (label(i) >= least) visit(i);
      }
    }
  }

  // The first slot with members that passes the `test`, or else `slots`.
  template <typename Test>
  std::size_t first_slot(const Test& test) const {
    std::size_t k = 1;
    while (k < slots && !(clusters[k].size > 0 && test(k))) ++k;
    return k;
  }

  // Releases the atoms, and closes the gaps between the clusters, which keep their order. Summing
  // them `afresh` sheds rounding error.
  void settle(bool afresh) {
    afresh |= !std::exchange(held_sums_current, true);
    std::fill(held.begin(), held.end(), false);
    prior->release();
    if (afresh) {
      for (Cluster& cluster : clusters) cluster.size = 0;
      for (std::size_t i = 0; i < points.size(); ++i) kernel.add(clusters[label(i)], points[i], 1);
    }
    renamed_.resize(slots);
    std::size_t first_renamed = slots;
    occupied = 0;
    for (std::size_t k = 1; k < slots; ++k) {
      if (clusters[k].size == 0) continue;
      renamed_[k] = ++occupied;
      if (occupied == k) continue;
      first_renamed = std::min(first_renamed, k);
      std::swap(clusters[occupied], clusters[k]);
    }
    for_rows_from(first_renamed, [&](std::size_t i) { labels[i] = renamed_[label(i)]; });
    slots = occupied + 1;
    refresh();
  }

  // These three are for a settled state.
  const Sizes& sizes() {
    sizes_.resize(occupied);
    for (std::size_t k = 0; k < occupied; ++k) sizes_[k] = clusters[k + 1].size;
    return sizes_;
  }

  double log_likelihood() const {
    double sum = 0;
    for (std::size_t k = 1; k < slots; ++k) sum += kernel.log_marginal(clusters[k]);
    return sum;
  }

  double log_prior() { return prior->log_probability(sizes()) + kernel.log_hyperprior(); }

  void refresh() {
    for (std::size_t k = 0; k < slots; ++k) kernel.refresh(clusters[k]);
  }

  Kernel kernel;
  std::unique_ptr<PartitionPrior> prior;
  Points points;
  // Heuristics take distances in so many of the first columns.
  const std::size_t located;
  // Doubles, which the vector routines compare directly. The padding is 0.
  std::vector<double> labels;
  std::vector<Cluster> clusters;
  std::vector<char> held;
  std::vector<HeldAtom> atoms;
  bool held_sums_current = true;
  std::size_t slots = 0, occupied = 0;

 private:
  std::vector<double> renamed_;
  Sizes sizes_;
};

}  // namespace bnp

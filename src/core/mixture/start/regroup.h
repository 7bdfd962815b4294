// Bold splits and merges, for starting only: they do not leave the posterior invariant. In many
// dimensions the exact ones seldom part two clusters that overlap, or join the halves of one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/math/special.h"
#include "core/mixture/points.h"
#include "core/parallel/host.h"
#include "core/random/random.h"

namespace bnp {

// Which members lie on one side of the plane that two-means clustering puts between them, in the
// first `d` columns.
std::vector<bool> two_means(Random& random, const Points& points, std::size_t d,
                            const std::vector<std::size_t>& members);

// Each half needs enough members to have a shape of its own.
template <typename State>
bool can_bisect(const State& state, std::size_t size) {
  return size >= 20 + 6 * state.located;
}

// Returns how many it has cut.
template <typename State>
std::size_t bisect_clusters(State& state, Random& random) {
  std::size_t count = 0;
  std::vector<std::vector<std::size_t>> members(state.slots);
  for (std::size_t i = 0; i < state.points.size(); ++i) members[state.label(i)].push_back(i);
  for (const std::vector<std::size_t>& cluster : members) {
    if (!can_bisect(state, cluster.size()) || state.occupied >= state.prior->most_clusters())
      continue;
    ++count;
    const std::vector<bool> sides = two_means(random, state.points, state.located, cluster);
    const std::size_t opened = state.open();
    for (std::size_t k = 0; k < cluster.size(); ++k) {
      if (sides[k]) state.relabel(cluster[k], opened);
    }
  }
  state.settle(true);
  return count;
}

// The log chance that the members of two clusters would divide between them as they have.
template <typename State>
double log_chance_of_division(const State& state, const std::size_t (&pair)[2]) {
  double sum = 0, logs[2][kBlockSize];
  for (std::size_t block = 0; block < state.points.blocks(); ++block) {
    for (const int side : {0, 1}) {
      const typename State::Cluster& cluster = state.clusters[pair[side]];
      state.kernel.log_predictive(
          cluster, outsiders(state.points.block(block), state.prior->log_join(cluster.size)),
          logs[side]);
    }
    for (std::size_t lane = 0; lane < kBlockSize; ++lane) {
      const std::size_t label = state.label(block * kBlockSize + lane), side = label == pair[1];
      if (label == pair[side]) sum += logs[side][lane] - log_add(logs[0][lane], logs[1][lane]);
    }
  }
  return sum;
}

// Merges each pair that fits worse than one cluster, once its labels are roughly summed out.
template <typename State>
void merge_needless_clusters(State& state, Host& host) {
  typename State::Cluster whole = state.kernel.empty_cluster();
  for (std::size_t first = 1; first < state.slots; ++first) {
    for (std::size_t second = 1; second < first; ++second) {
      host.checkpoint();
      if (std::min(state.clusters[first].size, state.clusters[second].size) < 2) continue;
      const double gain = state.merge_gain(first, second, whole);
      if (gain < 0 || gain + log_chance_of_division(state, {first, second}) < 0) continue;
      std::replace(state.labels.begin(), state.labels.end(), 1.0 * second, 1.0 * first);
      state.commit_merge(first, second, whole);
    }
  }
  state.settle(true);
}

}  // namespace bnp

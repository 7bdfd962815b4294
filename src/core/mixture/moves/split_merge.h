#pragma once

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "core/mixture/points.h"
#include "core/random/random.h"

namespace bnp {

// Sequentially allocated split and merge (Dahl and Newcomb 2022), as a Metropolis-Hastings move.
// Two observations are picked. If they share a cluster, they seed its two halves, and the other
// members join one or the other in random order. If not, their clusters are merged, and the chance
// of that split enters the ratio.
template <typename State>
class SplitMerge {
 public:
  explicit SplitMerge(State& state)
      : s_(state),
        halves_{state.kernel.empty_cluster(), state.kernel.empty_cluster()},
        whole_(state.kernel.empty_cluster()),
        block_(state.points.dimension() * kBlockSize) {}

  void run(Random& random) {
    attempt(
        random, s_.points.size(), [](std::size_t i) { return i; }, s_.points.size(), 1);
  }

  // No merge may pass `most` rows, so the pool of rows in clusters that small never changes.
  void run_among_small(Random& random, std::size_t most, std::size_t attempts) {
    pool_.clear();
    const auto is_small = [&](std::size_t k) { return s_.clusters[k].size <= most; };
    s_.for_rows_from(s_.first_slot(is_small), [&](std::size_t i) {
      if (is_small(s_.label(i))) pool_.push_back(i);
    });
    for (std::size_t done = 0; done < std::min(attempts, pool_.size()); ++done) {
      attempt(
          random, pool_.size(), [&](std::size_t i) { return pool_[i]; }, most,
          std::size_t{1} << random.index(kDoublings));
    }
  }

 private:
  using Cluster = typename State::Cluster;

  double squared_distance(std::size_t i, std::size_t j) const {
    double sum = 0;
    for (std::size_t k = 0; k < s_.located; ++k)
      sum += std::pow(s_.points[i][k] - s_.points[j][k], 2);
    return sum;
  }

  // Among the `n` rows that `row` gives. The second is the nearest of some `candidates`: any choice
  // that ignores the labels is valid, and among many clusters only neighbours are worth merging.
  template <typename Row>
  void attempt(Random& random, std::size_t n, const Row& row, std::size_t most,
               std::size_t candidates) {
    if (n < 2) return;
    const std::size_t at = random.index(n), i = row(at);
    const auto another = [&] { return row((at + 1 + random.index(n - 1)) % n); };
    std::size_t j = another();
    while (--candidates > 0) {
      if (const std::size_t k = another(); squared_distance(i, k) < squared_distance(i, j)) j = k;
    }
    const auto find = [&] { find_members(i, j, n, row); };
    if (s_.labels[i] == s_.labels[j]) {
      find();
      try_split(random, s_.label(i));
    } else if (s_.clusters[s_.label(i)].size + s_.clusters[s_.label(j)].size <= most) {
      try_merge(random, s_.label(i), s_.label(j), find);
    }
  }

  // The two seeds, then the other members of their clusters.
  template <typename Row>
  void find_members(std::size_t i, std::size_t j, std::size_t n, const Row& row) {
    const double first = s_.labels[i], second = s_.labels[j];
    members_.resize(s_.points.size());
    members_[0] = i;
    members_[1] = j;
    count_ = 2;
    s_.labels[i] = s_.labels[j] = 0;
    for (std::size_t k = 0; k < n && count_ < n; ++k) {
      members_[count_] = row(k);
      const double label = s_.labels[row(k)];
      count_ += (label == first) | (label == second);
    }
    s_.labels[i] = first;
    s_.labels[j] = second;
  }

  void try_split(Random& random, std::size_t label) {
    const double log_chance = allocate(random, 0, -HUGE_VAL);
    const double gain = s_.prior->log_open(s_.occupied) + s_.log_weight(halves_[0]) +
                        s_.log_weight(halves_[1]) - s_.log_weight(s_.clusters[label]);
    if (!(std::log(random.uniform()) < gain - log_chance)) return;
    const std::size_t opened = s_.open();
    for (const std::size_t member : second_half_) s_.labels[member] = opened;
    std::swap(s_.clusters[label], halves_[0]);
    std::swap(s_.clusters[opened], halves_[1]);
  }

  template <typename Find>
  void try_merge(Random& random, std::size_t first, std::size_t second, const Find& find) {
    const double gain = s_.merge_gain(first, second, whole_);
    // The chance of the split only falls as it goes on, so a hopeless merge stops early.
    const double needed = std::log(random.uniform()) - gain;
    if (!(needed < 0)) return;
    find();
    if (!(allocate(random, second, needed) > needed)) return;
    for (std::size_t k = 0; k < count_; ++k) s_.labels[members_[k]] = first;
    s_.commit_merge(first, second, whole_);
  }

  // Returns the log chance of the allocation: a random one, or the one in which the cluster
  // `second` is the second half. Once the halves are large, several members choose between their
  // updates.
  double allocate(Random& random, std::size_t second, double floor) {
    second_half_.assign(1, members_[1]);
    bool stale[2] = {true, true};
    for (const int side : {0, 1}) {
      halves_[side].size = 0;
      s_.kernel.add(halves_[side], s_.points[members_[side]], 1);
    }
    double log_chance = 0, chance = 1;
    for (std::size_t done = 2, next_update = 0; done < count_;) {
      const std::size_t lanes = std::min({count_ - done, 1 + done / kSteadyAfter, kBlockSize});
      gather(random, done, lanes);
      double logs[2][kBlockSize], odds[kBlockSize];
      const bool due = done >= next_update;
      if (due) next_update = done + done / kUpdatesToDouble;
      for (const int side : {0, 1}) {
        if (due && std::exchange(stale[side], false)) s_.kernel.refresh(halves_[side]);
        const double offset = s_.prior->log_join(halves_[side].size);
        s_.kernel.log_predictive(halves_[side], outsiders(block_.data(), offset), logs[side]);
      }
      routines().bounded_odds(logs[1], logs[0], kMostLogOdds, odds);
      for (std::size_t lane = 0; lane < lanes; ++lane, ++done) {
        const std::size_t member = members_[done];
        const double total = 1 + odds[lane];
        const bool side = second > 0 ? s_.label(member) == second : random.uniform() * total > 1;
        chance *= (side ? odds[lane] : 1) / total;
        s_.kernel.add(halves_[side], s_.points[member], 1);
        stale[side] = true;
        if (side) second_half_.push_back(member);
      }
      if (chance < 1e-8) log_chance += std::log(std::exchange(chance, 1));
      if (log_chance < floor) return log_chance;
    }
    for (const int side : {0, 1}) {
      if (stale[side]) s_.kernel.refresh(halves_[side]);
    }
    return log_chance + std::log(chance);
  }

  // Shuffles the next members into place, and copies them into the block.
  void gather(Random& random, std::size_t done, std::size_t lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane, ++done) {
      std::swap(members_[done], members_[done + random.index(count_ - done)]);
      const Point point = s_.points[members_[done]];
      for (std::size_t j = 0; j < s_.points.dimension(); ++j)
        block_[j * kBlockSize + lane] = point[j];
    }
  }

  // Up to 128 candidates, which find a neighbour among as many clusters.
  static constexpr std::size_t kDoublings = 8;
  // One more member chooses at once for every so many that have chosen.
  static constexpr std::size_t kSteadyAfter = 2;
  // A half barely changes while it grows by a sixteenth, and refreshing it is the dear part.
  static constexpr std::size_t kUpdatesToDouble = 16;
  // A block's chances multiply without underflow.
  static constexpr double kMostLogOdds = 30;

  State& s_;
  Cluster halves_[2], whole_;
  std::vector<std::size_t> pool_, members_, second_half_;
  std::size_t count_ = 0;
  std::vector<double> block_;
};

}  // namespace bnp

#pragma once

#include <cstddef>
#include <vector>

#include "core/math/special.h"
#include "core/mixture/moves/large/heavy_atoms.h"
#include "core/mixture/points.h"
#include "core/random/random.h"

namespace bnp {

// The Gibbs sweep of the labels (Neal 2000, algorithm 3), one observation after another. A whole
// block chooses at once, as if none before it had moved. After the first that does move, only two
// clusters have changed, and the rest choose again with the same uniforms. So the chain is exactly
// the sequential one.
//
// The heavy atoms, if there are any, are one option, ahead of the slots. A bound on the slots'
// weights usually shows that a whole block takes it, and they are then never scored.
template <typename State>
class GibbsSweep {
 public:
  explicit GibbsSweep(State& state) : s_(state), heavy_(state) {}

  // Outside a random `open_share` of the blocks, rows move only from one held atom to another.
  // Moves in plan.h has `narrow_blocks`.
  void run(Random& random, double open_share = 1, std::size_t narrow_blocks = 0) {
    heavy_.find(narrow_blocks);
    lay_out_rows();
    bound_slots();
    const Blocks tiles{s_.points.blocks(), heavy_.tile_blocks()};
    for (std::size_t tile = 0; tile < tiles.count(); ++tile) {
      first_block_ = tiles.first(tile);
      uniforms_.resize(tiles.length(tile) * kBlockSize);
      random.uniform(uniforms_.size(), uniforms_.data());
      if (heavy_.any()) heavy_.pick_tile(random, first_block_, tiles.length(tile));
      if (heavy_.is_narrow() && tile_takes_heavy()) {
        heavy_.take_tile();
        continue;
      }
      for (block_ = first_block_; block_ < first_block_ + tiles.length(tile); ++block_) {
        if (open_share == 1 || random.uniform() < open_share) {
          if (!heavy_.any() || !take_heavy_atoms(log_bound_)) run_block();
        } else if (heavy_.any() && !take_heavy_atoms(log_held_bound_)) {
          run_among_held();
        }
      }
      heavy_.sum_tile();
    }
    s_.held_sums_current |= heavy_.keeps_sums();
  }

 private:
  const double* uniforms() const { return &uniforms_[(block_ - first_block_) * kBlockSize]; }
  double* row(std::size_t slot) { return logs_.data() + slot_rows_[slot] * kBlockSize; }
  bool is_heavy(std::size_t slot) const { return s_.held[slot] && slot_rows_[slot] == 0; }

  // The table has one row for all the heavy atoms, then one for each other held atom, then the
  // rest.
  void lay_out_rows() {
    row_slots_.assign(heavy_.any(), 0);
    slot_rows_.assign(s_.slots, 0);
    log_held_bound_ = -kInfinity;
    for (std::size_t k = 1; k < s_.slots; ++k) {
      if (!s_.held[k] || heavy_.includes(k)) continue;
      add_row(k);
      log_held_bound_ = log_add(log_held_bound_,
                                s_.atoms[k].log_mass + s_.kernel.log_peak(s_.atoms[k].parameters));
    }
    held_rows_ = row_slots_.size();
    for (std::size_t k = 0; k < s_.slots; ++k) {
      if (!s_.held[k]) add_row(k);
    }
  }

  void add_row(std::size_t slot) {
    slot_rows_.resize(s_.slots);
    slot_rows_[slot] = row_slots_.size();
    row_slots_.push_back(slot);
    if (logs_.size() >= row_slots_.size() * kBlockSize) return;
    logs_.resize(2 * row_slots_.size() * kBlockSize);
    weights_.resize(logs_.size());
  }

  void bound_slots() {
    if (!heavy_.any()) return;
    log_peaks_.assign(
        {log_held_bound_, s_.prior->log_open(s_.occupied) + s_.kernel.log_peak(s_.clusters[0])});
    for (std::size_t row = held_rows_; row < row_slots_.size(); ++row) {
      const typename State::Cluster& cluster = s_.clusters[row_slots_[row]];
      if (cluster.size > 0)
        log_peaks_.push_back(s_.prior->log_join(cluster.size) + s_.kernel.log_peak(cluster));
    }
    log_bound_ = log_sum(log_peaks_.data(), log_peaks_.size());
    first_free_ = s_.first_slot([&](std::size_t k) { return !s_.held[k]; });
  }

  static bool clears(double log_weight, double uniform, double log_bound) {
    return log_weight + std::log(1 - uniform) > log_bound;
  }

  bool tile_takes_heavy() const {
    const std::size_t first = first_block_ * kBlockSize, count = uniforms_.size();
    return routines().range(&s_.labels[first], count).greatest < first_free_ &&
           clears(heavy_.log_least(first), routines().range(uniforms_.data(), count).greatest,
                  log_bound_);
  }

  bool take_heavy_atoms(double log_bound) {
    const std::size_t first = block_ * kBlockSize, lanes = s_.points.lanes(block_);
    double least_weight = kInfinity, greatest_uniform = 0;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (!s_.held[s_.label(first + lane)]) return false;
      least_weight = std::min(least_weight, heavy_.log_least(first + lane));
      greatest_uniform = std::max(greatest_uniform, uniforms()[lane]);
    }
    // One logarithm usually settles the whole block.
    if (!clears(least_weight, greatest_uniform, log_bound) &&
        !each_takes_heavy(first, lanes, log_bound))
      return false;
    for (std::size_t i = first; i < first + lanes; ++i) s_.relabel(i, heavy_.pick(i));
    return true;
  }

  bool each_takes_heavy(std::size_t first, std::size_t lanes, double log_bound) const {
    double ratios[kBlockSize], unused[kBlockSize] = {};
    for (std::size_t lane = 0; lane < kBlockSize; ++lane)
      ratios[lane] = log_bound - heavy_.log_least(first + lane);
    routines().add_exponentials(ratios, kBlockSize, unused);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (!(uniforms()[lane] * ratios[lane] < 1 - uniforms()[lane])) return false;
    }
    return true;
  }

  void score_rows(std::size_t count) {
    if (heavy_.any()) heavy_.log_totals(block_, logs_.data());
    for (std::size_t row = heavy_.any(); row < count; ++row) score(row_slots_[row]);
  }

  void run_among_held() {
    score_rows(held_rows_);
    double chosen[kBlockSize];
    routines().choose_rows({logs_.data(), weights_.data(), reference_, held_rows_, false}, nullptr,
                           0, uniforms(), chosen);
    for (std::size_t lane = 0, i = block_ * kBlockSize; lane < s_.points.lanes(block_);
         ++lane, ++i) {
      if (s_.held[s_.label(i)]) s_.relabel(i, slot_of(i, chosen[lane]));
    }
  }

  void run_block() {
    const std::size_t first = block_ * kBlockSize, lanes = s_.points.lanes(block_);
    s_.kernel.log_predictive(s_.clusters[0], outsiders(s_.points.block(block_), 0), prior_logs_);
    score_rows(row_slots_.size());
    std::size_t changed[3], changes = 0;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      double chosen[kBlockSize];
      routines().choose_rows({logs_.data(), weights_.data(), reference_, row_slots_.size(), false},
                             changed, changes, uniforms(), chosen);
      while (lane < lanes && leaves_chances(first + lane, slot_of(first + lane, chosen[lane])))
        ++lane;
      if (lane == lanes) return;

      changed[0] = s_.label(first + lane);
      changed[1] = move(first + lane, slot_of(first + lane, chosen[lane]));
      changed[2] = 0;
      // Opening a cluster may weigh differently once one has appeared or gone.
      changes = s_.clusters[changed[0]].size < 2 || s_.clusters[changed[1]].size < 3 ? 3 : 2;
      for (std::size_t i = 0; i < changes && lane + 1 < lanes; ++i) {
        if (!is_heavy(changed[i])) score(changed[i]);
        changed[i] = slot_rows_[changed[i]];
      }
    }
  }

  std::size_t slot_of(std::size_t i, double chosen) const {
    const std::size_t index = static_cast<std::ptrdiff_t>(chosen);
    return index == 0 && heavy_.any() ? heavy_.pick(i) : row_slots_[index];
  }

  // Makes the move, if it cannot affect the other observations.
  bool leaves_chances(std::size_t i, std::size_t to) {
    if (s_.held[s_.label(i)] && s_.held[to]) {
      s_.relabel(i, to);
      return true;
    }
    return to == s_.label(i) || (to == 0 && s_.alone(i));
  }

  std::size_t move(std::size_t i, std::size_t to) {
    if (to == 0) {
      to = s_.open();
      if (to == slot_rows_.size()) add_row(to);
    }
    const std::size_t from = s_.label(i);
    s_.occupied -= s_.alone(i);
    s_.relabel(i, to);
    for (const std::size_t k : {from, to}) {
      if (!s_.held[k]) s_.kernel.refresh(s_.clusters[k]);
    }
    bound_slots();
    return to;
  }

  void score(std::size_t k) {
    if (k == 0) {
      s_.add_opening(block_, prior_logs_, row(0));
    } else if (!s_.held[k] && s_.clusters[k].size == 0) {
      std::fill_n(row(k), kBlockSize, -kInfinity);
    } else if (s_.held[k]) {
      s_.kernel.log_density(s_.atoms[k].parameters, s_.atoms[k].log_mass,
                            {s_.points.block(block_), 1, 0}, row(k));
    } else {
      s_.score(k, block_, row(k));
    }
  }

  State& s_;
  HeavyAtoms<State> heavy_;
  std::size_t first_block_ = 0, block_ = 0, held_rows_ = 0;
  // Every cluster before this slot is held.
  std::size_t first_free_ = 0;
  std::vector<std::size_t> row_slots_, slot_rows_;
  // Of the sum of the slots' weights, for any observation that is in a held atom; and of the held
  // slots' alone.
  double log_bound_ = 0, log_held_bound_ = 0;
  std::vector<double> logs_, weights_, log_peaks_, uniforms_;
  double prior_logs_[kBlockSize], reference_[kBlockSize];
};

}  // namespace bnp

#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "core/math/special.h"
#include "core/mixture/kernels/traits.h"
#include "core/mixture/points.h"
#include "core/random/random.h"
#include "narrow_picks.h"

namespace bnp {

// The held atoms that take nearly every observation. Each observation's pick among them depends on
// no other's, so a whole tile picks at once.
//
// With `narrow_blocks`, on the line, every held atom is one of them, and their sums are made anew
// as the tiles pass.
template <typename State>
class HeavyAtoms {
 public:
  explicit HeavyAtoms(State& state) : s_(state) {}

  void find(std::size_t narrow_blocks) {
    narrow_blocks_ = narrow_blocks;
    narrow_ = false;
    double total = 0;
    for (std::size_t k = 1; k < s_.slots; ++k) total += s_.held[k] ? s_.atoms[k].mass : 0;
    const double least = keeps_sums() ? 0 : kLeastShare * total;
    slots_.clear();
    for (std::size_t k = 1; k < s_.slots; ++k) {
      if (s_.held[k] && keeps_sums()) s_.clusters[k].size = 0;
      if (s_.held[k] && s_.atoms[k].mass > least) slots_.push_back(k);
    }
    logs_.resize(tile_blocks() * stride());
    weights_.resize(stride());
    for (std::vector<double>* each : {&uniforms_, &tops_, &picks_})
      each->resize(tile_blocks() * kBlockSize);
    if constexpr (kOnLine) {
      picker_.clear();
      for (std::size_t row = 0; row < slots_.size() && keeps_sums(); ++row) {
        const typename State::HeldAtom& atom = s_.atoms[slots_[row]];
        picker_.add(s_.kernel.to_line(atom.mass, atom.parameters).bump(), slots_[row]);
      }
    }
  }

  bool any() const { return !slots_.empty(); }
  bool includes(std::size_t slot) const {
    return std::binary_search(slots_.begin(), slots_.end(), slot);
  }
  bool keeps_sums() const { return narrow_blocks_ > 0; }
  std::size_t tile_blocks() const { return keeps_sums() ? narrow_blocks_ : kTileBlocks; }

  void pick_tile(Random& random, std::size_t first_block, std::size_t blocks) {
    first_ = first_block * kBlockSize;
    length_ = std::min(blocks * kBlockSize, s_.points.size() - first_);
    narrow_ =
        keeps_sums() && picker_.pick(random, s_.points.block(first_block), length_, picks_.data());
    if (narrow_) return;
    score(first_block, blocks);
    random.uniform(blocks * kBlockSize, uniforms_.data());
    for (std::size_t b = 0, i = 0; b < blocks; ++b, i += kBlockSize) {
      routines().choose_rows({&logs_[b * stride()], weights_.data(), &tops_[i], slots_.size(),
                              slots_.size() > kMostDense},
                             nullptr, 0, &uniforms_[i], &picks_[i]);
    }
  }

  // Whether the last tile's rows picked from common bounds.
  bool is_narrow() const { return narrow_; }

  // For an observation of the last tile: its atom, and a lower bound on the log of its weights'
  // sum.
  std::size_t pick(std::size_t i) const {
    const std::size_t picked = static_cast<std::ptrdiff_t>(picks_[i - first_]);
    return narrow_ ? picked : slots_[picked];
  }
  double log_least(std::size_t i) const {
    return narrow_ ? picker_.log_least() - kLogRootTwoPi : tops_[i - first_];
  }
  // That log itself, for one of its blocks.
  void log_totals(std::size_t block, double* out) {
    if (narrow_) score(block, 1);
    routines().log_sums(&logs_[(block - first_ / kBlockSize) * stride()], slots_.size(), kBlockSize,
                        out);
  }

  // Gives every row of a narrow tile its pick.
  void take_tile() {
    std::copy_n(picks_.begin(), length_, s_.labels.begin() + first_);
    sum_picks();
  }
  // For a tile whose rows have chosen one by one.
  void sum_tile() {
    if (!keeps_sums() || !any()) return;
    if (narrow_) sum_picks();
    for (std::size_t i = first_; i < first_ + length_; ++i) {
      const bool held = s_.held[s_.label(i)];
      if (held != narrow_) s_.kernel.add(s_.clusters[pick(i)], s_.points[i], held ? 1 : -1);
    }
  }

 private:
  static constexpr bool kOnLine = kHasLineAtoms<decltype(State::kernel)>;
  // Long enough to spread the cost of a call, and short enough to stay in the nearest cache.
  static constexpr std::size_t kTileBlocks = 8;
  // With more atoms, most are far from any four rows, and skipping those repays the branch.
  static constexpr std::size_t kMostDense = 24;
  // Scoring a lighter atom at every row costs more than scoring all the slots where it might win.
  static constexpr double kLeastShare = 5e-4;

  std::size_t stride() const { return slots_.size() * kBlockSize; }

  void score(std::size_t first_block, std::size_t blocks) {
    double* logs = &logs_[(first_block - first_ / kBlockSize) * stride()];
    for (std::size_t row = 0; row < slots_.size(); ++row) {
      const typename State::HeldAtom& atom = s_.atoms[slots_[row]];
      s_.kernel.log_density(atom.parameters, atom.log_mass,
                            {s_.points.block(first_block), blocks, stride()},
                            logs + row * kBlockSize);
    }
  }

  void sum_picks() {
    if constexpr (kOnLine) {
      for (const NarrowPicks::Taken& taken : picker_.taken())
        s_.kernel.add_neighbours(s_.clusters[slots_[taken.atom]], taken.centre, taken.rows);
    }
  }

  State& s_;
  std::size_t narrow_blocks_ = 0;
  std::vector<std::size_t> slots_;
  // The last tile's rows.
  std::size_t first_ = 0, length_ = 0;
  bool narrow_ = false;
  NarrowPicks picker_;
  std::vector<double> logs_, weights_, uniforms_, tops_, picks_;
};

}  // namespace bnp

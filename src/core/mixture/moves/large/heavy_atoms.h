#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "core/math/special.h"
#include "core/mixture/points.h"
#include "core/random/random.h"

namespace bnp {

// Long enough to spread the cost of a call, and short enough to stay in the nearest cache.
constexpr std::size_t kTileBlocks = 8, kTileSize = kTileBlocks * kBlockSize;

// The held atoms that take nearly every observation. Each observation's pick among them depends on
// no other's, so a whole tile picks at once.
template <typename State>
class HeavyAtoms {
 public:
  explicit HeavyAtoms(const State& state) : s_(state) {}

  void find() {
    double total = 0;
    for (std::size_t k = 1; k < s_.slots; ++k) total += s_.held[k] ? s_.atoms[k].mass : 0;
    slots_.clear();
    for (std::size_t k = 1; k < s_.slots; ++k) {
      if (s_.held[k] && s_.atoms[k].mass > kLeastShare * total) slots_.push_back(k);
    }
    logs_.resize(kTileBlocks * stride());
    weights_.resize(logs_.size());
  }

  bool any() const { return !slots_.empty(); }
  bool includes(std::size_t slot) const {
    return std::binary_search(slots_.begin(), slots_.end(), slot);
  }

  void pick_tile(Random& random, std::size_t first_block) {
    const std::size_t blocks = std::min(kTileBlocks, s_.points.blocks() - first_block);
    for (std::size_t row = 0; row < slots_.size(); ++row) {
      const typename State::HeldAtom& atom = s_.atoms[slots_[row]];
      s_.kernel.log_density(atom.parameters, atom.log_mass,
                            {s_.points.block(first_block), blocks, stride()},
                            logs_.data() + row * kBlockSize);
    }
    double uniforms[kTileSize];
    random.uniform(kTileSize, uniforms);
    for (std::size_t b = 0; b < blocks; ++b) {
      routines().choose_rows({logs_.data() + b * stride(), weights_.data() + b * stride(),
                              tops_ + b * kBlockSize, slots_.size(), slots_.size() > kMostDense},
                             nullptr, 0, uniforms + b * kBlockSize, picks_ + b * kBlockSize);
    }
  }

  // For an observation of the last tile: its atom, the log of its weights' sum, and a lower bound.
  std::size_t pick(std::size_t i) const {
    return slots_[static_cast<std::ptrdiff_t>(picks_[i % kTileSize])];
  }
  double log_total(std::size_t i) const {
    const double* weights =
        weights_.data() + i % kTileSize / kBlockSize * stride() + i % kBlockSize;
    double sum = 0;
    for (std::size_t row = 0; row < slots_.size(); ++row) sum += weights[row * kBlockSize];
    return log_greatest(i) + std::log(sum);
  }
  double log_greatest(std::size_t i) const { return tops_[i % kTileSize]; }

 private:
  // With more atoms, most are far from any four rows, and skipping those repays the branch.
  static constexpr std::size_t kMostDense = 24;
  // Scoring a lighter atom at every row costs more than scoring all the slots where it might win.
  static constexpr double kLeastShare = 5e-4;

  std::size_t stride() const { return slots_.size() * kBlockSize; }

  const State& s_;
  std::vector<std::size_t> slots_;
  std::vector<double> logs_, weights_;
  double tops_[kTileSize], picks_[kTileSize];
};

}  // namespace bnp

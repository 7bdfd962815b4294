// The exact sweep of one chain.
#pragma once

#include <optional>
#include <vector>

#include "core/mixture/kernels/traits.h"
#include "core/mixture/moves/gibbs.h"
#include "core/mixture/moves/large/held_atoms.h"
#include "core/mixture/moves/split_merge.h"
#include "plan.h"
#include "state.h"

namespace bnp {

template <typename Kernel>
class Sampler {
 public:
  using State = MixtureState<Kernel>;

  Sampler(const Kernel& kernel, const PartitionPrior& prior, MatrixView<const double> data,
          const Moves& moves, Random& random)
      : state_(kernel, prior, data), moves_(moves), random_(random) {
    if (moves.line_steps > 0) line_.emplace(state_.points, moves);
  }

  State& state() { return state_; }
  const Moves& moves() const { return moves_; }

  void sweep(bool warming) {
    learn();
    for (std::size_t i = 0; i < moves_.split_merges; ++i) split_merge_.run(random_);
    if (moves_.small_split_merges > 0 && sweeps_ % kSweepsBetweenPools == 0) {
      split_merge_.run_among_small(random_, moves_.small_size,
                                   kSweepsBetweenPools * moves_.small_split_merges);
    }
    hold();
    if constexpr (kHasLineAtoms<Kernel>) {
      if (line_) move_held_atoms(state_, random_, moves_.holding_rate, *line_);
    }
    if (moves_.gibbs) gibbs_.run(random_, moves_.open_share);
    settle();
    if (line_ && warming) adapt();
  }

  // The hyperparameters. The kernel's go through a draw of every cluster's parameters.
  void learn() {
    if (state_.kernel.learns()) {
      parameters_.resize(state_.occupied);
      for (std::size_t k = 0; k < state_.occupied; ++k) {
        state_.kernel.draw(random_, state_.clusters[k + 1], parameters_[k]);
      }
      state_.kernel.learn(random_, parameters_);
      state_.refresh();
    }
    state_.prior->update(random_, state_.sizes());
  }

  void draw_labels() {
    hold();
    gibbs_.run(random_);
    settle();
  }

 private:
  // Finding the rows of the small clusters takes a pass over them all.
  static constexpr std::size_t kSweepsBetweenPools = 8;
  // Among held atoms few observations move, so updating the sums is much cheaper than remaking
  // them.
  static constexpr std::size_t kSweepsBetweenSums = 16;

  void hold() {
    if (moves_.holding_rate > 0) hold_atoms(state_, random_, moves_.holding_rate);
  }
  void settle() { state_.settle(++sweeps_ % kSweepsBetweenSums == 0 || moves_.holding_rate == 0); }

  void adapt() {
    line_->adapt();
    if (line_->worthwhile()) return;
    line_.reset();
    moves_ = choose_moves(state_.points.size(), false, *state_.prior);
  }

  State state_;
  Moves moves_;
  Random& random_;
  GibbsSweep<State> gibbs_{state_};
  SplitMerge<State> split_merge_{state_};
  std::optional<LineMoves> line_;
  std::vector<typename Kernel::Parameters> parameters_;
  std::size_t sweeps_ = 0;
};

}  // namespace bnp

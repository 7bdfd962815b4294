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
    if (moves.line_steps > 0) line_.emplace(state_.points, moves.line_steps, moves.line_bins);
  }

  State& state() { return state_; }
  const Moves& moves() const { return moves_; }

  void sweep(bool warming) {
    learn();
    state_.prior->update(random_, state_.sizes());
    move(moves_.split_merges, warming);
  }

  // The kernel's hyperparameters, through a draw of every cluster's parameters.
  void learn() {
    if (!state_.kernel.learns()) return;
    parameters_.resize(state_.occupied);
    for (std::size_t k = 0; k < state_.occupied; ++k) {
      state_.kernel.draw(random_, state_.clusters[k + 1], parameters_[k]);
    }
    state_.kernel.learn(random_, parameters_);
    state_.refresh();
  }

  void move(std::size_t split_merges, bool warming) {
    for (std::size_t i = 0; i < split_merges; ++i) split_merge_.run(random_);
    const bool holds = moves_.holding_rate > 0;
    if (holds) hold_atoms(state_, random_, moves_.holding_rate);
    if constexpr (kHasLineAtoms<Kernel>) {
      if (line_) move_held_atoms(state_, random_, moves_.holding_rate, *line_);
      if (line_ && warming) line_->adapt();
    }
    if (moves_.gibbs) draw_labels();
    state_.settle(!holds || ++sweeps_ % kSweepsBetweenSums == 0);
  }

  void draw_labels() { gibbs_.run(random_); }

 private:
  // Among held atoms few observations move, so updating the sums is much cheaper than remaking
  // them.
  static constexpr std::size_t kSweepsBetweenSums = 16;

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

// The exact sweep of one chain.
#pragma once

#include <optional>
#include <vector>

#include "core/mixture/cells/cells.h"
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

  // `data` must outlive it.
  Sampler(const Kernel& kernel, const PartitionPrior& prior, const Rows& data, std::size_t located,
          const Moves& moves, Random& random)
      : state_(kernel, prior, data.values, located),
        moves_(moves),
        random_(random),
        cells_(data, state_.points, random) {
    if (moves.line_steps > 0) line_.emplace(state_.points, moves);
  }

  State& state() { return state_; }
  const Moves& moves() const { return moves_; }

  void sweep(bool warming) {
    redraw_cells(warming);
    learn();
    for (std::size_t i = 0; i < moves_.split_merges; ++i) split_merge_.run(random_);
    if (moves_.small_split_merges > 0 && sweeps_ % kSweepsBetweenPools == 0) {
      split_merge_.run_among_small(random_, moves_.small_size,
                                   kSweepsBetweenPools * moves_.small_split_merges);
    }
    hold();
    if constexpr (kHasLineAtoms<Kernel>) {
      if (line_ && std::exchange(line_is_stale_, false)) line_->follow_points();
      if (line_) move_held_atoms(state_, random_, moves_.holding_rate, *line_);
    }
    if (moves_.gibbs) gibbs_.run(random_, moves_.open_share, moves_.narrow_blocks);
    settle();
    if (line_ && warming) adapt();
  }

  // Rounded cells that hide little are drawn seldom. Warm-up sets how seldom.
  void redraw_cells(bool warming) {
    const bool rounded = cells_.rounded.any() && ++rounded_wait_ >= rounded_gap_;
    if (!rounded && cells_.open_rows() == 0) return;
    parameters_.resize(state_.occupied);
    for (std::size_t k = 0; k < state_.occupied; ++k) {
      state_.kernel.draw(random_, state_.clusters[k + 1], parameters_[k]);
    }
    if (rounded) {
      cells_.redraw_rounded(state_.kernel, parameters_, random_, state_.labels.data(),
                            state_.points);
      rounded_wait_ = 0;
      if (warming)
        rounded_gap_ = sweeps_between_roundings(cells_.rounded.hidden_share(), rounded_gap_);
    }
    complete_and_settle(parameters_, share_of_open_rows(cells_.open_rows()));
  }

  // Draws any open cells, and then sums the clusters afresh. Label k has the atom k - 1.
  void complete_and_settle(const std::vector<typename Kernel::Parameters>& atoms, double share) {
    cells_.redraw_open(state_.kernel, atoms, state_.prior->discount(), share, random_,
                       state_.labels.data(), state_.points);
    state_.settle(true);
    line_is_stale_ = true;
  }

  // The hyperparameters.
  void learn() {
    if (state_.kernel.learns()) {
      clusters_.clear();
      for (std::size_t k = 1; k <= state_.occupied; ++k) clusters_.push_back(&state_.clusters[k]);
      state_.kernel.learn(random_, clusters_);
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
  // On the line every sweep sums the held clusters anew.
  void settle() {
    const bool due = ++sweeps_ % kSweepsBetweenSums == 0 && !line_;
    state_.settle(due || moves_.holding_rate == 0);
  }

  void adapt() {
    line_->adapt();
    if (line_->worthwhile()) return;
    line_.reset();
    moves_ = choose_moves(state_.points.size(), 1, false, *state_.prior);
  }

  State state_;
  Moves moves_;
  Random& random_;
  IncompleteCells cells_;
  GibbsSweep<State> gibbs_{state_};
  SplitMerge<State> split_merge_{state_};
  std::optional<LineMoves> line_;
  std::vector<typename Kernel::Parameters> parameters_;
  std::vector<typename Kernel::Cluster*> clusters_;
  std::size_t sweeps_ = 0, rounded_wait_ = 0, rounded_gap_ = 1;
  bool line_is_stale_ = false;
};

}  // namespace bnp

#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "gibbs.h"
#include "held_atoms.h"
#include "model.h"
#include "regroup.h"
#include "split_merge.h"
#include "state.h"

namespace bnp {

// The moves of one chain, and where it starts.
template <typename Kernel, typename Prior>
class Sampler {
 public:
  using State = MixtureState<Kernel, Prior>;

  Sampler(const Kernel& kernel, Prior prior, MatrixView<const double> data, const Moves& moves,
          Random& random)
      : state_(kernel, std::move(prior), data), data_(data), moves_(moves), random_(random) {
    if (moves.line_steps > 0) line_.emplace(state_.points, moves.line_steps, moves.line_bins);
  }

  const State& state() const { return state_; }

  // From random clusters on small data, and otherwise from a fit to part of the data.
  void start(std::size_t clusters, Host& host) {
    const bool large = moves_.holding_rate > 0 && data_.rows > kMostRandomStart;
    if (large) {
      start_from_sample(host);
    } else {
      state_.add_slots(clusters);
      for (std::size_t i = 0; i < data_.rows; ++i) state_.labels[i] = 1 + random_.index(clusters);
    }
    state_.settle(true);
    if (large) improve(host);
  }

  void sweep(bool warming) {
    learn();
    state_.prior.update(random_, state_.occupied);
    move(moves_.split_merges, warming);
  }

 private:
  static constexpr std::size_t kMostRandomStart = 1000, kGrowth = 4;
  static constexpr std::size_t kStartingSweeps = 30, kSweepsBetweenMerges = 10, kMostRounds = 6;
  // Among held atoms few observations move, so updating the sums is much cheaper than remaking
  // them.
  static constexpr std::size_t kSweepsBetweenSums = 16;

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
    if constexpr (Kernel::kHasLineAtoms) {
      if (line_) move_held_atoms(state_, random_, moves_.holding_rate, *line_);
      if (line_ && warming) line_->adapt();
    }
    if (moves_.gibbs) gibbs_.run(random_);
    state_.settle(!holds || ++sweeps_ % kSweepsBetweenSums == 0);
  }

  // Heuristic, like the rest of the start. The moves on the line need no regrouping.
  void improve(Host& host) {
    for (std::size_t round = 0; round < kMostRounds; ++round) {
      const std::size_t before = line_ ? 0 : bisect_clusters(state_, random_);
      for (std::size_t sweep = 1; sweep <= kStartingSweeps; ++sweep) {
        host.checkpoint();
        learn();
        move(0, true);
        if (!line_ && sweep % kSweepsBetweenMerges == 0) merge_needless_clusters(state_, host);
      }
      const auto large = [&](const typename State::Cluster& c) {
        return can_bisect(state_, c.size);
      };
      const std::size_t after =
          std::count_if(state_.clusters.begin(), state_.clusters.end(), large);
      if (line_ || after <= before) return;
    }
  }

  void start_from_sample(Host& host) {
    const std::size_t rows = data_.rows / kGrowth;
    std::vector<double> values(rows * data_.columns);
    for (std::size_t i = 0; i < rows; ++i) {
      const std::size_t row = kGrowth * i + random_.index(kGrowth);
      for (std::size_t j = 0; j < data_.columns; ++j) values[i + j * rows] = data_(row, j);
    }
    Moves fewer = moves_;
    fewer.line_steps -= fewer.line_steps / 2;
    Sampler part(state_.kernel, state_.prior, {values.data(), rows, data_.columns}, fewer, random_);
    // In many dimensions, random clusters of few rows fit their own noise and never merge.
    part.start(1, host);
    if (rows <= kMostRandomStart) part.improve(host);

    state_.kernel = part.state_.kernel;
    state_.refresh();
    for (std::size_t k = 1; k < part.state_.slots; ++k) {
      const typename State::Cluster& cluster = part.state_.clusters[k];
      state_.kernel.draw(random_, cluster, state_.hold(state_.open(), kGrowth * cluster.size));
    }
    std::fill_n(state_.labels.begin(), data_.rows, 1);
    state_.held_sums_current = false;
    gibbs_.run(random_);
  }

  State state_;
  MatrixView<const double> data_;
  Moves moves_;
  Random& random_;
  GibbsSweep<State> gibbs_{state_};
  SplitMerge<State> split_merge_{state_};
  std::optional<LineMoves> line_;
  std::vector<typename Kernel::Parameters> parameters_;
  std::size_t sweeps_ = 0;
};

}  // namespace bnp

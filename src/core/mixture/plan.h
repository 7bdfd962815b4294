// The one choice of moves. Each limit is near where the two samplers on its sides give as many
// effective draws a second.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "core/mixture/priors/partition_prior.h"

namespace bnp {

// What a sweep does, after it has updated the hyperparameters.
struct Moves {
  std::size_t split_merges = 0;
  // More of them, among the clusters of at most `small_size` rows, which random rows seldom hit.
  std::size_t small_split_merges = 0, small_size = 0;
  // See moves/large/held_atoms.h. At 0 every cluster stays integrated out.
  double holding_rate = 0;
  // The share of the blocks of rows that may also move to and from the clusters that are not held.
  double open_share = 1;
  // For moves/large/line_moves.h: its steps, if any, and the bins that it starts with.
  std::size_t line_steps = 0, line_bins = 0;
  // The most that its steps times its bins times the atoms may come to.
  double line_budget = 0;
  // The share of its steps that are Hamiltonian trajectories.
  double trajectory_share = 0;
  // Above 0 the rows are sorted, and so many blocks pick their atoms from common bounds: see
  // moves/large/narrow_picks.h. It needs the moves on the line.
  std::size_t narrow_blocks = 0;
  bool gibbs = true;
  // The default number of sweeps in a draw.
  std::size_t thin = 2;
  // That of a second run, if the first fails its diagnostics; or 0 where it would take too long.
  std::size_t second_thin = 0;
};

// Up to so many rows, every cluster stays integrated out, unless the rows lie on the line.
constexpr std::size_t kMostCollapsedRows = 1000, kLeastLineRows = 64;
// On the line, fewer rows than this are still split and merged by their labels, and thinned.
constexpr std::size_t kFewLineRows = 200;
// From so many rows on the line, neighbours have nearly the same chances.
constexpr std::size_t kLeastSortedRows = 10000;
// Past so many rows a sweep is dear, and one makes a draw.
constexpr std::size_t kMostThinnedRows = 20000;

inline Moves choose_moves(std::size_t rows, std::size_t columns, bool on_line,
                          const PartitionPrior& prior) {
  const double root = std::sqrt(rows);
  // The empty atoms that a sweep holds grow with the prior's strength, but clusters stop at the
  // rows.
  const bool can_hold = prior.typical_strength() <= rows;
  Moves moves;
  if (can_hold && on_line && rows >= kLeastLineRows) {
    // A discount brings dozens of tiny clusters. Holding them, or offering them to every row, would
    // take most of a long sweep.
    const double share = prior.discount() > 0 ? std::min(1.0, 1e4 / rows) : 1;
    moves.holding_rate = share / 2;
    moves.open_share = std::min(1.0, 2 * share);
    moves.line_steps = 2.5 * root;
    // The error of condensing grows as sqrt(rows) / bins^4.
    moves.line_bins = 4 * std::ceil(2 * std::pow(rows, 1.0 / 8));
    // Enough for 16 atoms on twice the bins, and in any case for about half a millisecond.
    moves.line_budget = std::max(32.0 * moves.line_steps * moves.line_bins, 1.5e5);
    // A longer tile spreads the cost of its bounds, and a shorter one has tighter bounds.
    if (rows >= kLeastSortedRows) moves.narrow_blocks = 2 * std::min(32.0, std::ceil(root / 32));
    // A trajectory is up to sqrt(n) long, and among few rows the labels move the atoms as well.
    moves.trajectory_share = std::clamp((root - 8) / 60, 0.0, 1.2) / root;
    moves.split_merges = rows < kFewLineRows;
    moves.thin = rows < kFewLineRows ? 2 : 1;
  } else if (!can_hold || rows <= kMostCollapsedRows) {
    moves.split_merges = std::clamp(std::round(root / 3), 2.0, 15.0);
  } else {
    moves.holding_rate = 0.05;
    // As on the line, the tiny clusters of a discount would take most of a long sweep.
    if (prior.discount() > 0) moves.open_share = std::min(1.0, 2e4 / rows);
    moves.split_merges = rows <= kMostThinnedRows ? 4 : 1;
    moves.thin = rows <= kMostThinnedRows ? 2 : 1;
  }
  moves.small_split_merges = moves.holding_rate > 0 && rows > kMostCollapsedRows ? 2 : 0;
  // A twentieth of the rows takes in every cluster once there are many, and the cap keeps a split
  // cheap.
  moves.small_size = std::clamp<std::size_t>(rows / 20, 100, 500);
  // A second run then takes a few seconds at most.
  if (rows <= kMostCollapsedRows && rows * columns <= 5000) moves.second_thin = 8;
  return moves;
}

// Cells that are drawn every g sweeps, and hide the share h of the information, lengthen the
// chain's memory by about 2 g h, here one sweep. The gap at most doubles, since early clusters are
// wide.
inline std::size_t sweeps_between_roundings(double hidden_share, std::size_t last) {
  return std::clamp(0.5 / hidden_share, 1.0, std::min(2.0 * last, 256.0));
}

// Among many rows with open cells, a quarter in each sweep mix nearly as well as all.
inline double share_of_open_rows(std::size_t rows) { return std::clamp(5000.0 / rows, 0.25, 1.0); }

}  // namespace bnp

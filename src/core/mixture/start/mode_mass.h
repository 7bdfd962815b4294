#pragma once

#include <cmath>
#include <vector>

#include "core/math/special.h"
#include "core/mixture/points.h"

namespace bnp {

// Roughly the log posterior mass of the mode that a settled state is in. As in Chib (1995), it is
// the joint density over the posterior's, here from each label's chance given all the others.
template <typename State>
double log_mode_mass(State& state) {
  double sum = state.log_likelihood() + state.log_prior();
  std::vector<double> logs(state.slots * kBlockSize);
  for (std::size_t block = 0; block < state.points.blocks(); ++block) {
    for (std::size_t k = 0; k < state.slots; ++k) state.score(k, block, &logs[k * kBlockSize]);
    double totals[kBlockSize];
    routines().log_sums(logs.data(), state.slots, kBlockSize, totals);
    for (std::size_t lane = 0; lane < state.points.lanes(block); ++lane) {
      const std::size_t i = block * kBlockSize + lane, own = state.alone(i) ? 0 : state.label(i);
      sum += totals[lane] - logs[own * kBlockSize + lane];
    }
  }
  // Each learned hyperparameter narrows as the root of the clusters.
  std::vector<double> learned;
  if (state.kernel.learns()) state.kernel.save_hyperparameters(learned);
  return sum - learned.size() * std::log1p(2.0 * state.occupied) / 2;
}

}  // namespace bnp

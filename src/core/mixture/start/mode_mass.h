#pragma once

#include <cmath>
#include <vector>

#include "core/math/special.h"
#include "core/mixture/points.h"
#include "core/mixture/rows.h"
#include "core/random/random.h"

namespace bnp {

// Roughly the entropy of the incomplete cells, each given the rest of its row.
template <typename State>
double cell_entropy(const State& state, const Rows& data, Random& random) {
  const std::size_t d = data.lower.columns;
  std::vector<typename State::Parameters> atoms(d > 0 ? state.slots : 0);
  for (std::size_t k = 1; k < atoms.size(); ++k)
    state.kernel.draw(random, state.clusters[k], atoms[k]);
  double sum = 0;
  for (std::size_t j = 0; j < d; ++j) {
    for (std::size_t i = 0; i < data.size(); ++i) {
      const double width = data.upper(i, j) - data.lower(i, j);
      const std::vector<double>& precision =
          state.kernel.parts(atoms[state.label(i)]).normal.precision;
      const double own = precision[precision.size() == d ? j : j * d + j];
      if (width > 0) sum += std::min(std::log(width), kLogRootTwoPi + (1 - std::log(own)) / 2);
    }
  }
  return sum;
}

// Roughly the log posterior mass of the mode that a settled state is in. As in Chib (1995), it is
// the joint density over the posterior's, here from each label's chance given all the others.
template <typename State>
double log_mode_mass(State& state, const Rows& data, Random& random) {
  double sum = state.log_likelihood() + state.log_prior() + cell_entropy(state, data, random);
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

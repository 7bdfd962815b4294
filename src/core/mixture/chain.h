#pragma once

#include <cmath>

#include "gibbs.h"
#include "model.h"
#include "split_merge.h"
#include "state.h"

namespace bnp {

template <typename State>
void record_draw(const State& state, bool with_labels, Chain& chain) {
  const double n = state.points.size();
  double entropy = 0, log_likelihood = 0;
  for (std::size_t k = 1; k < state.slots; ++k) {
    const double size = state.clusters[k].size;
    entropy += size / n * std::log(n / size);
    log_likelihood += state.kernel.log_marginal(state.clusters[k]);
    chain.clusters.push_back(size);
    state.kernel.save(state.clusters[k], chain.clusters);
  }
  chain.summaries.insert(chain.summaries.end(), {static_cast<double>(state.occupied), entropy,
                                                 state.prior.concentration(), log_likelihood});
  state.kernel.save_hyperparameters(chain.hyperparameters);
  if (with_labels) {
    chain.labels.insert(chain.labels.end(), state.labels.begin(),
                        state.labels.begin() + state.points.size());
  }
}

template <typename Kernel, typename Prior>
Chain run_chain(const Kernel& kernel, Prior prior, MatrixView<const double> data,
                const Schedule& schedule, Random& random, const std::function<void()>& advance) {
  using State = MixtureState<Kernel, Prior>;
  State state(kernel, std::move(prior), data);
  state.slots = schedule.starting_clusters + 1;
  for (std::size_t i = 0; i < data.rows; ++i)
    state.labels[i] = 1 + random.index(schedule.starting_clusters);
  state.rebuild();

  GibbsSweep<State> gibbs(state);
  SplitMerge<State> split_merge(state);
  std::vector<typename Kernel::Parameters> parameters;
  Chain chain;
  chain.labels.reserve(data.rows * Blocks{schedule.draws, schedule.label_gap}.count());
  for (std::size_t draw = 0; draw < schedule.warmup + schedule.draws; ++draw) {
    for (std::size_t sweep = 0; sweep < schedule.thin; ++sweep) {
      if (state.kernel.learns()) {
        parameters.resize(state.occupied);
        for (std::size_t k = 0; k < state.occupied; ++k) {
          state.kernel.draw(random, state.clusters[k + 1], parameters[k]);
        }
        state.kernel.learn(random, parameters);
        state.refresh();
      }
      state.prior.update(random, state.occupied);
      for (std::size_t i = 0; i < schedule.split_merges; ++i) split_merge.run(random);
      if (schedule.gibbs) gibbs.run(random);
      state.rebuild();
      advance();
    }
    if (draw < schedule.warmup) continue;
    record_draw(state, (draw - schedule.warmup) % schedule.label_gap == 0, chain);
  }
  return chain;
}

}  // namespace bnp

#pragma once

#include <cmath>
#include <stdexcept>

#include "model.h"
#include "sampler.h"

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

// Judges the whole chain by its first `draws`, so that a refusal comes early.
inline void check_storage(const Chain& chain, std::size_t draws, const Schedule& schedule) {
  const double judged = std::max<double>(draws, std::min<double>(schedule.draws, 10));
  if (chain.clusters.size() / judged * schedule.draws > schedule.most_cells) {
    throw std::length_error(
        "The clusters of these draws would take more memory than the limit. Ask for fewer `draws` "
        "or `chains`, or raise `options(bnprobust.max_bytes = )`.");
  }
}

template <typename Kernel, typename Prior>
Chain run_chain(const Kernel& kernel, Prior prior, MatrixView<const double> data,
                const Schedule& schedule, Random& random, Host& host) {
  Sampler<Kernel, Prior> sampler(kernel, std::move(prior), data, schedule.moves, random);
  sampler.start(schedule.starting_clusters, host);
  Chain chain;
  chain.labels.reserve(data.rows * Blocks{schedule.draws, schedule.label_gap}.count());
  const std::size_t sweeps = (schedule.warmup + schedule.draws) * schedule.thin;
  // Short sweeps report in batches.
  const std::size_t batch = 1 + 4096 / (data.rows * data.columns);
  for (std::size_t sweep = 1; sweep <= sweeps; ++sweep) {
    const std::size_t draw = (sweep - 1) / schedule.thin;
    sampler.sweep(draw < schedule.warmup);
    if (sweep % batch == 0) host.advance(1.0 * batch / sweeps);
    if (draw < schedule.warmup || sweep % schedule.thin != 0) continue;
    record_draw(sampler.state(), (draw - schedule.warmup) % schedule.label_gap == 0, chain);
    check_storage(chain, draw - schedule.warmup + 1, schedule);
  }
  return chain;
}

}  // namespace bnp

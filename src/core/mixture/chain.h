#pragma once

#include <cmath>
#include <stdexcept>

#include "core/mixture/start/start.h"
#include "model.h"

namespace bnp {

template <typename State>
void record_draw(State& state, Random& random, bool with_labels, Chain& chain) {
  const double n = state.points.size();
  double entropy = 0;
  for (std::size_t k = 1; k < state.slots; ++k) {
    const double size = state.clusters[k].size;
    entropy += size / n * std::log(n / size);
    chain.clusters.push_back(size);
    state.kernel.save(state.clusters[k], chain.clusters);
  }
  const double log_likelihood = state.log_likelihood();
  chain.summaries.push_back({static_cast<double>(state.occupied), entropy, log_likelihood,
                             log_likelihood + state.log_prior(),
                             state.prior->save(random, state.occupied)});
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

template <typename Kernel>
Chain run_chain(const Kernel& kernel, const PartitionPrior& prior, const Rows& data,
                std::size_t located, const Schedule& schedule, Random& random, Host& host) {
  Sampler<Kernel> sampler(kernel, prior, data, located, schedule.moves, random);
  Start(sampler, data, random, host).run();
  Chain chain;
  chain.labels.reserve(data.size() * Blocks{schedule.draws, schedule.label_gap}.count());
  const std::size_t sweeps = (schedule.warmup + schedule.draws) * schedule.thin;
  // Short sweeps report in batches.
  const std::size_t batch = 1 + 4096 / (data.size() * data.values.columns);
  for (std::size_t sweep = 1; sweep <= sweeps; ++sweep) {
    const std::size_t draw = (sweep - 1) / schedule.thin;
    sampler.sweep(draw < schedule.warmup);
    if (sweep % batch == 0) host.advance(1.0 * batch / sweeps);
    if (draw < schedule.warmup || sweep % schedule.thin != 0) continue;
    record_draw(sampler.state(), random, (draw - schedule.warmup) % schedule.label_gap == 0, chain);
    check_storage(chain, draw - schedule.warmup + 1, schedule);
  }
  return chain;
}

}  // namespace bnp

#pragma once

#include <cmath>
#include <stdexcept>

#include "core/mixture/start/start.h"
#include "model.h"

namespace bnp {

// Stores the labels, numbered by first appearance, and returns the slots in that order. The data's
// row i is the chain's row `places[i]`.
template <typename State>
std::vector<std::size_t> record_labels(const State& state, const std::vector<std::size_t>& places,
                                       Chain& chain) {
  std::vector<std::size_t> slots;
  std::vector<int> names(state.slots);
  for (const std::size_t place : places) {
    int& name = names[state.label(place)];
    if (name == 0) {
      slots.push_back(state.label(place));
      name = slots.size();
    }
    chain.labels.push_back(name);
  }
  return slots;
}

// The clusters go in the order of the `slots`, or with none in their own.
template <typename State>
void record_draw(State& state, Random& random, const std::vector<std::size_t>& slots,
                 Chain& chain) {
  const double n = state.points.size();
  double entropy = 0;
  for (std::size_t k = 0; k < state.occupied; ++k) {
    const typename State::Cluster& cluster = state.clusters[slots.empty() ? k + 1 : slots[k]];
    entropy += cluster.size / n * std::log(n / cluster.size);
    chain.clusters.push_back(cluster.size);
    state.kernel.save(cluster, chain.clusters);
  }
  const double log_likelihood = state.log_likelihood();
  chain.summaries.push_back({static_cast<double>(state.occupied), entropy, log_likelihood,
                             log_likelihood + state.log_prior(),
                             state.prior->save(random, state.occupied)});
  state.kernel.save_hyperparameters(chain.hyperparameters);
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
                const std::vector<std::size_t>& places, std::size_t located,
                const Schedule& schedule, Random& random, Host& host) {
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
    std::vector<std::size_t> slots;
    if ((draw - schedule.warmup) % schedule.label_gap == 0)
      slots = record_labels(sampler.state(), places, chain);
    record_draw(sampler.state(), random, slots, chain);
    check_storage(chain, draw - schedule.warmup + 1, schedule);
  }
  return chain;
}

}  // namespace bnp

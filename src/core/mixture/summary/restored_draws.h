// Stored draws as clusters again and, given a key, with a draw of the mixing distribution.
#pragma once

#include <cmath>
#include <numeric>
#include <optional>

#include "core/mixture/model.h"
#include "weights.h"

namespace bnp {

template <typename Kernel>
class RestoredDraws {
 public:
  // The last cluster is empty.
  struct Draw {
    std::vector<typename Kernel::Cluster> clusters;
    std::vector<double> log_shares, weights, log_weights;
    std::vector<typename Kernel::Parameters> atoms;
    // The log share of opening a cluster, for a row that has one to itself.
    double log_staying_alone;
  };

  RestoredDraws(Host& host, const Kernel& kernel, const StoredDraws& stored, std::optional<Key> key)
      : kernel_(kernel), stored_(stored), key_(key), firsts_(stored.count + 1) {
    double pieces = 0;
    for (std::size_t s = 0; s < size(); ++s) {
      firsts_[s + 1] = firsts_[s] + static_cast<std::size_t>(stored.cluster_counts[s]);
      pieces += 1 + stored.cluster_counts[s];
      if (key) pieces += urn(s).unseen_atoms();
    }
    // A cluster or an atom takes a few vectors, each about as long as its stored statistics.
    if (pieces * (200 + 32.0 * stored.clusters.rows) > kMostKeptBytes) return;
    kept_.resize(size());
    const Blocks blocks{size(), 64};
    host.run(blocks.count(), 3e5, [&](std::size_t block) {
      Kernel own = kernel_;
      for (std::size_t i = 0, s = blocks.first(block); i < blocks.length(block); ++i, ++s) {
        restore(own, s, kept_[s]);
      }
    });
  }

  std::size_t size() const { return stored_.count; }
  // Draws too large to keep are restored at each visit, from the same random numbers.
  bool kept() const { return !kept_.empty(); }

  // One draw, which may be put in `room`.
  const Draw& one(std::size_t s, Draw& room) const {
    if (kept()) return kept_[s];
    Kernel own = kernel_;
    restore(own, s, room);
    return room;
  }

  // Calls use(index, draw) for each draw in turn.
  template <typename Use>
  void visit(Host& host, const Use& use) const {
    std::optional<Kernel> own;
    if (!kept()) own.emplace(kernel_);
    Draw passing;
    for (std::size_t s = 0; s < size(); ++s) {
      if (own || s % 16 == 0) host.checkpoint();
      if (own) restore(*own, s, passing);
      use(s, own ? passing : kept_[s]);
    }
  }

 private:
  // Keeping the draws only saves time, so it takes a small part of the limit on memory.
  static constexpr double kMostKeptBytes = 2e8;

  Urn urn(std::size_t s) const { return {stored_.strengths[s], stored_.discounts[s]}; }

  void restore(Kernel& kernel, std::size_t s, Draw& draw) const {
    kernel.restore_hyperparameters(stored_.hyperparameters.column(s));
    std::vector<double> masses;
    draw.clusters.assign(firsts_[s + 1] - firsts_[s] + 1, kernel.empty_cluster());
    for (std::size_t k = firsts_[s]; k < firsts_[s + 1]; ++k) {
      masses.push_back(urn(s).join(stored_.clusters(0, k)));
      draw.clusters[k - firsts_[s]].size = static_cast<std::size_t>(stored_.clusters(0, k));
      kernel.restore(draw.clusters[k - firsts_[s]], stored_.clusters.column(k) + 1);
    }
    for (typename Kernel::Cluster& cluster : draw.clusters) kernel.refresh(cluster);
    masses.push_back(urn(s).open(masses.size()));
    const double total = std::accumulate(masses.begin(), masses.end(), 0.0);
    draw.log_shares.clear();
    for (const double mass : masses) draw.log_shares.push_back(std::log(mass / total));
    draw.log_staying_alone = std::log(urn(s).open(masses.size() - 2) / total);
    if (!key_) return;
    Random random(*key_, s);
    urn(s).draw_weights(random, masses, draw.weights);
    draw_atoms(kernel, random, draw);
  }

  static void draw_atoms(const Kernel& kernel, Random& random, Draw& draw) {
    draw.atoms.resize(draw.weights.size());
    draw.log_weights.resize(draw.weights.size());
    for (std::size_t k = 0; k < draw.atoms.size(); ++k) {
      draw.log_weights[k] = std::log(draw.weights[k]);
      kernel.draw(random, draw.clusters[std::min(k, draw.clusters.size() - 1)], draw.atoms[k]);
    }
  }

  const Kernel& kernel_;
  const StoredDraws& stored_;
  std::optional<Key> key_;
  std::vector<std::size_t> firsts_;
  std::vector<Draw> kept_;
};

}  // namespace bnp

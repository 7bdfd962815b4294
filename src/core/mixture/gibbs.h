#pragma once

#include <cstddef>
#include <vector>

#include "core/math/special.h"
#include "core/random/random.h"
#include "points.h"

namespace bnp {

// The collapsed Gibbs sweep, one observation after another. A whole block chooses at once, as if
// none before it had moved. After the first that does move, only two clusters have changed, and the
// rest choose again with the same uniforms. So the chain is exactly the sequential one.
template <typename State>
class GibbsSweep {
 public:
  explicit GibbsSweep(State& state) : s_(state) {}

  void run(Random& random) {
    uniforms_.resize(s_.labels.size());
    random.uniform(uniforms_.size(), uniforms_.data());
    for (block_ = 0; block_ < s_.points.blocks(); ++block_) run_block();
  }

 private:
  void run_block() {
    const std::size_t first = block_ * kBlockSize, lanes = s_.points.lanes(block_);
    make_room();
    s_.kernel.log_predictive(s_.clusters[0], outsiders(s_.points.block(block_), 0), prior_logs_);
    for (std::size_t k = 0; k < s_.slots; ++k) score(k);
    std::size_t changed[3], changes = 0;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      double chosen[kBlockSize];
      kernels().choose_rows({logs_.data(), weights_.data(), reference_, s_.slots}, changed, changes,
                            uniforms_.data() + first, chosen);
      while (lane < lanes && (chosen[lane] == s_.labels[first + lane] ||
                              (chosen[lane] == 0 && alone(first + lane))))
        ++lane;
      if (lane == lanes) return;

      changed[0] = s_.label(first + lane);
      changed[1] = move(first + lane, static_cast<std::size_t>(chosen[lane]));
      changed[2] = 0;
      // Opening a cluster may weigh differently once one has appeared or gone.
      changes = s_.clusters[changed[0]].size < 2 || s_.clusters[changed[1]].size < 3 ? 3 : 2;
      for (std::size_t i = 0; i < changes && lane + 1 < lanes; ++i) score(changed[i]);
    }
  }

  bool alone(std::size_t i) const { return s_.clusters[s_.label(i)].size == 1; }

  std::size_t move(std::size_t i, std::size_t to) {
    if (to == 0) {
      to = s_.open();
      make_room();
    }
    typename State::Cluster& from = s_.clusters[s_.label(i)];
    s_.kernel.add(from, s_.points[i], -1);
    s_.kernel.add(s_.clusters[to], s_.points[i], 1);
    s_.labels[i] = to;
    if (from.size == 0) --s_.occupied;
    s_.kernel.refresh(from);
    s_.kernel.refresh(s_.clusters[to]);
    return to;
  }

  void score(std::size_t k) {
    double* row = logs_.data() + k * kBlockSize;
    const std::size_t size = s_.clusters[k].size, first = block_ * kBlockSize;
    if (k == 0) {
      for (std::size_t lane = 0; lane < kBlockSize; ++lane) {
        row[lane] = prior_logs_[lane] + s_.prior.log_open(s_.occupied - alone(first + lane));
      }
    } else if (size == 0) {
      std::fill_n(row, kBlockSize, -kInfinity);
    } else {
      const BlockQuery query{s_.points.block(block_),
                             s_.labels.data() + first,
                             static_cast<double>(k),
                             {s_.prior.log_join(size), s_.prior.log_join(size - 1)}};
      s_.kernel.log_predictive(s_.clusters[k], query, row);
    }
  }

  void make_room() {
    if (logs_.size() >= s_.slots * kBlockSize) return;
    logs_.resize(2 * s_.slots * kBlockSize);
    weights_.resize(logs_.size());
  }

  State& s_;
  std::size_t block_ = 0;
  std::vector<double> uniforms_, logs_, weights_;
  double prior_logs_[kBlockSize], reference_[kBlockSize];
};

}  // namespace bnp

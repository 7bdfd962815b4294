// Where a chain starts. Nothing here need leave the posterior invariant.
#pragma once

#include <algorithm>
#include <vector>

#include "core/mixture/sampler.h"
#include "regroup.h"

namespace bnp {

template <typename Kernel>
class Start {
 public:
  Start(Sampler<Kernel>& sampler, MatrixView<const double> data, Random& random, Host& host)
      : sampler_(sampler), s_(sampler.state()), data_(data), random_(random), host_(host) {}

  // From random clusters on small data, and otherwise from a fit to part of the data.
  void run(std::size_t clusters) {
    const bool large = sampler_.moves().holding_rate > 0 && data_.rows > kMostCollapsedRows;
    if (large) {
      start_from_sample();
    } else {
      s_.add_slots(clusters);
      for (std::size_t i = 0; i < data_.rows; ++i) s_.labels[i] = 1 + random_.index(clusters);
    }
    s_.settle(true);
    if (large) improve();
  }

 private:
  // Each fit has this many times the rows of the last, so all the earlier cost a third of it.
  static constexpr std::size_t kGrowth = 4;
  // The halves of a cut settle in about ten sweeps, and six rounds of cuts can reach 64 clusters.
  static constexpr std::size_t kSweeps = 30, kSweepsBetweenMerges = 10, kMostRounds = 6;

  // The moves on the line need no regrouping.
  void improve() {
    const bool on_line = sampler_.moves().line_steps > 0;
    for (std::size_t round = 0; round < kMostRounds; ++round) {
      const std::size_t before = on_line ? 0 : bisect_clusters(s_, random_);
      for (std::size_t sweep = 1; sweep <= kSweeps; ++sweep) {
        host_.checkpoint();
        sampler_.learn();
        sampler_.move(0, true);
        if (!on_line && sweep % kSweepsBetweenMerges == 0) merge_needless_clusters(s_, host_);
      }
      const auto large = [&](const typename Kernel::Cluster& c) { return can_bisect(s_, c.size); };
      const std::size_t after = std::count_if(s_.clusters.begin(), s_.clusters.end(), large);
      if (on_line || after <= before) return;
    }
  }

  void start_from_sample() {
    const std::size_t rows = data_.rows / kGrowth;
    std::vector<double> values(rows * data_.columns);
    for (std::size_t i = 0; i < rows; ++i) {
      const std::size_t row = kGrowth * i + random_.index(kGrowth);
      for (std::size_t j = 0; j < data_.columns; ++j) values[i + j * rows] = data_(row, j);
    }
    const MatrixView<const double> sample{values.data(), rows, data_.columns};
    Moves fewer = sampler_.moves();
    fewer.line_steps -= fewer.line_steps / 2;
    Sampler<Kernel> part(s_.kernel, *s_.prior, sample, fewer, random_);
    Start start(part, sample, random_, host_);
    // In many dimensions, random clusters of few rows fit their own noise and never merge.
    start.run(1);
    if (rows <= kMostCollapsedRows) start.improve();

    s_.kernel = part.state().kernel;
    s_.refresh();
    for (std::size_t k = 1; k < part.state().slots; ++k) {
      const typename Kernel::Cluster& cluster = part.state().clusters[k];
      s_.kernel.draw(random_, cluster, s_.hold(s_.open(), kGrowth * cluster.size));
    }
    std::fill_n(s_.labels.begin(), data_.rows, 1);
    s_.held_sums_current = false;
    sampler_.draw_labels();
  }

  Sampler<Kernel>& sampler_;
  MixtureState<Kernel>& s_;
  MatrixView<const double> data_;
  Random& random_;
  Host& host_;
};

}  // namespace bnp

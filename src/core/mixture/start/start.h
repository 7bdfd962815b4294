// Where a chain starts. It tries a coarse start and a fine one, and goes on from the one with more
// posterior mass. Nothing here need leave the posterior invariant.
#pragma once

#include <algorithm>
#include <vector>

#include "core/mixture/sampler.h"
#include "mode_mass.h"
#include "regroup.h"
#include "ward.h"

namespace bnp {

template <typename Kernel>
class Start {
 public:
  Start(Sampler<Kernel>& sampler, MatrixView<const double> data, Random& random, Host& host)
      : sampler_(sampler), s_(sampler.state()), data_(data), random_(random), host_(host) {}

  void run(bool with_fine = true) {
    const bool fine_here = with_fine && data_.rows <= kMostFineRows;
    if (sampler_.moves().holding_rate > 0 && data_.rows > kMostCollapsedRows) {
      extend_from_sample(with_fine && !fine_here);
    } else {
      // In many dimensions, random clusters of few rows would fit their own noise and never merge.
      s_.assign(std::vector<std::size_t>(data_.rows));
    }
    improve();
    if (fine_here) try_fine();
  }

 private:
  // Each fit has this many times the rows of the last, so all the earlier cost a third of it.
  static constexpr std::size_t kGrowth = 4;
  // A sample of over a quarter of this has 15 rows for each cluster that the fine start can find.
  static constexpr std::size_t kMostFineRows = 25000;
  // The halves of a cut settle in about ten sweeps, and six rounds of cuts can reach 64 clusters.
  static constexpr std::size_t kSweeps = 30, kSweepsBetweenMerges = 10, kMostRounds = 6;
  // Each step takes a wide scale about two thirds of the way to a narrow one's, on the log scale.
  static constexpr std::size_t kLearningSteps = 25;

  // The moves on the line need no regrouping.
  void improve() {
    if (sampler_.moves().line_steps > 0) {
      for (std::size_t sweep = 0; sweep < kSweeps; ++sweep) {
        host_.checkpoint();
        sampler_.sweep(true);
      }
      return;
    }
    for (std::size_t round = 0; round < kMostRounds; ++round) {
      const std::size_t before = bisect_clusters(s_, random_);
      settle_in();
      const auto large = [&](const typename Kernel::Cluster& c) { return can_bisect(s_, c.size); };
      const std::size_t after = std::count_if(s_.clusters.begin(), s_.clusters.end(), large);
      if (after <= before) return;
    }
  }

  void settle_in() {
    for (std::size_t sweep = 1; sweep <= kSweeps; ++sweep) {
      host_.checkpoint();
      sampler_.learn();
      sampler_.draw_labels();
      if (sweep % kSweepsBetweenMerges == 0) merge_needless_clusters(s_, host_);
    }
  }

  void try_fine() {
    const double coarse_mass = log_mode_mass(s_);
    std::vector<std::size_t> coarse(data_.rows);
    for (std::size_t i = 0; i < data_.rows; ++i) coarse[i] = s_.label(i);
    const Kernel kernel = s_.kernel;
    std::unique_ptr<PartitionPrior> prior = s_.prior->clone();

    s_.assign(fine_partition(host_, random_, data_, s_.prior->most_clusters()));
    for (std::size_t step = 0; step < kLearningSteps; ++step) {
      host_.checkpoint();
      sampler_.learn();
    }
    settle_in();
    // Between modes of like mass the choice is random, so that the chains can show both.
    const double u = random_.uniform();
    if (log_mode_mass(s_) - coarse_mass > std::log(u / (1 - u))) return;
    s_.kernel = kernel;
    s_.prior = std::move(prior);
    s_.assign(coarse);
  }

  void extend_from_sample(bool with_fine) {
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
    Start(part, sample, random_, host_).run(with_fine);

    s_.kernel = part.state().kernel;
    s_.refresh();
    for (std::size_t k = 1; k < part.state().slots; ++k) {
      const typename Kernel::Cluster& cluster = part.state().clusters[k];
      s_.kernel.draw(random_, cluster, s_.hold(s_.open(), kGrowth * cluster.size));
    }
    std::fill_n(s_.labels.begin(), data_.rows, 1);
    s_.held_sums_current = false;
    GibbsSweep(s_).run(random_);
    s_.settle(true);
  }

  Sampler<Kernel>& sampler_;
  MixtureState<Kernel>& s_;
  MatrixView<const double> data_;
  Random& random_;
  Host& host_;
};

}  // namespace bnp

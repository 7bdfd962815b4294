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
  Start(Sampler<Kernel>& sampler, const Rows& data, Random& random, Host& host)
      : sampler_(sampler), s_(sampler.state()), data_(data), random_(random), host_(host) {}

  void run(bool with_fine = true) {
    const Kernel untrained = s_.kernel;
    const bool fine_here = with_fine && data_.size() <= kMostFineRows;
    if (sampler_.moves().holding_rate > 0 && data_.size() > kMostCollapsedRows) {
      extend_from_sample(with_fine && !fine_here);
    } else {
      // In many dimensions, random clusters of few rows would fit their own noise and never merge.
      s_.assign(std::vector<std::size_t>(data_.size()));
    }
    improve();
    if (fine_here) try_fine(untrained);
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
      sampler_.redraw_cells(true);
      sampler_.learn();
      sampler_.draw_labels();
      if (sweep % kSweepsBetweenMerges == 0) merge_needless_clusters(s_, host_);
    }
  }

  // From an `untrained` kernel: clusters that have learned to be alike would be slow to narrow.
  void try_fine(const Kernel& untrained) {
    const double coarse_mass = log_mode_mass(s_, data_, random_);
    std::vector<std::size_t> coarse(data_.size());
    for (std::size_t i = 0; i < data_.size(); ++i) coarse[i] = s_.label(i);
    const Kernel kernel = s_.kernel;
    std::unique_ptr<PartitionPrior> prior = s_.prior->clone();
    const Points points = s_.points;

    std::vector<double> places;
    for (std::size_t j = 0; j < s_.located; ++j) {
      for (std::size_t i = 0; i < points.size(); ++i) places.push_back(points[i][j]);
    }
    s_.kernel = untrained;
    s_.assign(fine_partition(host_, random_, {places.data(), points.size(), s_.located},
                             s_.prior->most_clusters()));
    for (std::size_t step = 0; step < kLearningSteps; ++step) {
      host_.checkpoint();
      sampler_.learn();
    }
    settle_in();
    // Between modes of like mass the choice is random, so that the chains can show both.
    const double u = random_.uniform();
    if (log_mode_mass(s_, data_, random_) - coarse_mass > std::log(u / (1 - u))) return;
    s_.kernel = kernel;
    s_.points = points;
    s_.prior = std::move(prior);
    s_.assign(coarse);
  }

  void extend_from_sample(bool with_fine) {
    std::vector<std::size_t> chosen(data_.size() / kGrowth);
    for (std::size_t i = 0; i < chosen.size(); ++i)
      chosen[i] = kGrowth * i + random_.index(kGrowth);
    const RowSample sample(data_, chosen);
    Moves fewer = sampler_.moves();
    fewer.line_steps -= fewer.line_steps / 2;
    fewer.narrow_blocks -= fewer.narrow_blocks / 2;
    Sampler<Kernel> part(s_.kernel, *s_.prior, sample.rows(), s_.located, fewer, random_);
    Start(part, sample.rows(), random_, host_).run(with_fine);

    s_.kernel = part.state().kernel;
    s_.refresh();
    std::vector<typename Kernel::Parameters> atoms(part.state().occupied);
    for (std::size_t k = 0; k < atoms.size(); ++k) {
      const typename Kernel::Cluster& cluster = part.state().clusters[k + 1];
      s_.kernel.draw(random_, cluster, atoms[k]);
      s_.hold(s_.open(), kGrowth * cluster.size) = atoms[k];
    }
    std::fill_n(s_.labels.begin(), data_.size(), 1);
    s_.held_sums_current = false;
    GibbsSweep(s_).run(random_);
    while (atoms.size() + 1 < s_.slots) {
      const typename Kernel::Cluster& opened = s_.clusters[atoms.size() + 1];
      s_.kernel.draw(random_, opened, atoms.emplace_back());
    }
    sampler_.complete_and_settle(atoms, 1);
  }

  Sampler<Kernel>& sampler_;
  MixtureState<Kernel>& s_;
  const Rows& data_;
  Random& random_;
  Host& host_;
};

}  // namespace bnp

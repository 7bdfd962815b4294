// Each fitted row's density given the others and their partition. The harmonic mean of that over
// the draws is its density given the others alone (Gelfand and Dey 1994).
#pragma once

#include "core/mixture/cells/cells.h"
#include "restored_draws.h"

namespace bnp {

// A fit keeps no values of its incomplete cells, so they are drawn again from its clusters.
template <typename Kernel>
void leave_rows_out(Host& host, const Kernel& original, Key key, const StoredDraws& stored,
                    const Rows& data, MatrixView<const int> all_labels, MatrixView<double> out) {
  const RestoredDraws<Kernel> draws(host, original, stored,
                                    data.lower.columns > 0 ? std::optional(key) : std::nullopt);
  const Blocks pieces{stored.count, Blocks{stored.count, 4}.count()};
  host.run(pieces.count(), 50.0 * pieces.size * data.size(), [&](std::size_t piece) {
    Random random(key, stored.count + piece);
    Kernel kernel = original;
    Points points(data.values);
    IncompleteCells cells(data, points, random);
    std::vector<double> labels(points.blocks() * kBlockSize), logs;
    std::vector<typename Kernel::Cluster> clusters;
    typename RestoredDraws<Kernel>::Draw room;
    for (std::size_t s = pieces.first(piece); s < pieces.first(piece) + pieces.length(piece); ++s) {
      host.checkpoint();
      const Urn urn{stored.strengths[s], stored.discounts[s]};
      const auto& draw = draws.one(s, room);
      const std::size_t count = draw.clusters.size() - 1;
      std::copy_n(all_labels.column(s), data.size(), labels.begin());
      if (!draw.atoms.empty()) {
        const std::vector<typename Kernel::Parameters> atoms(draw.atoms.begin(),
                                                             draw.atoms.begin() + count);
        cells.redraw_open(kernel, atoms, urn.discount, 1, random, labels.data(), points);
        cells.redraw_rounded(kernel, atoms, random, labels.data(), points);
      }
      kernel.restore_hyperparameters(stored.hyperparameters.column(s));
      clusters.resize(count + 1, kernel.empty_cluster());
      for (auto& cluster : clusters) cluster.size = 0;
      for (std::size_t i = 0; i < data.size(); ++i) kernel.add(clusters[labels[i]], points[i], 1);
      std::vector<BlockQuery> queries;
      const auto log_join = [&](double size) {
        return size > 0 ? std::log(urn.join(size)) : -kInfinity;
      };
      for (auto& cluster : clusters) {
        kernel.refresh(cluster);
        queries.push_back({nullptr,
                           nullptr,
                           queries.empty() ? -1.0 : queries.size(),
                           {log_join(cluster.size), log_join(cluster.size - 1.0)},
                           1});
      }
      queries[0].offset[0] = 0;
      const double log_opens[] = {std::log(urn.open(count)), std::log(urn.open(count - 1))};
      const double log_total = std::log(data.size() - 1 + urn.strength);
      logs.resize(clusters.size() * kBlockSize);
      for (std::size_t block = 0, first = 0; block < points.blocks();
           ++block, first += kBlockSize) {
        for (std::size_t k = 0; k <= count; ++k) {
          queries[k].block = points.block(block);
          queries[k].labels = &labels[first];
          kernel.log_predictive(clusters[k], queries[k], &logs[k * kBlockSize]);
        }
        for (std::size_t lane = 0; lane < kBlockSize; ++lane)
          logs[lane] += log_opens[clusters[labels[first + lane]].size == 1];
        double sums[kBlockSize];
        routines().log_sums(logs.data(), count + 1, kBlockSize, sums);
        for (std::size_t lane = 0; lane < points.lanes(block); ++lane)
          out(s, first + lane) = sums[lane] - log_total;
      }
    }
  });
}

}  // namespace bnp

// The clusters that rows belong to, from stored draws. model.h describes them.
#pragma once

#include "scorer.h"

namespace bnp {

template <typename Kernel>
void find_likeliest(const Scorer<Kernel>& scorer, const Rows& points, MatrixView<int> out) {
  // Among thousands of rows, a few in the tails are by themselves in most draws. They are no
  // finding.
  constexpr double kOddsToStandAlone = 100;
  scorer.for_each_group({&points}, [&](const RowGroup& group, Random& random) {
    Tile tile(points, group);
    scorer.draws.visit(scorer.host, [&](std::size_t s, const auto& draw) {
      double tops[kLongestTile];
      int labels[kLongestTile] = {};
      const std::size_t last = draw.clusters.size() - 1;
      const double offset = std::min(draw.log_staying_alone - draw.log_shares[last], 700.0) -
                            std::log(kOddsToStandAlone);
      const double* alone = scorer.by_cluster(draw, last, tile, 0, random);
      for (std::size_t i = 0; i < tile.length; ++i) tops[i] = alone[i] + offset;
      for (std::size_t k = 0; k < last; ++k) {
        if (draw.clusters[k].size < 2) continue;
        const double* logs = scorer.by_cluster(draw, k, tile, 0, random);
        for (std::size_t i = 0; i < tile.length; ++i) {
          labels[i] = logs[i] > tops[i] ? k + 1 : labels[i];
          tops[i] = std::max(tops[i], logs[i]);
        }
      }
      for (std::size_t i = 0; i < tile.length; ++i) {
        if (labels[i] > 0) out(group[i], s) = labels[i];
      }
    });
  });
}

template <typename Kernel>
void classify_points(const Scorer<Kernel>& scorer, const Shares& shares, std::size_t labels,
                     const Rows& points, const TakeChances& take) {
  const std::vector<Share> opening{{static_cast<int>(labels), 1}};
  scorer.for_each_group({&points}, [&](const RowGroup& group, Random& random) {
    Tile tile(points, group);
    std::vector<double> sums(tile.length * (labels + 1));
    std::size_t cell = 0;
    scorer.draws.visit(scorer.host, [&](std::size_t s, const auto& draw) {
      const std::size_t count = draw.clusters.size();
      for (std::size_t k = 0; k < count; ++k) scorer.by_cluster(draw, k, tile, k, random);
      tile.share_out(count);
      for (std::size_t k = 0; k < count; ++k) {
        const double* chances = tile.row(k);
        for (const Share& part : k + 1 < count ? shares[cell++] : opening) {
          double* column = &sums[part.label * tile.length];
          const double weight = part.share * scorer.stored.weights[s];
          for (std::size_t i = 0; i < tile.length; ++i) column[i] += weight * chances[i];
        }
      }
    });
    take(group, {sums.data(), tile.length, labels + 1});
  });
}

}  // namespace bnp

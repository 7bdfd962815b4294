// Stored draws, and each cluster's part in the density of a tile of rows. Densities stay as logs,
// since in many columns they pass the range of a double.
#pragma once

#include <cmath>

#include "core/mixture/tile.h"
#include "restored_draws.h"

namespace bnp {

template <typename Kernel>
class Scorer {
 public:
  using Draw = typename RestoredDraws<Kernel>::Draw;

  Scorer(Host& host, const Kernel& kernel, const StoredDraws& stored, std::optional<Key> key)
      : host(host),
        kernel(kernel),
        stored(stored),
        draws(host, kernel, stored, key),
        key_(key.value_or(0)) {}

  // Calls use(group, random). There are enough groups to keep the threads busy, unless each must
  // restore the draws for itself.
  template <typename Use>
  void for_each_group(const std::vector<const Rows*>& tables, const Use& use,
                      const std::vector<int>& kinds = {}) const {
    const std::size_t size = tables[0]->size(), wanted = draws.kept() ? 8 : 2;
    const std::size_t longest =
        std::min(kLongestTile, (1 + Blocks{size, kBlockSize}.count() / wanted) * kBlockSize);
    const std::vector<RowGroup> groups = group_rows(tables, longest, kinds);
    host.run(groups.size(), 50.0 * longest * (kinds.empty() ? draws.size() : 1),
             [&](std::size_t index) {
               Random random(key_, draws.size() + index);
               use(groups[index], random);
             });
  }

  // These fill a `row` of the tile, and return it. Intervals need the atoms.
  double* by_atom(const Draw& draw, std::size_t k, Tile& tile, std::size_t row,
                  Random& random) const {
    double* logs = tile.score_known(kernel, draw.atoms[k], draw.log_weights[k], row);
    std::vector<double> path(tile.open.intervals() > 0 ? tile.open.count() : 0);
    for (std::size_t i = 0; i < tile.length && !path.empty(); ++i)
      logs[i] += tile.open.weigh(tile.points, i, path.data(), &random);
    return logs;
  }

  // With the cluster's weight and parameters integrated out, where that can be done. The last
  // cluster stands for every new one, and may use the later rows too.
  double* by_cluster(const Draw& draw, std::size_t k, Tile& tile, std::size_t row,
                     Random& random) const {
    if (tile.open.intervals() == 0) {
      std::optional<typename Kernel::Cluster> margin;
      if (tile.open.count() > 0)
        kernel.marginalise(margin.emplace(draw.clusters[k]), tile.open, tile.points);
      kernel.log_predictive(margin ? *margin : draw.clusters[k],
                            outsiders(tile.run().first, draw.log_shares[k], tile.run().blocks),
                            tile.row(row));
      return tile.row(row);
    }
    const std::size_t count = k + 1 < draw.clusters.size() ? 1 : draw.atoms.size() - k;
    for (std::size_t j = 0; j < count; ++j) by_atom(draw, k + j, tile, row + j, random);
    if (count > 1) routines().log_sums(tile.row(row), count, tile.width(), tile.row(row));
    return tile.row(row);
  }

  // By the atoms, if they were drawn.
  void log_density(const Draw& draw, Tile& tile, Random& random, double* out) const {
    const std::size_t rows = draw.atoms.empty() ? draw.clusters.size() : draw.atoms.size();
    for (std::size_t k = 0; k < rows; ++k) {
      draw.atoms.empty() ? by_cluster(draw, k, tile, k, random) : by_atom(draw, k, tile, k, random);
    }
    tile.log_sums(rows, out);
  }

  Host& host;
  const Kernel& kernel;
  const StoredDraws& stored;
  const RestoredDraws<Kernel> draws;

 private:
  Key key_;
};

}  // namespace bnp

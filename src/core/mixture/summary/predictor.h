// Densities, distribution functions and memberships from stored draws. model.h describes them.
// Densities stay as logs, since in many columns they pass the range of a double.
#pragma once

#include <cmath>

#include "core/mixture/kernels/traits.h"
#include "core/mixture/model.h"
#include "core/mixture/points.h"
#include "curve.h"
#include "restored_draws.h"
#include "tile.h"

namespace bnp {

template <typename Kernel>
class Predictor {
 public:
  Predictor(Host& host, const Kernel& kernel, const StoredDraws& stored, std::optional<Key> key,
            MatrixView<const double> rows)
      : host_(host),
        kernel_(kernel),
        stored_(stored),
        draws_(host, kernel, stored, key),
        points_(rows) {}

  std::vector<Estimate> predict(const Request& request) const {
    std::vector<Estimate> estimates(points_.size());
    const std::size_t count = draws_.size();
    for_each_tile([&](Tile& tile) {
      std::vector<double> values(tile.length * count), means(values.size());
      draws_.visit(host_, [&](std::size_t s, const Draw& draw) {
        double drawn[kLongestTile], expected[kLongestTile];
        if (request.curve != Curve::cdf) {
          log_densities(draw, tile, drawn, expected);
        } else if constexpr (kHasCdf<Kernel>) {
          distribution(draw, tile, drawn);
        }
        for (std::size_t i = 0; i < tile.length; ++i) {
          values[i * count + s] = drawn[i];
          if (request.curve != Curve::cdf) means[i * count + s] = expected[i];
        }
      });
      for (std::size_t i = 0; i < tile.length; ++i) {
        estimates[tile.first + i] = summarise_curve(&values[i * count], &means[i * count], stored_,
                                                    request, tile.first + i);
      }
    });
    return estimates;
  }

  void draw_log_densities(MatrixView<double> out) const {
    for_each_tile([&](Tile& tile) {
      draws_.visit(host_, [&](std::size_t s, const Draw& draw) {
        const std::size_t rows = draw.atoms.empty() ? draw.clusters.size() : draw.atoms.size();
        for (std::size_t k = 0; k < rows; ++k) score(draw, k, !draw.atoms.empty(), tile, k);
        double sums[kLongestTile];
        tile.log_sums(rows, sums);
        for (std::size_t i = 0; i < tile.length; ++i) out(s, tile.first + i) = sums[i];
      });
    });
  }

  void likeliest_clusters(MatrixView<int> out) const {
    for_each_tile([&](Tile& tile) {
      draws_.visit(host_, [&](std::size_t s, const Draw& draw) {
        double tops[kLongestTile];
        int* labels = &out(tile.first, s);
        const double offset = draw.log_staying_alone - std::log(kOddsToStandAlone);
        kernel_.log_predictive(draw.clusters.back(),
                               outsiders(tile.run.first, offset, tile.run.blocks), tops);
        for (std::size_t k = 0; k < draw.clusters.size(); ++k) {
          if (draw.clusters[k].size < 2) continue;
          const double* logs = score(draw, k, false, tile, 0);
          for (std::size_t i = 0; i < tile.length; ++i) {
            labels[i] = logs[i] > tops[i] ? k + 1 : labels[i];
            tops[i] = std::max(tops[i], logs[i]);
          }
        }
      });
    });
  }

  void classify(const Shares& shares, std::size_t labels, const TakeChances& take) const {
    for_each_tile([&](Tile& tile) {
      std::vector<double> sums(tile.length * labels);
      std::size_t cell = 0;
      draws_.visit(host_, [&](std::size_t s, const Draw& draw) {
        const std::size_t count = draw.clusters.size() - 1;
        for (std::size_t k = 0; k < count; ++k) score(draw, k, false, tile, k);
        double totals[kLongestTile], unused[kLongestTile] = {};
        tile.log_sums(count, totals);
        for (std::size_t k = 0; k < count; ++k) {
          double* chances = tile.row(k);
          for (std::size_t i = 0; i < tile.width(); ++i) chances[i] -= totals[i];
          routines().add_exponentials(chances, tile.width(), unused);
          for (const Share& part : shares[cell++]) {
            double* column = &sums[part.label * tile.length];
            const double weight = part.share * stored_.weights[s];
            for (std::size_t i = 0; i < tile.length; ++i) column[i] += weight * chances[i];
          }
        }
      });
      take(tile.first, {sums.data(), tile.length, labels});
    });
  }

 private:
  // Among thousands of rows, a few in the tails are by themselves in most draws. They are no
  // finding.
  static constexpr double kOddsToStandAlone = 100;
  // See log_densities().
  static constexpr std::size_t kSteadySize = 500;

  using Draws = RestoredDraws<Kernel>;
  using Draw = typename Draws::Draw;

  // Enough of them to keep the threads busy, unless each must restore the draws for itself.
  template <typename Use>
  void for_each_tile(const Use& use) const {
    const std::size_t wanted = draws_.kept() ? 8 : 2;
    const Blocks tiles{points_.size(),
                       std::min(kLongestTile, (1 + points_.blocks() / wanted) * kBlockSize)};
    host_.run(tiles.count(), 50.0 * tiles.length(0) * draws_.size(), [&](std::size_t index) {
      Tile tile(points_, tiles.first(index), tiles.length(index));
      use(tile);
    });
  }

  // Fills a row of the tile with the log of a cluster's part in the density, from its drawn atom or
  // from its predictive.
  const double* score(const Draw& draw, std::size_t k, bool by_atom, Tile& tile,
                      std::size_t row) const {
    double* logs = tile.row(row);
    if (by_atom) {
      kernel_.log_density(draw.atoms[k], draw.log_weights[k], tile.run, logs);
    } else {
      kernel_.log_predictive(draw.clusters[k],
                             outsiders(tile.run.first, draw.log_shares[k], tile.run.blocks), logs);
    }
    return logs;
  }

  // `expected` has the same mean as `drawn`, and less noise: it integrates out the weights and
  // parameters of the clusters that are small enough to make much.
  void log_densities(const Draw& draw, Tile& tile, double* drawn, double* expected) const {
    const auto steady = [&](std::size_t k) {
      return k < draw.clusters.size() && draw.clusters[k].size >= kSteadySize;
    };
    const auto sum_of = [&](std::size_t count, bool wanted, bool by_atom, std::size_t rows,
                            double* out) {
      for (std::size_t k = 0; k < count; ++k) {
        if (steady(k) == wanted) score(draw, k, by_atom, tile, rows++);
      }
      tile.log_sums(rows, out);
    };
    sum_of(draw.atoms.size(), true, true, 0, expected);
    std::copy_n(expected, tile.width(), tile.row(0));
    sum_of(draw.atoms.size(), false, true, 1, drawn);
    sum_of(draw.clusters.size(), false, false, 1, expected);
  }

  void distribution(const Draw& draw, const Tile& tile, double* out) const {
    for (std::size_t i = 0; i < tile.length; ++i) {
      double sum = 0;
      for (std::size_t k = 0; k < draw.atoms.size(); ++k) {
        sum += draw.weights[k] * kernel_.cdf(draw.atoms[k], points_[tile.first + i]);
      }
      out[i] = std::min(1.0, sum);
    }
  }

  Host& host_;
  const Kernel& kernel_;
  const StoredDraws& stored_;
  const Draws draws_;
  const Points points_;
};

}  // namespace bnp

// Densities, distribution functions and memberships from stored draws. model.h describes them.
#pragma once

#include <cmath>

#include "core/mixture/kernels/traits.h"
#include "core/mixture/model.h"
#include "core/mixture/points.h"
#include "restored_draws.h"

namespace bnp {

template <typename Kernel>
class Predictor {
 public:
  explicit Predictor(const Kernel& kernel) : kernel_(kernel) {}

  std::vector<Estimate> predict(Host& host, Key key, const StoredDraws& stored,
                                MatrixView<const double> rows, bool cumulative,
                                double alpha) const {
    const Draws draws(host, kernel_, stored, key);
    const Points points(rows);
    std::vector<Estimate> estimates(points.size());
    const Blocks tiles = tiles_of(points, draws);
    host.run(tiles.count(), 50.0 * tiles.length(0) * draws.size(), [&](std::size_t tile) {
      std::vector<double> values(tiles.length(tile) * draws.size());
      double means[kLongestTile] = {}, drawn[kLongestTile], expected[kLongestTile];
      draws.visit(host, [&](std::size_t s, const Draw& draw) {
        if (cumulative) {
          if constexpr (kHasCdf<Kernel>)
            distribution(draw, points, tiles.first(tile), tiles.length(tile), drawn);
        } else {
          density(draw, run_of(points, tiles, tile), drawn, expected);
        }
        for (std::size_t i = 0; i < tiles.length(tile); ++i) {
          values[i * draws.size() + s] = drawn[i];
          means[i] += stored.weights[s] * (cumulative ? drawn : expected)[i];
        }
      });
      for (std::size_t i = 0; i < tiles.length(tile); ++i) {
        Estimate& estimate = estimates[tiles.first(tile) + i];
        estimate =
            summarise_draws(values.data() + i * draws.size(), stored.weights, draws.size(), alpha);
        estimate.estimate = means[i];
      }
    });
    return estimates;
  }

  void draw_densities(Host& host, Key key, const StoredDraws& stored, MatrixView<const double> rows,
                      MatrixView<double> out) const {
    const Draws draws(host, kernel_, stored, key);
    const Points points(rows);
    draws.visit(host, [&](std::size_t s, const Draw& draw) {
      double drawn[kBlockSize], expected[kBlockSize];
      density(draw, {points.block(0), 1, kBlockSize}, drawn, expected);
      for (std::size_t i = 0; i < rows.rows; ++i) out(s, i) = drawn[i];
    });
  }

  void classify(Host& host, const StoredDraws& stored, MatrixView<const double> shares,
                MatrixView<const double> rows, MatrixView<double> out) const {
    const Draws draws(host, kernel_, stored, std::nullopt);
    const Points points(rows);
    const Blocks tiles = tiles_of(points, draws);
    host.run(tiles.count(), 30.0 * tiles.length(0) * draws.size(), [&](std::size_t tile) {
      const std::size_t length = tiles.length(tile);
      const BlockRun run = run_of(points, tiles, tile);
      std::vector<double> chances;
      const double* share = shares.data;
      draws.visit(host, [&](std::size_t s, const Draw& draw) {
        const std::size_t count = draw.clusters.size() - 1;
        chances.resize(count * kLongestTile);
        double tops[kLongestTile], totals[kLongestTile] = {};
        std::fill_n(tops, length, -kInfinity);
        for (std::size_t k = 0; k < count; ++k) {
          double* row = chances.data() + k * kLongestTile;
          predictive_logs(draw, k, run, row);
          for (std::size_t i = 0; i < length; ++i) tops[i] = std::max(tops[i], row[i]);
        }
        for (std::size_t k = 0; k < count; ++k) {
          double* row = chances.data() + k * kLongestTile;
          for (std::size_t i = 0; i < length; ++i) row[i] -= tops[i];
          routines().add_exponentials(row, run.blocks * kBlockSize, totals);
        }
        for (std::size_t i = 0; i < length; ++i) totals[i] = stored.weights[s] / totals[i];
        for (std::size_t k = 0; k < count; ++k, share += shares.rows) {
          for (std::size_t j = 0; j < out.columns; ++j) {
            double* sums = &out(tiles.first(tile), j);
            for (std::size_t i = 0; i < length && share[j] > 0; ++i) {
              sums[i] += share[j] * totals[i] * chances[k * kLongestTile + i];
            }
          }
        }
      });
    });
  }

 private:
  // A tile reads every draw from memory, so long ones are faster.
  static constexpr std::size_t kLongestTile = 256;
  // See density().
  static constexpr std::size_t kSteadySize = 500;

  using Draws = RestoredDraws<Kernel>;
  using Draw = typename Draws::Draw;

  // Enough of them to keep the threads busy, unless each must restore the draws for itself.
  static Blocks tiles_of(const Points& points, const Draws& draws) {
    const std::size_t tiles = draws.kept() ? 8 : 2;
    return {points.size(), std::min(kLongestTile, (1 + points.blocks() / tiles) * kBlockSize)};
  }
  static BlockRun run_of(const Points& points, Blocks tiles, std::size_t tile) {
    return {points.block(tiles.first(tile) / kBlockSize),
            Blocks{tiles.length(tile), kBlockSize}.count(), kBlockSize};
  }

  void predictive_logs(const Draw& draw, std::size_t k, BlockRun run, double* logs) const {
    kernel_.log_predictive(draw.clusters[k], outsiders(run.first, draw.log_shares[k], run.blocks),
                           logs);
  }

  // `expected` has the same mean as `drawn`, and less noise: it integrates out the weights and
  // parameters of the clusters that are small enough to make much.
  void density(const Draw& draw, BlockRun run, double* drawn, double* expected) const {
    const std::size_t length = run.blocks * kBlockSize;
    const auto steady = [&](std::size_t k) {
      return k < draw.clusters.size() && draw.clusters[k].size >= kSteadySize;
    };
    double logs[kLongestTile];
    std::fill_n(drawn, length, 0.0);
    for (const bool wanted : {true, false}) {
      for (std::size_t k = 0; k < draw.atoms.size(); ++k) {
        if (steady(k) != wanted) continue;
        kernel_.log_density(draw.atoms[k], draw.log_weights[k], run, logs);
        routines().add_exponentials(logs, length, drawn);
      }
      if (wanted) std::copy_n(drawn, length, expected);
    }
    for (std::size_t k = 0; k < draw.clusters.size(); ++k) {
      if (steady(k)) continue;
      predictive_logs(draw, k, run, logs);
      routines().add_exponentials(logs, length, expected);
    }
  }

  void distribution(const Draw& draw, const Points& points, std::size_t first, std::size_t count,
                    double* out) const {
    for (std::size_t i = 0; i < count; ++i) {
      double sum = 0;
      for (std::size_t k = 0; k < draw.atoms.size(); ++k) {
        sum += draw.weights[k] * kernel_.cdf(draw.atoms[k], points[first + i]);
      }
      out[i] = std::min(1.0, sum);
    }
  }

  const Kernel& kernel_;
};

}  // namespace bnp

// Densities, distribution functions and memberships from stored draws. model.h describes them.
#pragma once

#include <cmath>
#include <numeric>

#include "core/dirichlet/dirichlet.h"
#include "core/dp/sticks.h"
#include "model.h"
#include "points.h"

namespace bnp {

template <typename Kernel>
class Predictor {
 public:
  explicit Predictor(const Kernel& kernel) : kernel_(kernel) {}

  std::vector<Estimate> predict(Host& host, Key key, const StoredDraws& stored,
                                MatrixView<const double> rows, bool cumulative,
                                double alpha) const {
    const std::vector<Draw> draws = restore(host, stored, &key);
    const Points points(rows);
    std::vector<Estimate> estimates(points.size());
    const Blocks tiles = tiles_of(points);
    host.run(tiles.count(), 50.0 * tiles.length(0) * draws.size(), [&](std::size_t tile) {
      std::vector<double> values(tiles.length(tile) * draws.size());
      double means[kLongestTile] = {}, drawn[kLongestTile], expected[kLongestTile];
      for (std::size_t s = 0; s < draws.size(); ++s) {
        if (cumulative) {
          distribution(draws[s], points, tiles.first(tile), tiles.length(tile), drawn);
        } else {
          density(draws[s], run_of(points, tiles, tile), drawn, expected);
        }
        for (std::size_t i = 0; i < tiles.length(tile); ++i) {
          values[i * draws.size() + s] = drawn[i];
          means[i] += stored.weights[s] * (cumulative ? drawn : expected)[i];
        }
      }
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
    const std::vector<Draw> draws = restore(host, stored, &key);
    const Points points(rows);
    for (std::size_t s = 0; s < draws.size(); ++s) {
      double drawn[kBlockSize], expected[kBlockSize];
      density(draws[s], {points.block(0), 1, kBlockSize}, drawn, expected);
      for (std::size_t i = 0; i < rows.rows; ++i) out(s, i) = drawn[i];
    }
  }

  void classify(Host& host, const StoredDraws& stored, MatrixView<const double> shares,
                MatrixView<const double> rows, MatrixView<double> out) const {
    const std::vector<Draw> draws = restore(host, stored, nullptr);
    const Points points(rows);
    const Blocks tiles = tiles_of(points);
    host.run(tiles.count(), 30.0 * tiles.length(0) * draws.size(), [&](std::size_t tile) {
      const std::size_t length = tiles.length(tile);
      const BlockRun run = run_of(points, tiles, tile);
      std::vector<double> chances;
      const double* share = shares.data;
      for (std::size_t s = 0; s < draws.size(); ++s) {
        const std::size_t count = draws[s].clusters.size() - 1;
        chances.resize(count * kLongestTile);
        double tops[kLongestTile], totals[kLongestTile] = {};
        std::fill_n(tops, length, -kInfinity);
        for (std::size_t k = 0; k < count; ++k) {
          double* row = chances.data() + k * kLongestTile;
          predictive_logs(draws[s], k, run, row);
          for (std::size_t i = 0; i < length; ++i) tops[i] = std::max(tops[i], row[i]);
        }
        for (std::size_t k = 0; k < count; ++k) {
          double* row = chances.data() + k * kLongestTile;
          for (std::size_t i = 0; i < length; ++i) row[i] -= tops[i];
          kernels().add_exponentials(row, run.blocks * kBlockSize, totals);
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
      }
    });
  }

 private:
  // A tile reads every draw from memory, so long ones are faster.
  static constexpr std::size_t kLongestTile = 256;
  // Stick-breaking stops when what is left weighs less than this in the whole mixture.
  static constexpr double kLeastWeight = 1e-4;
  // See density().
  static constexpr std::size_t kSteadySize = 500;

  // The clusters, with an empty one last, and a draw of the mixing distribution.
  struct Draw {
    std::vector<typename Kernel::Cluster> clusters;
    std::vector<double> log_shares, weights, log_weights;
    std::vector<typename Kernel::Parameters> atoms;
  };

  std::vector<Draw> restore(Host& host, const StoredDraws& stored, const Key* key) const {
    std::vector<std::size_t> firsts(stored.count + 1);
    for (std::size_t s = 0; s < stored.count; ++s) {
      firsts[s + 1] = firsts[s] + static_cast<std::size_t>(stored.cluster_counts[s]);
    }
    std::vector<Draw> draws(stored.count);
    const Blocks blocks{stored.count, 64};
    host.run(blocks.count(), 3e5, [&](std::size_t block) {
      Kernel kernel = kernel_;
      for (std::size_t s = blocks.first(block); s < blocks.first(block) + blocks.length(block);
           ++s) {
        kernel.restore_hyperparameters(stored.hyperparameters.column(s));
        Draw& draw = draws[s];
        std::vector<double> masses;
        draw.clusters.assign(firsts[s + 1] - firsts[s] + 1, kernel.empty_cluster());
        for (std::size_t k = firsts[s]; k < firsts[s + 1]; ++k) {
          masses.push_back(stored.clusters(0, k));
          draw.clusters[k - firsts[s]].size = static_cast<std::size_t>(masses.back());
          kernel.restore(draw.clusters[k - firsts[s]], stored.clusters.column(k) + 1);
        }
        for (typename Kernel::Cluster& cluster : draw.clusters) kernel.refresh(cluster);
        masses.push_back(stored.concentrations[s]);
        const double total = std::accumulate(masses.begin(), masses.end(), 0.0);
        for (const double mass : masses) draw.log_shares.push_back(std::log(mass / total));
        if (key) draw_atoms(kernel, Random(*key, s), masses, draw);
      }
    });
    return draws;
  }

  static void draw_atoms(const Kernel& kernel, Random random, const std::vector<double>& masses,
                         Draw& draw) {
    draw.weights.resize(masses.size());
    DirichletSampler().draw(random, masses.data(), false, {draw.weights.data(), 1, masses.size()});
    const double unseen = draw.weights.back();
    if (unseen > kLeastWeight) {
      draw.weights.pop_back();
      Sticks sticks(masses.back(), kLeastWeight / unseen);
      double piece[Sticks::kLongestPiece];
      while (const std::size_t length = sticks.next(random, piece)) {
        for (std::size_t i = 0; i < length; ++i) draw.weights.push_back(unseen * piece[i]);
      }
    }
    draw.atoms.resize(draw.weights.size());
    for (std::size_t k = 0; k < draw.atoms.size(); ++k) {
      draw.log_weights.push_back(std::log(draw.weights[k]));
      kernel.draw(random, draw.clusters[std::min(k, masses.size() - 1)], draw.atoms[k]);
    }
  }

  // Enough of them to keep the threads busy.
  static Blocks tiles_of(const Points& points) {
    return {points.size(), std::min(kLongestTile, (1 + points.blocks() / 8) * kBlockSize)};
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
        kernels().add_exponentials(logs, length, drawn);
      }
      if (wanted) std::copy_n(drawn, length, expected);
    }
    for (std::size_t k = 0; k < draw.clusters.size(); ++k) {
      if (steady(k)) continue;
      predictive_logs(draw, k, run, logs);
      kernels().add_exponentials(logs, length, expected);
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

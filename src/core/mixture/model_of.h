// The model of a conjugate kernel. A kernel has the types Cluster (with a `size`; at size 0 its
// other fields are stale) and Parameters, and these members:
//   empty_cluster(), add(cluster, point, sign), absorb(cluster, other)
//   refresh(cluster), after which these hold:
//     log_marginal(cluster), log_predictive(cluster, query, out), draw(random, cluster, parameters)
//   log_density(parameters, block, out), cdf(parameters, point)
//   learns(), learn(random, parameters of every cluster)
//   save(cluster, out), restore(cluster, from), save_hyperparameters(out),
//   restore_hyperparameters(from)
#pragma once

#include <cmath>
#include <numeric>

#include "chain.h"
#include "core/dirichlet/dirichlet.h"
#include "core/dp/measure.h"
#include "core/dp/sticks.h"

namespace bnp {

template <typename Kernel>
class ModelOf final : public MixtureModel {
 public:
  explicit ModelOf(Kernel kernel) : kernel_(std::move(kernel)) {}

  Chain run(MatrixView<const double> data, DirichletPrior prior, const Schedule& schedule,
            Random& random, const std::function<void()>& advance) const override {
    return run_chain(kernel_, std::move(prior), data, schedule, random, advance);
  }

  std::vector<Estimate> predict(Host& host, Key key, const StoredDraws& stored,
                                MatrixView<const double> rows, bool cumulative,
                                double alpha) const override {
    const std::vector<Draw> draws = restore(host, stored, &key);
    const Points points(rows);
    std::vector<Estimate> estimates(points.size());
    host.run(points.blocks(), 500.0 * draws.size(), [&](std::size_t block) {
      std::vector<double> values(kBlockSize * draws.size()), logs;
      double means[kBlockSize] = {}, drawn[kBlockSize], expected[kBlockSize];
      for (std::size_t s = 0; s < draws.size(); ++s) {
        if (cumulative) {
          distribution(draws[s], points.block(block), drawn);
        } else {
          density(draws[s], points.block(block), logs, drawn, expected);
        }
        for (std::size_t lane = 0; lane < kBlockSize; ++lane) {
          values[lane * draws.size() + s] = drawn[lane];
          means[lane] += stored.weights[s] * (cumulative ? drawn : expected)[lane];
        }
      }
      for (std::size_t lane = 0; lane < points.lanes(block); ++lane) {
        estimates[block * kBlockSize + lane] =
            summarise(values.data() + lane * draws.size(), stored, means[lane], alpha);
      }
    });
    return estimates;
  }

  void classify(Host& host, const StoredDraws& stored, MatrixView<const double> shares,
                MatrixView<const double> rows, MatrixView<double> out) const override {
    const std::vector<Draw> draws = restore(host, stored, nullptr);
    const Points points(rows);
    host.run(points.blocks(), 300.0 * draws.size(), [&](std::size_t block) {
      std::vector<double> logs;
      const double* share = shares.data;
      for (std::size_t s = 0; s < draws.size(); ++s) {
        const std::size_t count = draws[s].clusters.size() - 1;
        predictive_logs(draws[s], points.block(block), logs);
        for (std::size_t lane = 0; lane < points.lanes(block); ++lane) {
          double top = -kInfinity, total = 0;
          for (std::size_t k = 0; k < count; ++k) top = std::max(top, logs[k * kBlockSize + lane]);
          for (std::size_t k = 0; k < count; ++k) {
            double& cell = logs[k * kBlockSize + lane];
            total += cell = std::exp(cell - top);
          }
          for (std::size_t k = 0; k < count; ++k) {
            const double chance = stored.weights[s] * logs[k * kBlockSize + lane] / total;
            for (std::size_t j = 0; j < out.columns; ++j) {
              out(block * kBlockSize + lane, j) += chance * share[k * shares.rows + j];
            }
          }
        }
        share += count * shares.rows;
      }
    });
  }

 private:
  // Stick-breaking stops when what is left weighs less than this in the whole mixture.
  static constexpr double kLeastWeight = 1e-4;

  // The clusters, with an empty one last, and a draw of the mixing distribution.
  struct Draw {
    std::vector<typename Kernel::Cluster> clusters;
    std::vector<double> log_shares, weights;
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
      kernel.draw(random, draw.clusters[std::min(k, masses.size() - 1)], draw.atoms[k]);
    }
  }

  void predictive_logs(const Draw& draw, const double* block, std::vector<double>& logs) const {
    logs.resize(draw.clusters.size() * kBlockSize);
    for (std::size_t k = 0; k < draw.clusters.size(); ++k) {
      kernel_.log_predictive(draw.clusters[k], outsiders(block, draw.log_shares[k]),
                             logs.data() + k * kBlockSize);
    }
  }

  // `expected` integrates out the weights and parameters, so its average has less noise.
  void density(const Draw& draw, const double* block, std::vector<double>& logs, double* drawn,
               double* expected) const {
    const auto add_rows = [&](const double* weights, double* sums) {
      kernels().exp(logs.data(), logs.size());
      std::fill_n(sums, kBlockSize, 0.0);
      for (std::size_t at = 0; at < logs.size(); ++at) {
        sums[at % kBlockSize] += (weights ? weights[at / kBlockSize] : 1) * logs[at];
      }
    };
    predictive_logs(draw, block, logs);
    add_rows(nullptr, expected);
    logs.resize(draw.atoms.size() * kBlockSize);
    for (std::size_t k = 0; k < draw.atoms.size(); ++k) {
      kernel_.log_density(draw.atoms[k], block, logs.data() + k * kBlockSize);
    }
    add_rows(draw.weights.data(), drawn);
  }

  void distribution(const Draw& draw, const double* block, double* out) const {
    for (std::size_t lane = 0; lane < kBlockSize; ++lane) {
      double sum = 0;
      for (std::size_t k = 0; k < draw.atoms.size(); ++k) {
        sum += draw.weights[k] * kernel_.cdf(draw.atoms[k], Point{block + lane});
      }
      out[lane] = std::min(1.0, sum);
    }
  }

  static Estimate summarise(const double* values, const StoredDraws& stored, double mean,
                            double alpha) {
    double squares = 0, limits[2];
    for (std::size_t s = 0; s < stored.count; ++s) {
      squares += stored.weights[s] * (values[s] - mean) * (values[s] - mean);
    }
    const double probabilities[] = {alpha, 1 - alpha};
    weighted_quantiles(values, stored.weights, stored.count, probabilities, 2, limits);
    return {mean, std::sqrt(squares), limits[0], limits[1]};
  }

  Kernel kernel_;
};

}  // namespace bnp

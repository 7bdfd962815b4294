// A mixture with its kernel hidden. model_of.h says what a kernel provides.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/math/summarise.h"
#include "core/matrix_view.h"
#include "core/parallel/host.h"
#include "partition_prior.h"

namespace bnp {

// What a sweep does, after it has updated the hyperparameters and the concentration.
struct Moves {
  std::size_t split_merges;
  // See held_atoms.h. At 0 every cluster stays integrated out.
  double holding_rate;
  // For line_moves.h: its steps, if any, and the bins that it starts with.
  std::size_t line_steps, line_bins;
  bool gibbs;
};

struct Schedule {
  // `warmup` and `draws` count draws, each of which takes `thin` sweeps.
  std::size_t warmup, draws, thin, starting_clusters;
  Moves moves;
  // The labels of every `label_gap`-th draw are kept.
  std::size_t label_gap;
  // The most numbers that the clusters of all the chain's draws may take.
  double most_cells;
};

// The draws of a chain, one after another in each vector.
struct Chain {
  // The number of clusters, the entropy, the concentration and the log likelihood.
  std::vector<double> summaries;
  std::vector<double> hyperparameters;
  // For each cluster: its size, then the kernel's statistics.
  std::vector<double> clusters;
  // From 1, in the order of `clusters`.
  std::vector<int> labels;
};

// Draws that a chain made. Hyperparameters have a column for each, and clusters one for each
// cluster.
struct StoredDraws {
  std::size_t count;
  const double *cluster_counts, *concentrations, *weights;
  MatrixView<const double> hyperparameters, clusters;
};

class MixtureModel {
 public:
  virtual ~MixtureModel() = default;

  virtual Chain run(MatrixView<const double> data, DirichletPrior prior, const Schedule& schedule,
                    Random& random, Host& host) const = 0;
  // The posterior of the density, or of the distribution function, at each row of `points`.
  virtual std::vector<Estimate> predict(Host& host, Key key, const StoredDraws& draws,
                                        MatrixView<const double> points, bool cumulative,
                                        double alpha) const = 0;
  // A row of `out` for each draw, and a column for each of at most kBlockSize points.
  virtual void draw_densities(Host& host, Key key, const StoredDraws& draws,
                              MatrixView<const double> points, MatrixView<double> out) const = 0;
  // `shares` has a column for each stored cluster, which divides it among the columns of `out`.
  virtual void classify(Host& host, const StoredDraws& draws, MatrixView<const double> shares,
                        MatrixView<const double> points, MatrixView<double> out) const = 0;
};

// A parameter that is learned starts from the value given.
struct NormalSettings {
  std::vector<double> mean;
  double mean_weight, df;
  // The diagonal alone for a diagonal kernel.
  std::vector<double> scale;
  bool learn_mean_weight, learn_scale;
};

// `observations` is the most that a cluster can hold.
std::unique_ptr<MixtureModel> diagonal_normal_model(const NormalSettings& settings,
                                                    std::size_t observations);
std::unique_ptr<MixtureModel> full_normal_model(const NormalSettings& settings,
                                                std::size_t observations);
// kernel_counts.cpp gives the three columns of the data of these two.
// A learned rate has an exponential hyperprior whose mean is the rate given.
std::unique_ptr<MixtureModel> poisson_model(double shape, double rate, bool learn_rate);

std::unique_ptr<MixtureModel> binomial_model(double shape1, double shape2);

}  // namespace bnp

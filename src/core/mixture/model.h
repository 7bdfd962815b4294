// A mixture with its kernel hidden. kernels/traits.h says what a kernel provides.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "core/math/summarise.h"
#include "core/matrix_view.h"
#include "core/mixture/priors/partition_prior.h"
#include "core/mixture/summary/partitions.h"
#include "core/parallel/host.h"
#include "plan.h"

namespace bnp {

struct Schedule {
  // `warmup` and `draws` count draws, each of which takes `thin` sweeps.
  std::size_t warmup, draws, thin;
  Moves moves;
  // The labels of every `label_gap`-th draw are kept.
  std::size_t label_gap;
  // The most numbers that the clusters of all the chain's draws may take.
  double most_cells;
};

struct DrawSummary {
  double clusters, entropy, log_likelihood, log_posterior;
  PriorDraw prior;
};

// The draws of a chain, one after another in each vector.
struct Chain {
  std::vector<DrawSummary> summaries;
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
  const double *cluster_counts, *strengths, *discounts, *weights;
  MatrixView<const double> hyperparameters, clusters;
};

enum class Curve { density, log_density, cdf };

struct Request {
  Curve curve;
  // The probability that each limit leaves outside.
  double alpha;
  // For each point, what to add to its log density, for the units of the data.
  const double* log_jacobians;
};

// Takes, on any thread, the chances of consecutive points from the `first`: a column for each
// label.
using TakeChances = std::function<void(std::size_t first, MatrixView<const double> chances)>;

class MixtureModel {
 public:
  virtual ~MixtureModel() = default;

  virtual bool has_line_atoms() const = 0;
  virtual Chain run(MatrixView<const double> data, const PartitionPrior& prior,
                    const Schedule& schedule, Random& random, Host& host) const = 0;
  // The posterior of a curve at each row of `points`. For a log density, the estimate is the log of
  // the density's.
  virtual std::vector<Estimate> predict(Host& host, Key key, const StoredDraws& draws,
                                        MatrixView<const double> points,
                                        const Request& request) const = 0;
  // A row of `out` for each draw, and a column for each point. With no key, the weights and
  // parameters are integrated out.
  virtual void draw_log_densities(Host& host, std::optional<Key> key, const StoredDraws& draws,
                                  MatrixView<const double> points,
                                  MatrixView<double> out) const = 0;
  // The most probable cluster of each point in each draw, from 1, among those of two rows or more.
  // Where a cluster of its own is far more probable, `out` is left as it was.
  virtual void likeliest_clusters(Host& host, const StoredDraws& draws,
                                  MatrixView<const double> points, MatrixView<int> out) const = 0;
  // `shares` divides each stored cluster among so many `labels`.
  virtual void classify(Host& host, const StoredDraws& draws, const Shares& shares,
                        std::size_t labels, MatrixView<const double> points,
                        const TakeChances& take) const = 0;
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
// kernels/counts.cpp gives the three columns of the data of these two.
// A learned rate has an exponential hyperprior whose mean is the rate given.
std::unique_ptr<MixtureModel> poisson_model(double shape, double rate, bool learn_rate);

std::unique_ptr<MixtureModel> binomial_model(double shape1, double shape2);

}  // namespace bnp

// A mixture with its kernel hidden. kernels/traits.h says what a kernel provides.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "core/math/summarise.h"
#include "core/matrix_view.h"
#include "core/mixture/kernels/settings.h"
#include "core/mixture/priors/partition_prior.h"
#include "core/mixture/summary/link.h"
#include "core/mixture/summary/partitions.h"
#include "core/parallel/host.h"
#include "plan.h"
#include "rows.h"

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

struct DensityRequest {
  bool log;
  // The probability that each limit leaves outside.
  double alpha;
  // For each point, what to add to its log density, for the units of the data.
  const double* log_jacobians;
};

// One column of the data, as the kernel holds it.
struct Response {
  // Its place in the normal block, with the way back to the data's scale.
  std::optional<std::size_t> normal;
  Link link;
  // Its point masses, in order, and where their chances start among an atom's.
  std::vector<double> masses;
  std::size_t first_chance;
  // Or its place among the summed columns, with the trials or exposure of each row.
  std::optional<std::size_t> summed;
  const double* sizes;
};

enum class Curve { cdf, survival, quantile, mean };

struct CurveRequest {
  Curve curve;
  Response response;
  // A row for each of the given ones: values of the response, or probabilities. The results go by
  // columns too.
  MatrixView<const double> at;
  double alpha;
};

// Takes, on any thread, the chances of some points: a column for each label.
using TakeChances = std::function<void(const RowGroup& points, MatrixView<const double> chances)>;

class MixtureModel {
 public:
  virtual ~MixtureModel() = default;

  // One normal column, and nothing else.
  virtual bool is_on_line() const = 0;
  virtual Chain run(const ChainRows& data, const PartitionPrior& prior, const Schedule& schedule,
                    Random& random, Host& host) const = 0;
  // The posterior of the density at each of the `points`, or of its ratio to that at the `given`
  // ones. For a log density, the estimate is the log of the density's.
  virtual std::vector<Estimate> densities(Host& host, Key key, const StoredDraws& draws,
                                          const Rows& points, const Rows* given,
                                          const DensityRequest& request) const = 0;
  // A row of `out` for each draw, and a column for each point. With no key, which intervals need,
  // the weights and parameters are integrated out.
  virtual void draw_log_densities(Host& host, std::optional<Key> key, const StoredDraws& draws,
                                  const Rows& points, const Rows* given,
                                  MatrixView<double> out) const = 0;
  // In the `given` rows the response is missing, and no cell is an interval.
  virtual std::vector<Estimate> curves(Host& host, Key key, const StoredDraws& draws,
                                       const Rows& given, const CurveRequest& request) const = 0;
  // The most probable cluster of each point in each draw, from 1, among those of two rows or more.
  // Where a cluster of its own is far more probable, `out` is left as it was.
  virtual void likeliest_clusters(Host& host, Key key, const StoredDraws& draws, const Rows& points,
                                  MatrixView<int> out) const = 0;
  // `shares` divides each stored cluster among so many `labels`. A new cluster has one more.
  virtual void classify(Host& host, Key key, const StoredDraws& draws, const Shares& shares,
                        std::size_t labels, const Rows& points, const TakeChances& take) const = 0;
  // Draws the open and missing cells of each row into `out`, from its own one of the draws, counted
  // from 0. The first cell of every summed column gets the parameter.
  virtual void complete(Host& host, Key key, const StoredDraws& draws, const Rows& rows,
                        const std::vector<int>& from, MatrixView<double> out) const = 0;
  // The log density of each fitted row given the others, their `labels` and their cells, in the
  // shape of draw_log_densities().
  virtual void leave_out(Host& host, Key key, const StoredDraws& draws, const Rows& data,
                         MatrixView<const int> labels, MatrixView<double> out) const = 0;
};

// By the form of the normal block. With none, it is diagonal.
std::unique_ptr<MixtureModel> diagonal_model(const KernelSettings& settings);
std::unique_ptr<MixtureModel> full_model(const KernelSettings& settings);

}  // namespace bnp

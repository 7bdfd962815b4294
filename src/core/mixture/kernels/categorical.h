// The categorical columns of a product, each with a symmetric Dirichlet prior. A cell is its level
// from 0, or the number of levels if it is missing, which then says nothing.
#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "atoms.h"
#include "core/mixture/points.h"
#include "core/random/random.h"
#include "settings.h"

namespace bnp {

class Categorical {
 public:
  struct Cluster {
    // For each column, the rows at each level and then the missing ones.
    std::vector<int> counts;
    std::vector<double> logs;
  };

  explicit Categorical(const KernelSettings& settings);

  Cluster empty_cluster() const;
  void add(Cluster& c, Point x, int sign) const {
    for (std::size_t j = 0; j < columns_.size(); ++j)
      c.counts[columns_[j].first + static_cast<std::ptrdiff_t>(x[column_ + j])] += sign;
  }
  static void absorb(Cluster& c, const Cluster& other) {
    for (std::size_t k = 0; k < c.counts.size(); ++k) c.counts[k] += other.counts[k];
  }
  // `size` is the cluster's.
  void refresh(Cluster& c, std::size_t size) const;
  double log_marginal(const Cluster& c, std::size_t size) const;
  void add_log_predictive(const Cluster& c, std::size_t size, const BlockQuery& query,
                          double* out) const;
  void draw(Random& random, const Cluster& c, CategoricalAtom& p) const;
  void add_log_density(const CategoricalAtom& p, BlockRun run, double* out) const {
    add_logs(p.logs, run, out);
  }

  bool learns() const { return !choices_.empty(); }
  // Each cluster comes with its size.
  void learn(Random& random, const std::vector<std::pair<const Cluster*, std::size_t>>& clusters);
  void save_hyperparameters(std::vector<double>& out) const;
  const double* restore_hyperparameters(const double* from);

 private:
  // The log of x(x + 1)...(x + n - 1) for each n, which the chains share.
  using Risings = std::shared_ptr<const std::vector<double>>;
  struct Column {
    std::size_t first;
    double shape;
    // From the shape, and from the sum of the shapes.
    Risings level, whole;
  };

  double log_marginal(const Column& column, std::size_t levels, const Cluster& c,
                      std::size_t size) const;
  static double log_step(const Risings& table, std::size_t n) {
    return (*table)[n + 1] - (*table)[n];
  }
  void add_logs(const std::vector<double>& logs, BlockRun run, double* out) const;

  std::vector<std::size_t> levels_;
  std::vector<Column> columns_;
  // For each column that learns its shape: the column at each shape that it may have.
  std::map<std::size_t, std::vector<Column>> choices_;
  std::size_t column_, width_, all_levels_ = 0;
};

}  // namespace bnp

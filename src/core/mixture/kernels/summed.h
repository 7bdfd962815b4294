// A column of a product whose cells are two numbers that add up over a cluster, and then the log of
// the part of the density that is free of the parameter. A missing cell is three zeros.
#pragma once

#include <vector>

#include "atoms.h"
#include "core/math/special.h"
#include "core/mixture/points.h"
#include "core/random/random.h"
#include "settings.h"

namespace bnp {

class Summed {
 public:
  struct Cluster {
    double sums[3] = {};
    // The prior as two numbers of the same kind, as refresh() found it.
    double prior[2] = {};
  };

  Summed(const KernelSettings& settings, std::size_t part);

  void add(Cluster& c, Point x, int sign) const {
    for (int j = 0; j < 3; ++j) c.sums[j] += sign * x[column_ + j];
  }
  static void absorb(Cluster& c, const Cluster& other) {
    for (int j = 0; j < 3; ++j) c.sums[j] += other.sums[j];
  }
  void refresh(Cluster& c) const;

  double log_marginal(const Cluster& c) const;
  void add_log_predictive(const Cluster& c, const BlockQuery& query, double* out) const;
  void draw(Random& random, const Cluster& c, SummedAtom& p) const;
  void add_log_density(const SummedAtom& p, BlockRun run, double* out) const;
  double log_peak() const { return prior_.log_peak; }

  bool learns() const { return prior_.learn_first || prior_.learn_second; }
  void learn(Random& random, const std::vector<Cluster*>& clusters);
  double log_hyperprior() const;
  void save_hyperparameters(std::vector<double>& out) const;
  const double* restore_hyperparameters(const double* from);

 private:
  void learn_base(Random& random, const std::vector<Cluster*>& clusters);

  SummedSettings prior_;
  double typical_second_;
  std::size_t column_, width_;
};

// Of a count whose `size` is its trials or its exposure, given the parameter's `value`.
double count_tail(SummedFamily family, double value, double size, double count, Tail tail);

}  // namespace bnp

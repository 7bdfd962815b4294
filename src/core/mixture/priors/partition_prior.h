// The prior of a partition, of the Gibbs type (Gnedin and Pitman 2006): with K clusters of sizes
// n_k, its probability is V(K) times the product of (1 - discount)(2 - discount)...(n_k - 1 -
// discount). The samplers see a prior only through this class.
#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "core/law/law.h"

namespace bnp {

using Sizes = std::vector<std::size_t>;

// What a draw keeps of its prior.
struct PriorDraw {
  double concentration;
};

class PartitionPrior {
 public:
  virtual ~PartitionPrior() = default;
  virtual std::unique_ptr<PartitionPrior> clone() const = 0;

  // The log weights of joining a cluster of this size, and of opening one beside so many others.
  double log_join(std::size_t size) const { return log_joins_[size]; }
  double log_open(std::size_t clusters) const {
    if (clusters >= log_opens_.size()) log_opens_.resize(clusters + 1, kNotANumber);
    if (std::isnan(log_opens_[clusters])) log_opens_[clusters] = find_log_open(clusters);
    return log_opens_[clusters];
  }
  // The sum of log_join() as a cluster grows from 1 to this size.
  double log_growth(std::size_t size) const { return log_growths_[size]; }

  virtual std::size_t most_clusters() const { return observations(); }

  // Draws the hyperparameters again, given the partition.
  virtual void update(Random& random, const Sizes& sizes) = 0;
  // Of the partition and the hyperparameters together.
  virtual double log_probability(const Sizes& sizes) const = 0;
  virtual PriorDraw save(Random& random, std::size_t clusters) const = 0;
  // False when a hyperprior calls back into the host's language.
  virtual bool thread_safe() const = 0;

  // For moves/large/held_atoms.h. Calls `take` with the mass of each empty atom that is held.
  virtual void hold(Random& random, double rate, const std::function<void(double)>& take) = 0;
  virtual double intensity() const = 0;

 protected:
  explicit PartitionPrior(std::size_t observations);

  std::size_t observations() const { return log_joins_.size() - 1; }
  double log_growths(const Sizes& sizes) const;
  // Call it after any change to what find_log_open() gives.
  void forget_opens() { log_opens_.clear(); }

 private:
  virtual double find_log_open(std::size_t clusters) const = 0;

  std::vector<double> log_joins_, log_growths_;
  mutable std::vector<double> log_opens_;
};

// A hyperprior with one value fixes its parameter.
std::unique_ptr<PartitionPrior> dirichlet_prior(LawPointer concentration, std::size_t observations);

}  // namespace bnp

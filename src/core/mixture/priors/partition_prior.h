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
#include "hyperparameter.h"

namespace bnp {

using Sizes = std::vector<std::size_t>;

// What a draw keeps of its prior.
struct PriorDraw {
  double concentration, discount, components;
};

// A value of the strength, and the log of its part in V(K).
struct Strength {
  double value, log_term;
};

class PartitionPrior {
 public:
  virtual ~PartitionPrior() = default;
  // A copy for one chain. Only such a copy has the tables of log_join() and log_growth().
  std::unique_ptr<PartitionPrior> clone() const;

  const Hyperparameter& concentration() const { return concentration_; }
  double discount() const { return discount_; }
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
  virtual bool thread_safe() const { return concentration_.thread_safe(); }

  // Of the urn: with more than the observations, most of them are by themselves.
  virtual double typical_strength() const = 0;

  // For integrating the hyperparameters out: the discount, and then the strength given that.
  virtual std::vector<Atom> discount_nodes() const = 0;
  virtual std::vector<Strength> strength_nodes(double discount, std::size_t clusters) const = 0;

  // For moves/large/held_atoms.h. It draws what makes the atoms independent, and calls `take` with
  // the mass of each empty one that is held. Until release(), log_open() is given that draw, and
  // counts the held atoms among the clusters.
  using Take = std::function<void(double)>;
  void hold(Random& random, std::size_t clusters, double rate, const Take& take);
  void release();
  // The log intensity of one more held atom, less its terms in the mass and the parameters, when
  // there are `extra` more than hold() left.
  virtual double log_birth(std::ptrdiff_t extra) const = 0;
  // For atoms that were born after hold().
  virtual void add_held_slots(std::size_t) {}

 protected:
  PartitionPrior(LawPointer concentration, std::size_t observations);

  std::size_t observations() const { return observations_; }
  bool holding() const { return holding_; }
  // Call one of these after any change to what find_log_open() gives.
  void set_discount(double discount);
  void forget_opens() { log_opens_.clear(); }

  Hyperparameter concentration_;

 private:
  virtual std::unique_ptr<PartitionPrior> copy() const = 0;
  virtual double find_log_open(std::size_t clusters) const = 0;
  virtual void hold_empty(Random& random, std::size_t clusters, double rate, const Take& take) = 0;

  void tabulate();

  std::size_t observations_;
  double discount_ = 0;
  bool holding_ = false;
  std::vector<double> log_joins_, log_growths_;
  mutable std::vector<double> log_opens_;
};

// The log of the product in the first comment.
double log_growths(const Sizes& sizes, double discount);
// The index at which these log weights reach that share of their total.
std::size_t pick_by_logs(const std::vector<double>& logs, double uniform);

// A hyperprior with one value fixes its parameter.
std::unique_ptr<PartitionPrior> pitman_yor_prior(LawPointer concentration, LawPointer discount,
                                                 std::size_t observations);
// `log_masses` are those of 1, 2, ... components, and the last is finite.
std::unique_ptr<PartitionPrior> finite_prior(LawPointer concentration,
                                             const std::vector<double>& log_masses,
                                             std::size_t observations);

}  // namespace bnp

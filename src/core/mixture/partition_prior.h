#pragma once

#include <cstddef>
#include <vector>

#include "core/law/law.h"

namespace bnp {

// The prior of a partition under a Dirichlet process. The sampler sees a prior only through these
// members.
class DirichletPrior {
 public:
  // A hyperprior with one value fixes the concentration.
  DirichletPrior(LawPointer hyperprior, std::size_t observations);

  double concentration() const { return concentration_; }
  // The log weights of joining a cluster of this size, and of opening one beside so many others.
  double log_join(std::size_t size) const { return log_sizes_[size]; }
  double log_open(std::size_t) const { return log_concentration_; }
  // The sum of log_join() as a cluster grows from 1 to this size.
  double log_growth(std::size_t size) const { return log_growths_[size]; }
  void update(Random& random, std::size_t clusters);

 private:
  void consider(Random& random, double proposal, double log_correction, std::size_t clusters);
  double log_normaliser(double concentration) const;

  LawPointer hyperprior_;
  std::size_t observations_;
  bool fixed_;
  double concentration_, log_concentration_, log_normaliser_;
  std::vector<double> log_sizes_, log_growths_, from_prior_;
};

// Values of the concentration with their masses, which integrate as its hyperprior does.
std::vector<Atom> concentration_nodes(const Law& concentration);

}  // namespace bnp

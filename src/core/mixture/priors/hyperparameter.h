#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "core/law/law.h"

namespace bnp {

// A parameter of a partition prior, under any hyperprior.
class Hyperparameter {
 public:
  // The two ends stand for all the hyperprior's mass beyond them.
  Hyperparameter(LawPointer hyperprior, Range ends);

  double value() const { return value_; }
  bool fixed() const { return fixed_; }
  bool thread_safe() const { return hyperprior_->thread_safe(); }
  // The hyperprior's, at the value.
  double log_density() const;
  // Metropolis steps. The posterior narrows as the root of the `clusters`, and the steps with it.
  void update(Random& random, std::size_t clusters,
              const std::function<double(double)>& log_likelihood);
  // Values with their masses, which integrate as the hyperprior does.
  std::vector<Atom> nodes() const;

 private:
  double representable(double value) const;

  LawPointer hyperprior_;
  Range ends_;
  bool fixed_;
  double value_;
  std::vector<double> from_prior_;
};

// Vague hyperpriors have mass where a double has none. So far out, no partition can tell.
constexpr Range kConcentrations = {1e-300, 1e12};

}  // namespace bnp

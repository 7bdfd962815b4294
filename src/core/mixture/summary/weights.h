// The weights of a mixture's atoms, given a partition (Pitman 1996).
#pragma once

#include <vector>

#include "core/random/random.h"

namespace bnp {

// Every prior here is, given its hyperparameters, a Pitman-Yor urn.
struct Urn {
  double strength, discount;

  // The predictive's masses: of joining a cluster, and of opening one beside so many.
  double join(double size) const { return size - discount; }
  double open(double clusters) const;
  // About how many atoms draw_weights() adds to the clusters'.
  double unseen_atoms() const;
  // `masses` has the clusters' and then the opening one. The first weights are the clusters'.
  void draw_weights(Random& random, const std::vector<double>& masses,
                    std::vector<double>& weights) const;
};

}  // namespace bnp

// The drawn parameters of each kind of column.
#pragma once

#include <vector>

namespace bnp {

struct NormalAtom {
  // As in an Ellipse.
  std::vector<double> centre, factor;
  double constant = 0;
  // The inverse covariance, or its diagonal for a diagonal kernel.
  std::vector<double> precision;
  // The squared distance of the prior's mean.
  double distance = 0;
};

// For each level of each column in turn.
struct CategoricalAtom {
  std::vector<double> chances, logs;
};

// The mean or the probability, and what each of the two numbers adds to the log density.
struct SummedAtom {
  double value, per_first, per_second;
};

// Any kernel's parameters, for code that is not a template.
struct AtomParts {
  const NormalAtom& normal;
  const double* chances;
  const SummedAtom* summed;
};

}  // namespace bnp

#pragma once

#include <cstddef>
#include <vector>

#include "core/mixture/plan.h"
#include "core/mixture/points.h"
#include "core/random/random.h"
#include "line_atoms.h"
#include "line_hamiltonian.h"
#include "line_likelihood.h"
#include "sorted_likelihood.h"

namespace bnp {

// Reversible jumps (Richardson and Green 1997) inside a surrogate transition (Liu 2001).
//
// Moves on the held atoms with their labels summed out. Many births, deaths, splits, merges and
// trajectories run against a condensed copy of the data, at a cost free of n. That chain is
// reversible, so its end is a Metropolis-Hastings proposal, which all the data then accept or
// refuse. The condensing sets how often they accept, and has no effect on the posterior.
class LineMoves {
 public:
  LineMoves(const Points& points, const Moves& moves);

  // Call this after the points have changed.
  void follow_points();
  // `others` are the observations that belong to no held atom.
  void run(Random& random, const LinePrior& prior, const std::vector<std::size_t>& others,
           LineAtoms& atoms);
  // For warm-up: condenses the data to suit the atoms, and less if they have refused too often.
  // Then it takes as many steps as its budget allows.
  void adapt();
  // With so many atoms that each step is dear, other moves do better.
  bool worthwhile() const;

 private:
  void step(Random& random);
  // Each of these edits `proposal_`, and returns its log ratio but for the likelihood.
  double birth_or_death(Random& random);
  double split_or_merge(Random& random);
  double log_birth_ratio(const LineAtom& born, std::size_t atoms_after) const;
  double log_split_ratio(const LineAtom& first, const LineAtom& second, double reach,
                         std::size_t atoms_after) const;
  LineAtom take(Random& random);
  // The log likelihood of `proposal_` on the condensed data.
  double sketch_proposal();
  void accept(double log_likelihood);
  void condense_points();

  const Points& points_;
  SortedLikelihood exact_;
  std::size_t most_steps_, steps_, bins_;
  double budget_, trajectory_share_;
  LinePoints condensed_, sketch_;
  LinePrior prior_;
  // The atoms that the condensing suits. Only warm-up changes them.
  LineAtoms guide_;
  LineAtoms accepted_, current_, proposal_;
  // Each atom's values at the condensed points are a row, which a move that spares the atom keeps.
  // The proposal's new atoms come last, and have none yet.
  std::vector<std::vector<double>> rows_;
  std::vector<std::size_t> current_rows_, proposal_rows_, spare_rows_;
  std::vector<const double*> summed_rows_;
  double current_log_likelihood_ = 0, log_shape_constant_ = 0;
  // Since the last adaptation: the proposals, and the sum of the sizes of their errors.
  double checks_ = 0, errors_ = 0;
  std::vector<Bump> bumps_;
  LineHamiltonian hamiltonian_;
};

}  // namespace bnp

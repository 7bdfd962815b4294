// The Gibbs step of each rounded cell, given its atom and the rest of its row.
#pragma once

#include <vector>

#include "core/mixture/kernels/atoms.h"
#include "core/mixture/points.h"
#include "core/mixture/rows.h"
#include "core/random/random.h"

namespace bnp {

class RoundedCells {
 public:
  // Spreads the cells of `points` evenly over their intervals.
  RoundedCells(const Rows& rows, Points& points, Random& random);

  bool any() const { return !columns_.empty(); }
  // Label k has the atom k - 1.
  void redraw(Random& random, const std::vector<const NormalAtom*>& atoms, const double* labels,
              Points& points);
  // The mean share of a cell's variance that the rounding hides, at the last step.
  double hidden_share() const { return hidden_share_; }

 private:
  bool is_rounded(std::size_t i, std::size_t j) const {
    return !rows_.is_open(i, j) && rows_.lower(i, j) < rows_.upper(i, j);
  }

  const Rows& rows_;
  std::vector<std::size_t> columns_;
  double hidden_share_ = 1;
};

}  // namespace bnp

// The normal law of a group's open cells, given the rest of each row, under one atom after another.
// Intervals are taken one at a time, each given those before, as in the simulator of Geweke,
// Hajivassiliou and Keane. The product of their masses along such a *path* has the mass of their
// box as its mean, and is exact for one interval.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/mixture/kernels/atoms.h"
#include "core/mixture/points.h"
#include "core/mixture/rows.h"
#include "core/random/random.h"

namespace bnp {

class OpenCells {
 public:
  // The missing cells come first and then the intervals, but a `target` column comes last.
  OpenCells(const Rows& rows, const RowGroup& group, std::optional<std::size_t> target = {});

  std::size_t count() const { return columns_.size(); }
  std::size_t intervals() const { return intervals_; }
  std::size_t column(std::size_t w) const { return columns_[w]; }

  // Puts each open cell of `points`, which are the group's rows, at its conditional mean. The log
  // density there, plus the result, is that of the rest of the row.
  double centre(const NormalAtom& atom, Points& points);

  // These hold after centre(). `z` has a number for each open cell of the row `i` of the group.
  // The inverse deviation of the last cell.
  double last_root() const { return root(count() - 1); }
  // The log mass of the intervals along the path in `z`, which is drawn afresh if `random` is
  // given.
  double weigh(const Points& points, std::size_t i, double* z, Random* random) const;
  // Draws the cells that are on no path.
  void finish(const Points& points, std::size_t i, double* z, Random& random) const;

 private:
  struct Step {
    double mean, low, high;
  };
  // The mean of a cell given the later ones, and its standardised ends.
  Step step(const Points& points, std::size_t i, std::size_t w, const double* z) const;
  void factorise(const NormalAtom& atom);
  double root(std::size_t w) const { return factor_[diagonal_ ? w : w * count() + w]; }

  const Rows& rows_;
  const RowGroup& group_;
  std::vector<std::size_t> columns_;
  std::size_t intervals_ = 0;
  bool diagonal_ = false;
  // The lower Cholesky factor of the open cells' precision, by rows.
  std::vector<double> factor_, shifts_;
};

}  // namespace bnp

#pragma once

#include <cstddef>
#include <vector>

#include "core/random/random.h"
#include "core/simd/routines.h"

namespace bnp {

// Picks an atom for each of some close neighbours on the line, with chances in proportion to the
// bumps, at the cost of about one uniform a row.
//
// It is rejection sampling with a squeeze (Devroye 1986, section II.5), so it is exact. Over the
// rows' range each atom's weight has two bounds. A point under the lower one is *sure*, whatever
// the row. Only the few rows that land between the bounds evaluate a density.
class NarrowPicks {
 public:
  // Rows that took an atom, with their sums about a centre.
  struct Taken {
    std::size_t atom;
    double centre;
    PowerTotals rows;
  };

  void clear();
  void add(const Bump& bump, double label);
  std::size_t atoms() const { return labels_.size(); }

  // Writes each row's label, unless the rows lie too far apart to gain by it. Both arrays are
  // padded to whole blocks.
  bool pick(Random& random, const double* x, std::size_t count, double* labels);

  // After pick(): a lower bound on the log of the sum of the bumps at any of the rows, and the
  // sums.
  double log_least() const { return log_least_; }
  const std::vector<Taken>& taken() const { return taken_; }

 private:
  double log_weight(std::size_t k, double x) const;
  void find_bounds(double centre, double radius);
  std::size_t resolve(Random& random, double x) const;

  std::vector<double> log_heights_, centres_, roots_, labels_;
  // Weights are relative to the greatest atom's at the same place, which makes the bounds tighter.
  std::size_t greatest_ = 0;
  // Of each atom's weight, the part that counts as sure, and then the rest up to its upper bound.
  std::vector<double> bounds_;
  double *sure_ = nullptr, *doubtful_ = nullptr;
  double sure_total_ = 0, doubtful_total_ = 0, log_least_ = 0;
  std::vector<double> uniforms_;
  std::vector<Taken> taken_;
};

}  // namespace bnp

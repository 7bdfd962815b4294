// The likelihood of weighted normal atoms on the line, with the labels summed out.
#pragma once

#include <cstddef>
#include <vector>

#include "core/simd/routines.h"
#include "line_atoms.h"

namespace bnp {

// Points with weights, padded for the vector routines.
class LinePoints {
 public:
  void add(double x, double weight);
  double log_likelihood(const std::vector<Bump>& bumps) const;
  // The same from the bumps' `rows`, each of which tabulate() has filled to width().
  double log_likelihood(const std::vector<const double*>& rows) const;
  void tabulate(const Bump& bump, double* row) const;
  std::size_t width() const { return x_.size(); }
  // Three for each bump: see Routines::bump_moments.
  const double* moments(const std::vector<Bump>& bumps);
  // A bump too narrow for points that stand for many observations, made to score about as it would
  // on those. It could otherwise gain without limit by sitting on one. The points must be in order.
  Bump soften(Bump bump) const;
  // Takes one observation's weight from the nearest point. The points must be in order.
  void discount_nearest(double x);

 private:
  std::size_t nearest(double x) const;

  std::size_t size_ = 0;
  std::vector<double> x_, weights_, scratch_, moments_;
};

// A few points whose likelihood is close to that of the data: two for each bin, which match its
// first three moments. Bins are narrow where the atoms are.
LinePoints condense(const double* sorted, std::size_t size, std::size_t bins,
                    const LineAtoms& atoms);

}  // namespace bnp

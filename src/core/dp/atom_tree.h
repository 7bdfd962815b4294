#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <memory>

#include "core/simd/routines.h"

namespace bnp {

using Complex = std::complex<double>;

// Sums mass * log(1 - z * (value - s)) over sorted atoms, for many z and s. A run of atoms that is
// far from the pole s + 1 / z enters through a series in its power sums; a nearer one is halved.
// Runs are made, and summed, only when first needed.
class AtomTree {
 public:
  AtomTree(const double* values, const double* masses, std::size_t size);

  // z lies in the upper half plane. It counts the `runs` that it sums.
  Complex log_sum(Complex z, double s, std::size_t& runs);
  // At least the greatest |value - s|, and at least the sum of mass * (value - s) plus its sd.
  double extent(double s);

 private:
  const std::array<double, kPowerSums>& series();

  const double *values_, *masses_;
  std::size_t size_;
  double mass_, centre_, radius_;
  std::unique_ptr<std::array<double, kPowerSums>> series_;
  std::unique_ptr<AtomTree> left_, right_;
};

}  // namespace bnp

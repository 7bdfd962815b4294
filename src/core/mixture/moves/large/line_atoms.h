// The held atoms of a normal mixture on the line. held_atoms.h derives their law.
#pragma once

#include <cmath>
#include <vector>

#include "core/simd/routines.h"

namespace bnp {

struct LineAtom {
  double mass, mean, variance;

  Bump bump() const {
    const double root = 1 / std::sqrt(variance);
    return {mass * root, mean, root};
  }
};
using LineAtoms = std::vector<LineAtom>;

// The normal and inverse gamma prior of an atom's mean and variance.
struct LineShape {
  double mean, mean_weight, df, scale;
};

// The intensity of the atoms, which are a Poisson process before the data tilt them.
struct LinePrior : LineShape {
  double concentration, holding_rate;

  // Of the log of the mass.
  double log_mass_intensity(double mass) const {
    return std::log(-concentration * std::expm1(-holding_rate * mass)) - mass;
  }
  // Of the mean and the log of the variance, less a constant.
  double log_shape_kernel(const LineAtom& atom) const {
    return -((df + 1) * std::log(atom.variance) + squares(atom.mean) / atom.variance) / 2;
  }
  double squares(double centre) const {
    return scale + mean_weight * (centre - mean) * (centre - mean);
  }
};

}  // namespace bnp

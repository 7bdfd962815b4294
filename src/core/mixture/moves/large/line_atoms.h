// The held atoms of a normal mixture on the line. held_atoms.h derives their law.
#pragma once

#include <cmath>
#include <vector>

#include "core/mixture/priors/partition_prior.h"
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

// The intensity of the atoms, before the data tilt them.
struct LinePrior : LineShape {
  const PartitionPrior* partition;
  // Before any move.
  std::size_t atoms;
  double holding_rate;

  // Of the log of the mass, less log_birth().
  double log_mass_intensity(double mass) const {
    return std::log(-std::expm1(-holding_rate * mass)) - mass -
           partition->discount() * std::log(mass);
  }
  double log_birth(std::size_t atoms_after) const {
    return partition->log_birth(static_cast<std::ptrdiff_t>(atoms_after - 1 - atoms));
  }
  // Of the mean and the log of the variance, less a constant.
  double log_shape_kernel(const LineAtom& atom) const {
    return -((df + 1) * std::log(atom.variance) + squares(atom.mean) / atom.variance) / 2;
  }
  // Those two for each half, less those for the whole, and the log of a `factor`, in few
  // logarithms.
  double log_split_gain(const LineAtom& first, const LineAtom& second, const LineAtom& whole,
                        double factor) const {
    const double a = -std::expm1(-holding_rate * first.mass),
                 b = -std::expm1(-holding_rate * second.mass), discount = partition->discount();
    const auto spread = [&](const LineAtom& atom) { return squares(atom.mean) / atom.variance; };
    return std::log(factor * a * b / (a + b - a * b)) -
           (discount != 0 ? discount * std::log(first.mass / whole.mass * second.mass) : 0) -
           ((df + 1) * std::log(first.variance / whole.variance * second.variance) + spread(first) +
            spread(second) - spread(whole)) /
               2;
  }
  double squares(double centre) const {
    return scale + mean_weight * (centre - mean) * (centre - mean);
  }
};

}  // namespace bnp

#pragma once

#include <cstddef>
#include <vector>

#include "core/random/random.h"
#include "line_atoms.h"
#include "line_likelihood.h"

namespace bnp {

// Hamiltonian dynamics with a metric that varies (Girolami and Calderhead 2011), on all the atoms.
// Overlapping atoms trade mass along narrow ridges, which a trajectory follows in about sqrt(n)
// steps where Gibbs sampling takes n.
//
// The metric is the information that labelled data would give, so one step size suits any data. It
// is diagonal, and no entry depends on its own coordinate, so each has an explicit, exact flow.
class LineHamiltonian {
 public:
  // Moves the atoms, and returns the log of the acceptance ratio but for the likelihood.
  double propose(Random& random, const LinePrior& prior, LinePoints& points, std::size_t steps,
                 LineAtoms& atoms);

 private:
  // `size` is sqrt(mass) - 1 / sqrt(mass), and `sharpness` the log of the inverse deviation.
  struct Coordinates {
    double size, sharpness, mean;
  };
  struct Particle {
    Coordinates at, momentum;
    // These follow from `at`. `growth` is the derivative of log(mass) by size.
    double mass, growth, root;
  };

  static void resize(Particle& p, double by);
  double sharpness_inertia(const Particle& p) const;
  double mean_inertia(const Particle& p) const;
  double energy() const;
  void drift(Particle& p, double time) const;
  void kick(LinePoints& points, double time);

  LinePrior prior_;
  std::vector<Particle> particles_;
  std::vector<Bump> bumps_;
  std::vector<double> normals_;
};

}  // namespace bnp

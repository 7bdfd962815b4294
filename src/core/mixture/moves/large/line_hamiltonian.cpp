#include "line_hamiltonian.h"

#include <cmath>

namespace bnp {
namespace {

// A Poisson count has this information on the scale of its root. With every coordinate of unit
// frequency, leapfrog steps are stable below 2 and accurate below 1.
constexpr double kSizeInertia = 4, kLongestStep = 0.9;
// Past this, an atom is held with certainty to rounding.
constexpr double kSurelyHeld = 40;

}  // namespace

void LineHamiltonian::resize(Particle& p, double by) {
  p.at.size += by;
  const double hypotenuse = std::sqrt(p.at.size * p.at.size + 4);
  const double root_mass = (p.at.size + hypotenuse) / 2;
  p.mass = root_mass * root_mass;
  p.growth = 2 / hypotenuse;
}

double LineHamiltonian::sharpness_inertia(const Particle& p) const {
  return 2 * (p.mass + prior_.df + 1);
}

// In units of the precision.
double LineHamiltonian::mean_inertia(const Particle& p) const {
  return p.mass + prior_.mean_weight + 1;
}

double LineHamiltonian::energy() const {
  double sum = 0;
  for (const Particle& p : particles_) {
    const double precision = p.root * p.root, second = sharpness_inertia(p),
                 third = mean_inertia(p) * precision;
    const Coordinates& m = p.momentum;
    sum += (m.size * m.size / kSizeInertia + m.sharpness * m.sharpness / second +
            m.mean * m.mean / third + std::log(second * third / (p.growth * p.growth))) /
               2 -
           prior_.log_mass_intensity(p.mass) -
           prior_.log_shape_kernel({p.mass, p.at.mean, 1 / precision});
  }
  return sum;
}

// The flows of the three kinetic terms, in a palindrome, which makes the whole reversible.
void LineHamiltonian::drift(Particle& p, double time) const {
  resize(p, time / 2 * p.momentum.size / kSizeInertia);
  const double mass_slope = p.mass * p.growth, per_second = 1 / sharpness_inertia(p),
               per_third = 1 / mean_inertia(p);
  const auto sharpen = [&] {
    const double speed = p.momentum.sharpness * per_second;
    p.at.sharpness += time / 2 * speed;
    p.momentum.size += time / 2 * speed * speed * mass_slope;
  };
  sharpen();
  const double speed = p.momentum.mean * per_third * std::exp(-2 * p.at.sharpness);
  p.at.mean += time * speed;
  p.momentum.sharpness += time * speed * p.momentum.mean;
  p.momentum.size += time / 2 * speed * p.momentum.mean * per_third * mass_slope;
  sharpen();
  resize(p, time / 2 * p.momentum.size / kSizeInertia);
  p.root = std::exp(p.at.sharpness);
}

void LineHamiltonian::kick(LinePoints& points, double time) {
  bumps_.clear();
  for (const Particle& p : particles_) bumps_.push_back({p.mass * p.root, p.at.mean, p.root});
  const double* moments = points.moments(bumps_);
  for (Particle& p : particles_) {
    const double precision = p.root * p.root, chance = prior_.holding_rate * p.mass;
    const double holding = chance < kSurelyHeld ? chance / std::expm1(chance) : 0;
    const double per_mass = 1 + 1 / sharpness_inertia(p) + 0.5 / mean_inertia(p);
    p.momentum.size += time * p.growth *
                       (moments[0] + holding - prior_.partition->discount() - p.mass * per_mass -
                        p.at.size * p.growth / 4);
    p.momentum.sharpness +=
        time * (moments[0] - moments[2] + prior_.df - prior_.squares(p.at.mean) * precision);
    p.momentum.mean +=
        time * (moments[1] * p.root - prior_.mean_weight * (p.at.mean - prior_.mean) * precision);
    moments += 3;
  }
}

double LineHamiltonian::propose(Random& random, const LinePrior& prior, LinePoints& points,
                                std::size_t steps, LineAtoms& atoms) {
  prior_ = prior;
  normals_.resize(3 * atoms.size());
  random.normal(normals_.size(), normals_.data());
  particles_.clear();
  const double* normal = normals_.data();
  for (const LineAtom& atom : atoms) {
    Particle p = {};
    p.root = atom.bump().root;
    p.at = {(atom.mass - 1) / std::sqrt(atom.mass), std::log(p.root), atom.mean};
    resize(p, 0);
    p.momentum = {normal[0] * std::sqrt(kSizeInertia), normal[1] * std::sqrt(sharpness_inertia(p)),
                  normal[2] * std::sqrt(mean_inertia(p)) * p.root};
    normal += 3;
    particles_.push_back(p);
  }

  const double before = energy(), time = kLongestStep * (0.5 + random.uniform() / 2);
  kick(points, time / 2);
  for (std::size_t step = 1; step <= steps; ++step) {
    for (Particle& p : particles_) drift(p, time);
    kick(points, step < steps ? time : time / 2);
  }
  for (std::size_t k = 0; k < atoms.size(); ++k) {
    const Particle& p = particles_[k];
    atoms[k] = {p.mass, p.at.mean, 1 / (p.root * p.root)};
  }
  return before - energy();
}

}  // namespace bnp

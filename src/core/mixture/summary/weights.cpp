#include "weights.h"

#include <algorithm>
#include <cmath>

#include "core/dirichlet/dirichlet.h"
#include "core/dp/sticks.h"

namespace bnp {
namespace {

// Stick-breaking stops when what is left weighs less than this in the whole mixture.
constexpr double kLeastWeight = 1e-4;
// With a discount, sticks fall as a power and would never get there. The first ones are the large
// ones, which shape the bands. Equal atoms then stand for the rest, with its mean and variance.
constexpr std::size_t kDiscountedSticks = 16;

void draw_shares(Random& random, const double* shapes, std::size_t count, double* out) {
  DirichletSampler().draw(random, shapes, false, {out, 1, count});
}

double equal_atoms(const Urn& rest, double weight) {
  return std::clamp(std::round((rest.strength + 1) / (1 - rest.discount)), 1.0,
                    std::max(1.0, weight / kLeastWeight));
}

}  // namespace

// A finite mixture that is full leaves 0, but for rounding.
double Urn::open(double clusters) const {
  const double mass = strength + clusters * discount;
  return mass > -discount / 2 ? mass : 0;
}

double Urn::unseen_atoms() const {
  if (discount == 0) return Sticks(strength, kLeastWeight).expected_count();
  return kDiscountedSticks + equal_atoms({open(2 * kDiscountedSticks), discount}, 1);
}

void Urn::draw_weights(Random& random, const std::vector<double>& masses,
                       std::vector<double>& weights) const {
  weights.resize(masses.size());
  draw_shares(random, masses.data(), masses.size(), weights.data());
  double left = weights.back();
  if (left <= kLeastWeight) return;
  weights.pop_back();
  if (discount == 0) {
    Sticks sticks(strength, kLeastWeight / left);
    double piece[Sticks::kLongestPiece];
    while (const std::size_t length = sticks.next(random, piece)) {
      for (std::size_t i = 0; i < length; ++i) weights.push_back(left * piece[i]);
    }
    return;
  }
  for (std::size_t stick = 0; stick < kDiscountedSticks && left > kLeastWeight; ++stick) {
    const double shapes[] = {join(1), open(weights.size() + 1)};
    double shares[2];
    draw_shares(random, shapes, 2, shares);
    weights.push_back(left * shares[0]);
    left *= shares[1];
  }
  const std::size_t count = equal_atoms({open(weights.size()), discount}, left);
  weights.insert(weights.end(), count, left / count);
}

}  // namespace bnp

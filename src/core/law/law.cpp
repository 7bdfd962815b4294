#include "law.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/math/solve.h"

namespace bnp {
namespace {

// The tails that discretise() leaves out.
constexpr double kNegligibleMass = 1e-20;
constexpr double kMostIntegers = 5e7;

void enumerate_integers(const Law& law, double weight, std::vector<Atom>& atoms) {
  const double first = law.quantile(kNegligibleMass, Tail::lower);
  const double span = law.quantile(kNegligibleMass, Tail::upper) - first;
  if (!(span < kMostIntegers)) {
    throw std::length_error("A discrete distribution must have at most 5e7 likely values.");
  }
  for (double i = 0; i <= span; ++i) {
    atoms.push_back({first + i, weight * std::exp(law.log_density(first + i))});
  }
}

// The tanh-sinh rule on the probability scale, over the mass on one side of the split. The nodes
// are the result here, not an integral: thousands of integrands share them.
void place_nodes(const Law& law, QuadratureRule rule, Tail side, double weight,
                 std::vector<Atom>& atoms) {
  const double mass = law.tail(rule.split, side), rest = law.tail(rule.split, opposite(side));
  if (mass < kNegligibleMass) return;
  // Each node is found from its nearer tail: [0] from `side`, [1] from the other.
  std::vector<double> nodes[2], masses[2];
  const int reach = static_cast<int>(3.4 / rule.step);
  for (int i = -reach; i <= reach; ++i) {
    const double t = i * rule.step, odds = std::exp(kPi * std::sinh(t));
    const double outer = odds / (1 + odds), inner = 1 / (1 + odds);
    const bool flipped = mass * outer > 0.5;
    nodes[flipped].push_back(flipped ? rest + mass * inner : mass * outer);
    masses[flipped].push_back(weight * mass * rule.step * kPi * std::cosh(t) * outer * inner);
  }
  for (const bool flipped : {false, true}) {
    law.quantiles(nodes[flipped].data(), nodes[flipped].size(), flipped ? opposite(side) : side);
    for (std::size_t i = 0; i < nodes[flipped].size(); ++i) {
      if (std::isfinite(nodes[flipped][i]))
        atoms.push_back({nodes[flipped][i], masses[flipped][i]});
    }
  }
}

}  // namespace

void Law::tails(double* x, std::size_t count, Tail side) const {
  for (std::size_t i = 0; i < count; ++i) x[i] = tail(x[i], side);
}

void Law::quantiles(double* p, std::size_t count, Tail side) const {
  for (std::size_t i = 0; i < count; ++i) p[i] = quantile(p[i], side);
}

std::vector<double> Law::cell_masses(const double* breaks, std::size_t count) const {
  std::vector<double> lower = {-kInfinity};
  lower.insert(lower.end(), breaks, breaks + count);
  lower.push_back(kInfinity);
  std::vector<double> upper = lower, masses(count + 1);
  // Among many breaks, those before `middle` need only the lower tail, and the rest the upper.
  std::size_t middle = 0, lower_end = count + 2;
  if (count > 64 && thread_safe()) {
    middle = std::partition_point(breaks, breaks + count,
                                  [this](double x) { return tail(x, Tail::lower) < 0.5; }) -
             breaks;
    lower_end = middle + 2;
  }
  tails(lower.data(), lower_end, Tail::lower);
  tails(upper.data() + middle, count + 2 - middle, Tail::upper);
  for (std::size_t i = 0; i <= count; ++i) {
    const bool low = i < middle || (i + 1 < lower_end && lower[i + 1] < upper[i]);
    masses[i] = std::max(0.0, low ? lower[i + 1] - lower[i] : upper[i] - upper[i + 1]);
  }
  return masses;
}

void Law::sample(Random& random, std::size_t count, double* out) const {
  if (kind() == Kind::discrete) {
    std::call_once(tabulated_, [this] {
      std::vector<Atom> atoms;
      discretise({}, 1, atoms);
      table_ = make_finite_law(std::move(atoms));
    });
    table_->sample(random, count, out);
  } else {
    random.uniform(count, out);
    quantiles(out, count, Tail::lower);
  }
}

void Law::discretise(QuadratureRule rule, double weight, std::vector<Atom>& atoms) const {
  if (kind() == Kind::discrete) return enumerate_integers(*this, weight, atoms);
  place_nodes(*this, rule, Tail::lower, weight, atoms);
  place_nodes(*this, rule, Tail::upper, weight, atoms);
}

double Law::invert_tail(double p, Tail side, double low, double high) const {
  return first_where(
      [&](double x) { return side == Tail::lower ? tail(x, side) >= p : tail(x, side) <= p; }, low,
      high);
}

Moments pool_moments(const std::vector<double>& weights, const std::vector<Moments>& parts) {
  const double origin =
      parts[std::max_element(weights.begin(), weights.end()) - weights.begin()].mean;
  double shift = 0, sd = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) shift += weights[i] * (parts[i].mean - origin);
  if (std::isnan(shift)) return {kNotANumber, kNotANumber};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const double spread = std::hypot(parts[i].sd, parts[i].mean - origin - shift);
    sd = std::hypot(sd, std::sqrt(weights[i]) * spread);
  }
  return {origin + shift, sd};
}

// Each pass is about the last estimate, in units of the range, so that
// neither a far location nor an extreme scale costs digits.
Moments atom_moments(const double* values, const double* masses, std::size_t count) {
  const double range = values[count - 1] - values[0];
  if (range == 0) return {values[0], 0};
  double mean = values[count / 2], variance = 0;
  for (int pass = 0; pass < 2; ++pass) {
    double total = 0, first = 0, second = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const double deviation = (values[i] - mean) / range;
      total += masses[i];
      first += masses[i] * deviation;
      second += masses[i] * deviation * deviation;
    }
    mean += first / total * range;
    variance = second / total - (first / total) * (first / total);
  }
  return {mean, range * std::sqrt(variance)};
}

}  // namespace bnp

#include "moments.h"

#include <algorithm>
#include <cmath>

#include "core/math/solve.h"

namespace bnp {
namespace {

// One half of the law as atoms. The last stands for the far tail.
std::vector<Atom> half_of(const Law& law, FarTail far, Tail side, int panels) {
  std::vector<double> nodes, masses;
  // The panels grow in -log(p), in which a power tail is an exponential.
  const double first = std::log(2.0), growth = std::pow(-std::log(far.mass) / first, 1.0 / panels);
  double from = first;
  for (int panel = 0; panel < panels; ++panel, from *= growth) {
    visit_nodes(from, from * growth, [&](double depth, double weight) {
      nodes.push_back(std::exp(-depth));
      masses.push_back(weight * nodes.back());
    });
  }
  nodes.push_back(far.mass);
  masses.push_back(far.mass);
  law.quantiles(nodes.data(), nodes.size(), side);
  std::vector<Atom> atoms(nodes.size());
  for (std::size_t i = 0; i < atoms.size(); ++i) atoms[i] = {nodes[i], masses[i]};
  return atoms;
}

}  // namespace

FarTail measure_tail(const Law& law, double least, Tail side) {
  // Powers of 2 are exact complements too, for a law that is asked at 1 - p.
  double mass = std::exp2(std::ceil(std::log2(least)));
  for (;; mass = std::exp2(std::ceil(0.75 * std::log2(mass)))) {
    double x[] = {mass, 4 * mass, 16 * mass, 64 * mass};
    law.quantiles(x, 4, side);
    // Nearer in, a quantile that has overflowed still shows how heavy the tail is.
    if (!(std::abs(x[0]) < 1e300)) {
      if (mass > 1e-12) return {mass, 0};
      continue;
    }
    if (std::isfinite(law.quantile(0, side))) return {mass, kInfinity};
    const auto index_from = [](const double* at) {
      const double growth = (at[0] - at[1]) / (at[1] - at[2]);
      const double index = growth > 1 ? std::log(4.0) / std::log(growth) : kInfinity;
      // It has about three digits, and at a whole number that moment is infinite.
      return std::abs(index - std::round(index)) < 1e-3 ? std::round(index) : index;
    };
    return {mass, index_from(x), index_from(x + 1)};
  }
}

Moments integrate_moments(const Law& law, FarTail lower, FarTail upper, int panels) {
  const double index = std::min(lower.index, upper.index);
  if (index <= 1) return {kNotANumber, kNotANumber};
  const double median = law.quantile(0.5, Tail::lower);
  const double unit = law.quantile(0.1, Tail::upper) - law.quantile(0.1, Tail::lower);
  if (unit == 0) return {median, 0};
  const FarTail far[] = {lower, upper};
  const std::vector<Atom> halves[] = {half_of(law, lower, Tail::lower, panels),
                                      half_of(law, upper, Tail::upper, panels)};
  const auto moment = [&](int order, double centre) {
    double sum = 0, term = 0, doubt = 0;
    for (const int side : {0, 1}) {
      for (const Atom& atom : halves[side]) {
        const double gap = (atom.value - centre) / unit;
        sum += term = atom.mass * gap * (order == 2 ? gap : 1);
      }
      const double beyond = term / (1 - order / far[side].index);
      sum += beyond - term;
      doubt += std::abs(beyond - term / (1 - order / far[side].inner_index));
    }
    return doubt <= 1e-6 * (1 + std::abs(sum)) ? sum : kInfinity;
  };
  const double mean = median + unit * moment(1, median);
  if (!std::isfinite(mean)) return {kNotANumber, kNotANumber};
  return {mean, index <= 2 ? kInfinity : unit * std::sqrt(moment(2, mean))};
}

}  // namespace bnp

// The prior that lowers a mean most multiplies the weight of the draws below the new mean by the
// largest factor allowed, so that mean is an expectile.
#include "ranges.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

namespace bnp {

SortedDraws::SortedDraws(const double* values, const double* weights, std::size_t size) {
  std::vector<Atom>& draws = rising_.draws;
  draws.reserve(size);
  for (std::size_t i = 0; i < size; ++i) {
    if (!weights || weights[i] > 0) draws.push_back({values[i], weights ? weights[i] : 1});
  }
  boost::sort::pdqsort_branchless(draws.begin(), draws.end(),
                                  [](const Atom& a, const Atom& b) { return a.value < b.value; });
  falling_.draws.assign(draws.rbegin(), draws.rend());
  for (Atom& draw : falling_.draws) draw.value = -draw.value;
  rising_.accumulate();
  falling_.accumulate();
  mean_ = rising_.least_mean(1);
}

void SortedDraws::Side::accumulate() {
  weight_before.assign(draws.size() + 1, 0);
  sum_before.assign(draws.size() + 1, 0);
  for (std::size_t i = 0; i < draws.size(); ++i) {
    weight_before[i + 1] = weight_before[i] + draws[i].mass;
    sum_before[i + 1] = sum_before[i] + draws[i].mass * (draws[i].value - draws[0].value);
  }
}

double SortedDraws::Side::least_mean(double factor) const {
  const double share = 1 / factor, rest = 1 - share;
  const auto mean_raising = [&](std::size_t count) {
    return draws[0].value + (rest * sum_before[count] + share * sum_before.back()) /
                                (rest * weight_before[count] + share * weight_before.back());
  };
  // Raising one more draw helps for as long as that draw is below the mean so far.
  const Atom* first = draws.data();
  const Atom* stop = std::partition_point(first + 1, first + draws.size(), [&](const Atom& draw) {
    return draw.value < mean_raising(&draw - first);
  });
  return mean_raising(stop - first);
}

double SortedDraws::Side::error(double factor, double mean) const {
  const double unit = draws.back().value - draws.front().value, share = 1 / factor;
  if (unit == 0) return 0;
  double squares = 0, total = 0;
  for (const Atom& draw : draws) {
    const double weight = draw.value <= mean ? draw.mass : draw.mass * share;
    const double pull = weight * ((draw.value - mean) * (1 / unit));
    squares += pull * pull;
    total += weight;
  }
  return unit * std::sqrt(squares) / total;
}

double SortedDraws::Side::least_quantile(double factor, double p) const {
  const double needed = weight_before.back() * p / (p + factor * (1 - p)) * (1 - 8 * kEpsilon);
  const std::vector<double>::const_iterator first = weight_before.begin() + 1;
  return draws[std::lower_bound(first, weight_before.end() - 1, needed) - first].value;
}

PosteriorRange SortedDraws::range(double separation, double alpha) const {
  const double factor = 1 + separation;
  const double low = rising_.least_mean(factor), high = -falling_.least_mean(factor);
  return {std::min(low, mean_), separation == 0 ? mean_ : std::max(high, mean_),
          std::max(rising_.error(factor, low), falling_.error(factor, -high)),
          rising_.least_quantile(factor, alpha), -falling_.least_quantile(factor, alpha)};
}

double breakdown_separation(double probability, double needed) {
  return std::max(0.0, (probability - needed) / (needed * (1 - probability)));
}

}  // namespace bnp

#include "regroup.h"

#include <algorithm>

namespace bnp {

std::vector<bool> two_means(Random& random, const Points& points, std::size_t d,
                            const std::vector<std::size_t>& members) {
  // The sweeps that follow refine the cut, so a rough one is enough.
  constexpr std::size_t kRounds = 20, kMostSampled = 2000;
  std::vector<double> centres(2 * d), sums(2 * d);
  for (const std::size_t side : {0, 1}) {
    const Point seed = points[members[random.index(members.size())]];
    for (std::size_t j = 0; j < d; ++j) centres[side * d + j] = seed[j];
  }
  const auto side_of = [&](Point x) {
    double sum = 0;
    for (std::size_t j = 0; j < d; ++j) {
      sum += (centres[d + j] - centres[j]) * (x[j] - (centres[j] + centres[d + j]) / 2);
    }
    return sum > 0;
  };
  for (std::size_t round = 0; round < kRounds; ++round) {
    // The old centre counts as a member, so no side is empty.
    double sizes[2] = {1, 1};
    sums = centres;
    for (std::size_t k = 0; k < std::min(members.size(), kMostSampled); ++k) {
      const Point x = points[members[random.index(members.size())]];
      const bool side = side_of(x);
      ++sizes[side];
      for (std::size_t j = 0; j < d; ++j) sums[side * d + j] += x[j];
    }
    for (std::size_t j = 0; j < 2 * d; ++j) centres[j] = sums[j] / sizes[j / d];
  }
  std::vector<bool> sides;
  for (const std::size_t member : members) sides.push_back(side_of(points[member]));
  return sides;
}

}  // namespace bnp

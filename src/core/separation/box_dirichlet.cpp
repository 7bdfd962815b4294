#include <cmath>
#include <stdexcept>

#include "box.h"
#include "extremes.h"

namespace bnp {
namespace {

// A coordinate, or all those on which the two laws agree, taken together.
struct Share {
  double power, ends[2];
};

}  // namespace

void for_each_face(Host& host, std::size_t coordinates,
                   const std::function<void(const std::vector<int>&)>& visit) {
  if (coordinates > kMostCoupled) {
    throw std::length_error("On a box, `f` and `g` must differ jointly in at most 12 coordinates.");
  }
  std::vector<int> sides(coordinates);
  while (true) {
    visit(sides);
    std::size_t j = 0;
    while (j < coordinates && sides[j] == kFree) sides[j++] = 0;
    if (j == coordinates) return;
    if (j > 5) host.checkpoint();
    ++sides[j];
  }
}

double dirichlet_log_range(Host& host, const double* f, const double* g,
                           MatrixView<const double> box) {
  std::vector<Share> shares;
  Share slack{0, {0, 0}};
  double lows = 0, highs = 0;
  for (std::size_t j = 0; j < box.rows; ++j) {
    const Share share{g[j] - f[j], {std::max(0.0, box(j, 0)), std::min(1.0, box(j, 1))}};
    if (share.ends[0] >= share.ends[1]) return 0;
    lows += share.ends[0];
    highs += share.ends[1];
    if (share.power != 0) {
      shares.push_back(share);
    } else {
      for (const int side : {0, 1}) slack.ends[side] += share.ends[side];
    }
  }
  if (shares.empty() || lows >= 1 || highs <= 1) return 0;
  for (const Share& share : shares) {
    if (share.ends[0] == 0 && highs - share.ends[1] >= 1) return kInfinity;
  }
  if (slack.ends[1] > 0) shares.push_back(slack);

  // On a face the free coordinates divide what is left in proportion to their powers.
  Extremes found;
  for_each_face(host, shares.size(), [&](const std::vector<int>& sides) {
    double left = 1, powers = 0, value = 0;
    int free = 0;
    for (std::size_t j = 0; j < shares.size(); ++j) {
      if (sides[j] == kFree) {
        ++free;
        powers += shares[j].power;
      } else {
        left -= shares[j].ends[sides[j]];
      }
    }
    if (free == 0) return;
    const double rounding = 4 * kEpsilon * shares.size();
    for (std::size_t j = 0; j < shares.size(); ++j) {
      const Share& s = shares[j];
      const double x = sides[j] != kFree ? s.ends[sides[j]]
                       : free == 1       ? left
                                         : left * s.power / powers;
      if (!(x >= s.ends[0] - rounding && x <= s.ends[1] + rounding)) return;
      if (s.power != 0) value += s.power * std::log(std::clamp(x, s.ends[0], s.ends[1]));
    }
    found.include(value);
  });
  return found.width();
}

}  // namespace bnp

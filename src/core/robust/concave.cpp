#include "concave.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/separation/family_pair.h"

namespace bnp {
namespace {

// An upper bound on one coordinate's share of the remainder, as a function of z.
class Remainder {
 public:
  Remainder() = default;

  Remainder(const Coordinate& c, double reach) {
    const Formula f = *c.f->formula(), g = *c.g->formula();
    const bool gaussian =
        f.name == Name::normal ? std::isinf(f.low) : f.name == Name::lognormal && f.low == 0;
    if (gaussian && g.name == f.name && std::isinf(f.high) && g.low == f.low && g.high == f.high) {
      const auto add = [&](const Formula& law, double sign) {
        const double at = (c.centre - law.parameters[0]) / law.parameters[1];
        const double rate = c.scale / law.parameters[1];
        constant_ -= sign * (at * at / 2 + std::log(law.parameters[1]));
        linear_ -= sign * at * rate;
        square_ -= sign * rate * rate / 2;
      };
      linear_ = -c.slope;
      add(g, 1);
      add(f, -1);
      return;
    }
    const FamilyPair pair(c.f, c.g);
    for (double near = 0, far = 0; near < reach; near = far) {
      far = kNearestCell + kCellGrowth * near;
      Cell cell{near * near, -kInfinity};
      for (const double side : {-1.0, 1.0}) {
        const double a = with_ends(c.centre + c.scale * side * near, c.low, c.high);
        const double b = with_ends(c.centre + c.scale * side * far, c.low, c.high);
        // Outwards by a double's step, so that no cell rounds to nothing.
        const Extremes found = pair.normalised_extremes(std::nextafter(std::min(a, b), -kInfinity),
                                                        std::nextafter(std::max(a, b), kInfinity));
        cell.top =
            std::max(cell.top, found.high - side * c.slope * (side * c.slope > 0 ? near : far));
      }
      cells_.push_back(cell);
    }
  }

  // The greatest remainder less price * z^2, for |z| up to the radius.
  double peak(double price, double radius) const {
    if (cells_.empty()) {
      const double bend = square_ - price, rise = std::abs(linear_);
      const double z = bend < 0 ? std::min(radius, rise / (-2 * bend)) : radius;
      return constant_ + z * (rise + z * bend);
    }
    double best = -kInfinity;
    for (const Cell& cell : cells_) {
      if (cell.least_square > radius * radius) break;
      best = std::max(best, cell.top - price * cell.least_square);
    }
    return best;
  }

 private:
  // A cell overstates the remainder by the slope times its width.
  static constexpr double kNearestCell = 0.02, kCellGrowth = 1.04;
  struct Cell {
    double least_square, top;
  };

  double constant_ = 0, linear_ = 0, square_ = 0;
  std::vector<Cell> cells_;
};

}  // namespace

double concave_bound(const Band& band, double outside, double factor, double log_cap) {
  const double log_inside = band.log_least_integral(1 - outside);
  const double shell = std::exp(band.log_greatest_integral(outside, log_cap) - log_inside);
  const double room = (factor - 1) / 2 - shell;
  if (!(room > 0)) return 1;
  return band.bound(log_cap, log_inside + std::log(shell * (1 + shell) / room), 0);
}

double with_ends(double y, double low, double high) {
  if (std::isinf(high)) return std::isinf(low) ? y : low + std::exp(y);
  if (std::isinf(low)) return high - std::exp(-y);
  const double gap = (high - low) / (1 + std::exp(std::abs(y)));
  return y < 0 ? low + gap : high - gap;
}

std::vector<double> remainder_caps(Host& host, const std::vector<Coordinate>& coordinates,
                                   const std::vector<double>& radii) {
  const double reach = *std::max_element(radii.begin(), radii.end());
  std::vector<Remainder> remainders(coordinates.size());
  host.run(remainders.size(), 1e4,
           [&](std::size_t j) { remainders[j] = Remainder(coordinates[j], reach); });
  std::vector<double> caps(radii.size());
  host.run(caps.size(), 1e3 * remainders.size(), [&](std::size_t i) {
    // Every price gives a bound. It is convex in the price, so thirds close in on the least.
    const auto cap_at = [&](double log_price) {
      const double price = std::exp(log_price) / (radii[i] * radii[i]);
      double sum = std::exp(log_price);
      for (const Remainder& remainder : remainders) sum += remainder.peak(price, radii[i]);
      return sum;
    };
    double low = -12, high = 6;
    for (int round = 0; round < 14; ++round) {
      const double third = (high - low) / 3;
      if (cap_at(low + third) <= cap_at(high - third)) {
        high -= third;
      } else {
        low += third;
      }
    }
    caps[i] = cap_at(low);
  });
  return caps;
}

bool has_valley(const double* z, const double* weights, std::size_t size, double effective) {
  // Bins of a third of a deviation, out to 8. The root of a count has the deviation 1/2.
  constexpr int kBins = 48;
  constexpr double kLeastDrop = 3.5;
  std::array<double, kBins> roots = {};
  for (std::size_t i = 0; i < size; ++i) {
    const double place = 3 * z[i] + kBins / 2;
    if (place >= 0 && place < kBins) roots[static_cast<int>(place)] += weights[i];
  }
  for (double& root : roots) root = std::sqrt(root * effective);
  for (int k = 1; k + 1 < kBins; ++k) {
    const double left = *std::max_element(roots.begin(), roots.begin() + k);
    const double right = *std::max_element(roots.begin() + k + 1, roots.end());
    if (std::min(left, right) - roots[k] > kLeastDrop) return true;
  }
  return false;
}

}  // namespace bnp

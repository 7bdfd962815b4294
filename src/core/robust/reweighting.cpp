#include "reweighting.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/math/special.h"
#include "core/simd/routines.h"

namespace bnp {

double tilt_distance(const double* weights, const double* log_ratios, std::size_t size) {
  double top = -kInfinity;
  for (std::size_t i = 0; i < size; ++i) {
    if (weights[i] > 0) top = std::max(top, log_ratios[i]);
  }
  if (top == -kInfinity) return 1;
  std::vector<double> ratios(size);
  for (std::size_t i = 0; i < size; ++i) ratios[i] = std::clamp(log_ratios[i] - top, -700.0, 0.0);
  routines().exp(ratios.data(), size);
  const double per_total = 1 / routines().dot(weights, ratios.data(), size);
  double sum = 0;
  for (std::size_t i = 0; i < size; ++i) sum += weights[i] * std::abs(ratios[i] * per_total - 1);
  return std::min(1.0, sum / 2);
}

Marginal marginal_distance(const double* ranks, const double* own, const double* change,
                           std::size_t size) {
  struct Bin {
    double change = 0, squares = 0;
  };
  std::vector<Bin> bins(std::ceil(1.5 * std::cbrt(size)));
  for (std::size_t i = 0; i < size; ++i) {
    Bin& bin = bins[static_cast<std::size_t>(ranks[i] * bins.size())];
    bin.change += change[i];
    bin.squares += own[i] * own[i];
  }
  const double spread = routines().dot(change, change, size) / routines().dot(own, own, size);
  Marginal found{0, 0, -1};
  for (const Bin& bin : bins) {
    if (bin.squares == 0) continue;
    found.distance += std::abs(bin.change) / 2;
    if (spread > 0) found.statistic += bin.change * bin.change / (spread * bin.squares);
    ++found.degrees;
  }
  return found;
}

}  // namespace bnp

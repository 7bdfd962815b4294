#include "mixing.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <utility>
#include <vector>

#include "core/simd/routines.h"

namespace bnp {
namespace {

// Past this the chains hardly overlap, and each is worth about one draw.
constexpr double kHopelessRhat = 1.5;

// `x` is `count` series of one length. It is centred in place.
Mixing measure_series(std::vector<double>& x, std::size_t count) {
  const std::size_t length = x.size() / count;
  double sum = 0, squares = 0;
  for (std::size_t c = 0; c < count; ++c) {
    double* series = x.data() + c * length;
    const double mean = routines().sum(series, length) / length;
    for (std::size_t i = 0; i < length; ++i) series[i] -= mean;
    sum += mean;
    squares += mean * mean;
  }
  const auto covariance = [&](std::size_t lag) {
    double total = 0;
    for (std::size_t c = 0; c < count; ++c) {
      total += routines().dot(x.data() + c * length, x.data() + c * length + lag, length - lag);
    }
    return total / x.size();
  };
  const double within = covariance(0) * length / (length - 1);
  const double whole = covariance(0) + std::max(0.0, squares - sum * sum / count) / (count - 1);
  if (whole < 1e-14) return {1, 1, 0};
  const double rhat = std::sqrt(whole / within);
  if (rhat > kHopelessRhat) return {1.0 / length, rhat, 0};

  // Geyer's sum: pairs of autocorrelations, for as long as they are positive and falling.
  const auto correlation = [&](std::size_t lag) {
    return lag == 0 ? 1 : 1 - (within - covariance(lag)) / whole;
  };
  double time = -1, last = 2;
  for (std::size_t lag = 0; lag + 1 < length && time < length; lag += 2) {
    last = std::min(last, correlation(lag) + correlation(lag + 1));
    if (last <= 0) break;
    time += 2 * last;
  }
  return {1 / std::max(1.0, time), rhat, 0};
}

}  // namespace

void rank_shares(const double* x, std::size_t size, double* out) {
  using Draw = std::pair<double, std::size_t>;
  std::vector<Draw> sorted(size);
  for (std::size_t i = 0; i < size; ++i) sorted[i] = {x[i], i};
  boost::sort::pdqsort_branchless(sorted.begin(), sorted.end(),
                                  [](const Draw& a, const Draw& b) { return a.first < b.first; });
  for (std::size_t first = 0, last = 0; first < size; first = last) {
    while (++last < size && sorted[last].first == sorted[first].first) continue;
    for (std::size_t i = first; i < last; ++i) out[sorted[i].second] = (first + last) / 2.0 / size;
  }
}

Mixing measure_mixing(const double* ranks, std::size_t size, std::size_t chains) {
  const std::size_t length = size / chains, half = length / 2;
  Mixing worst{1, 1, 0};
  for (std::size_t i = 1; i < size; ++i) worst.changes += ranks[i] != ranks[i - 1];
  if (half < 2) return worst;
  std::vector<double> halves(2 * chains * half);
  for (const bool folded : {false, true}) {
    for (std::size_t c = 0; c < 2 * chains; ++c) {
      const double* from = ranks + c / 2 * length + c % 2 * (length - half);
      std::transform(from, from + half, halves.begin() + c * half,
                     [folded](double rank) { return folded ? std::abs(rank - 0.5) : rank - 0.5; });
    }
    const Mixing found = measure_series(halves, 2 * chains);
    worst.share = std::min(worst.share, found.share);
    worst.rhat = std::max(worst.rhat, found.rhat);
  }
  return worst;
}

}  // namespace bnp

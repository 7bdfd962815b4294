// Pr(k + 1 clusters) / Pr(k) is the concentration times a ratio of Stirling numbers. So the
// recursion for one concentration serves every other that it overlaps.
#include "cluster_count.h"

#include <algorithm>
#include <cmath>

#include "partition_prior.h"

namespace bnp {
namespace {

// The recursion drops what is below the first, which leaves the digits of what is above the second.
constexpr double kDropped = 1e-300, kLeast = 1e-282;

// Index k stands for k + 1 clusters.
class StirlingRatios {
 public:
  StirlingRatios(Host& host, std::size_t observations)
      : host_(host), ratios_(observations), p_(observations) {}

  // From k to k + 1. Under the concentration `likely`, both are probable.
  double at(std::size_t k, double likely) {
    if (ratios_[k] == 0) find_around(std::max(likely, 1e-3));
    return ratios_[k];
  }

 private:
  // Observation i + 1 opens a cluster with probability c / (c + i), whatever the others did.
  void find_around(double c) {
    std::size_t first = 0, last = 0;
    p_[0] = 1;
    for (std::size_t i = 1; i < p_.size(); ++i) {
      if (i % 1024 == 0) host_.checkpoint();
      const double open = c / (c + i), join = i / (c + i);
      p_[++last] = 0;
      for (std::size_t k = last; k > first; --k) p_[k] = p_[k] * join + p_[k - 1] * open;
      p_[first] *= join;
      while (p_[last] < kDropped) --last;
      while (p_[first] < kDropped) ++first;
    }
    for (std::size_t k = first; k < last; ++k) {
      if (ratios_[k] == 0 && std::min(p_[k], p_[k + 1]) > kLeast)
        ratios_[k] = p_[k + 1] / p_[k] / c;
    }
  }

  Host& host_;
  std::vector<double> ratios_, p_;
};

}  // namespace

std::vector<double> cluster_count_prior(Host& host, const Law& concentration,
                                        std::size_t observations) {
  StirlingRatios ratios(host, observations);
  std::vector<double> total(observations), p(observations);
  for (const Atom& node : concentration_nodes(concentration)) {
    // Outwards from about the mean.
    const double c = node.value;
    std::size_t first = c * std::log1p((observations - 1) / (c + 0.5)), last = first;
    double sum = p[first] = 1;
    for (double likely = c; last + 1 < observations && p[last] > 100 * kLeast * sum; ++last) {
      likely = 1 / ratios.at(last, likely);
      sum += p[last + 1] = p[last] * (c / likely);
    }
    for (double likely = c; first > 0 && p[first] > 100 * kLeast * sum; --first) {
      likely = 1 / ratios.at(first - 1, likely);
      sum += p[first - 1] = p[first] * (likely / c);
    }
    for (std::size_t k = first; k <= last; ++k) total[k] += node.mass * (p[k] / sum);
  }
  return total;
}

}  // namespace bnp

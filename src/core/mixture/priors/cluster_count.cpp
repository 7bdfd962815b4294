// Pr(k + 1 clusters) / Pr(k) is the concentration times a ratio of Stirling numbers. So the
// recursion for one concentration serves every other that it overlaps.
#include "cluster_count.h"

#include <algorithm>
#include <cmath>

#include "hyperparameter.h"

namespace bnp {
namespace {

// The recursion drops what is below the first, which leaves the digits of what is above the second.
constexpr double kDropped = 1e-300, kLeast = 1e-282;

// Likely numbers of clusters are usually far below the observations, so vectors grow on demand.
double& grown(std::vector<double>& x, std::size_t index) {
  if (index >= x.size()) x.resize(index + 1);
  return x[index];
}

// Index k stands for k + 1 clusters.
class StirlingRatios {
 public:
  StirlingRatios(Host& host, std::size_t observations) : host_(host), observations_(observations) {}

  // From k to k + 1. Under the concentration `likely`, both are probable.
  double at(std::size_t k, double likely) {
    if (grown(ratios_, k) == 0) find_around(std::max(likely, 1e-3));
    return ratios_[k];
  }

 private:
  // Observation i + 1 opens a cluster with probability c / (c + i), whatever the others did.
  void find_around(double c) {
    std::size_t first = 0, last = 0;
    grown(p_, 0) = 1;
    for (std::size_t i = 1; i < observations_; ++i) {
      if (i % 256 == 0) host_.checkpoint();
      const double open = c / (c + i), join = i / (c + i);
      grown(p_, ++last) = 0;
      for (std::size_t k = last; k > first; --k) p_[k] = p_[k] * join + p_[k - 1] * open;
      p_[first] *= join;
      while (p_[last] < kDropped) --last;
      while (p_[first] < kDropped) ++first;
    }
    for (std::size_t k = first; k < last; ++k) {
      if (grown(ratios_, k) == 0 && std::min(p_[k], p_[k + 1]) > kLeast)
        ratios_[k] = p_[k + 1] / p_[k] / c;
    }
  }

  Host& host_;
  std::size_t observations_;
  std::vector<double> ratios_, p_;
};

}  // namespace

std::vector<double> cluster_count_prior(Host& host, LawPointer concentration,
                                        std::size_t observations) {
  StirlingRatios ratios(host, observations);
  std::vector<double> total, p;
  for (const Atom& node : Hyperparameter(concentration, kConcentrations).nodes()) {
    // Outwards from about the mean.
    const double c = node.value;
    std::size_t first = c * std::log1p((observations - 1) / (c + 0.5)), last = first;
    host.checkpoint();
    double sum = grown(p, first) = 1;
    for (double likely = c; last + 1 < observations && p[last] > 100 * kLeast * sum; ++last) {
      likely = 1 / ratios.at(last, likely);
      const double next = p[last] * (c / likely);
      sum += grown(p, last + 1) = next;
    }
    for (double likely = c; first > 0 && p[first] > 100 * kLeast * sum; --first) {
      likely = 1 / ratios.at(first - 1, likely);
      sum += p[first - 1] = p[first] * (likely / c);
    }
    for (std::size_t k = first; k <= last; ++k) grown(total, k) += node.mass * (p[k] / sum);
  }
  return total;
}

}  // namespace bnp

// Pr(k clusters) is V(k) times a generalised Stirling number, which depends on the discount alone
// (Gnedin and Pitman 2006). So one recursion serves every strength.
#include "cluster_count.h"

#include <algorithm>
#include <cmath>

#include "integrated.h"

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

// With no discount the likely counts form a narrow band, and only that is followed.
std::vector<double> undiscounted_counts(Host& host, const std::vector<Atom>& concentrations,
                                        std::size_t observations) {
  StirlingRatios ratios(host, observations);
  std::vector<double> total, p;
  for (const Atom& node : concentrations) {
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

// The logs of the first `count` Stirling numbers. The recursion is on their ratios, which stay in
// range.
std::vector<double> log_stirling(Host& host, std::size_t observations, double discount,
                                 std::size_t count) {
  // ratios[k] is S(k) / S(k + 1), and growths[k] is S(k) after one more row over S(k) before.
  std::vector<double> ratios(count + 1), growths(count + 1), logs;
  for (std::size_t i = 1; i < observations; ++i) {
    if (i % 256 == 0) host.checkpoint();
    const std::size_t last = std::min(i, count);
    for (std::size_t k = 1; k <= last; ++k) growths[k] = i - k * discount + ratios[k - 1];
    for (std::size_t k = 1; k < last; ++k) ratios[k] *= growths[k] / growths[k + 1];
    ratios[last] = growths[last];
  }
  logs.push_back(log_growths({observations}, discount));
  for (std::size_t k = 1; k < count; ++k) logs.push_back(logs.back() - std::log(ratios[k]));
  return logs;
}

std::vector<double> discounted_counts(Host& host, const PartitionPrior& prior, double discount,
                                      std::size_t observations) {
  // The logs carry errors near 1e-16 n log n, so a total nearer to 1 could not be told from it.
  constexpr double kLeastLast = 1e-30, kMostMissing = 1e-7;
  for (std::size_t wanted = 64;; wanted *= 3) {
    const std::size_t count = std::min(wanted, prior.most_clusters());
    std::vector<double> p = log_stirling(host, observations, discount, count);
    for (std::size_t k = 1; k <= count; ++k)
      p[k - 1] = std::exp(p[k - 1] + integrated_log_factor(prior, discount, k));
    const bool whole = p.back() < kLeastLast && routines().sum(p.data(), count) > 1 - kMostMissing;
    if (whole || count == prior.most_clusters()) return p;
  }
}

}  // namespace

std::vector<double> cluster_count_prior(Host& host, const PartitionPrior& prior,
                                        std::size_t observations) {
  std::vector<double> total;
  for (const Atom& node : prior.discount_nodes()) {
    const std::vector<double> p =
        node.value == 0 ? undiscounted_counts(host, prior.concentration().nodes(), observations)
                        : discounted_counts(host, prior, node.value, observations);
    for (std::size_t k = 0; k < p.size(); ++k) grown(total, k) += node.mass * p[k];
  }
  return total;
}

}  // namespace bnp

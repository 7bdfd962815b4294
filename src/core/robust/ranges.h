// What every prior within a separation can do to the posterior that some draws represent.
#pragma once

#include <cstddef>
#include <vector>

#include "core/law/law.h"

namespace bnp {

struct PosteriorRange {
  // The least and greatest mean, and the larger of their standard errors under independent draws.
  double low, high, error;
  // The least lower limit and the greatest upper limit.
  double conf_low, conf_high;
};

class SortedDraws {
 public:
  // The values are finite. `weights` sum to 1, or are null for equal weights.
  SortedDraws(const double* values, const double* weights, std::size_t size);

  double mean() const { return mean_; }
  // `alpha` is the probability that each limit leaves outside.
  PosteriorRange range(double separation, double alpha) const;

 private:
  // One direction: the draws in increasing order, or their negatives in increasing order.
  struct Side {
    std::vector<Atom> draws;
    // The weight, and the weighted sum of distances from the first draw, before each draw.
    std::vector<double> weight_before, sum_before;

    void accumulate();
    double least_mean(double factor) const;
    double error(double factor, double mean) const;
    double least_quantile(double factor, double p) const;
  };

  Side rising_, falling_;
  double mean_;
};

// The separation within which an event of this probability keeps at least `needed`.
double breakdown_separation(double probability, double needed);

}  // namespace bnp

// The layered bound on total variation, from the distribution of the ratio of the priors among
// draws. The methods vignette proves it.
#pragma once

#include <cstddef>
#include <vector>

#include "core/separation/extremes.h"

namespace bnp {

// Weights sum to 1. The draws are worth `effective` independent ones.
struct RatioDraws {
  const double *log_ratios, *weights;
  std::size_t size;
  double effective;
};

// An upper limit, which fails with probability `risk`, for the mass beyond a draw that has the
// share `beyond` of `effective` draws beyond it.
double mass_limit(double beyond, double effective, double risk);

// Limits for the quantile function of the ratio, which all hold but with probability `risk`.
class Band {
 public:
  // `extremes` is the range of the log ratio over the whole space.
  Band(const RatioDraws& draws, Extremes extremes, double risk);

  // The same band for one over the ratio.
  Band inverted() const;

  // The bound, for a second law whose ratio is at most exp(log_cap) except on a set where it
  // integrates to at most exp(log_beyond), or which has at most the mass `stray` under that law.
  double bound(double log_cap, double log_beyond, double stray) const;
  double bound() const;
  // The least of those, given a band from draws under the second law too.
  double bound_with(const Band& second) const;

  // Logs of limits for the integral of the ratio over a set. The lower is for a set of at least
  // this mass, and the upper for one of at most this mass, on which the log ratio is at most
  // `log_cap`.
  double log_least_integral(double mass) const;
  double log_greatest_integral(double mass, double log_cap) const;

  // The range of the log ratio among the draws, and a limit for the mass outside it.
  Extremes seen() const { return {layers_.front().log_ratio, layers_.back().log_ratio}; }
  double unseen_mass() const;

 private:
  // Limits for the masses strictly below and strictly above a draw's ratio.
  struct Layer {
    double log_ratio, below, above;
  };
  // A stretch of probability on which both limits of the quantile function are constant. The ratios
  // are relative to exp(origin_).
  struct Step {
    double mass, low, high;
  };

  void make_steps();

  std::vector<Layer> layers_;
  std::vector<Step> steps_;
  Extremes extremes_;
  double origin_ = 0;
};

}  // namespace bnp

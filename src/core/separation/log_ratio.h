#pragma once

#include <memory>
#include <vector>

#include "core/law/law.h"
#include "extremes.h"

namespace bnp {

// log(g / f) for two named families of one kind, up to a constant, on their common support.
//
// Each log density is a sum of a few standard terms. The largest term at an end of the support
// gives the limit there, and the slope is a ratio of polynomials (plus log(x) / x for a lognormal),
// whose roots can all be found. So the extremes are among finitely many known points.
class LogRatio {
 public:
  LogRatio(const Formula& f, const Formula& g);
  ~LogRatio();

  // The common support, which may be empty.
  double low() const { return low_; }
  double high() const { return high_; }
  // Sorted points between which the ratio is monotone.
  const std::vector<double>& turns() const { return turns_; }

  // Over [from, to], within the common support, less the value at `reference`.
  Extremes extremes(double from, double to, double reference) const;

 private:
  struct Terms;

  std::unique_ptr<Terms> terms_;
  double low_, high_;
  std::vector<double> turns_;
};

}  // namespace bnp

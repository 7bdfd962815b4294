#pragma once

#include <optional>

#include "core/law/law.h"
#include "log_ratio.h"

namespace bnp {

// Two laws that have formulas, or a discrete law and a continuous one. All results are exact.
class FamilyPair {
 public:
  static bool covers(const Law& f, const Law& g);
  FamilyPair(LawPointer f, LawPointer g);

  // log(1 + separation) on the closed interval.
  double log_range(double from, double to) const;
  // On the closed interval, with a constant that is the same for every interval.
  Extremes extremes(double from, double to) const;
  // With the constant of the normalised densities.
  Extremes normalised_extremes(double from = -kInfinity, double to = kInfinity) const;
  double distance() const;

 private:
  Extremes extremes(double from, double to, std::optional<double> reference) const;
  double interior_point(double from, double to) const;

  // Both laws are moved left by this much.
  double origin_ = 0;
  LawPointer f_, g_;
  // Empty when the laws are mutually singular.
  std::optional<LogRatio> ratio_;
  mutable std::optional<double> reference_;
};

// The law of a formula, which has some mass.
LawPointer law_of(const Formula& formula);

}  // namespace bnp

// From a column's own scale to the standardised one on which it is normal, and back.
#pragma once

namespace bnp {

// One finite bound gives the log of the distance from it, and two give the probit.
struct Link {
  double lower, upper, centre, unit;

  // Infinite on and beyond a bound.
  double to_core(double x) const;
  double from_core(double z) const;
  // Of to_core(), within the bounds.
  double log_slope(double x) const;
  // Of from_core() of a normal variable.
  double mean(double centre, double deviation) const;
  // Then draws of a mean or a quantile have no finite mean themselves.
  bool is_logarithmic() const;
};

}  // namespace bnp

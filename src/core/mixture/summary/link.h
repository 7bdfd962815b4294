// From a column's own scale to the standardised one on which it is normal, and back.
#pragma once

namespace bnp {

// Two finite bounds give the probit. One gives log(expm1(distance / bend)), which is a log near the
// bound and straight far from it, so that a wide cluster cannot reach absurd values. An infinite
// `bend` gives the log of the distance.
struct Link {
  double lower, upper, bend, centre, unit;

  // Infinite on and beyond a bound.
  double to_core(double x) const;
  double from_core(double z) const;
  // Of to_core(), within the bounds.
  double log_slope(double x) const;
  // Of from_core() of a normal variable.
  double mean(double centre, double deviation) const;
  // Then draws of a mean or a quantile have no finite mean themselves.
  bool is_logarithmic() const;

 private:
  bool has_one_bound() const;
  double distance_at(double z) const;
};

}  // namespace bnp

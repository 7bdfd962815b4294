// Upper bounds on total variation, on the scale 0 to 1. A separation d may be infinite.
#pragma once

namespace bnp {

enum class Method { sharp, kobayashi, smith_rigat, linear };

// The mass of a region and of the rest. They are held apart because 1 - inside loses a small tail.
struct Split {
  double inside, outside;
};

// The ratio of the densities outside the region, on the scale where its least value inside is 1:
// the logs of its infimum and supremum.
struct OutsideRange {
  double log_low, log_high;
};

double global_bound(Method method, double separation);
// Method::linear has no local form.
double local_bound(Method method, double separation, double local, Split mass);
double range_bound(double local, Split mass, OutsideRange outside);
double two_mass_bound(double local, Split first, Split second);

}  // namespace bnp

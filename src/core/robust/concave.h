// The bound for an alternative whose posterior is concave in Borell's sense, of order -1. The
// methods vignette proves it.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "core/law/law.h"
#include "core/parallel/host.h"
#include "layered.h"

namespace bnp {

// A symmetric convex body has all but `outside` of the original posterior. On its enlargement by
// `factor`, the log ratio is at most `log_cap`.
double concave_bound(const Band& band, double outside, double factor, double log_cap);

// A variable with the priors `f` and `g`, which are named families. It is centre + scale * z on the
// scale without ends for the support (low, high). The log ratio changes at about the rate `slope`.
struct Coordinate {
  LawPointer f, g;
  double low, high, centre, scale, slope;
};

// To and from that scale.
inline double without_ends(double x, double low, double high) {
  if (std::isinf(low) && std::isinf(high)) return x;
  return (std::isinf(low) ? 0 : std::log(x - low)) - (std::isinf(high) ? 0 : std::log(high - x));
}
double with_ends(double y, double low, double high);

// For each radius, an upper bound on the log ratio less its linear part, over the ball in z.
std::vector<double> remainder_caps(Host& host, const std::vector<Coordinate>& coordinates,
                                   const std::vector<double>& radii);

// Whether standardised draws, worth `effective` independent ones, plainly have two peaks. No margin
// of a concave law has.
bool has_valley(const double* z, const double* weights, std::size_t size, double effective);

}  // namespace bnp

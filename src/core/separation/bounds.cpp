#include "bounds.h"

#include <algorithm>
#include <cmath>

namespace bnp {
namespace {

// A part of the space on which the ratio lies in [bottom, top]. Their distances from 1 are held
// too, so that a tiny separation keeps its digits.
struct Part {
  double mass, bottom, top, drop, rise;
};

// How much more mass the second law gives an event that takes `x` of one part and `y` of the other,
// when the ratio is at its top on the event and at its bottom elsewhere. No term is negative.
double gain(const Part& a, double x, const Part& b, double y) {
  const double a_rest = a.mass - x, b_rest = b.mass - y;
  const double total = x * a.top + y * b.top + a_rest * a.bottom + b_rest * b.bottom;
  if (total == 0) return 0;
  return (a_rest + b_rest) * ((x * a.rise + y * b.rise) / total) +
         (x + y) * ((a_rest * a.drop + b_rest * b.drop) / total);
}

// The greatest gain over x, which is where the normaliser is the root of `product`.
double best_on_edge(const Part& a, const Part& b, double y) {
  double best = std::max(gain(a, 0, b, y), gain(a, a.mass, b, y));
  const double spread = a.rise + a.drop, b_rest = b.mass - y;
  if (spread == 0) return best;
  const double on_top = y * b.top, on_bottom = b_rest * b.bottom + a.mass * a.bottom;
  const double root = std::sqrt(a.top * on_bottom + a.bottom * on_top);
  // The same two numbers less 1: the first form cancels for tiny separations, this one for huge.
  const double shift = y * b.rise - b_rest * b.drop - a.mass * a.drop;
  const double product_shift = shift + a.rise * on_bottom - a.drop * on_top;
  for (const double excess : {root - on_top - on_bottom, product_shift / (root + 1) - shift}) {
    best = std::max(best, gain(a, std::clamp(excess / spread, 0.0, a.mass), b, y));
  }
  return best;
}

}  // namespace

double global_bound(Method method, double separation) {
  if (method == Method::smith_rigat) return separation / 2;
  if (method == Method::linear) return separation / 4;
  return std::tanh(std::log1p(separation) / 4);
}

double local_bound(Method method, double separation, double local, Split mass) {
  // An infinite separation lets the second law put any mass where the first has none.
  const double stray = std::isinf(separation) ? separation : mass.outside * separation;
  if (method == Method::smith_rigat) {
    return std::isinf(stray) ? stray : stray + mass.inside * local / 2;
  }
  if (method == Method::kobayashi) {
    return (std::isinf(stray) ? 1 : stray / (stray + 1)) +
           mass.inside * global_bound(method, local);
  }
  if (std::isinf(separation)) return 1;
  const double range = std::log1p(separation), local_range = std::log1p(local);
  if (mass.outside >= 1 / (1 + std::exp(range / 2))) return global_bound(method, separation);
  return std::max(range_bound(local, mass, {0, range}),
                  range_bound(local, mass, {local_range - range, local_range}));
}

double range_bound(double local, Split mass, OutsideRange outside) {
  const double log_low = std::min(0.0, outside.log_low);
  const double rise = std::max(local, std::expm1(outside.log_high));
  const Part in{mass.inside, 1, 1 + local, 0, local};
  const Part out{mass.outside, std::exp(log_low), 1 + rise, -std::expm1(log_low), rise};
  if (std::isinf(rise) || (in.mass == 0 && out.bottom == 0)) return 1;
  return std::min(1.0, std::max({best_on_edge(in, out, 0), best_on_edge(in, out, out.mass),
                                 best_on_edge(out, in, 0), best_on_edge(out, in, in.mass)}));
}

double two_mass_bound(double local, Split first, Split second) {
  if (std::isinf(local)) return 1;
  const double p = first.inside, q = second.inside;
  const double p_less_q = p > 0.5 ? second.outside - first.outside : p - q;
  if (p * local + p_less_q <= 0 || q * local - p_less_q <= 0) {
    return std::max(first.outside, second.outside);
  }
  const double gap = (p * local + p_less_q) / (std::sqrt(p * (1 + local)) + std::sqrt(q));
  return std::min(1.0, first.outside + gap * (gap / local));
}

}  // namespace bnp

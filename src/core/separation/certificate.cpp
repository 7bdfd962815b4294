#include "certificate.h"

#include <cmath>
#include <limits>

namespace bnp {
namespace {

// A bound that is attained must not be rounded to below the distance.
constexpr double kRoundingAllowance = 1 + 1e-11;

Split multiply(Split a, Split b) { return {a.inside * b.inside, a.outside + a.inside * b.outside}; }

Extremes add(Extremes a, Extremes b) {
  if (a.empty() || b.empty()) return {};
  // Each end moves out by its rounding error: far from the pair's constant, that is no longer small
  // beside the width. Infinities of both signs leave either possible.
  const auto sum = [](double x, double y, double outwards) {
    if (std::isinf(x) || std::isinf(y)) return std::isnan(x + y) ? outwards * kInfinity : x + y;
    return x + y + outwards * 2 * kEpsilon * (std::abs(x) + std::abs(y));
  };
  return {sum(a.low, b.low, -1), sum(a.high, b.high, 1)};
}

// A mass that has underflowed still counts, against a ratio near the largest double.
Split guarded(Split mass) {
  return {mass.inside, mass.outside + std::numeric_limits<double>::denorm_min()};
}

// The three that no other bound improves on.
std::array<double, 3> attained_bounds(const Evidence& e) {
  const double local = std::expm1(e.inside.width());
  const Extremes in = e.inside, all = e.everywhere;
  if (std::isinf(local) || e.inside.empty()) return {1, 1, 1};
  return {range_bound(local, e.f, {all.low - in.low, all.high - in.low}),
          range_bound(local, e.g, {in.high - all.high, in.high - all.low}),
          two_mass_bound(local, e.f, e.g)};
}

}  // namespace

AllBounds certify(const Evidence& given) {
  Evidence e = given;
  e.everywhere.include(e.inside);
  const double global = std::expm1(e.everywhere.width()), local = std::expm1(e.inside.width());
  if (global > 1) {
    e.f = guarded(e.f);
    e.g = guarded(e.g);
  }
  const std::array<double, 3> attained = attained_bounds(e);
  AllBounds bounds = {global_bound(Method::smith_rigat, global),
                      global_bound(Method::linear, global),
                      global_bound(Method::kobayashi, global),
                      global_bound(Method::sharp, global),
                      local_bound(Method::smith_rigat, global, local, e.f),
                      local_bound(Method::kobayashi, global, local, e.f),
                      local_bound(Method::sharp, global, local, e.f),
                      attained[0],
                      attained[1],
                      attained[2]};
  for (double& bound : bounds) {
    if (bound < 1) bound = std::min(1.0, bound * kRoundingAllowance);
  }
  return bounds;
}

Evidence multiply(const Evidence& a, const Evidence& b) {
  return {add(a.inside, b.inside), add(a.everywhere, b.everywhere), multiply(a.f, b.f),
          multiply(a.g, b.g)};
}

Run best_run(const std::vector<Cell>& cells, const Evidence& others) {
  Extremes everywhere;
  std::vector<double> f_from(cells.size() + 1), g_from(cells.size() + 1);
  for (std::size_t i = cells.size(); i-- > 0;) {
    everywhere.include(cells[i].ratio);
    f_from[i] = f_from[i + 1] + cells[i].f;
    g_from[i] = g_from[i + 1] + cells[i].g;
  }
  Run best{0, cells.size()};
  double least = 1, f_before = 0, g_before = 0;
  for (std::size_t first = 0; first < cells.size(); ++first) {
    Evidence e{{}, everywhere, {0, 0}, {0, 0}};
    for (std::size_t last = first + 1; last <= cells.size(); ++last) {
      const Cell& cell = cells[last - 1];
      e.inside.include(cell.ratio);
      e.f = {e.f.inside + cell.f, f_before + f_from[last]};
      e.g = {e.g.inside + cell.g, g_before + g_from[last]};
      for (const double bound : attained_bounds(multiply(e, others))) {
        if (bound < least) {
          least = bound;
          best = {first, last};
        }
      }
    }
    f_before += cells[first].f;
    g_before += cells[first].g;
  }
  return best;
}

}  // namespace bnp

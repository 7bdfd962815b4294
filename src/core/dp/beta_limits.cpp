// The log of a limit is an analytic function of the smaller shape. So where many shapes lie within
// a quarter of an octave, a polynomial through a dozen exact limits serves them all, once it has
// been checked against more.
#include "beta_limits.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>

#include "core/math/interpolant.h"
#include "estimators.h"

namespace bnp {
namespace {

constexpr int kNodes = 12;
constexpr double kCheckedError = 1e-12;
// Several times the limits that a panel itself needs.
constexpr std::size_t kFewestInAPanel = 64;
// A positive double's exponent and two leading bits name its quarter of an octave.
constexpr int kPanelShift = 50;
constexpr std::size_t kPanels = std::size_t{2} << (63 - kPanelShift);

// The last bit says which shape is the smaller.
std::size_t panel_of(BetaShapes shapes) {
  const double smaller = std::abs(std::min(shapes.a, shapes.b));
  std::uint64_t bits;
  std::memcpy(&bits, &smaller, sizeof bits);
  return 2 * (bits >> kPanelShift) + (shapes.b < shapes.a);
}

double panel_start(std::size_t panel) {
  const std::uint64_t bits = std::uint64_t{panel / 2} << kPanelShift;
  double start;
  std::memcpy(&start, &bits, sizeof start);
  return start;
}

// The logs of the limits, for (smaller shape - centre) / radius.
struct BetaPanel {
  double centre, radius;
  Interpolant low, high;
};

std::optional<BetaPanel> fit_panel(std::size_t panel, double total, double alpha, bool robust) {
  const double start = panel_start(panel), radius = (panel_start(panel + 2) - start) / 2;
  if (start == 0) return std::nullopt;
  const auto exact = [&](double t) {
    const double smaller = start + radius + t * radius;
    return panel % 2 ? beta_estimate(total - smaller, smaller, alpha, robust)
                     : beta_estimate(smaller, total - smaller, alpha, robust);
  };
  std::vector<double> nodes, lows, highs;
  for (int k = 0; k < kNodes; ++k) {
    nodes.push_back(std::cos(kPi * (k + 0.5) / kNodes));
    const Estimate found = exact(nodes.back());
    lows.push_back(std::log(found.low));
    highs.push_back(std::log(found.high));
  }
  BetaPanel fitted{start + radius, radius, {nodes, lows}, {nodes, highs}};
  // The error of Chebyshev's nodes peaks at the ends and the middle, among other places.
  for (const double t : {-1.0, 0.0, 1.0}) {
    const Estimate found = exact(t);
    if (!(std::abs(fitted.low(t) - std::log(found.low)) <= kCheckedError &&
          std::abs(fitted.high(t) - std::log(found.high)) <= kCheckedError)) {
      return std::nullopt;
    }
  }
  return fitted;
}

}  // namespace

std::vector<Estimate> beta_estimates(Host& host, const std::vector<BetaShapes>& shapes,
                                     double total, double alpha, bool robust) {
  // For each panel, its number of shapes, and then its place among those fitted, from 1.
  std::vector<std::size_t> places(shapes.size() >= kFewestInAPanel ? kPanels : 0), crowded;
  for (std::size_t i = 0; i < shapes.size() && !places.empty(); ++i) ++places[panel_of(shapes[i])];
  for (std::size_t panel = 0; panel < places.size(); ++panel) {
    const bool enough = places[panel] >= kFewestInAPanel;
    if (enough) crowded.push_back(panel);
    places[panel] = enough ? crowded.size() : 0;
  }
  std::vector<std::optional<BetaPanel>> panels(crowded.size() + 1);
  host.run(crowded.size(), 1e5,
           [&](std::size_t k) { panels[k + 1] = fit_panel(crowded[k], total, alpha, robust); });

  std::vector<Estimate> estimates(shapes.size());
  const Blocks blocks{shapes.size(), crowded.empty() ? 8u : 256u};
  host.run(blocks.count(), 4e4, [&](std::size_t block) {
    for (std::size_t i = blocks.first(block); i < blocks.first(block) + blocks.length(block); ++i) {
      const auto [a, b] = shapes[i];
      const std::optional<BetaPanel>& panel = panels[places.empty() ? 0 : places[panel_of({a, b})]];
      if (!panel) {
        estimates[i] = beta_estimate(a, b, alpha, robust);
        continue;
      }
      const Moments moments = beta_moments(a, b);
      const double t = (std::min(a, b) - panel->centre) / panel->radius;
      estimates[i] = {moments.mean, moments.sd, std::exp(std::min(0.0, panel->low(t))),
                      std::exp(std::min(0.0, panel->high(t)))};
    }
  });
  return estimates;
}

}  // namespace bnp

// A run of cells becomes one, at its mean position. Its hazard is the beta with the mean and
// variance of the run's, which is the exact law when nobody leaves or joins within the run.
#include "merged_hazards.h"

#include <algorithm>
#include <cmath>

namespace bnp {
namespace {

constexpr std::size_t kFewestToMerge = 4096;
// A cell that fewer reach stays as it is.
constexpr double kFewestAtRisk = 16;
constexpr double kMomentError = 1e-4;

bool mergeable(Hazards hazards, std::size_t j) { return hazards.beyond[j] >= kFewestAtRisk; }

struct MeanShape {
  double mean, variance, third;
};

// Backwards, since the mean from one cell on is position + kept * (the mean from the next on -
// position). Cells that are never merged count as fixed: a heavy tail there would mask the rest.
MeanShape shape_of_mean(Hazards hazards, double cap) {
  MeanShape next{cap, 0, 0};
  for (std::size_t j = hazards.cells; j-- > 0;) {
    const double total = hazards.inside[j] + hazards.beyond[j];
    const double lost = hazards.inside[j] / total, kept = hazards.beyond[j] / total;
    const double variance = mergeable(hazards, j) ? lost * kept / (total + 1) : 0;
    const double third = 2 * variance * (lost - kept) / (total + 2);
    const double gap = next.mean - hazards.positions[j];
    next = {hazards.positions[j] + kept * gap,
            (kept * kept + variance) * next.variance + variance * gap * gap,
            (third + kept * (3 * variance + kept * kept)) * next.third +
                3 * gap * next.variance * (third + 2 * kept * variance) + third * gap * gap * gap};
  }
  return next;
}

// No run hides more than about `hidden` of the mean's variance, or has the number at risk change by
// more than the share `drift`.
MergedHazards merge_runs(Hazards hazards, double hidden, double drift) {
  MergedHazards merged;
  double survival = 1;
  for (std::size_t first = 0, last; first < hazards.cells; first = last) {
    const double origin = hazards.positions[first], at_risk = hazards.beyond[first];
    // `excess` is the variance of what is kept, over its squared mean.
    double lost = 0, kept = 1, excess = 0, moment = 0;
    for (last = first; last < hazards.cells; ++last) {
      const double inside = hazards.inside[last], beyond = hazards.beyond[last];
      const double total = inside + beyond, width = hazards.positions[last] - origin;
      const double wider = excess + (1 + excess) * inside / beyond / (total + 1);
      const double reach = survival * width / 2;
      if (last > first &&
          !(mergeable(hazards, first) && mergeable(hazards, last) &&
            std::abs(beyond - at_risk) <= drift * at_risk && wider * reach * reach <= hidden)) {
        break;
      }
      lost += kept * inside / total;
      moment += kept * inside / total * width;
      kept *= beyond / total;
      excess = wider;
    }
    // Hazards can be so small that their variance underflows.
    const bool single = last == first + 1 || excess < 1e-290;
    const double total = lost / (kept * excess) - 1;
    merged.inside.push_back(single ? hazards.inside[first] : lost * total);
    merged.beyond.push_back(single ? at_risk : kept * total);
    merged.positions.push_back(single ? origin : origin + moment / lost);
    survival *= kept;
  }
  return merged;
}

}  // namespace

MergedHazards merge_hazards(Hazards hazards, double cap) {
  if (hazards.cells >= kFewestToMerge) {
    const MeanShape exact = shape_of_mean(hazards, cap);
    const double sd = std::sqrt(exact.variance);
    for (const double fineness : {1.0, 4.0, 16.0}) {
      MergedHazards merged =
          merge_runs(hazards, 1e-7 * exact.variance / std::pow(fineness, 3), 0.1 / fineness);
      const MeanShape found = shape_of_mean(merged.view(), cap);
      if (std::abs(found.mean - exact.mean) < kMomentError * sd &&
          std::abs(std::sqrt(found.variance) - sd) < kMomentError * sd &&
          std::abs(found.third - exact.third) < kMomentError * sd * exact.variance) {
        return merged;
      }
    }
  }
  const auto copy = [&](const double* x) { return std::vector<double>(x, x + hazards.cells); };
  return {copy(hazards.inside), copy(hazards.beyond), copy(hazards.positions)};
}

}  // namespace bnp

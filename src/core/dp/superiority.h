#pragma once

#include <vector>

#include "feature_draws.h"
#include "measure.h"

namespace bnp {

// A univariate process whose base need only be drawn from. The values are sorted.
struct Group {
  Masses masses;
  const double* values;
  BaseSampler base;
};

// The positions of two groups.
struct GroupPair {
  std::size_t x, y;
};

// Draws of Pr(Y > X) + Pr(Y = X) / 2, with a column for each pair. Within a draw a group has one
// distribution, in all its pairs.
void draw_superiority(Host& host, Key key, const std::vector<Group>& groups,
                      const std::vector<GroupPair>& pairs, double tolerance,
                      MatrixView<double> out);

// Draws of the second group's share above the point where the first has the share in `rates`, which
// has a row for each draw. Across a tie the two shares change in proportion. A rate below 0 gives
// 0.
void draw_roc(Host& host, Key key, const std::vector<Group>& groups, double tolerance,
              MatrixView<const double> rates, MatrixView<double> out);

}  // namespace bnp

// Draws of a distribution whose cells have independent beta hazards, as under censoring.
#pragma once

#include <cstddef>
#include <vector>

#include "core/matrix_view.h"
#include "core/parallel/host.h"
#include "core/random/random.h"

namespace bnp {

// Cell j takes a Beta(inside[j], beyond[j]) share of what reaches it, and sits at positions[j].
struct Hazards {
  const double *inside, *beyond, *positions;
  std::size_t cells;
};

// Each has a row for each draw.
struct HazardDraws {
  // A column for each mark: the mass past that many cells, and the sum of mass times position in
  // them.
  MatrixView<double> survival, moment;
  // A column for each probability: the cell, from 1, in which it is reached, or 0.
  MatrixView<int> reached;
};

// Marks and probabilities are sorted.
void draw_hazards(Host& host, Key key, Hazards hazards, const std::vector<int>& marks,
                  const std::vector<double>& probabilities, HazardDraws out);

}  // namespace bnp

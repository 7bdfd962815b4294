// Draws of a distribution whose cells have independent beta hazards, as under censoring.
#pragma once

#include <cstddef>
#include <vector>

#include "core/matrix_view.h"
#include "core/parallel/host.h"
#include "core/weights/scheme.h"

namespace bnp {

// Cell j takes a Beta(inside[j], beyond[j]) share of what reaches it, and sits at positions[j].
struct Hazards {
  const double *inside, *beyond, *positions;
  std::size_t cells;
};

// Cells that come before those, and get their hazards from gamma weights, as in a weighted
// Kaplan-Meier curve. The observations have a stream of their own, so that one key gives them the
// same weights under every prior.
struct Entries {
  Scheme observed;
  // The shapes of the prior's weights.
  std::vector<double> shapes;
  // For each cell: its weight, from 0, among the observations' and then the prior's.
  std::vector<int> weights;
  // 1 for an event, 0 for leaving those at risk, and -1 for joining them.
  std::vector<int> events;
  std::vector<double> positions;
  // For the least curve that the first cell's weight could give, wherever it were placed.
  bool envelope = false;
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
void draw_hazards(Host& host, Key key, const Entries& entries, Hazards hazards,
                  const std::vector<int>& marks, const std::vector<double>& probabilities,
                  HazardDraws out);

}  // namespace bnp

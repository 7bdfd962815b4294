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

// Cells that come before those, and get their hazards from gamma weights, as in a weighted
// Kaplan-Meier curve. The observations have a stream of their own, so that one key gives them the
// same weights under every prior.
struct Entries {
  // The shapes of the weights: whole `counts` for the observations, and the prior's.
  std::vector<double> counts, shapes;
  // For each cell: its weight, from 0, among the counts and then the shapes.
  std::vector<int> weights;
  // Whether it is an event. Otherwise it leaves those at risk.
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

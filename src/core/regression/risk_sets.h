// Who is at risk at each time of an event. Weights do not change it, so all draws share it.
#pragma once

#include <cstddef>
#include <vector>

#include "rows.h"

namespace bnp {

// The response of a row in a Cox model. It is at risk after `entry`, up to and at `exit`. `ties` is
// the number of events that it counts as in Efron's rule, and strata count from 1.
struct Spell {
  double entry, exit, status, stratum, ties;
};

inline Spell spell_of(const DesignRows& rows, std::size_t row) {
  const double* y = rows.y.column(row);
  return {y[0], y[1], y[2], y[3], y[4]};
}

// Efron averages over the fractions 0, 1 / d, ... of d tied events that have already left.
struct TieNode {
  double gone, share;
};

// A time with events. Cells run backwards in time within each stratum.
struct RiskCell {
  double time;
  std::size_t stratum;
  // The rows that join the risk set here, of which the last are the events.
  std::size_t first, first_event, last;
  // Into `leavers`, the rows of the cell before that had not yet entered; and into `nodes`.
  std::size_t first_leaver, last_leaver, first_node, last_node;
  // Whether no row of the cell before is at risk here.
  bool fresh;
};

// Only rows that are at risk in some cell are kept, in the order in which they join.
struct RiskSets {
  explicit RiskSets(const DesignRows& rows);

  RowTile tile(std::size_t first, std::size_t rows) const {
    return {design.data() + first * stride, rows, stride};
  }

  std::size_t stride;
  std::vector<double> design, start;
  // Each row's place among the original rows, and the cell where it leaves. That is the number of
  // cells if it stays to the start of its stratum.
  std::vector<std::size_t> source, leaves;
  std::vector<RiskCell> cells;
  std::vector<std::size_t> leavers;
  std::vector<TieNode> nodes;
};

}  // namespace bnp

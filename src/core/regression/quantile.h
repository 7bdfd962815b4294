// Quantile regression under a block of weights, by the simplex method with the long steps of
// Barrodale and Roberts (1973). Each draw starts from the fit with equal weights.
#pragma once

#include <cstddef>
#include <vector>

#include "core/parallel/host.h"
#include "rows.h"

namespace bnp {

// The rows in the order of their `reach`: how far the coefficients must move before the row can
// change sides. A draw that stays within some distance needs only the rows within that reach, which
// are about size * sqrt(rows) of them.
struct RowsByReach {
  // The responses should be in units of their spread.
  RowsByReach(const DesignRows& rows, std::size_t size, double prob);

  DesignRows rows;
  std::size_t size;
  double prob;
  // By original row: its length, and the slope of its loss at the start.
  std::vector<double> lengths, slopes;
  // By reach, and padded to a multiple of kLanes. `design` is by column.
  std::vector<std::size_t> source;
  std::vector<double> reach, residuals, design;
};

// `weights` has kLanes for each original row. Each row of `out` gets the change in a lane's
// coefficients, or NaN if its weights do not determine them.
void solve_quantile_block(Host& host, const RowsByReach& rows, const double* weights,
                          MatrixView<double> out);

}  // namespace bnp

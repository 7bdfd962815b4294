// Estimates at very many rows that differ only in their place on a line. Some are evaluated, and
// the rest are interpolated wherever the row midway shows that to be well within the draws' error.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "core/math/summarise.h"
#include "core/mixture/rows.h"

namespace bnp {

// A narrow bump could lie unseen between two evaluated rows, so no gap around it is wider than it.
struct Peak {
  double place, width;
};

struct RowsOnLine {
  // One for each row, or NaN.
  const double* places;
  // Rows share a line if they are alike in all but the first column.
  const Rows& rows;
  std::vector<Peak> peaks;
};

// With fewer, interpolating would save little.
constexpr std::size_t kLeastInterpolatedRows = 4000;

using EvaluateRows = std::function<std::vector<Estimate>(const std::vector<std::size_t>&)>;

std::vector<Estimate> interpolate_estimates(const RowsOnLine& line, std::size_t draws,
                                            const EvaluateRows& evaluate);

}  // namespace bnp

// The rows of a regression, as every solver takes them.
#pragma once

#include <Eigen/Core>
#include <cstddef>

#include "core/matrix_view.h"
#include "core/simd/routines.h"
#include "core/weights/scheme.h"

namespace bnp {

// One number for each draw of a block.
using Lanes = Eigen::Array<double, kLanes, 1>;

inline Eigen::Map<Lanes> lanes_at(double* values, std::size_t row) {
  return Eigen::Map<Lanes>(values + row * kLanes);
}

inline Eigen::Map<const Lanes> lanes_at(const double* values, std::size_t row) {
  return Eigen::Map<const Lanes>(values + row * kLanes);
}

// Rows are taken this many at a time, so that their lanes stay in the first-level cache.
constexpr std::size_t kRowsInTile = Weights::kRun;

// A tile costs about the square of the number of columns.
inline std::size_t tiles_between_checkpoints(std::size_t columns) {
  return 1 + 4096 / (64 + columns * columns);
}

// `design` and `y` have a column for each row. The design is padded with zeros to a multiple of
// kColumnGroup. It is whitened, so the information of the fit with equal weights is the identity,
// and `start` is that fit's linear predictor.
struct DesignRows {
  MatrixView<const double> design, y;
  const double* start;

  std::size_t count() const { return design.columns; }
  RowTile tile(std::size_t first, std::size_t rows) const {
    return {design.column(first), rows, design.rows};
  }
};

}  // namespace bnp

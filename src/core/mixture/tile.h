#pragma once

#include <cstddef>
#include <vector>

#include "core/mixture/cells/open_cells.h"

namespace bnp {

// A tile reads every draw from memory, so long ones are faster.
constexpr std::size_t kLongestTile = 256;

// A copy of a group's rows, with rows of room for a value at each. The rows and the group must
// outlive it.
class Tile {
 public:
  Tile(const Rows& rows, const RowGroup& group, std::optional<std::size_t> target = {})
      : index(group),
        length(group.size()),
        points(length, rows.values.columns,
               [&](std::size_t i, std::size_t j) { return rows.values(group[i], j); }),
        open(rows, group, target) {}

  BlockRun run() const { return {points.block(0), points.blocks(), kBlockSize}; }
  std::size_t width() const { return points.blocks() * kBlockSize; }
  double* row(std::size_t k) {
    if (values_.size() <= k * width()) values_.resize((k + 1) * width());
    return values_.data() + k * width();
  }
  // Over the first `rows`.
  void log_sums(std::size_t rows, double* out) const {
    routines().log_sums(values_.data(), rows, width(), out);
  }
  // Turns the logs in the first `rows` into shares of their sum.
  void share_out(std::size_t rows) {
    double totals[kLongestTile], unused[kLongestTile] = {};
    log_sums(rows, totals);
    for (std::size_t k = 0; k < rows; ++k) {
      double* logs = row(k);
      for (std::size_t i = 0; i < width(); ++i) logs[i] -= totals[i];
      routines().add_exponentials(logs, width(), unused);
    }
  }

  // Fills a row with the log density of the cells that are not open, and leaves those centred.
  template <typename Kernel>
  double* score_known(const Kernel& kernel, const typename Kernel::Parameters& atom, double offset,
                      std::size_t k) {
    if (open.count() > 0) offset += open.centre(kernel.parts(atom).normal, points);
    kernel.log_density(atom, offset, run(), row(k));
    return row(k);
  }

  const RowGroup& index;
  const std::size_t length;
  Points points;
  OpenCells open;

 private:
  std::vector<double> values_;
};

}  // namespace bnp

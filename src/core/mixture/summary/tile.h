#pragma once

#include <cstddef>
#include <vector>

#include "core/mixture/points.h"
#include "core/parallel/host.h"

namespace bnp {

// A tile reads every draw from memory, so long ones are faster.
constexpr std::size_t kLongestTile = 256;

// Consecutive points, with rows of room for a value at each.
class Tile {
 public:
  Tile(const Points& points, std::size_t first, std::size_t length)
      : first(first),
        length(length),
        run{points.block(first / kBlockSize), Blocks{length, kBlockSize}.count(), kBlockSize} {}

  std::size_t width() const { return run.blocks * kBlockSize; }
  double* row(std::size_t index) {
    if (values_.size() <= index * width()) values_.resize((index + 1) * width());
    return values_.data() + index * width();
  }
  // Over the first `rows`.
  void log_sums(std::size_t rows, double* out) const {
    routines().log_sums(values_.data(), rows, width(), out);
  }

  const std::size_t first, length;
  const BlockRun run;

 private:
  std::vector<double> values_;
};

}  // namespace bnp

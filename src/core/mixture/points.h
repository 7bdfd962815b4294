#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "core/matrix_view.h"
#include "core/simd/routines.h"

namespace bnp {

constexpr std::size_t kBlockSize = kGenerators;

inline std::size_t whole_blocks(std::size_t count) {
  return (count + kBlockSize - 1) / kBlockSize * kBlockSize;
}

// One observation within a block.
struct Point {
  const double* first;
  double operator[](std::size_t coordinate) const { return first[coordinate * kBlockSize]; }
};

// Observations in the blocks that the vector routines take. The last one fills its block.
class Points {
 public:
  // `cell` takes a row and a column.
  template <typename Cell>
  Points(std::size_t size, std::size_t dimension, const Cell& cell)
      : size_(size), dimension_(dimension), values_(blocks() * kBlockSize * dimension_) {
    for (std::size_t i = 0; i < blocks() * kBlockSize; ++i) {
      for (std::size_t j = 0; j < dimension_; ++j) at(i, j) = cell(std::min(i, size_ - 1), j);
    }
  }
  // Open cells start at 0.
  explicit Points(MatrixView<const double> rows)
      : Points(rows.rows, rows.columns, [&](std::size_t i, std::size_t j) {
          return std::isnan(rows(i, j)) ? 0 : rows(i, j);
        }) {}

  std::size_t size() const { return size_; }
  std::size_t dimension() const { return dimension_; }
  std::size_t blocks() const { return whole_blocks(size_) / kBlockSize; }
  std::size_t lanes(std::size_t block) const {
    return std::min(kBlockSize, size_ - block * kBlockSize);
  }
  const double* block(std::size_t index) const {
    return values_.data() + offset(index * kBlockSize);
  }
  Point operator[](std::size_t i) const { return {values_.data() + offset(i)}; }
  double& at(std::size_t i, std::size_t j) { return values_[offset(i) + j * kBlockSize]; }

 private:
  std::size_t offset(std::size_t i) const {
    return (i - i % kBlockSize) * dimension_ + i % kBlockSize;
  }

  std::size_t size_, dimension_;
  std::vector<double> values_;
};

// A query in which no observation is a member.
inline BlockQuery outsiders(const double* block, double offset, std::size_t blocks = 1) {
  static constexpr double kNoLabels[kBlockSize] = {};
  return {block, kNoLabels, -1, {offset, offset}, blocks};
}

}  // namespace bnp

#pragma once

#include <cstddef>

namespace bnp {

// A column-major matrix that someone else owns.
template <typename T>
struct MatrixView {
  T* data;
  std::size_t rows, columns;
  std::size_t stride = rows;

  T* column(std::size_t j) const { return data + j * stride; }
  T& operator()(std::size_t i, std::size_t j) const { return data[i + j * stride]; }
  MatrixView row_block(std::size_t first, std::size_t count) const {
    return {data + first, count, columns, stride};
  }
};

}  // namespace bnp

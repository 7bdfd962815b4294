#include "least_squares.h"

#include <algorithm>
#include <cmath>

#include "core/eigen_view.h"
#include "core/simd/routines.h"

namespace bnp {
namespace {

// What is left of a column, as a share of its length, below which it is aliased. It is lm()'s.
constexpr double kLeastRemainder = 1e-7;

// Householder's reflection that moves the first column of `below` into the first element of `top`.
template <typename Top, typename Below>
void reflect(Top top, Below below) {
  const std::size_t rows = below.rows();
  const double* pivot = below.col(0).data();
  const double squares = routines().dot(pivot, pivot, rows);
  if (squares < 1e-280) return;
  const double length = -std::copysign(std::sqrt(top[0] * top[0] + squares), top[0]);
  const double head = top[0] - length;
  for (Eigen::Index k = 1; k < below.cols(); ++k) {
    const double share =
        (head * top[k] + routines().dot(pivot, below.col(k).data(), rows)) / (length * head);
    top[k] += share * head;
    below.col(k) += share * below.col(0);
  }
  top[0] = length;
  below.col(0).setZero();
}

// A power of 2, which keeps squares in range and changes no digit.
double unit_of(const double* x, std::size_t size) {
  const Range range = routines().range(x, size);
  return std::exp2(std::logb(std::max({-range.least, range.greatest, 1e-300})));
}

}  // namespace

std::vector<int> reduce_design(Host& host, MatrixView<const double> x, const double* y,
                               const double* weights, MatrixView<double> triangle) {
  const Eigen::Index size = triangle.columns;
  const auto column = [&](Eigen::Index j) { return j + 1 < size ? x.column(j) : y; };
  Eigen::VectorXd units(size);
  for (Eigen::Index j = 0; j < size; ++j) units[j] = unit_of(column(j), x.rows);

  EigenView<double> factor = as_eigen(triangle);
  const Blocks blocks{x.rows, 256};
  Eigen::MatrixXd block;
  for (std::size_t b = 0; b < blocks.count(); ++b) {
    const auto piece = [&](const double* of) {
      return Eigen::Map<const Eigen::ArrayXd>(of + blocks.first(b), blocks.length(b));
    };
    const Eigen::ArrayXd roots = piece(weights).sqrt();
    block.resize(blocks.length(b), size);
    for (Eigen::Index j = 0; j < size; ++j) block.col(j) = piece(column(j)) / units[j] * roots;
    for (Eigen::Index j = 0; j < size; ++j) {
      if (j % 64 == 0) host.checkpoint();
      reflect(factor.row(j).tail(size - j), block.rightCols(size - j));
    }
  }

  std::vector<int> kept;
  for (Eigen::Index j = 0; j + 1 < size; ++j) {
    host.checkpoint();
    const Eigen::Index row = kept.size();
    if (factor.col(j).segment(row, j - row + 1).norm() <= kLeastRemainder * factor.col(j).norm()) {
      factor.col(j).tail(size - row).setZero();
      continue;
    }
    reflect(factor.row(row).tail(size - j), factor.block(row + 1, j, j - row, size - j));
    kept.push_back(j);
  }
  factor *= units.asDiagonal();
  return kept;
}

void solve_triangle(Host& host, MatrixView<const double> root, bool transposed,
                    MatrixView<double> columns) {
  const Blocks blocks{columns.columns, 64};
  const EigenView<const double> upper = as_eigen(root);
  host.run(blocks.count(), 16.0 * root.rows * root.rows, [&](std::size_t b) {
    const auto piece = as_eigen(columns).middleCols(blocks.first(b), blocks.length(b));
    if (transposed) {
      upper.transpose().triangularView<Eigen::Lower>().solveInPlace(piece);
    } else {
      upper.triangularView<Eigen::Upper>().solveInPlace(piece);
    }
  });
}

}  // namespace bnp

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/math/special.h"
#include "dirichlet.h"

namespace bnp {
namespace {

constexpr std::size_t kRows = 256;
// How far from 1 the coordinates may sum: R's usual allowance for rounding.
constexpr double kSimplexTolerance = 0x1p-26;
// Past this sum of shapes the textbook formula keeps fewer than nine digits.
constexpr double kLargestPlainSum = 1e5;

double careful_log_density(MatrixView<const double> x, MatrixView<const double> shapes,
                           double coordinate_sum, std::vector<double>& scratch) {
  scratch.resize(2 * x.columns);
  for (std::size_t j = 0; j < x.columns; ++j) {
    if (x(0, j) < 0) return -kInfinity;
    scratch[j] = x(0, j) / coordinate_sum;
    scratch[x.columns + j] = shapes(0, j);
  }
  return log_dirichlet_density(scratch.data(), scratch.data() + x.columns, x.columns);
}

double log_normaliser(MatrixView<const double> shapes) {
  double sum = 0, normaliser = 0;
  for (std::size_t j = 0; j < shapes.columns; ++j) {
    sum += shapes(0, j);
    if (shapes(0, j) > 0) normaliser -= log_gamma(shapes(0, j));
  }
  return normaliser + log_gamma(sum);
}

}  // namespace

void dirichlet_density(Host& host, MatrixView<const double> x, MatrixView<const double> shapes,
                       bool log, double* out) {
  const bool one_law = shapes.rows == 1, one_point = x.rows == 1;
  const double shared_normaliser = one_law ? log_normaliser(shapes) : 0;
  const Blocks blocks{one_law ? x.rows : shapes.rows, kRows};
  host.run(blocks.count(), 1.0 * kRows * (x.columns + 2), [&](std::size_t block) {
    const std::size_t first = blocks.first(block), rows = blocks.length(block);
    double* density = out + first;
    double coordinate_sum[kRows] = {}, shape_sum[kRows] = {}, least[kRows], repeated[kRows];
    std::fill_n(density, rows, shared_normaliser);
    std::fill_n(least, rows, 1.0);
    const SimplexTotals totals{density, coordinate_sum, shape_sum, least};
    for (std::size_t j = 0; j < x.columns; ++j) {
      if (one_point) std::fill_n(repeated, rows, x(0, j));
      const double* coordinate = one_point ? repeated : x.column(j) + first;
      if (one_law) {
        routines().add_coordinate(coordinate, shapes(0, j), rows, totals);
      } else {
        routines().add_coordinates(coordinate, shapes.column(j) + first, rows, totals);
      }
    }

    std::vector<double> scratch;
    for (std::size_t i = 0; i < rows; ++i) {
      const double excess = coordinate_sum[i] - 1;
      if (!(std::abs(excess) <= kSimplexTolerance)) {
        density[i] = -kInfinity;
      } else if (least[i] < std::numeric_limits<double>::min() || shape_sum[i] > kLargestPlainSum) {
        density[i] = careful_log_density(x.row_block(one_point ? 0 : first + i, 1),
                                         shapes.row_block(one_law ? 0 : first + i, 1),
                                         coordinate_sum[i], scratch);
      } else {
        // As if the point had been divided by its sum.
        density[i] -= (shape_sum[i] - x.columns) * excess;
        if (!one_law) density[i] += log_gamma(shape_sum[i]);
      }
    }
    if (!log) routines().exp(density, rows);
  });
}

}  // namespace bnp

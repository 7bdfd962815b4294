#pragma once

#include <cstddef>
#include <vector>

#include "core/simd/routines.h"

namespace bnp {

// The log likelihood of all the data under a sum of bumps, to rounding, at a cost that hardly grows
// with their number.
//
// The rows are in a tree of ranges. Where the log density is a polynomial to rounding over a range,
// its sum over the rows is a weighted sum at the range's Chebyshev points.
class SortedLikelihood {
 public:
  SortedLikelihood() = default;
  explicit SortedLikelihood(std::vector<double> sorted);

  const double* sorted() const { return x_.data(); }
  double operator()(const std::vector<Bump>& bumps);

 private:
  static constexpr std::size_t kPoints = 2 * kGenerators;

  struct Node {
    std::size_t first, end;
    double centre, radius;
    // Its first half is the next node. A leaf has 0.
    std::size_t second_half;
    double x[kPoints], weights[kPoints];
  };

  void build(std::size_t first, std::size_t end);
  // Over the bumps from `live` on. It leaves them as they were.
  double sum(std::size_t node, std::size_t live);

  // Both are padded, `ones_` with zeros.
  std::vector<double> x_, ones_;
  std::vector<Node> nodes_;
  // A stack, with the bumps that count in each range on the way down.
  std::vector<Bump> bumps_;
  std::vector<double> log_heights_;
};

}  // namespace bnp

// The rows of a regression under the random distribution: the data, and a prior's atoms.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

#include "core/parallel/host.h"
#include "rows.h"

namespace bnp {

// Draws first, ..., first + draws - 1 of `key`, where `first` is a multiple of kLanes.
struct Sample {
  DesignRows data, from_base;
  Scheme scheme;
  // For each row from the base: its share of the prior's weight, and its draw, sorted and from 0.
  const double* shares;
  const int* owners;
  double concentration;
  Key key;
  std::size_t first, draws;

  bool has_base() const { return from_base.count() > 0; }
};

// Some consecutive rows of the data or of the base. Their weights may be overwritten.
struct WeightedTile {
  bool from_base;
  std::size_t first, rows;
  double* weights;
};

// The weights of kLanes draws of a sample. A row from the base has weight in its own draw alone.
class DrawBlock {
 public:
  DrawBlock(const Sample& sample, std::size_t index);

  // The same weights each time, made afresh so that none is kept.
  void for_each_tile(const std::function<void(const WeightedTile&)>& visit);

  // For a solver that takes rows out of order: the data and then this block's rows from the base,
  // and kLanes weights for each. They last as long as the block.
  DesignRows all_rows();
  const double* all_weights();

  // The part of `out` that belongs to these draws.
  template <typename T>
  MatrixView<T> part_of(MatrixView<T> out) const {
    return out.row_block(first_, std::min(kLanes, sample_.draws - first_));
  }

 private:
  const Sample& sample_;
  std::size_t first_, first_base_, last_base_;
  Weights source_;
  double base_weights_[kLanes];
  std::vector<double> design_, y_, start_, weights_;
};

// `per_row` is roughly the nanoseconds that `solve` spends on a row.
void for_each_block(Host& host, const Sample& sample, double per_row,
                    const std::function<void(DrawBlock&)>& solve);

// `solve` also gets what `arrange` makes of the block's rows. With no prior all blocks share that.
template <typename Arrange, typename Solve>
void for_each_arranged_block(Host& host, const Sample& sample, double per_row,
                             const Arrange& arrange, const Solve& solve) {
  if (sample.has_base()) {
    return for_each_block(host, sample, per_row,
                          [&](DrawBlock& block) { solve(block, arrange(block.all_rows())); });
  }
  const auto shared = arrange(sample.data);
  for_each_block(host, sample, per_row, [&](DrawBlock& block) { solve(block, shared); });
}

}  // namespace bnp

#include "deviance_block.h"

#include <algorithm>

namespace bnp {

DevianceBlock::DevianceBlock(Deviance deviance, const Sample& sample, DrawBlock& block,
                             Dummies dummies, std::size_t size)
    : deviance_(deviance),
      sample_(sample),
      block_(block),
      dummies_(dummies),
      dense_(size - dummies.count),
      stride_(sample.data.design.rows),
      scores_((dummies.count + stride_) * kLanes),
      information_(dense_ * stride_ * kLanes),
      crosses_(dummies.count * stride_ * kLanes) {}

void DevianceBlock::evaluate(Host& host, const std::vector<double>& coefficients, bool moved) {
  for (std::vector<double>* sums : {&scores_, &information_, &crosses_}) {
    std::fill(sums->begin(), sums->end(), 0.0);
  }
  std::size_t tiles = 0;
  block_.for_each_tile([&](const WeightedTile& weighted) {
    if (tiles++ % tiles_between_checkpoints(dense_) == 0) host.checkpoint();
    add_tile(weighted, coefficients, moved);
  });
}

void DevianceBlock::add_tile(const WeightedTile& weighted, const std::vector<double>& coefficients,
                             bool moved) {
  const DesignRows& from = weighted.from_base ? sample_.from_base : sample_.data;
  const std::size_t first = weighted.first, apart = dummies_.count * kLanes;
  const RowTile tile = from.tile(first, weighted.rows);
  alignas(64) double terms[kRowsInTile * kLanes];
  routines().linear_predictors(tile, moved ? dense_ : 0, from.start + first,
                               coefficients.data() + apart, terms);
  for (std::size_t i = 0; apart > 0 && moved && i < tile.rows; ++i) {
    lanes_at(terms, i) +=
        from.design(dense_, first + i) * lanes_at(coefficients.data(), dummies_.of_row[first + i]);
  }
  deviance_.differentiate(from.y.column(first), tile.rows, terms, weighted.weights);

  const double one = 1;
  routines().add_products(terms, &one, 0, tile, dense_, scores_.data() + apart);
  for (std::size_t j = 0; j < dense_; ++j) {
    routines().add_products(weighted.weights, tile.values + j, stride_, tile, j + 1,
                            information_.data() + j * stride_ * kLanes);
  }
  for (std::size_t i = 0; apart > 0 && i < tile.rows; ++i) {
    const std::size_t dummy = dummies_.of_row[first + i];
    const double* value = &from.design(dense_, first + i);
    lanes_at(scores_.data(), dummy) += *value * lanes_at(terms, i);
    routines().add_products(weighted.weights + i * kLanes, value, 0, from.tile(first + i, 1),
                            dense_ + 1, crosses_.data() + dummy * stride_ * kLanes);
  }
}

void DevianceBlock::read(std::size_t lane, Eigen::VectorXd& score, Information& information) const {
  for (std::size_t j = 0; j < dummies_.count + dense_; ++j) score[j] = scores_[j * kLanes + lane];
  read_triangle(information_, dense_, stride_, lane, information.dense);
  information.diagonal.resize(dummies_.count);
  information.cross.resize(dense_, dummies_.count);
  for (std::size_t g = 0; g < dummies_.count; ++g) {
    const double* sums = crosses_.data() + g * stride_ * kLanes + lane;
    for (std::size_t j = 0; j < dense_; ++j) information.cross(j, g) = sums[j * kLanes];
    information.diagonal[g] = sums[dense_ * kLanes];
  }
}

}  // namespace bnp

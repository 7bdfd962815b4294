// The deviance of a generalised linear model under a block of weights.
#pragma once

#include <cstddef>
#include <vector>

#include "loss.h"
#include "newton.h"
#include "sample.h"

namespace bnp {

// The dummies of a factor share no row, so they cost no more than one column. The design then
// holds the other columns and, after them, the value of the row's own dummy. `of_row` says which of
// the `count` that is, from 0. They are the first coefficients.
struct Dummies {
  const int* of_row = nullptr;
  std::size_t count = 0;
};

class DevianceBlock : public BlockLoss {
 public:
  // A sample with `dummies` has no rows from a base. `size` includes them.
  DevianceBlock(Deviance deviance, const Sample& sample, DrawBlock& block, Dummies dummies,
                std::size_t size);

  void evaluate(Host& host, const std::vector<double>& coefficients, bool moved) override;
  void read(std::size_t lane, Eigen::VectorXd& score, Information& information) const override;

 private:
  void add_tile(const WeightedTile& weighted, const std::vector<double>& coefficients, bool moved);

  Deviance deviance_;
  const Sample& sample_;
  DrawBlock& block_;
  Dummies dummies_;
  std::size_t dense_, stride_;
  // `crosses_` has the products of each dummy with the rows of the design.
  std::vector<double> scores_, information_, crosses_;
};

}  // namespace bnp

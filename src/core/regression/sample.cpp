#include "sample.h"

namespace bnp {

DrawBlock::DrawBlock(const Sample& sample, std::size_t index)
    : sample_(sample),
      first_(index * kLanes),
      source_(sample.scheme, sample.key, sample.first / kLanes + index) {
  const auto row_of = [&](std::size_t draw) -> std::size_t {
    const int* end = sample.owners + sample.from_base.count();
    return std::lower_bound(sample.owners, end, static_cast<int>(draw)) - sample.owners;
  };
  first_base_ = row_of(first_);
  last_base_ = row_of(first_ + kLanes);
  draw_prior_weights(sample.concentration, sample.key, sample.first / kLanes + index,
                     base_weights_);
}

void DrawBlock::for_each_tile(const std::function<void(const WeightedTile&)>& visit) {
  alignas(64) double weights[kRowsInTile * kLanes];
  source_.rewind();
  const Blocks tiles{sample_.data.count(), kRowsInTile};
  for (std::size_t t = 0; t < tiles.count(); ++t) {
    source_.next(tiles.length(t), weights);
    visit({false, tiles.first(t), tiles.length(t), weights});
  }
  for (std::size_t row = first_base_; row < last_base_; row += kRowsInTile) {
    const std::size_t rows = std::min(kRowsInTile, last_base_ - row);
    std::fill_n(weights, rows * kLanes, 0.0);
    for (std::size_t i = 0; i < rows; ++i) {
      const std::size_t lane = sample_.owners[row + i] - first_;
      weights[i * kLanes + lane] = base_weights_[lane] * sample_.shares[row + i];
    }
    visit({true, row, rows, weights});
  }
}

DesignRows DrawBlock::all_rows() {
  const DesignRows &data = sample_.data, &base = sample_.from_base;
  const std::size_t count = data.count() + last_base_ - first_base_;
  const auto join = [&](std::vector<double>& to, const double* own, const double* other,
                        std::size_t height) {
    to.assign(own, own + height * data.count());
    to.insert(to.end(), other + height * first_base_, other + height * last_base_);
    return MatrixView<const double>{to.data(), height, count};
  };
  return {join(design_, data.design.data, base.design.data, data.design.rows),
          join(y_, data.y.data, base.y.data, data.y.rows),
          join(start_, data.start, base.start, 1).data};
}

const double* DrawBlock::all_weights() {
  weights_.clear();
  weights_.reserve((sample_.data.count() + last_base_ - first_base_) * kLanes);
  for_each_tile([&](const WeightedTile& tile) {
    weights_.insert(weights_.end(), tile.weights, tile.weights + tile.rows * kLanes);
  });
  return weights_.data();
}

void for_each_block(Host& host, const Sample& sample, double per_row,
                    const std::function<void(DrawBlock&)>& solve) {
  const std::size_t blocks = Blocks{sample.draws, kLanes}.count();
  const double rows = sample.data.count() + static_cast<double>(sample.from_base.count()) / blocks;
  host.run(blocks, 2e4 + sample.scheme.cost() + per_row * rows, [&](std::size_t index) {
    DrawBlock block(sample, index);
    solve(block);
  });
}

}  // namespace bnp

#include "hazards.h"

#include <algorithm>

#include "core/dirichlet/dirichlet.h"

namespace bnp {
namespace {

constexpr std::size_t kCellsInATile = 32;

// The progress of kLanes draws through the cells.
class Walk {
 public:
  Walk(const std::vector<int>& marks, const std::vector<double>& probabilities, HazardDraws out)
      : marks_(marks), probabilities_(probabilities), out_(out) {
    std::fill_n(survival_, kLanes, 1.0);
    record(0);
  }

  void step(std::size_t cell, double position, const double* hazard, const double* complement) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      moment_[lane] += survival_[lane] * hazard[lane] * position;
      survival_[lane] *= complement[lane];
    }
    for (std::size_t lane = 0; lane < out_.reached.rows && !probabilities_.empty(); ++lane) {
      std::size_t& next = next_probability_[lane];
      while (next < probabilities_.size() && survival_[lane] <= 1 - probabilities_[next]) {
        out_.reached(lane, next++) = static_cast<int>(cell + 1);
      }
    }
    record(cell + 1);
  }

  bool finished() const {
    const auto done = [this](std::size_t next) { return next == probabilities_.size(); };
    return next_mark_ == marks_.size() &&
           std::all_of(next_probability_, next_probability_ + out_.reached.rows, done);
  }

 private:
  void record(std::size_t cells) {
    for (; next_mark_ < marks_.size() && marks_[next_mark_] == static_cast<int>(cells);
         ++next_mark_) {
      std::copy_n(survival_, out_.survival.rows, out_.survival.column(next_mark_));
      std::copy_n(moment_, out_.moment.rows, out_.moment.column(next_mark_));
    }
  }

  const std::vector<int>& marks_;
  const std::vector<double>& probabilities_;
  HazardDraws out_;
  double survival_[kLanes], moment_[kLanes] = {};
  std::size_t next_mark_ = 0, next_probability_[kLanes] = {};
};

}  // namespace

void draw_hazards(Host& host, Key key, Hazards hazards, const std::vector<int>& marks,
                  const std::vector<double>& probabilities, HazardDraws out) {
  const Blocks blocks{out.survival.rows, kLanes}, tiles{hazards.cells, kCellsInATile};
  host.run(blocks.count(), 150.0 * hazards.cells, [&](std::size_t block) {
    const std::size_t first = blocks.first(block), rows = blocks.length(block);
    Walk walk(marks, probabilities,
              {out.survival.row_block(first, rows), out.moment.row_block(first, rows),
               out.reached.row_block(first, rows)});
    Random random(key, block);
    DirichletSampler sampler;
    double shapes[2 * kCellsInATile * kLanes], shares[2 * kCellsInATile * kLanes];
    for (std::size_t tile = 0; tile < tiles.count() && !walk.finished(); ++tile) {
      if (tile % 256 == 255) host.checkpoint();
      const std::size_t start = tiles.first(tile), cells = tiles.length(tile),
                        pairs = cells * kLanes;
      for (std::size_t j = 0; j < cells; ++j) {
        std::fill_n(shapes + j * kLanes, kLanes, hazards.inside[start + j]);
        std::fill_n(shapes + pairs + j * kLanes, kLanes, hazards.beyond[start + j]);
      }
      sampler.draw(random, shapes, false, {shares, pairs, 2});
      for (std::size_t j = 0; j < cells; ++j) {
        walk.step(start + j, hazards.positions[start + j], shares + j * kLanes,
                  shares + pairs + j * kLanes);
      }
    }
  });
}

}  // namespace bnp

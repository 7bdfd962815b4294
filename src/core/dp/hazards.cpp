#include "hazards.h"

#include <algorithm>
#include <memory>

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

  void step(std::size_t cell, double position, const double* __restrict hazard,
            const double* __restrict complement) {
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

  void record(std::size_t cells) {
    for (; next_mark_ < marks_.size() && marks_[next_mark_] == static_cast<int>(cells);
         ++next_mark_) {
      std::copy_n(survival_, out_.survival.rows, out_.survival.column(next_mark_));
      std::copy_n(moment_, out_.moment.rows, out_.moment.column(next_mark_));
    }
  }

 private:
  const std::vector<int>& marks_;
  const std::vector<double>& probabilities_;
  HazardDraws out_;
  double survival_[kLanes], moment_[kLanes] = {};
  std::size_t next_mark_ = 0, next_probability_[kLanes] = {};
};

// Replaces the weight of each entry by the share of those at risk that outlives it.
void to_complements(const Entries& entries, double* weights) {
  double later[kLanes] = {}, own[kLanes], first[kLanes];
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    first[lane] = std::max(weights[entries.weights.front() * kLanes + lane], 1e-200);
  }
  for (std::size_t j = entries.weights.size(); j-- > 0;) {
    double* stored = weights + entries.weights[j] * kLanes;
    double kept[kLanes];
    std::copy_n(stored, kLanes, own);
    if (entries.events[j] < 0) {
      // Where nobody is left at risk, only rounding is.
      for (std::size_t i = 0; i < kLanes; ++i) {
        later[i] = later[i] - own[i] > 1e-11 * later[i] ? later[i] - own[i] : 0;
      }
      continue;
    }
    if (entries.events[j]) {
      for (std::size_t i = 0; i < kLanes; ++i) kept[i] = later[i] / (later[i] + own[i]);
      std::copy_n(kept, kLanes, stored);
    } else if (entries.envelope) {
      for (std::size_t i = 0; i < kLanes; ++i) {
        kept[i] = later[i] * (later[i] + own[i] + first[i]) /
                  ((later[i] + first[i]) * (later[i] + own[i]));
      }
      std::copy_n(kept, kLanes, stored);
    }
    for (std::size_t i = 0; i < kLanes; ++i) later[i] += own[i];
  }
}

void walk_entries(Weights observed, Random& prior, const Entries& entries, double* weights,
                  Walk& walk) {
  observed.next(entries.observed.size, weights);
  for (std::size_t j = 0; j < entries.shapes.size(); ++j) {
    prior.gamma(entries.shapes[j], kLanes, weights + (entries.observed.size + j) * kLanes);
  }
  to_complements(entries, weights);
  for (std::size_t j = 0; j < entries.weights.size() && !walk.finished(); ++j) {
    if (entries.events[j] <= 0 && !entries.envelope) {
      walk.record(j + 1);
      continue;
    }
    double hazard[kLanes], complement[kLanes];
    std::copy_n(weights + entries.weights[j] * kLanes, kLanes, complement);
    for (std::size_t lane = 0; lane < kLanes; ++lane) hazard[lane] = 1 - complement[lane];
    walk.step(j, entries.positions[j], hazard, complement);
  }
}

// `before` cells have been walked already.
void walk_hazards(Host& host, Random& random, Hazards hazards, std::size_t before, Walk& walk) {
  const Blocks tiles{hazards.cells, kCellsInATile};
  DirichletSampler sampler;
  double shapes[2 * kCellsInATile * kLanes], shares[2 * kCellsInATile * kLanes];
  for (std::size_t tile = 0; tile < tiles.count() && !walk.finished(); ++tile) {
    if (tile % 256 == 255) host.checkpoint();
    const std::size_t start = tiles.first(tile), cells = tiles.length(tile), pairs = cells * kLanes;
    for (std::size_t j = 0; j < cells; ++j) {
      std::fill_n(shapes + j * kLanes, kLanes, hazards.inside[start + j]);
      std::fill_n(shapes + pairs + j * kLanes, kLanes, hazards.beyond[start + j]);
    }
    sampler.draw(random, shapes, false, {shares, pairs, 2});
    for (std::size_t j = 0; j < cells; ++j) {
      walk.step(before + start + j, hazards.positions[start + j], shares + j * kLanes,
                shares + pairs + j * kLanes);
    }
  }
}

}  // namespace

void draw_hazards(Host& host, Key key, const Entries& entries, Hazards hazards,
                  const std::vector<int>& marks, const std::vector<double>& probabilities,
                  HazardDraws out) {
  const std::size_t before = entries.weights.size();
  // Several blocks share a task, and so the memory for their weights.
  const Blocks blocks{out.survival.rows, kLanes}, tasks{blocks.count(), before > 0 ? 8u : 1u};
  const double cost =
      (150.0 * hazards.cells + 26.0 * before + entries.observed.cost()) * tasks.size;
  host.run(tasks.count(), cost, [&](std::size_t task) {
    const std::unique_ptr<double[]> weights(new double[before * kLanes]);
    for (std::size_t k = 0; k < tasks.length(task); ++k) {
      if (k > 0) host.checkpoint();
      const std::size_t block = tasks.first(task) + k, first = blocks.first(block),
                        rows = blocks.length(block);
      Walk walk(marks, probabilities,
                {out.survival.row_block(first, rows), out.moment.row_block(first, rows),
                 out.reached.row_block(first, rows)});
      Random random(key, block);
      if (before > 0) {
        walk_entries(Weights(entries.observed, key, block, blocks.count() + block), random, entries,
                     weights.get(), walk);
      }
      walk_hazards(host, random, hazards, before, walk);
    }
  });
}

}  // namespace bnp

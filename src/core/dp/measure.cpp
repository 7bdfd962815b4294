#include "measure.h"

#include <algorithm>
#include <numeric>

#include "core/math/search.h"
#include "sticks.h"

namespace bnp {
namespace {

constexpr std::size_t kAtomsBetweenCheckpoints = 1 << 16;

}  // namespace

MeasureDraws::MeasureDraws(Host& host, Key key, Masses masses, double tolerance, std::size_t first,
                           std::size_t count)
    : host_(host), masses_(masses), sticks_(count), base_weights_(count) {
  for (std::size_t draw = 0; draw < count; ++draw) streams_.emplace_back(key, first + draw);
  if (masses.concentration == 0) return;
  const Sticks unbroken(masses.concentration, tolerance);
  host.run(count, 3 * unbroken.expected_count(), [&](std::size_t draw) {
    // The prior has streams of its own, so that the observations' weights do not depend on it.
    Random random(key, kPriorStreams + first + draw);
    base_weights_[draw] = 1;
    if (masses.size > 0) random.gamma(masses.concentration, 1, &base_weights_[draw]);
    Sticks sticks = unbroken;
    double piece[Sticks::kLongestPiece];
    while (const std::size_t length = sticks.next(random, piece)) {
      sticks_[draw].insert(sticks_[draw].end(), piece, piece + length);
      if (sticks_[draw].size() > kAtomsBetweenCheckpoints) host.checkpoint();
    }
  });
}

void MeasureDraws::write(const std::vector<double*>& weights) {
  host_.run(weights.size(), 2.0 * length(0), [&](std::size_t draw) {
    Random& random = streams_[draw];
    double* out = weights[draw];
    const double base = base_weights_[draw];
    double total = base;
    const Blocks blocks{masses_.size, kAtomsBetweenCheckpoints};
    for (std::size_t block = 0; block < blocks.count(); ++block) {
      if (block > 0) host_.checkpoint();
      const std::size_t first = blocks.first(block), size = blocks.length(block);
      random.raised_gamma(masses_.counts + first, size, out + first);
      total += routines().sum(out + first, size);
    }
    routines().scale(out, masses_.size, 1 / total);
    std::copy(sticks_[draw].begin(), sticks_[draw].end(), out + masses_.size);
    routines().scale(out + masses_.size, sticks_[draw].size(), base / total);
  });
}

std::size_t draw_urn(Host& host, Key key, Masses masses, MatrixView<int> out) {
  std::vector<double> running(masses.size);
  std::partial_sum(masses.counts, masses.counts + masses.size, running.begin());
  const double observed = masses.size > 0 ? running.back() : 0;
  const bool untied = observed == masses.size;

  // Within a row, fresh atoms are first numbered -1, -2, and so on.
  std::vector<std::size_t> fresh(out.rows);
  const Blocks blocks{out.rows, kLanes * (1 + 256 / out.columns)};
  host.run(blocks.count(), 10.0 * blocks.size * out.columns, [&](std::size_t block) {
    Random random(key, block);
    const std::size_t first = blocks.first(block), last = first + blocks.length(block);
    for (std::size_t step = 0; step < out.columns; ++step) {
      if (step % 1024 == 1023) host.checkpoint();
      const double total = step + observed + masses.concentration;
      for (std::size_t row = first; row < last; ++row) {
        const double ball = random.uniform() * total;
        if (ball < step) {
          out(row, step) = out(row, static_cast<std::size_t>(ball));
        } else if (ball < step + observed || masses.concentration == 0) {
          const std::size_t atom = untied ? static_cast<std::size_t>(ball - step)
                                          : count_below(running.data(), masses.size, ball - step);
          out(row, step) = 1 + static_cast<int>(std::min(atom, masses.size - 1));
        } else {
          out(row, step) = -static_cast<int>(++fresh[row]);
        }
      }
    }
  });

  std::partial_sum(fresh.begin(), fresh.end(), fresh.begin());
  for (std::size_t step = 0; step < out.columns && fresh.back() > 0; ++step) {
    for (std::size_t row = 0; row < out.rows; ++row) {
      int& atom = out(row, step);
      if (atom < 0) atom += static_cast<int>(masses.size + fresh[row] + 1);
    }
  }
  return fresh.back();
}

}  // namespace bnp

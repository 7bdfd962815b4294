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
    : host_(host), masses_(masses), key_(key), first_(first), sticks_(count), base_weights_(count) {
  if (masses.concentration == 0) return;
  const Sticks unbroken(masses.concentration, tolerance);
  host.run(count, 3 * unbroken.expected_count(), [&](std::size_t draw) {
    // The prior has streams of its own, so that the observations' weights do not depend on it.
    Random random(key, kPriorStreams + first + draw);
    base_weights_[draw] = 1;
    if (masses.observed.size > 0) random.gamma(masses.concentration, 1, &base_weights_[draw]);
    Sticks sticks = unbroken;
    double piece[Sticks::kLongestPiece];
    while (const std::size_t length = sticks.next(random, piece)) {
      sticks_[draw].insert(sticks_[draw].end(), piece, piece + length);
      if (sticks_[draw].size() > kAtomsBetweenCheckpoints) host.checkpoint();
    }
  });
}

void MeasureDraws::write(const std::vector<double*>& weights) {
  host_.run(weights.size(), 1.75 * length(0) + masses_.observed.cost() / kLanes,
            [&](std::size_t draw) {
              double* out = weights[draw];
              const double base = base_weights_[draw];
              draw_weights(masses_.observed, key_, first_ + draw, out);
              const double total = base + routines().sum(out, masses_.observed.size);
              routines().scale(out, masses_.observed.size, 1 / total);
              std::copy(sticks_[draw].begin(), sticks_[draw].end(), out + masses_.observed.size);
              routines().scale(out + masses_.observed.size, sticks_[draw].size(), base / total);
            });
}

std::size_t draw_urn(Host& host, Key key, Masses masses, MatrixView<int> out) {
  std::vector<double> running(masses.observed.size);
  std::partial_sum(masses.observed.counts, masses.observed.counts + masses.observed.size,
                   running.begin());
  const double observed = masses.observed.size > 0 ? running.back() : 0;
  const bool untied = observed == masses.observed.size;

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
          const std::size_t atom =
              untied ? static_cast<std::size_t>(ball - step)
                     : count_below(running.data(), masses.observed.size, ball - step);
          out(row, step) = 1 + static_cast<int>(std::min(atom, masses.observed.size - 1));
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
      if (atom < 0) atom += static_cast<int>(masses.observed.size + fresh[row] + 1);
    }
  }
  return fresh.back();
}

}  // namespace bnp

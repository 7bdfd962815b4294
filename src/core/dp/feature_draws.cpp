#include "feature_draws.h"

#include <algorithm>

#include "sticks.h"

namespace bnp {
namespace {

// The weights of this many atoms, for kLanes draws, fit in the first-level cache.
constexpr std::size_t kTile = 128;
constexpr std::size_t kTilesBetweenCheckpoints = 256;

void evaluate(const Features& features, const Feature& feature, MatrixView<const double> atoms,
              double* out) {
  const double* x = atoms.column(feature.column);
  const double* y = atoms.column(feature.other_column);
  const double x_centre = features.centre[feature.column];
  const double y_centre = features.centre[feature.other_column];
  const double x_factor = 1 / features.unit[feature.column];
  const double y_factor = 1 / features.unit[feature.other_column];
  const double threshold = feature.threshold;
  const auto each = [&](const auto& function) {
    for (std::size_t i = 0; i < atoms.rows; ++i) out[i] = function(x[i], y[i]);
  };
  switch (feature.kind) {
    case Feature::Kind::value:
      return each([=](double a, double) { return (a - x_centre) * x_factor; });
    case Feature::Kind::product:
      return each([=](double a, double b) {
        return ((a - x_centre) * x_factor) * ((b - y_centre) * y_factor);
      });
    case Feature::Kind::at_most:
      return each([=](double a, double) { return a <= threshold; });
    case Feature::Kind::above:
      return each([=](double a, double) { return a > threshold; });
    case Feature::Kind::capped:
      return each([=](double a, double) { return (std::min(a, threshold) - x_centre) * x_factor; });
  }
}

// Unnormalised sums over the observed atoms for up to kLanes draws, and their total weights.
void sum_observed(Host& host, Weights source, MatrixView<const double> atoms,
                  const Features& features, MatrixView<double> out, double* totals) {
  alignas(64) double weights[kTile * kLanes], values[kTile], total[kLanes] = {};
  std::vector<double> sums(out.columns * kLanes);
  const Blocks tiles{atoms.rows, kTile};
  for (std::size_t tile = 0; tile < tiles.count(); ++tile) {
    if ((tile + 1) % (1 + kTilesBetweenCheckpoints / out.columns) == 0) host.checkpoint();
    const std::size_t first = tiles.first(tile), size = tiles.length(tile);
    source.next(size, weights);
    routines().add_weights(weights, size, total);
    for (std::size_t j = 0; j < out.columns; ++j) {
      evaluate(features, features.list[j], atoms.row_block(first, size), values);
      routines().accumulate(weights, values, size, sums.data() + j * kLanes);
    }
  }
  for (std::size_t j = 0; j < out.columns; ++j) {
    std::copy_n(sums.data() + j * kLanes, out.rows, out.column(j));
  }
  std::copy_n(total, out.rows, totals);
}

// Observations from the base, drawn ahead in batches: a call into R is dear.
class AtomSupply {
 public:
  AtomSupply(const BaseSampler& base, std::size_t columns, double expected)
      : base_(base),
        columns_(columns),
        rows_(static_cast<std::size_t>(std::min(expected, base.thread_safe ? 512.0 : 32768.0))),
        used_(rows_),
        atoms_(rows_ * columns) {}

  // At least one row, and at most `wanted`.
  MatrixView<const double> take(Random& random, std::size_t wanted) {
    if (used_ == rows_) {
      base_.draw(random, {atoms_.data(), rows_, columns_});
      used_ = 0;
    }
    const MatrixView<const double> taken{atoms_.data() + used_, std::min(wanted, rows_ - used_),
                                         columns_, rows_};
    used_ += taken.rows;
    return taken;
  }

 private:
  const BaseSampler& base_;
  std::size_t columns_, rows_, used_;
  std::vector<double> atoms_;
};

// Adds one draw from the prior, scaled to a total of `weight`, to the first row of `out`.
void add_sticks(Host& host, Random& random, Sticks sticks, AtomSupply& supply, double weight,
                const Features& features, MatrixView<double> out) {
  alignas(64) double weights[Sticks::kLongestPiece], values[Sticks::kLongestPiece];
  for (std::size_t piece = 1; const std::size_t length = sticks.next(random, weights); ++piece) {
    if (piece % 8 == 0) host.checkpoint();
    for (std::size_t done = 0; done < length;) {
      const MatrixView<const double> atoms = supply.take(random, length - done);
      for (std::size_t j = 0; j < out.columns; ++j) {
        evaluate(features, features.list[j], atoms, values);
        out(0, j) += weight * routines().dot(weights + done, values, atoms.rows);
      }
      done += atoms.rows;
    }
  }
}

}  // namespace

void draw_features(Host& host, Key key, MatrixView<const double> atoms, const Scheme& scheme,
                   double concentration, const BaseSampler& base, double tolerance,
                   const Features& features, MatrixView<double> out) {
  std::vector<double> totals(out.rows);
  const Blocks blocks{out.rows, kLanes};
  host.run(blocks.count(), 200 + scheme.cost() + atoms.rows * out.columns, [&](std::size_t block) {
    const std::size_t first = blocks.first(block);
    sum_observed(host, Weights(scheme, key, block), atoms, features,
                 out.row_block(first, blocks.length(block)), totals.data() + first);
  });

  if (concentration > 0) {
    const Sticks sticks(concentration, tolerance);
    const Blocks groups{out.rows, base.thread_safe ? kLanes : 4 * kLanes};
    const double atoms_in_group = sticks.expected_count() * groups.size;
    host.run(groups.count(), base.thread_safe ? 5 * atoms_in_group : 0, [&](std::size_t group) {
      Random random(key, 2 * group + 1);
      AtomSupply supply(base, atoms.columns, atoms_in_group);
      std::vector<double> weights(groups.length(group), 1.0);
      if (atoms.rows > 0) random.gamma(concentration, weights.size(), weights.data());
      for (std::size_t i = 0; i < weights.size(); ++i) {
        const std::size_t draw = groups.first(group) + i;
        add_sticks(host, random, sticks, supply, weights[i], features, out.row_block(draw, 1));
        totals[draw] += weights[i];
      }
    });
  }

  for (std::size_t j = 0; j < out.columns; ++j) {
    for (std::size_t draw = 0; draw < out.rows; ++draw) out(draw, j) /= totals[draw];
  }
}

}  // namespace bnp

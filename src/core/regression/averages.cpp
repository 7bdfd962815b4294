#include "averages.h"

#include "cox.h"

namespace bnp {
namespace {

std::vector<double> as_lanes(MatrixView<const double> changes) {
  std::vector<double> lanes(changes.columns * kLanes);
  for (std::size_t j = 0; j < changes.columns; ++j) {
    std::copy_n(changes.column(j), changes.rows, lanes.begin() + j * kLanes);
  }
  return lanes;
}

// `predict` turns the linear predictors of some rows into one column of a scenario.
template <typename Predict>
void average_block(Host& host, DrawBlock& block, const std::vector<Scenario>& scenarios,
                   const std::vector<double>& coefficients, const Predict& predict,
                   MatrixView<double> out) {
  const std::size_t each = out.columns / scenarios.size();
  std::vector<Lanes> sums(out.columns, Lanes::Zero());
  Lanes total = Lanes::Zero();
  block.for_each_tile([&](const WeightedTile& tile) {
    if (tile.first % (16 * kRowsInTile) == 0) host.checkpoint();
    alignas(64) double predictors[kRowsInTile * kLanes], values[kRowsInTile * kLanes];
    for (std::size_t i = 0; i < tile.rows; ++i) total += lanes_at(tile.weights, i);
    for (std::size_t s = 0; s < scenarios.size(); ++s) {
      const DesignRows& rows = tile.from_base ? scenarios[s].from_base : scenarios[s].data;
      routines().linear_predictors(rows.tile(tile.first, tile.rows), coefficients.size() / kLanes,
                                   rows.start + tile.first, coefficients.data(), predictors);
      for (std::size_t k = 0; k < each; ++k) {
        std::copy_n(predictors, tile.rows * kLanes, values);
        predict(rows, tile, k, values);
        for (std::size_t i = 0; i < tile.rows; ++i) {
          sums[s * each + k] += lanes_at(tile.weights, i) * lanes_at(values, i);
        }
      }
    }
  });
  const MatrixView<double> part = block.part_of(out);
  for (std::size_t k = 0; k < out.columns; ++k) {
    for (std::size_t lane = 0; lane < part.rows; ++lane) {
      part(lane, k) = sums[k][lane] / total[lane];
    }
  }
}

}  // namespace

void average_means(Host& host, const Sample& sample, Deviance deviance,
                   const std::vector<Scenario>& scenarios, MatrixView<const double> changes,
                   MatrixView<double> out) {
  const auto predict = [&](const DesignRows&, const WeightedTile& tile, std::size_t,
                           double* values) { deviance.valid_means(values, tile.rows * kLanes); };
  for_each_block(host, sample, (30.0 + changes.columns) * out.columns, [&](DrawBlock& block) {
    average_block(host, block, scenarios, as_lanes(block.part_of(changes)), predict, out);
  });
}

void average_survival(Host& host, const Sample& sample, const std::vector<double>& times,
                      std::size_t strata, const std::vector<Scenario>& scenarios,
                      MatrixView<const double> changes, MatrixView<double> out) {
  const auto solve = [&](DrawBlock& block, const RiskSets& sets) {
    const std::vector<double> coefficients = as_lanes(block.part_of(changes));
    const std::vector<double> hazards =
        PartialLikelihood(sets, changes.columns, block.all_weights())
            .cumulative_hazards(host, coefficients, times, strata);
    const auto predict = [&](const DesignRows& rows, const WeightedTile& tile, std::size_t time,
                             double* values) {
      routines().exp(values, tile.rows * kLanes);
      for (std::size_t i = 0; i < tile.rows; ++i) {
        const auto stratum = static_cast<std::size_t>(spell_of(rows, tile.first + i).stratum) - 1;
        lanes_at(values, i) = -lanes_at(values, i).min(1e300) *
                              lanes_at(hazards.data(), stratum * times.size() + time);
      }
      routines().exp(values, tile.rows * kLanes);
    };
    average_block(host, block, scenarios, coefficients, predict, out);
  };
  const auto arrange = [](const DesignRows& rows) { return RiskSets(rows); };
  for_each_arranged_block(host, sample, 100 + 50.0 * out.columns, arrange, solve);
}

}  // namespace bnp

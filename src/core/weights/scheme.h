// The one source of the observations' random weights, for every statistic and estimator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/random/random.h"

namespace bnp {

// Each unit has a random multiplier, whose mean is its count. A row's weight is its unit's
// multiplier times its own scale. The arrays belong to the caller.
struct Scheme {
  // Whole numbers, one for each unit.
  const double* counts = nullptr;
  std::size_t unit_count = 0;

  // The unit of each row, from 0. If null, each row is a unit, and no multiplier is stored.
  const int* units = nullptr;
  // Null for 1.
  const double* scales = nullptr;

  // With no strata the multipliers are independent, and Gamma(count). Otherwise each stratum is a
  // run of units, which share its total count in Dirichlet(count * shape) proportions. An infinite
  // shape fixes them. Strata need `units`.
  const int* stratum_ends = nullptr;
  const double* shapes = nullptr;
  std::size_t strata = 0;

  // Unless this is null, each weight is the sum over a run of one or more rows. Pools need `units`.
  const int* pool_ends = nullptr;
  // The number of weights: rows, or pools.
  std::size_t size = 0;

  // Schemes with the same units and this key get the same multipliers, whatever draws them.
  std::optional<Key> shared_key;

  // Roughly the nanoseconds for a block of draws.
  double cost() const;
};

// The weights of draws block * kLanes, ..., in the order of the rows. They depend on the key and
// the block alone, so every consumer of one key meets the same weights.
class Weights {
 public:
  // Odd streams are left to the prior.
  Weights(const Scheme& scheme, Key key, std::size_t block)
      : Weights(scheme, key, block, 2 * block) {}
  Weights(const Scheme& scheme, Key key, std::size_t block, std::uint64_t stream);

  // Writes the next `count` weights, as out[row * kLanes + draw]. They are not normalised. Every
  // `count` but the last must be a multiple of kRun.
  void next(std::size_t count, double* out);
  // Goes back to the first row, and gives the same weights again.
  void rewind();

  static constexpr std::size_t kRun = 64;

 private:
  const Scheme& scheme_;
  Random start_, random_;
  std::vector<double> multipliers_;
  std::size_t at_ = 0;
};

// The weights of one draw, in double precision, for a consumer that cannot take a block. They are
// not those of any block.
void draw_weights(const Scheme& scheme, Key key, std::size_t draw, double* out);

// The total weight of a prior's atoms in each draw of a block, on the scale of Weights.
void draw_prior_weights(double concentration, Key key, std::size_t block, double* out);

}  // namespace bnp

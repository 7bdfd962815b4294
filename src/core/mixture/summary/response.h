// The law of one column given the rest of each row of a tile, in one draw of the mixture.
#pragma once

#include <vector>

#include "core/mixture/model.h"
#include "core/mixture/tile.h"

namespace bnp {

class ResponseLaws {
 public:
  ResponseLaws(const KernelSettings& settings, const CurveRequest& request, Tile& tile);

  void clear() { atoms_ = 0; }
  // Call this for each atom, just after it has filled its row of the tile.
  void add(const AtomParts& atom);
  // The requested curve, for the tile's rows at each column of the request in turn.
  void evaluate(double* out, std::size_t stride);

 private:
  // Moves the chances of the point masses from the tile's weights to `masses_`.
  void separate_masses();
  LaneMixtures continuous() { return {tile_.row(0), means_.data(), roots_.data(), atoms_, width_}; }
  void tails(std::size_t column, double* out);
  void quantiles(std::size_t column, double* out);
  void means(double* out);
  double of_count(std::size_t i, double at);

  const KernelSettings& settings_;
  const CurveRequest& request_;
  const Response& response_;
  Tile& tile_;
  const std::size_t width_;
  std::size_t atoms_ = 0;
  // A row of lanes for each column of the request: as given, and on the core's scale.
  std::vector<double> at_, core_at_;
  // For each atom. A count's `roots_` are its parameters.
  std::vector<double> means_, roots_;
  std::vector<const double*> chances_;
  // A row of lanes for each point mass.
  std::vector<double> masses_;
};

}  // namespace bnp

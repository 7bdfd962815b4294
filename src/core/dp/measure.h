// Whole draws of the random distribution, and of observations from it. The atoms may be of any
// kind, so these deal in weights and indices alone.
#pragma once

#include <cstddef>
#include <vector>

#include "core/matrix_view.h"
#include "core/parallel/host.h"
#include "core/weights/scheme.h"

namespace bnp {

// The index of the first random stream of a prior, past those of any observations.
constexpr std::uint64_t kPriorStreams = std::uint64_t{1} << 48;

// How a Dirichlet process divides its measure between the base and the observed atoms.
struct Masses {
  double concentration;
  Scheme observed;
};

// Draws first, ..., first + count - 1. Each has a weight for every observed atom, and then one for
// each of its own atoms from the base. It does not depend on which draws are made with it.
class MeasureDraws {
 public:
  MeasureDraws(Host& host, Key key, Masses masses, double tolerance, std::size_t first,
               std::size_t count);

  std::size_t length(std::size_t draw) const {
    return masses_.observed.size + sticks_[draw].size();
  }
  void write(const std::vector<double*>& weights);

 private:
  Host& host_;
  Masses masses_;
  Key key_;
  std::size_t first_;
  std::vector<std::vector<double>> sticks_;
  std::vector<double> base_weights_;
};

// A sequence of the urn in each row. Observed atoms are 1, ..., size, and fresh draws from the base
// are numbered on from there. Returns how many are fresh. The scheme must be plain counts.
std::size_t draw_urn(Host& host, Key key, Masses masses, MatrixView<int> out);

}  // namespace bnp

#pragma once

#include <vector>

#include "law.h"

namespace bnp {

// Exact variates from a continuous law whose quantiles are dear and whose density turns at most
// once. It picks one of many slices of equal mass, and rejects under the slice's higher end.
class SlicedSampler {
 public:
  explicit SlicedSampler(const Law& law);
  double draw(Random& random) const;

 private:
  const Law& law_;
  std::vector<double> edges_, log_heights_;
  std::size_t peak_;
};

}  // namespace bnp

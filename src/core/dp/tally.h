// Reduces observations to their distinct values, in order, and how often each was seen.
#pragma once

#include <cstddef>
#include <vector>

#include "core/law/law.h"
#include "core/parallel/host.h"

namespace bnp {

class Tally {
 public:
  // `counts` may be null, for once each. Values with a count of 0 are left out.
  Tally(Host& host, const double* x, const double* counts, std::size_t size);

  std::size_t distinct() const { return distinct_; }
  void write(double* values, double* counts) const;

 private:
  bool count_few_values(const double* x, const double* counts, std::size_t size);

  // One of the two holds the sorted observations.
  std::vector<double> plain_;
  std::vector<Atom> counted_;
  std::size_t distinct_ = 0;
};

}  // namespace bnp

#include "partition_prior.h"

namespace bnp {

PartitionPrior::PartitionPrior(std::size_t observations)
    : log_joins_(observations + 1), log_growths_(observations + 1) {
  for (std::size_t size = 0; size <= observations; ++size) {
    log_joins_[size] = std::log(size);
    if (size > 1) log_growths_[size] = log_growths_[size - 1] + log_joins_[size - 1];
  }
}

double PartitionPrior::log_growths(const Sizes& sizes) const {
  double sum = 0;
  for (const std::size_t size : sizes) sum += log_growth(size);
  return sum;
}

}  // namespace bnp

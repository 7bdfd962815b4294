#include "partition_prior.h"

#include <utility>

namespace bnp {

PartitionPrior::PartitionPrior(LawPointer concentration, std::size_t observations)
    : concentration_(std::move(concentration), kConcentrations), observations_(observations) {}

std::unique_ptr<PartitionPrior> PartitionPrior::clone() const {
  std::unique_ptr<PartitionPrior> prior = copy();
  prior->tabulate();
  return prior;
}

void PartitionPrior::set_discount(double discount) {
  forget_opens();
  if (std::exchange(discount_, discount) != discount && !log_joins_.empty()) tabulate();
}

void PartitionPrior::tabulate() {
  const std::size_t n = observations_;
  log_joins_.resize(n + 1, -kInfinity);
  log_growths_.resize(n + 1);
  for (std::size_t size = 1; size <= n; ++size) log_joins_[size] = 1 / (size - discount_);
  routines().negative_log(&log_joins_[1], n);
  for (std::size_t size = 2; size <= n; ++size)
    log_growths_[size] = log_growths_[size - 1] + log_joins_[size - 1];
}

void PartitionPrior::hold(Random& random, std::size_t clusters, double rate, const Take& take) {
  hold_empty(random, clusters, rate, take);
  holding_ = true;
  forget_opens();
}

void PartitionPrior::release() {
  if (holding_) forget_opens();
  holding_ = false;
}

double log_growths(const Sizes& sizes, double discount) {
  double sum = 0;
  for (const std::size_t size : sizes) sum += log_rising(1 - discount, size - 1);
  return sum;
}

std::size_t pick_by_logs(const std::vector<double>& logs, double uniform) {
  std::vector<double> weights = logs;
  log_sum(weights.data(), weights.size());
  double left = uniform * routines().sum(weights.data(), weights.size());
  std::size_t picked = 0;
  for (std::size_t i = 0; i < weights.size() && left >= 0; left -= weights[i++]) {
    if (weights[i] > 0) picked = i;
  }
  return picked;
}

}  // namespace bnp

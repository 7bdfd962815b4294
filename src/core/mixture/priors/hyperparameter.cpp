#include "hyperparameter.h"

#include <algorithm>
#include <cmath>

namespace bnp {
namespace {

// Some laws answer far faster in batches.
constexpr std::size_t kBatch = 256;
// The walk is uniform over this many posterior deviations, so that about half its steps are taken.
constexpr double kStrideWidth = 6;
// With the draw from the hyperprior, two leave the value nearly independent of its last.
constexpr int kStrides = 2;

}  // namespace

Hyperparameter::Hyperparameter(LawPointer hyperprior, Range ends)
    : hyperprior_(std::move(hyperprior)),
      ends_(ends),
      fixed_(hyperprior_->lowest() == hyperprior_->highest()),
      value_(representable(hyperprior_->quantile(0.5, Tail::lower))) {}

double Hyperparameter::representable(double value) const {
  return std::clamp(value, ends_.least, ends_.greatest);
}

double Hyperparameter::log_density() const {
  const double found = fixed_ ? 0 : hyperprior_->log_density(value_);
  return std::isfinite(found) ? found : 0;
}

// One step proposes from the hyperprior, which suits any, and the others walk on the log scale.
void Hyperparameter::update(Random& random, std::size_t clusters,
                            const std::function<double(double)>& log_likelihood) {
  if (fixed_) return;
  double current = log_likelihood(value_);
  const auto consider = [&](double proposal, double log_correction) {
    const double proposed = log_likelihood(proposal);
    if (!(std::log(random.uniform()) < proposed - current + log_correction)) return;
    value_ = proposal;
    current = proposed;
  };
  if (from_prior_.empty()) {
    from_prior_.resize(kBatch);
    // A law of the host's would draw from the host's generator, and not from this chain's stream.
    if (thread_safe()) {
      hyperprior_->sample(random, kBatch, from_prior_.data());
    } else {
      hyperprior_->Law::sample(random, kBatch, from_prior_.data());
    }
  }
  consider(representable(from_prior_.back()), 0);
  from_prior_.pop_back();
  if (hyperprior_->kind() != Law::Kind::continuous) return;
  const auto interior = [&](double x) { return x > ends_.least && x < ends_.greatest; };
  for (int step = 0; step < kStrides; ++step) {
    const double stride = (random.uniform() - 0.5) * kStrideWidth / std::sqrt(clusters);
    const double proposal = value_ * std::exp(stride);
    if (!interior(proposal) || !interior(value_)) continue;
    const double change = hyperprior_->log_density(proposal) - hyperprior_->log_density(value_);
    if (!std::isnan(change)) consider(proposal, change + stride);
  }
}

std::vector<Atom> Hyperparameter::nodes() const {
  std::vector<Atom> nodes;
  hyperprior_->discretise({-kInfinity, 1.0 / 64}, 1, nodes);
  for (Atom& node : nodes) node.value = representable(node.value);
  return nodes;
}

}  // namespace bnp

#include "partition_prior.h"

#include <algorithm>
#include <cmath>

namespace bnp {
namespace {

// Vague hyperpriors have mass where a double has none. So far out, no partition can tell.
double representable(double concentration) { return std::clamp(concentration, 1e-300, 1e12); }

}  // namespace

DirichletPrior::DirichletPrior(LawPointer hyperprior, std::size_t observations)
    : hyperprior_(std::move(hyperprior)),
      observations_(observations),
      fixed_(hyperprior_->lowest() == hyperprior_->highest()),
      concentration_(representable(hyperprior_->quantile(0.5, Tail::lower))),
      log_concentration_(std::log(concentration_)),
      log_normaliser_(log_normaliser(concentration_)),
      log_sizes_(observations + 1),
      log_growths_(observations + 1) {
  for (std::size_t size = 0; size <= observations; ++size) {
    log_sizes_[size] = std::log(size);
    if (size > 1) log_growths_[size] = log_growths_[size - 1] + log_sizes_[size - 1];
  }
}

double DirichletPrior::log_normaliser(double concentration) const {
  return log_rising(concentration, observations_);
}

void DirichletPrior::consider(Random& random, double proposal, double log_correction,
                              std::size_t clusters) {
  const double log_proposal = std::log(proposal), normaliser = log_normaliser(proposal);
  const double log_ratio =
      clusters * (log_proposal - log_concentration_) - normaliser + log_normaliser_;
  if (std::log(random.uniform()) >= log_ratio + log_correction) return;
  concentration_ = proposal;
  log_concentration_ = log_proposal;
  log_normaliser_ = normaliser;
}

// Metropolis steps: one from the hyperprior, which suits any, and a walk on the log scale.
void DirichletPrior::update(Random& random, std::size_t clusters) {
  if (fixed_) return;
  if (from_prior_.empty()) {
    from_prior_.resize(256);
    // A law of the host's would draw from the host's generator, and not from this chain's stream.
    if (hyperprior_->thread_safe()) {
      hyperprior_->sample(random, from_prior_.size(), from_prior_.data());
    } else {
      hyperprior_->Law::sample(random, from_prior_.size(), from_prior_.data());
    }
  }
  consider(random, representable(from_prior_.back()), 0, clusters);
  from_prior_.pop_back();
  if (hyperprior_->kind() != Law::Kind::continuous) return;
  for (int step = 0; step < 2; ++step) {
    const double stride = (random.uniform() - 0.5) * 6 / std::sqrt(clusters);
    const double proposal = concentration_ * std::exp(stride);
    // The two ends stand for all the mass beyond them, so the walk neither reaches nor leaves them.
    const auto interior = [](double c) {
      return c > representable(0) && c < representable(kInfinity);
    };
    if (!interior(proposal) || !interior(concentration_)) continue;
    const double change =
        hyperprior_->log_density(proposal) - hyperprior_->log_density(concentration_);
    if (!std::isnan(change)) consider(random, proposal, change + stride, clusters);
  }
}

std::vector<Atom> concentration_nodes(const Law& concentration) {
  std::vector<Atom> nodes;
  concentration.discretise({-kInfinity, 1.0 / 64}, 1, nodes);
  for (Atom& node : nodes) node.value = representable(node.value);
  return nodes;
}

}  // namespace bnp

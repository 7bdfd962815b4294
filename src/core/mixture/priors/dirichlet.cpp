// The partition of a Dirichlet process (Antoniak 1974).
#include "hyperparameter.h"
#include "partition_prior.h"

namespace bnp {
namespace {

class Dirichlet final : public PartitionPrior {
 public:
  Dirichlet(LawPointer concentration, std::size_t observations)
      : PartitionPrior(observations), concentration_(std::move(concentration), kConcentrations) {}
  std::unique_ptr<PartitionPrior> clone() const override {
    return std::make_unique<Dirichlet>(*this);
  }

  void update(Random& random, const Sizes& sizes) override {
    concentration_.update(random, sizes.size(),
                          [&](double value) { return log_factor(value, sizes.size()); });
    forget_opens();
  }
  double log_probability(const Sizes& sizes) const override {
    return log_factor(concentration_.value(), sizes.size()) + log_growths(sizes) +
           concentration_.log_density();
  }
  PriorDraw save(Random&, std::size_t) const override { return {concentration_.value()}; }
  bool thread_safe() const override { return concentration_.thread_safe(); }

  // An empty held atom is exponential, with a rate that is log-uniform from 1 to 1 + rate.
  void hold(Random& random, double rate, const std::function<void(double)>& take) override {
    const auto gap = [&] { return -std::log(random.uniform()) / concentration_.value(); };
    for (double log_rate = gap(); log_rate < std::log1p(rate); log_rate += gap()) {
      take(-std::log(random.uniform()) * std::exp(-log_rate));
    }
  }
  double intensity() const override { return concentration_.value(); }

 private:
  double find_log_open(std::size_t) const override { return std::log(concentration_.value()); }
  double log_factor(double concentration, std::size_t clusters) const {
    return clusters * std::log(concentration) - log_rising(concentration, observations());
  }

  Hyperparameter concentration_;
};

}  // namespace

std::unique_ptr<PartitionPrior> dirichlet_prior(LawPointer concentration,
                                                std::size_t observations) {
  return std::make_unique<Dirichlet>(std::move(concentration), observations);
}

}  // namespace bnp

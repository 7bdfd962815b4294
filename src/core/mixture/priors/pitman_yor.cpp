// The partition of a Pitman-Yor process (Pitman and Yor 1997). At discount 0 it is a Dirichlet
// process's (Antoniak 1974).
#include "partition_prior.h"

namespace bnp {
namespace {

// At 1 every cluster would be a single row.
constexpr Range kDiscounts = {0, 1 - 1e-12};
// The concentration over a smaller discount could overflow, and no partition can tell it from 0.
constexpr double kLeastDiscount = 1e-100;

class PitmanYor final : public PartitionPrior {
 public:
  PitmanYor(LawPointer concentration, LawPointer discount, std::size_t observations)
      : PartitionPrior(std::move(concentration), observations),
        discount_(std::move(discount), kDiscounts) {
    set_discount(discount_.value());
  }
  std::unique_ptr<PartitionPrior> copy() const override {
    return std::make_unique<PitmanYor>(*this);
  }

  void update(Random& random, const Sizes& sizes) override {
    const std::size_t clusters = sizes.size();
    concentration_.update(random, clusters,
                          [&](double c) { return log_factor(c, discount(), clusters); });
    discount_.update(random, clusters, [&](double d) {
      return log_factor(concentration_.value(), d, clusters) + log_growths(sizes, d);
    });
    set_discount(discount_.value());
  }
  double log_probability(const Sizes& sizes) const override {
    return log_factor(concentration_.value(), discount(), sizes.size()) +
           log_growths(sizes, discount()) + concentration_.log_density() + discount_.log_density();
  }
  PriorDraw save(Random&, std::size_t) const override {
    return {concentration_.value(), discount(), kInfinity};
  }
  bool thread_safe() const override {
    return concentration_.thread_safe() && discount_.thread_safe();
  }
  double typical_strength() const override { return concentration_.value(); }

  std::vector<Atom> discount_nodes() const override { return discount_.nodes(); }
  std::vector<Strength> strength_nodes(double discount, std::size_t clusters) const override {
    if (nodes_.empty()) nodes_ = concentration_.nodes();
    std::vector<Strength> strengths;
    for (const Atom& node : nodes_) {
      strengths.push_back(
          {node.value, std::log(node.mass) + log_factor(node.value, discount, clusters)});
    }
    return strengths;
  }

  double log_birth(std::ptrdiff_t) const override { return log_birth_; }

 private:
  // V(K) is the mean of height^K under a gamma law. Given the height, the atoms are a generalised
  // gamma process (Pitman and Yor 1997, proposition 21). An empty held one is Gamma(1 - discount),
  // at a rate s from 1 to 1 + `rate` that has the intensity height * s^(discount - 1).
  void hold_empty(Random& random, std::size_t clusters, double rate, const Take& take) override {
    const double c = concentration_.value(), d = std::max(discount(), kLeastDiscount);
    const double height = d > kLeastDiscount ? d * random.gamma(c / d + clusters) : c;
    log_birth_ = std::log(height) - log_gamma(1 - d);
    held_log_open_ = std::log(height) + d * std::log1p(rate);
    const auto gap = [&] { return -std::log(random.uniform()) / height; };
    for (double at = gap(); at < std::expm1(d * std::log1p(rate)) / d; at += gap()) {
      take(random.gamma(1 - d) * std::exp(-std::log1p(d * at) / d));
    }
  }

  double find_log_open(std::size_t clusters) const override {
    return holding() ? held_log_open_ : std::log(concentration_.value() + clusters * discount());
  }

  double log_factor(double c, double d, std::size_t clusters) const {
    const double opened = d > kLeastDiscount
                              ? (clusters - 1) * std::log(d) + log_rising(c / d + 1, clusters - 1)
                              : (clusters - 1) * std::log(c);
    return opened - log_rising(c + 1, observations() - 1);
  }

  Hyperparameter discount_;
  double log_birth_ = 0, held_log_open_ = 0;
  mutable std::vector<Atom> nodes_;
};

}  // namespace

std::unique_ptr<PartitionPrior> pitman_yor_prior(LawPointer concentration, LawPointer discount,
                                                 std::size_t observations) {
  return std::make_unique<PitmanYor>(std::move(concentration), std::move(discount), observations);
}

}  // namespace bnp

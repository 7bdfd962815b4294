// A finite mixture with a prior on its number of components m, and Dirichlet weights of parameter c
// (Miller and Harrison 2018). Given m, it is a Pitman-Yor partition of strength c m and discount
// -c. The labels move with m summed out, since given m no cluster could open once all are in use.
#include <algorithm>

#include "partition_prior.h"

namespace bnp {
namespace {

// The rest of a sum is left out once it is surely below exp(-40) of a term, which is past rounding.
constexpr double kNegligible = 40;

// For each m, from 0.
struct Components {
  explicit Components(const std::vector<double>& log_masses)
      : logs(1, -kInfinity), log_factorials(1) {
    logs.insert(logs.end(), log_masses.begin(), log_masses.end());
    log_tails.assign(logs.size() + 1, -kInfinity);
    for (std::size_t m = logs.size(); m-- > 0;) log_tails[m] = log_add(log_tails[m + 1], logs[m]);
    for (std::size_t m = 1; m < logs.size(); ++m) log_factorials.push_back(log_gamma(m + 1));
  }

  std::vector<double> logs, log_tails, log_factorials;
};

// The terms of V(K) at one concentration.
class Series {
 public:
  Series(std::shared_ptr<const Components> components, double concentration,
         std::size_t observations)
      : components_(std::move(components)),
        concentration_(concentration),
        observations_(observations) {}

  double concentration() const { return concentration_; }

  // Of c^K m! / (m - K)! / (c m)_n, which has one peak in m.
  double log_chance(std::size_t m, std::size_t clusters) const {
    if (m >= log_risings_.size()) log_risings_.resize(m + 1, kNotANumber);
    if (std::isnan(log_risings_[m]))
      log_risings_[m] = log_rising(concentration_ * m, observations_);
    return clusters * log_concentration_ + components_->log_factorials[m] -
           components_->log_factorials[m - clusters] - log_risings_[m];
  }

  // For m from K on.
  std::vector<double> log_terms(std::size_t clusters) const {
    std::vector<double> terms;
    double top = -kInfinity, before = -kInfinity;
    for (std::size_t m = clusters; m < components_->logs.size(); ++m) {
      const double chance = log_chance(m, clusters);
      if (chance < before && chance + components_->log_tails[m] < top - kNegligible) break;
      terms.push_back(chance + components_->logs[m]);
      top = std::max(top, terms.back());
      before = chance;
    }
    return terms;
  }

  double log_factor(std::size_t clusters) const {
    std::vector<double> terms = log_terms(clusters);
    return terms.empty() ? -kInfinity : log_sum(terms.data(), terms.size());
  }

 private:
  std::shared_ptr<const Components> components_;
  double concentration_, log_concentration_ = std::log(concentration_);
  std::size_t observations_;
  mutable std::vector<double> log_risings_;
};

class Finite final : public PartitionPrior {
 public:
  Finite(LawPointer concentration, const std::vector<double>& log_masses, std::size_t observations)
      : PartitionPrior(std::move(concentration), observations),
        components_(std::make_shared<Components>(log_masses)),
        series_(series_at(concentration_.value())) {
    set_discount(-concentration_.value());
  }
  std::unique_ptr<PartitionPrior> copy() const override { return std::make_unique<Finite>(*this); }

  std::size_t most_clusters() const override {
    return std::min(observations(), components_->logs.size() - 1);
  }

  void update(Random& random, const Sizes& sizes) override {
    concentration_.update(random, sizes.size(), [&](double c) {
      return series_at(c).log_factor(sizes.size()) + log_growths(sizes, -c);
    });
    if (concentration_.value() == series_.concentration()) return;
    series_ = series_at(concentration_.value());
    set_discount(-concentration_.value());
  }
  double log_probability(const Sizes& sizes) const override {
    return series_.log_factor(sizes.size()) + log_growths(sizes, discount()) +
           concentration_.log_density();
  }
  PriorDraw save(Random& random, std::size_t clusters) const override {
    return {concentration_.value(), discount(), static_cast<double>(draw_count(random, clusters))};
  }
  double typical_strength() const override {
    const std::vector<double>& logs = components_->logs;
    return concentration_.value() * (std::max_element(logs.begin(), logs.end()) - logs.begin());
  }

  std::vector<Atom> discount_nodes() const override {
    std::vector<Atom> nodes = concentration_.nodes();
    for (Atom& node : nodes) node.value = -node.value;
    return nodes;
  }
  std::vector<Strength> strength_nodes(double discount, std::size_t clusters) const override {
    std::vector<Strength> strengths;
    for (const double term : series_at(-discount).log_terms(clusters)) {
      strengths.push_back({-discount * (clusters + strengths.size()), term});
    }
    return strengths;
  }

  // The components that are not held keep their number, so m changes with the atoms.
  double log_birth(std::ptrdiff_t extra) const override {
    const std::size_t m = count_ + extra;
    if (m + 1 >= components_->logs.size()) return -kInfinity;
    if (m == 0) return kInfinity;
    return components_->logs[m + 1] - components_->logs[m] + std::log(m + 1) +
           series_.log_chance(m + 1, 0) - series_.log_chance(m, 0) - log_gamma(-discount());
  }
  void add_held_slots(std::size_t count) override {
    count_ += count;
    forget_opens();
  }

 private:
  // Given m, each component has a mass of Gamma(c).
  void hold_empty(Random& random, std::size_t clusters, double rate, const Take& take) override {
    count_ = draw_count(random, clusters);
    for (std::size_t k = clusters; k < count_; ++k) {
      const double mass = random.gamma(-discount());
      if (random.uniform() >= std::exp(-rate * mass)) take(mass);
    }
  }

  double find_log_open(std::size_t clusters) const override {
    if (holding())
      return clusters < count_ ? std::log(-discount() * (count_ - clusters)) : -kInfinity;
    if (clusters == 0) return 0;
    return clusters < most_clusters()
               ? series_.log_factor(clusters + 1) - series_.log_factor(clusters)
               : -kInfinity;
  }

  Series series_at(double concentration) const {
    return {components_, concentration, observations()};
  }

  std::size_t draw_count(Random& random, std::size_t clusters) const {
    std::vector<double> terms = series_.log_terms(clusters);
    return clusters + pick_by_logs(terms, random.uniform());
  }

  std::shared_ptr<const Components> components_;
  Series series_;
  // While atoms are held.
  std::size_t count_ = 0;
};

}  // namespace

std::unique_ptr<PartitionPrior> finite_prior(LawPointer concentration,
                                             const std::vector<double>& log_masses,
                                             std::size_t observations) {
  return std::make_unique<Finite>(std::move(concentration), log_masses, observations);
}

}  // namespace bnp

// A law on finitely many values.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/math/search.h"
#include "law.h"

namespace bnp {
namespace {

class FiniteLaw final : public Law {
 public:
  explicit FiniteLaw(std::vector<Atom> atoms) {
    std::sort(atoms.begin(), atoms.end(), [](Atom a, Atom b) { return a.value < b.value; });
    double total = 0;
    for (const Atom& atom : atoms) total += atom.mass;
    for (const Atom& atom : atoms) {
      if (atom.mass == 0) continue;
      if (values_.empty() || values_.back() != atom.value) {
        values_.push_back(atom.value);
        masses_.push_back(0);
      }
      masses_.back() += atom.mass / total;
    }
    before_.assign(masses_.size() + 1, 0);
    from_.assign(masses_.size() + 1, 0);
    std::partial_sum(masses_.begin(), masses_.end(), before_.begin() + 1);
    std::partial_sum(masses_.rbegin(), masses_.rend(), from_.rbegin() + 1);
    before_.back() = from_.front() = 1;
  }

  Kind kind() const override { return Kind::discrete; }

  double log_density(double x) const override {
    const std::size_t reached = count_up_to(x);
    return reached > 0 && values_[reached - 1] == x ? std::log(masses_[reached - 1]) : -kInfinity;
  }

  double tail(double x, Tail side) const override {
    return std::min(1.0, (side == Tail::lower ? before_ : from_)[count_up_to(x)]);
  }

  double quantile(double p, Tail side) const override {
    if (side == Tail::lower) return values_[count_below(before_.data() + 1, values_.size(), p)];
    const std::vector<double>::const_iterator first = from_.begin() + 1;
    return values_[std::lower_bound(first, from_.end() - 1, p, std::greater<double>()) - first];
  }

  Moments moments() const override {
    return atom_moments(values_.data(), masses_.data(), values_.size());
  }

  Restriction restrict(double low, double high) const override {
    std::vector<Atom> kept;
    double mass = 0;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      if (values_[i] < low || values_[i] > high) continue;
      kept.push_back({values_[i], masses_[i]});
      mass += masses_[i];
    }
    return {kept.empty() ? nullptr : make_finite_law(std::move(kept)), std::log(mass)};
  }

  void sample(Random& random, std::size_t count, double* out) const override {
    random.uniform(count, out);
    for (std::size_t i = 0; i < count; ++i) out[i] = quantile(out[i], Tail::lower);
  }

  void discretise(QuadratureRule, double weight, std::vector<Atom>& atoms) const override {
    for (std::size_t i = 0; i < values_.size(); ++i) {
      atoms.push_back({values_[i], weight * masses_[i]});
    }
  }

 private:
  std::size_t count_up_to(double x) const {
    return std::upper_bound(values_.begin(), values_.end(), x) - values_.begin();
  }

  std::vector<double> values_, masses_;
  // The mass of the values before, and from, each index.
  std::vector<double> before_, from_;
};

}  // namespace

LawPointer make_finite_law(std::vector<Atom> atoms) {
  return std::make_shared<FiniteLaw>(std::move(atoms));
}

}  // namespace bnp

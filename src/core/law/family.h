// The named families, and what they share: guards on the support, and masses far in a tail.
#pragma once

#include <vector>

#include "law.h"

namespace bnp {

class Family : public Law {
 public:
  Kind kind() const override { return integer_ ? Kind::discrete : Kind::continuous; }
  std::optional<Formula> formula() const final { return formula_; }
  double log_density(double x) const final;
  double tail(double x, Tail side) const final;
  double quantile(double p, Tail side) const final;
  Restriction restrict(double low, double high) const override;

  // log Pr(low < X <= high), to a small relative error however narrow or remote the interval is.
  double log_mass(double low, double high) const;
  // The least order of moment that this side makes infinite.
  virtual double tail_index(Tail) const { return kInfinity; }

 protected:
  explicit Family(Formula formula) : formula_(formula) {}

  // These see finite points of the support only, and probabilities in (0, 1/2].
  virtual double inner_log_density(double x) const = 0;
  virtual double inner_tail(double x, Tail side) const = 0;
  virtual double inner_quantile(double p, Tail side) const {
    return invert_tail(p, side, low_, high_);
  }

 private:
  double log_sum_from(double anchor, double end) const;
  double log_integral_from(double anchor, double end) const;

  Formula formula_;
  double low_ = formula_.low, high_ = formula_.high;
  bool integer_ = formula_.integer();
};

using FamilyPointer = std::shared_ptr<const Family>;

// Null for parameters out of range. A degenerate member of a family is a finite law.
LawPointer make_family(Name name, const std::vector<double>& parameters);
Restriction truncate(FamilyPointer family, double low, double high);

}  // namespace bnp

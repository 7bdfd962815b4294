// The named families, and what they share: guards on the support, and masses far in a tail.
#pragma once

#include <string>
#include <vector>

#include "law.h"

namespace bnp {

class Family : public Law {
 public:
  Kind kind() const override { return integer_ ? Kind::discrete : Kind::continuous; }
  double log_density(double x) const final;
  double tail(double x, Tail side) const final;
  double quantile(double p, Tail side) const final;
  Restriction restrict(double low, double high) const override;

  // log Pr(low < X <= high), to a small relative error however narrow or remote the interval is.
  double log_mass(double low, double high) const;
  // The least order of moment that this side makes infinite.
  virtual double tail_index(Tail) const { return kInfinity; }

 protected:
  Family(double low, double high, bool integer = false)
      : low_(low), high_(high), integer_(integer) {}

  // These see finite points of the support only, and probabilities in (0, 1/2].
  virtual double inner_log_density(double x) const = 0;
  virtual double inner_tail(double x, Tail side) const = 0;
  virtual double inner_quantile(double p, Tail side) const {
    return invert_tail(p, side, low_, high_);
  }

 private:
  double log_sum_from(double anchor, double end) const;
  double log_integral_from(double anchor, double end) const;

  double low_, high_;
  bool integer_;
};

using FamilyPointer = std::shared_ptr<const Family>;

// Parameters are in the order of the distribution's usual constructor, and are valid.
FamilyPointer make_family(const std::string& name, const std::vector<double>& parameters);
Restriction truncate(FamilyPointer family, double low, double high);

}  // namespace bnp

// A probability distribution on the real line.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "core/math/special.h"
#include "core/random/random.h"

namespace bnp {

// Without a mean, both are NaN. With a mean alone, `sd` is infinite.
struct Moments {
  double mean, sd;
};

struct Atom {
  double value, mass;
};

// The points that stand in for a continuous law. They crowd in on `split` and on both ends, and
// their number is inversely proportional to `step`.
struct QuadratureRule {
  double split, step;
};

enum class Name {
  normal,
  lognormal,
  student_t,
  uniform,
  gamma,
  inverse_gamma,
  beta,
  poisson,
  binomial
};

// A named family, on its support or on part of it. The parameters are in R's usual order, with a
// rate for the gamma and a scale for the inverse gamma.
struct Formula {
  Name name;
  std::array<double, 3> parameters;
  double low, high;

  bool integer() const { return name == Name::poisson || name == Name::binomial; }
};

class Law;
using LawPointer = std::shared_ptr<const Law>;

// A law conditioned on an interval. `law` is null where the interval has no mass.
struct Restriction {
  LawPointer law;
  double log_mass;
};

class Law : public std::enable_shared_from_this<Law> {
 public:
  enum class Kind { continuous, discrete, mixed };

  virtual ~Law() = default;

  virtual Kind kind() const = 0;
  // False when evaluating it calls back into the host's language.
  virtual bool thread_safe() const { return true; }

  virtual std::optional<Formula> formula() const { return std::nullopt; }

  // Of a discrete law, the log of the mass at x.
  virtual double log_density(double x) const = 0;
  virtual double tail(double x, Tail side) const = 0;
  // The least x whose lower tail reaches p, or whose upper tail has fallen to p. At 0 and 1, the
  // ends of the support.
  virtual double quantile(double p, Tail side) const = 0;
  virtual Moments moments() const = 0;
  // Conditions on the closed interval.
  virtual Restriction restrict(double low, double high) const = 0;

  // In place, for laws that answer faster in batches.
  virtual void tails(double* x, std::size_t count, Tail side) const;
  virtual void quantiles(double* p, std::size_t count, Tail side) const;

  virtual void sample(Random& random, std::size_t count, double* out) const;
  // Appends atoms of total mass `weight` that integrate as the law does.
  virtual void discretise(QuadratureRule rule, double weight, std::vector<Atom>& atoms) const;

  // Of the count + 1 cells that sorted breaks make, each from its nearer tail.
  std::vector<double> cell_masses(const double* breaks, std::size_t count) const;
  double lowest() const { return quantile(0, Tail::lower); }
  double highest() const { return quantile(0, Tail::upper); }

 protected:
  // quantile() from tail() alone, for 0 < p < 1.
  double invert_tail(double p, Tail side, double low, double high) const;

 private:
  mutable std::once_flag tabulated_;
  mutable LawPointer table_;
};

// The moments of a mixture, from the weights and moments of its parts. The weights sum to 1.
Moments pool_moments(const std::vector<double>& weights, const std::vector<Moments>& parts);
// The values are sorted.
Moments atom_moments(const double* values, const double* masses, std::size_t count);
Moments beta_moments(double a, double b);

// Neither the masses nor the weights need be normalised.
LawPointer make_finite_law(std::vector<Atom> atoms);
LawPointer make_mixture(std::vector<LawPointer> parts, std::vector<double> weights);

}  // namespace bnp

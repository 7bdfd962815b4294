// The formulas of each named family.
#include <algorithm>
#include <cmath>

#include "core/dirichlet/dirichlet.h"
#include "family.h"

namespace bnp {
namespace {

void shift_and_scale(double location, double scale, std::size_t count, double* x) {
  for (std::size_t i = 0; i < count; ++i) x[i] = location + scale * x[i];
}

double log_gamma_density(double shape, double x, double log_x) {
  if (log_x == -kInfinity) return shape == 1 ? 0 : (1 - shape) * kInfinity;
  return std::log(shape) - log_x + log_poisson_term(shape, x, log_x);
}

// At x = top / bottom, which may underflow while a small shape still has mass below it.
double gamma_tail_at(double shape, double top, double bottom, Tail side) {
  if (top / bottom > 1e-300) return gamma_tail(shape, top / bottom, side);
  const double log_lower = shape * (std::log(top) - std::log(bottom)) - log_gamma(shape + 1);
  return side == Tail::lower ? std::exp(log_lower) : -std::expm1(log_lower);
}

class Normal final : public Family {
 public:
  Normal(double mean, double sd)
      : Family({Name::normal, {mean, sd}, -kInfinity, kInfinity}), mean_(mean), sd_(sd) {}
  Moments moments() const override { return {mean_, sd_}; }
  void sample(Random& random, std::size_t count, double* out) const override {
    random.normal(count, out);
    shift_and_scale(mean_, sd_, count, out);
  }

 private:
  double inner_log_density(double x) const override {
    const double z = (x - mean_) / sd_;
    return -z * z / 2 - log_sd_ - kLogRootTwoPi;
  }
  double inner_tail(double x, Tail side) const override {
    return normal_tail((x - mean_) / sd_, side);
  }
  double inner_quantile(double p, Tail side) const override {
    return mean_ + sd_ * normal_quantile(p, side);
  }
  double mean_, sd_, log_sd_ = std::log(sd_);
};

class Lognormal final : public Family {
 public:
  Lognormal(double mu, double sigma)
      : Family({Name::lognormal, {mu, sigma}, 0, kInfinity}), log_(mu, sigma) {}
  Moments moments() const override {
    const Moments log = log_.moments();
    const double mean = std::exp(log.mean + log.sd * log.sd / 2);
    return {mean, mean * std::sqrt(std::expm1(log.sd * log.sd))};
  }
  void sample(Random& random, std::size_t count, double* out) const override {
    log_.sample(random, count, out);
    routines().exp(out, count);
  }

 private:
  double inner_log_density(double x) const override {
    return x == 0 ? -kInfinity : log_.log_density(std::log(x)) - std::log(x);
  }
  double inner_tail(double x, Tail side) const override { return log_.tail(std::log(x), side); }
  double inner_quantile(double p, Tail side) const override {
    return std::exp(log_.quantile(p, side));
  }
  Normal log_;
};

// The Cauchy law too.
class StudentT final : public Family {
 public:
  StudentT(double df, double location, double scale)
      : Family({Name::student_t, {df, location, scale}, -kInfinity, kInfinity}),
        df_(df),
        location_(location),
        scale_(scale) {}
  Moments moments() const override {
    if (df_ <= 1) return {kNotANumber, kNotANumber};
    return {location_, df_ <= 2 ? kInfinity : scale_ * std::sqrt(df_ / (df_ - 2))};
  }
  double tail_index(Tail) const override { return df_; }
  void sample(Random& random, std::size_t count, double* out) const override {
    std::vector<double> precision(count);
    random.gamma(df_ / 2, count, precision.data());
    random.normal(count, out);
    for (std::size_t i = 0; i < count; ++i) out[i] *= std::sqrt(df_ / 2 / precision[i]);
    shift_and_scale(location_, scale_, count, out);
  }

 private:
  double inner_log_density(double x) const override {
    const double z = std::abs(x - location_) / scale_ / std::sqrt(df_);
    return log_peak_ -
           (df_ + 1) * (z < kFar ? std::log1p(z * z) / 2 : log_distance(x) - std::log(df_) / 2);
  }
  double inner_tail(double x, Tail side) const override {
    const double z = (x - location_) / scale_;
    if (std::abs(z) < kFar) return student_tail(df_, z, side);
    const double beyond =
        student_tail(df_, kFar, Tail::upper) * std::exp(-df_ * (log_distance(x) - std::log(kFar)));
    return (z > 0) == (side == Tail::upper) ? beyond : 1 - beyond;
  }
  double inner_quantile(double p, Tail side) const override {
    return location_ + scale_ * student_quantile(df_, p, side);
  }
  double log_distance(double x) const {
    return std::log(std::abs(x - location_)) - std::log(scale_);
  }

  // From this many scales out, squares might overflow, and the tail is a power to full precision.
  static constexpr double kFar = 1e100;
  double df_, location_, scale_;
  double log_peak_ = log_gamma_half_step(df_ / 2) - std::log(kPi * df_) / 2 - std::log(scale_);
};

class Uniform final : public Family {
 public:
  Uniform(double low, double high)
      : Family({Name::uniform, {low, high}, low, high}), from_(low), to_(high) {}
  Moments moments() const override { return {from_ + width() / 2, width() / std::sqrt(12.0)}; }
  void sample(Random& random, std::size_t count, double* out) const override {
    random.uniform(count, out);
    shift_and_scale(from_, width(), count, out);
  }

 private:
  double width() const { return to_ - from_; }
  double inner_log_density(double) const override { return -std::log(width()); }
  double inner_tail(double x, Tail side) const override {
    return (side == Tail::lower ? x - from_ : to_ - x) / width();
  }
  double inner_quantile(double p, Tail side) const override {
    return side == Tail::lower ? from_ + p * width() : to_ - p * width();
  }
  double from_, to_;
};

// The exponential law too.
class Gamma final : public Family {
 public:
  Gamma(double shape, double rate)
      : Family({Name::gamma, {shape, rate}, 0, kInfinity}), shape_(shape), rate_(rate) {}
  Moments moments() const override { return {shape_ / rate_, std::sqrt(shape_) / rate_}; }
  void sample(Random& random, std::size_t count, double* out) const override {
    random.gamma(shape_, count, out);
    shift_and_scale(0, 1 / rate_, count, out);
  }

 private:
  double inner_log_density(double x) const override {
    return log_rate_ + log_gamma_density(shape_, rate_ * x, log_rate_ + std::log(x));
  }
  double inner_tail(double x, Tail side) const override {
    return gamma_tail_at(shape_, x, 1 / rate_, side);
  }
  double inner_quantile(double p, Tail side) const override {
    return gamma_quantile(shape_, p, side) / rate_;
  }
  double shape_, rate_, log_rate_ = std::log(rate_);
};

// `scale` over a Gamma(shape, 1) variate.
class InverseGamma final : public Family {
 public:
  InverseGamma(double shape, double scale)
      : Family({Name::inverse_gamma, {shape, scale}, 0, kInfinity}), shape_(shape), scale_(scale) {}
  Moments moments() const override {
    if (shape_ <= 1) return {kNotANumber, kNotANumber};
    const double mean = scale_ / (shape_ - 1);
    return {mean, shape_ <= 2 ? kInfinity : mean / std::sqrt(shape_ - 2)};
  }
  double tail_index(Tail) const override { return shape_; }
  void sample(Random& random, std::size_t count, double* out) const override {
    random.gamma(shape_, count, out);
    for (std::size_t i = 0; i < count; ++i) out[i] = scale_ / out[i];
  }

 private:
  double inner_log_density(double x) const override {
    if (x == 0) return -kInfinity;
    const double log_x = std::log(x), log_y = std::log(scale_) - log_x;
    return log_gamma_density(shape_, scale_ / x, log_y) + log_y - log_x;
  }
  double inner_tail(double x, Tail side) const override {
    return gamma_tail_at(shape_, scale_, x, opposite(side));
  }
  double inner_quantile(double p, Tail side) const override {
    return scale_ / gamma_quantile(shape_, p, opposite(side));
  }
  double shape_, scale_;
};

class Beta final : public Family {
 public:
  Beta(double a, double b) : Family({Name::beta, {a, b}, 0, 1}), a_(a), b_(b) {}
  Moments moments() const override { return beta_moments(a_, b_); }
  void sample(Random& random, std::size_t count, double* out) const override {
    std::vector<double> shapes(count, a_), shares(2 * count);
    shapes.resize(2 * count, b_);
    DirichletSampler().draw(random, shapes.data(), false, {shares.data(), count, 2});
    std::copy_n(shares.begin(), count, out);
  }

 private:
  double inner_log_density(double x) const override {
    const double point[] = {x, 1 - x}, shapes[] = {a_, b_};
    return log_dirichlet_density(point, shapes, 2);
  }
  double inner_tail(double x, Tail side) const override { return beta_tail(a_, b_, x, side); }
  double inner_quantile(double p, Tail side) const override {
    return beta_quantile(a_, b_, p, side);
  }
  double a_, b_;
};

class Poisson final : public Family {
 public:
  explicit Poisson(double mean) : Family({Name::poisson, {mean}, 0, kInfinity}), mean_(mean) {}
  Moments moments() const override { return {mean_, std::sqrt(mean_)}; }

 private:
  double inner_log_density(double k) const override {
    return log_poisson_term(k, mean_, std::log(mean_));
  }
  double inner_tail(double k, Tail side) const override {
    return gamma_tail(k + 1, mean_, opposite(side));
  }
  double mean_;
};

class Binomial final : public Family {
 public:
  Binomial(double size, double p)
      : Family({Name::binomial, {size, p}, 0, size}), size_(size), p_(p) {}
  Moments moments() const override { return {size_ * p_, std::sqrt(size_ * p_ * (1 - p_))}; }

 private:
  double inner_log_density(double k) const override {
    const double log_size = std::log(size_);
    return log_poisson_term(k, size_ * p_, log_size + std::log(p_)) +
           log_poisson_term(size_ - k, size_ * (1 - p_), log_size + std::log1p(-p_)) -
           log_poisson_term(size_, size_, log_size);
  }
  double inner_tail(double k, Tail side) const override {
    return beta_tail(k + 1, size_ - k, p_, opposite(side));
  }
  double size_, p_;
};

template <typename Named, typename... Parameters>
LawPointer make_if(bool valid, Parameters... parameters) {
  return valid ? std::make_shared<Named>(parameters...) : nullptr;
}

}  // namespace

Moments beta_moments(double a, double b) {
  const double total = a + b;
  return {a / total, std::sqrt(a / total) * std::sqrt(b / total / (total + 1))};
}

LawPointer make_family(Name name, const std::vector<double>& parameters) {
  std::array<double, 3> p = {1, 1, 1};
  std::copy_n(parameters.begin(), std::min(parameters.size(), p.size()), p.begin());
  if (name == Name::student_t && p[0] == kInfinity) return make_family(Name::normal, {p[1], p[2]});
  if (!std::isfinite(p[0]) || !std::isfinite(p[1]) || !std::isfinite(p[2])) return nullptr;
  const auto point = [](double x) { return make_finite_law({{x, 1}}); };
  const bool positive = p[0] > 0 && p[1] > 0;
  switch (name) {
    case Name::normal:
      return p[1] == 0 ? point(p[0]) : make_if<Normal>(p[1] > 0, p[0], p[1]);
    case Name::lognormal:
      return p[1] == 0 ? point(std::exp(p[0])) : make_if<Lognormal>(p[1] > 0, p[0], p[1]);
    case Name::student_t:
      return make_if<StudentT>(p[0] > 0 && p[2] > 0, p[0], p[1], p[2]);
    case Name::uniform:
      return p[0] == p[1] ? point(p[0]) : make_if<Uniform>(p[0] < p[1], p[0], p[1]);
    case Name::gamma:
      return p[0] == 0 ? point(0) : make_if<Gamma>(positive, p[0], p[1]);
    case Name::inverse_gamma:
      return make_if<InverseGamma>(positive, p[0], p[1]);
    case Name::beta:
      return make_if<Beta>(positive, p[0], p[1]);
    case Name::poisson:
      return p[0] == 0 ? point(0) : make_if<Poisson>(positive, p[0]);
    case Name::binomial:
      if (p[0] == 0 || p[1] == 0 || p[1] == 1) return point(p[0] * p[1]);
      return make_if<Binomial>(positive && p[1] < 1, p[0], p[1]);
  }
  return nullptr;
}

}  // namespace bnp

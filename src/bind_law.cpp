#include <algorithm>
#include <map>
#include <sstream>
#include <stdexcept>

#include "core/law/family.h"
#include "core/law/moments.h"
#include "core/law/multivariate_normal.h"
#include "r_law.h"

namespace {

// A distribution that only R can evaluate.
class ForeignLaw final : public bnp::Law {
 public:
  explicit ForeignLaw(const Rcpp::List& methods) : methods_(methods) {}

  Kind kind() const override { return Kind::continuous; }
  bool thread_safe() const override { return false; }

  double log_density(double x) const override { return Rcpp::as<double>(method("log_density")(x)); }
  double tail(double x, bnp::Tail side) const override {
    tails(&x, 1, side);
    return x;
  }
  double quantile(double p, bnp::Tail side) const override {
    quantiles(&p, 1, side);
    return p;
  }
  void tails(double* x, std::size_t count, bnp::Tail side) const override {
    apply("tail", x, count, side);
  }
  void quantiles(double* p, std::size_t count, bnp::Tail side) const override {
    apply("quantile", p, count, side);
  }
  bnp::Moments moments() const override {
    const std::vector<double> least = methods_["least_tails"];
    // Many panels, since the quantile function may have corners.
    return bnp::integrate_moments(*this, bnp::measure_tail(*this, least[0], bnp::Tail::lower),
                                  bnp::measure_tail(*this, least[1], bnp::Tail::upper), 256);
  }
  bnp::Restriction restrict(double, double) const override {
    throw std::logic_error("A distribution outside the named families is truncated in R.");
  }
  void sample(bnp::Random&, std::size_t count, double* out) const override {
    const Rcpp::NumericVector values = method("sample")(count);
    std::copy_n(values.begin(), count, out);
  }

 private:
  Rcpp::Function method(const char* name) const { return methods_[name]; }

  void apply(const char* name, double* x, std::size_t count, bnp::Tail side) const {
    if (count == 0) return;
    const Rcpp::NumericVector values =
        method(name)(Rcpp::NumericVector(x, x + count), side == bnp::Tail::lower);
    std::copy_n(values.begin(), count, x);
  }

  Rcpp::List methods_;
};

std::vector<double> numbers(const Rcpp::List& list, const char* name) { return list[name]; }

const std::map<std::string, bnp::Name> kNames = {
    {"normal", bnp::Name::normal},       {"lognormal", bnp::Name::lognormal},
    {"student_t", bnp::Name::student_t}, {"uniform", bnp::Name::uniform},
    {"gamma", bnp::Name::gamma},         {"inverse_gamma", bnp::Name::inverse_gamma},
    {"beta", bnp::Name::beta},           {"poisson", bnp::Name::poisson},
    {"binomial", bnp::Name::binomial}};

bnp::LawPointer truncate(const bnp::LawPointer& law, const std::vector<double>& ends) {
  return ends[0] <= ends[1] ? law->restrict(ends[0], ends[1]).law : nullptr;
}

}  // namespace

bnp::LawPointer as_law(SEXP law) {
  if (Rf_isNull(law)) return nullptr;
  const Rcpp::List fields(law);
  const std::string family = fields["family"];
  if (family == "foreign") return std::make_shared<ForeignLaw>(fields);
  if (family == "finite") {
    const std::vector<double> values = numbers(fields, "values"),
                              masses = numbers(fields, "masses");
    std::vector<bnp::Atom> atoms(values.size());
    for (std::size_t i = 0; i < atoms.size(); ++i) atoms[i] = {values[i], masses[i]};
    return bnp::make_finite_law(std::move(atoms));
  }
  if (family == "mixture") {
    std::vector<bnp::LawPointer> parts;
    for (SEXP part : Rcpp::as<Rcpp::List>(fields["parts"])) parts.push_back(as_law(part));
    return bnp::make_mixture(std::move(parts), numbers(fields, "weights"));
  }
  const std::vector<double> parameters = numbers(fields, "parameters");
  const bool truncated = family == "truncated";
  const bnp::LawPointer made = truncated ? truncate(as_law(fields["part"]), parameters)
                                         : bnp::make_family(kNames.at(family), parameters);
  if (made) return made;
  std::ostringstream message;
  message << '`' << Rcpp::as<std::string>(fields["arg"]) << "` must "
          << (truncated ? "keep some mass" : "have finite parameters in range") << ", but is "
          << family;
  for (std::size_t i = 0; i < parameters.size(); ++i)
    message << (i == 0 ? "(" : ", ") << parameters[i];
  throw std::domain_error(message.str() + ").");
}

// [[Rcpp::export(rng = false)]]
std::string cpp_law_kind(SEXP law) {
  const char* const names[] = {"continuous", "discrete", "mixed"};
  return names[static_cast<int>(as_law(law)->kind())];
}

// The atoms of a discrete law, or points that cover every part of a continuous one.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_law_points(SEXP law) {
  const bnp::LawPointer pointer = as_law(law);
  std::vector<bnp::Atom> atoms;
  pointer->discretise({-bnp::kInfinity, 1.0 / 256}, 1, atoms);
  std::vector<double> points;
  for (const bnp::Atom& atom : atoms) points.push_back(atom.value);
  return points;
}

// The masses of the cells (-Inf, b1], ..., (bk, Inf).
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_law_cell_masses(SEXP law, const Rcpp::NumericVector& breaks) {
  return as_law(law)->cell_masses(breaks.begin(), breaks.size());
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_law_quantiles(SEXP law, const Rcpp::NumericVector& p, bool lower = true) {
  Rcpp::NumericVector out = Rcpp::clone(p);
  as_law(law)->quantiles(out.begin(), out.size(), lower ? bnp::Tail::lower : bnp::Tail::upper);
  return out;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_law_tails(SEXP law, const Rcpp::NumericVector& x, bool lower = true) {
  Rcpp::NumericVector out = Rcpp::clone(x);
  as_law(law)->tails(out.begin(), out.size(), lower ? bnp::Tail::lower : bnp::Tail::upper);
  return out;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_law_log_density(SEXP law, const Rcpp::NumericVector& x) {
  const bnp::LawPointer pointer = as_law(law);
  Rcpp::NumericVector out = Rcpp::clone(x);
  for (double& value : out) value = pointer->log_density(value);
  return out;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_law_sample(const Rcpp::List& host, const Rcpp::NumericVector& key, SEXP law,
                                   double count) {
  const bnp::LawPointer pointer = as_law(law);
  const bnp::Key stream_key = as_key(key);
  Rcpp::NumericVector out = Rcpp::no_init(static_cast<R_xlen_t>(count));
  double* values = out.begin();
  const bnp::Blocks blocks{static_cast<std::size_t>(count), 4096};
  as_host(host).run(blocks.count(), pointer->thread_safe() ? 3.0 * blocks.size : 0,
                    [&](std::size_t block) {
                      bnp::Random random(stream_key, block);
                      pointer->sample(random, blocks.length(block), values + blocks.first(block));
                    });
  return out;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_multivariate_normal(const Rcpp::NumericVector& key, int count,
                                            const Rcpp::NumericVector& mean,
                                            const Rcpp::NumericVector& covariance) {
  Rcpp::NumericMatrix out = Rcpp::no_init(count, mean.size());
  bnp::Random random(as_key(key), 0);
  bnp::draw_multivariate_normal(random, mean.begin(), covariance.begin(), writable(out));
  return out;
}

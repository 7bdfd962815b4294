// The arguments of each function have one length.
#include <cmath>

#include "core/separation/bounds.h"
#include "r_host.h"

namespace {

// The methods are in the order of `bound_methods` in R.
bnp::Method as_method(int index) { return static_cast<bnp::Method>(index - 1); }

bnp::Split as_split(double mass) { return {mass, 1 - mass}; }

template <typename Element>
Rcpp::NumericVector generate(R_xlen_t size, const Element& element) {
  Rcpp::NumericVector out = Rcpp::no_init(size);
  for (R_xlen_t i = 0; i < size; ++i) out[i] = element(i);
  return out;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_global_bound(int method, const Rcpp::NumericVector& separation) {
  return generate(separation.size(),
                  [&](R_xlen_t i) { return bnp::global_bound(as_method(method), separation[i]); });
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_local_bound(int method, const Rcpp::NumericVector& separation,
                                    const Rcpp::NumericVector& local,
                                    const Rcpp::NumericVector& mass) {
  return generate(local.size(), [&](R_xlen_t i) {
    return bnp::local_bound(as_method(method), separation[i], local[i], as_split(mass[i]));
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_range_bound(const Rcpp::NumericVector& local,
                                    const Rcpp::NumericVector& mass, const Rcpp::NumericVector& low,
                                    const Rcpp::NumericVector& high) {
  return generate(local.size(), [&](R_xlen_t i) {
    return bnp::range_bound(local[i], as_split(mass[i]), {std::log(low[i]), std::log(high[i])});
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_two_mass_bound(const Rcpp::NumericVector& local,
                                       const Rcpp::NumericVector& mass,
                                       const Rcpp::NumericVector& mass_g) {
  return generate(local.size(), [&](R_xlen_t i) {
    return bnp::two_mass_bound(local[i], as_split(mass[i]), as_split(mass_g[i]));
  });
}

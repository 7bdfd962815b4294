#include "r_host.h"

// The least and greatest element, or NaN if any is missing: one pass where R would need three.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_range(const Rcpp::NumericVector& x) {
  const bnp::Range range = bnp::kernels().range(x.begin(), x.size());
  return {range.least, range.greatest};
}

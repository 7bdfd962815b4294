#include "core/regression/draws.h"
#include "r_host.h"

namespace {

// `rows` is from whiten_rows() in R, and must outlive the result.
bnp::Observations as_observations(const Rcpp::List& rows) {
  return {view(rows["design"]), REAL(rows["y"]), REAL(rows["start"]), REAL(rows["weights"]),
          INTEGER(rows["owners"])};
}

}  // namespace

// `deviance` is from deviance_codes() in R.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_draw_coefficients(const Rcpp::List& host, const Rcpp::NumericVector& key,
                                          const Rcpp::IntegerVector& deviance,
                                          const Rcpp::List& data, const Rcpp::List& from_base,
                                          double concentration, int size, int first, int draws) {
  const bnp::Regression regression{{static_cast<bnp::Deviance::Variance>(deviance[0] - 1),
                                    static_cast<bnp::Deviance::Link>(deviance[1] - 1)},
                                   as_observations(data),
                                   as_observations(from_base),
                                   concentration};
  bnp::Host lent = as_host(host);
  Rcpp::NumericMatrix out = Rcpp::no_init(draws, size);
  bnp::draw_coefficients(lent, as_key(key), regression, first - 1, writable(out));
  return out;
}

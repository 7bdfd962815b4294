#include "core/robust/ranges.h"
#include "r_host.h"

// A row for each separation within each variable, and the columns of dr_range().
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_posterior_ranges(const Rcpp::List& host, const Rcpp::NumericMatrix& values,
                                         SEXP weights, const std::vector<double>& separations,
                                         double alpha) {
  const bnp::MatrixView<const double> draws = view(values);
  const double* shares = Rf_isNull(weights) ? nullptr : REAL(weights);
  Rcpp::NumericMatrix result = Rcpp::no_init(draws.columns * separations.size(), 6);
  const bnp::MatrixView<double> out = writable(result);
  as_host(host).run(draws.columns, 50.0 * draws.rows, [&](std::size_t j) {
    const bnp::SortedDraws sorted(draws.column(j), shares, draws.rows);
    for (std::size_t k = 0; k < separations.size(); ++k) {
      const bnp::PosteriorRange r = sorted.range(separations[k], alpha);
      std::size_t column = 0;
      for (const double value : {sorted.mean(), r.low, r.high, r.conf_low, r.conf_high, r.error}) {
        out(j * separations.size() + k, column++) = value;
      }
    }
  });
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_breakdown(const Rcpp::NumericVector& probability, double needed) {
  Rcpp::NumericVector out = Rcpp::clone(probability);
  for (double& value : out) value = bnp::breakdown_separation(value, needed);
  return out;
}

#include <cmath>

#include "r_estimates.h"

// Column after column, each with all the probabilities.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_weighted_quantiles(const Rcpp::NumericVector& x,
                                           const Rcpp::NumericVector& weights,
                                           const Rcpp::NumericVector& probs) {
  const bnp::MatrixView<const double> columns = view(x);
  Rcpp::NumericVector out(probs.size() * columns.columns);
  for (std::size_t j = 0; j < columns.columns; ++j) {
    bnp::weighted_quantiles(columns.column(j), weights.begin(), columns.rows, probs.begin(),
                            probs.size(), out.begin() + j * probs.size());
  }
  return out;
}

// A column with a missing value gives missing values.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_summarise_columns(const Rcpp::NumericMatrix& x, SEXP weights, double alpha) {
  const bnp::MatrixView<const double> columns = view(x);
  std::vector<bnp::Estimate> rows(columns.columns, {NA_REAL, NA_REAL, NA_REAL, NA_REAL});
  for (std::size_t j = 0; j < columns.columns; ++j) {
    if (std::isnan(bnp::routines().range(columns.column(j), columns.rows).least)) continue;
    rows[j] = bnp::summarise_draws(columns.column(j), Rf_isNull(weights) ? nullptr : REAL(weights),
                                   columns.rows, alpha);
  }
  return as_columns(rows);
}

#include "core/regression/draws.h"
#include "core/regression/least_squares.h"
#include "r_scheme.h"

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
                                   as_scheme(data["scheme"]),
                                   concentration};
  bnp::Host lent = as_host(host);
  Rcpp::NumericMatrix out = Rcpp::no_init(draws, size);
  bnp::draw_coefficients(lent, as_key(key), regression, first - 1, writable(out));
  return out;
}

// The `kept` columns count from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_reduce_design(const Rcpp::List& host, const Rcpp::NumericMatrix& x,
                             const Rcpp::NumericVector& y, const Rcpp::NumericVector& weights) {
  bnp::Host lent = as_host(host);
  Rcpp::NumericMatrix triangle(x.ncol() + 1, x.ncol() + 1);
  std::vector<int> kept =
      bnp::reduce_design(lent, view(x), y.begin(), weights.begin(), writable(triangle));
  for (int& column : kept) ++column;
  return Rcpp::List::create(Rcpp::Named("triangle") = triangle, Rcpp::Named("kept") = kept);
}

// `rows` and `columns` of `x` count from 1. The result is padded with zeros to `height` rows.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_solve_rows(const Rcpp::List& host, const Rcpp::NumericMatrix& root,
                                   bool transposed, const Rcpp::NumericMatrix& x,
                                   const Rcpp::IntegerVector& rows,
                                   const Rcpp::IntegerVector& columns, int height) {
  bnp::Host lent = as_host(host);
  Rcpp::NumericMatrix out(height, rows.size());
  const bnp::MatrixView<const double> from = view(x);
  const bnp::MatrixView<double> to = writable(out);
  for (std::size_t i = 0; i < to.columns; ++i) {
    for (std::size_t j = 0; j < static_cast<std::size_t>(columns.size()); ++j) {
      to(j, i) = from(rows.begin()[i] - 1, columns.begin()[j] - 1);
    }
  }
  bnp::solve_triangle(lent, view(root), transposed, to.row_block(0, columns.size()));
  return out;
}

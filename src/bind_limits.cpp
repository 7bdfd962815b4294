#include "core/limits/allowance.h"
#include "core/limits/sandwich.h"
#include "core/math/special.h"
#include "r_host.h"

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_add_observation(const Rcpp::NumericVector& draws, double place,
                                        double size) {
  Rcpp::NumericVector out = Rcpp::no_init(draws.size());
  bnp::add_observation(draws.begin(), draws.size(), place, size, out.begin());
  return out;
}

// The least and greatest of a list of vectors, element by element.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_hull(const Rcpp::List& candidates) {
  const R_xlen_t count = Rf_xlength(candidates[0]);
  Rcpp::NumericVector low(count, bnp::kInfinity), high(count, -bnp::kInfinity);
  for (const Rcpp::NumericVector values : candidates) {
    bnp::take_in(values.begin(), count, low.begin(), high.begin());
  }
  return Rcpp::List::create(Rcpp::Named("low") = low, Rcpp::Named("high") = high);
}

// `rows` is from whiten_rows() in R, and `fitted` from fitted_rows(). Its design has `size` rows
// before any padding. `strata` is from sandwich_strata(), or NULL, as `extras` may be.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_sandwich(const Rcpp::List& host, const Rcpp::List& rows, const Rcpp::List& fitted,
                        int size, SEXP strata, SEXP extras) {
  const auto optional = [](SEXP x) {
    return Rf_isNull(x) ? bnp::MatrixView<const double>{} : view(x);
  };
  bnp::Strata survey;
  if (!Rf_isNull(strata)) {
    const Rcpp::List list(strata);
    survey = {list["of_row"], list["sizes"], list["factors"], list["plain"]};
  }
  bnp::Host lent = as_host(host);
  const bnp::Sandwich made = bnp::make_sandwich(
      lent, {view(fitted["design"]).row_block(0, size), REAL(fitted["information"]),
             REAL(fitted["residuals"]), REAL(rows["counts"]), INTEGER(rows["owners"]), survey,
             optional(fitted["scores"]), optional(extras)});
  return Rcpp::List::create(
      Rcpp::Named("covariance") = made.covariance, Rcpp::Named("blind") = made.blind,
      Rcpp::Named("axes") = made.axes, Rcpp::Named("counts") = made.counts,
      Rcpp::Named("owners") = made.owners, Rcpp::Named("light_leverage") = made.light_leverage);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_contrast_spreads(const Rcpp::List& host, const Rcpp::List& sandwich,
                                const Rcpp::NumericMatrix& contrasts) {
  bnp::Host lent = as_host(host);
  const std::vector<bnp::Spread> spreads =
      bnp::contrast_spreads(lent,
                            {sandwich["covariance"], sandwich["blind"], sandwich["axes"],
                             sandwich["counts"], sandwich["owners"], sandwich["light_leverage"]},
                            view(contrasts));
  Rcpp::NumericVector errors(spreads.size()), degrees(spreads.size());
  for (std::size_t i = 0; i < spreads.size(); ++i) {
    errors[i] = spreads[i].error;
    degrees[i] = spreads[i].degrees;
  }
  return Rcpp::List::create(Rcpp::Named("error") = errors, Rcpp::Named("degrees") = degrees);
}

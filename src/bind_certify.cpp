#include "core/robust/concave.h"
#include "core/robust/layered.h"
#include "r_law.h"

namespace {

// `draws` is from ratio_draws() in R.
bnp::Band as_band(const Rcpp::List& draws, const Rcpp::NumericVector& extremes, double risk) {
  const SEXP log_ratios = draws["log_ratio"];
  return bnp::Band({REAL(log_ratios), REAL(draws["weights"]),
                    static_cast<std::size_t>(Rf_xlength(log_ratios)), draws["effective"]},
                   {extremes[0], extremes[1]}, risk);
}

}  // namespace

// `refit` may be NULL. `bodies` has the columns of concave_bodies() in R, and perhaps no rows.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_certify_draws(const Rcpp::List& draws, SEXP refit,
                             const Rcpp::NumericVector& extremes, double risk,
                             const Rcpp::NumericMatrix& bodies) {
  if (!Rf_isNull(refit)) risk /= 2;
  const bnp::Band band = as_band(draws, extremes, risk);
  double bound = band.bound();
  if (!Rf_isNull(refit)) {
    const bnp::Band second = as_band(refit, extremes, risk);
    bound = std::min(band.bound_with(second), second.inverted().bound_with(band.inverted()));
  }
  double concave = bound;
  for (int i = 0; i < bodies.nrow(); ++i) {
    concave = std::min(concave, bnp::concave_bound(band, bodies(i, 0), bodies(i, 1), bodies(i, 2)));
  }
  return Rcpp::List::create(Rcpp::Named("bound") = bound, Rcpp::Named("bound_concave") = concave,
                            Rcpp::Named("low") = band.seen().low,
                            Rcpp::Named("high") = band.seen().high,
                            Rcpp::Named("outside") = band.unseen_mass());
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_mass_limits(std::vector<double> beyond, double effective, double risk) {
  for (double& share : beyond) share = bnp::mass_limit(share, effective, risk);
  return beyond;
}

// Each column of `x` to, or `back` from, standard units on the scale without ends. `frame` has a
// row for each: its two ends, centre and scale.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_standardise(const Rcpp::NumericMatrix& x, const Rcpp::NumericMatrix& frame,
                                    bool back = false) {
  Rcpp::NumericMatrix result = Rcpp::no_init(x.nrow(), x.ncol());
  const bnp::MatrixView<const double> from = view(x);
  const bnp::MatrixView<double> out = writable(result);
  for (std::size_t j = 0; j < out.columns; ++j) {
    const double low = frame(j, 0), high = frame(j, 1), centre = frame(j, 2), scale = frame(j, 3);
    for (std::size_t i = 0; i < out.rows; ++i) {
      out(i, j) = back ? bnp::with_ends(centre + scale * from(i, j), low, high)
                       : (bnp::without_ends(from(i, j), low, high) - centre) * (1 / scale);
    }
  }
  return result;
}

// `frame` also has the slope of each coordinate. NULL unless all the laws are named families.
// [[Rcpp::export(rng = false)]]
SEXP cpp_remainder_caps(const Rcpp::List& host, const Rcpp::List& f, const Rcpp::List& g,
                        const Rcpp::NumericMatrix& frame, const std::vector<double>& radii) {
  std::vector<bnp::Coordinate> coordinates;
  for (int j = 0; j < frame.nrow(); ++j) {
    coordinates.push_back({as_law(f[j]), as_law(g[j]), frame(j, 0), frame(j, 1), frame(j, 2),
                           frame(j, 3), frame(j, 4)});
    if (!coordinates.back().f->formula() || !coordinates.back().g->formula()) return R_NilValue;
  }
  bnp::Host lent = as_host(host);
  return Rcpp::wrap(bnp::remainder_caps(lent, coordinates, radii));
}

// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector cpp_have_valleys(const Rcpp::NumericMatrix& z,
                                     const Rcpp::NumericVector& weights, double effective) {
  Rcpp::LogicalVector out(z.ncol());
  for (int j = 0; j < z.ncol(); ++j) {
    out[j] = bnp::has_valley(view(z).column(j), weights.begin(), z.nrow(), effective);
  }
  return out;
}

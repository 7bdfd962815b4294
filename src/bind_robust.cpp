#include "core/robust/mixing.h"
#include "core/robust/ranges.h"
#include "core/robust/reweighting.h"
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
  Rcpp::colnames(result) =
      Rcpp::CharacterVector{"estimate", "low", "high", "conf.low", "conf.high", "mcse"};
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_breakdown(const Rcpp::NumericVector& probability, double needed) {
  Rcpp::NumericVector out = Rcpp::clone(probability);
  for (double& value : out) value = bnp::breakdown_separation(value, needed);
  return out;
}

// No value is missing.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_rank_shares(const Rcpp::List& host, const Rcpp::NumericMatrix& values) {
  const bnp::MatrixView<const double> draws = view(values);
  Rcpp::NumericMatrix result = Rcpp::no_init(draws.rows, draws.columns);
  const bnp::MatrixView<double> out = writable(result);
  as_host(host).run(draws.columns, 30.0 * draws.rows, [&](std::size_t j) {
    bnp::rank_shares(draws.column(j), draws.rows, out.column(j));
  });
  result.attr("dimnames") = values.attr("dimnames");
  return result;
}

// A row for each column of `ranks`, with the fields of Mixing.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_mixing(const Rcpp::List& host, const Rcpp::NumericMatrix& ranks,
                               int chains) {
  const bnp::MatrixView<const double> draws = view(ranks);
  Rcpp::NumericMatrix result = Rcpp::no_init(draws.columns, 3);
  const bnp::MatrixView<double> out = writable(result);
  as_host(host).run(draws.columns, 10.0 * draws.rows, [&](std::size_t j) {
    const bnp::Mixing found = bnp::measure_mixing(draws.column(j), draws.rows, chains);
    out(j, 0) = found.share;
    out(j, 1) = found.rhat;
    out(j, 2) = found.changes;
  });
  Rcpp::colnames(result) = Rcpp::CharacterVector{"share", "rhat", "changes"};
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_tilt_distances(const Rcpp::NumericVector& weights,
                                       const Rcpp::NumericMatrix& log_ratios) {
  Rcpp::NumericVector out(log_ratios.ncol());
  for (int j = 0; j < log_ratios.ncol(); ++j) {
    out[j] = bnp::tilt_distance(weights.begin(), view(log_ratios).column(j), weights.size());
  }
  return out;
}

// A row for each column of `ranks`, with the fields of Marginal.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_marginal_distances(const Rcpp::NumericMatrix& ranks,
                                           const Rcpp::NumericVector& own,
                                           const Rcpp::NumericVector& change) {
  Rcpp::NumericMatrix out(ranks.ncol(), 3);
  for (int j = 0; j < ranks.ncol(); ++j) {
    const bnp::Marginal found =
        bnp::marginal_distance(view(ranks).column(j), own.begin(), change.begin(), ranks.nrow());
    out(j, 0) = found.distance;
    out(j, 1) = found.statistic;
    out(j, 2) = found.degrees;
  }
  Rcpp::colnames(out) = Rcpp::CharacterVector{"distance", "statistic", "degrees"};
  return out;
}

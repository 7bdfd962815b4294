#include "core/regression/cox.h"
#include "core/regression/least_squares.h"
#include "core/regression/quantile.h"
#include "core/regression/scoring.h"
#include "r_regression.h"

namespace {

// The `kept` columns count from 1.
Rcpp::List reduce(const Rcpp::List& host, bnp::MatrixView<const double> x, const double* y,
                  const double* weights) {
  bnp::Host lent = as_host(host);
  Rcpp::NumericMatrix triangle(x.columns + 1, x.columns + 1);
  std::vector<int> kept = bnp::reduce_design(lent, x, y, weights, writable(triangle));
  for (int& column : kept) ++column;
  return Rcpp::List::create(Rcpp::Named("triangle") = triangle, Rcpp::Named("kept") = kept);
}

// The solvers take blocks, so fixed weights go in every lane.
std::vector<double> in_every_lane(const Rcpp::NumericVector& weights) {
  std::vector<double> lanes;
  lanes.reserve(weights.size() * bnp::kLanes);
  for (const double weight : weights) lanes.insert(lanes.end(), bnp::kLanes, weight);
  return lanes;
}

Rcpp::NumericVector to_r(const Eigen::VectorXd& x) { return {x.data(), x.data() + x.size()}; }

Rcpp::NumericMatrix to_r(const Eigen::MatrixXd& x) {
  return {static_cast<int>(x.rows()), static_cast<int>(x.cols()), x.data()};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_reduce_design(const Rcpp::List& host, const Rcpp::NumericMatrix& x,
                             const Rcpp::NumericVector& y, const Rcpp::NumericVector& weights) {
  return reduce(host, view(x), y.begin(), weights.begin());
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

// With `by_row` the result has each row's `information` and `residuals`. Otherwise it has their
// `reduced` design, if the deviance is below `most`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_score_rows(const Rcpp::List& host, const Rcpp::List& deviance,
                          const Rcpp::List& rows, const Rcpp::NumericVector& coefficients,
                          double most, bool by_row) {
  const bnp::ScoredRows scored{view(rows["x"]), REAL(rows["y"]), REAL(rows["offset"]),
                               REAL(rows["weights"]), REAL(rows["counts"])};
  std::vector<double> information(scored.x.rows), residuals(scored.x.rows);
  const bnp::ScoringSums sums = bnp::score_rows(as_deviance(deviance), scored, coefficients.begin(),
                                                information.data(), residuals.data());
  Rcpp::List out =
      Rcpp::List::create(Rcpp::Named("deviance") = sums.deviance, Rcpp::Named("mean") = sums.mean,
                         Rcpp::Named("squared_residual") = sums.residual,
                         Rcpp::Named("squared_predictor") = sums.predictor);
  if (by_row) {
    out["information"] = information;
    out["residuals"] = residuals;
  } else if (sums.deviance <= most) {
    for (std::size_t i = 0; i < scored.x.rows; ++i) information[i] *= scored.counts[i];
    out["reduced"] = reduce(host, scored.x, residuals.data(), information.data());
  }
  return out;
}

// CoxPieces, with each cell's `time` and `stratum`. `rows` is from whiten_rows().
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_cox_pieces(const Rcpp::List& host, const Rcpp::List& rows, int size,
                          const Rcpp::NumericVector& weights) {
  bnp::Host lent = as_host(host);
  const bnp::RiskSets sets(as_rows(rows));
  const std::vector<double> lanes = in_every_lane(weights);
  const bnp::CoxPieces found =
      bnp::PartialLikelihood(sets, size, lanes.data()).pieces(lent, weights.size());
  std::vector<double> times, strata;
  for (const bnp::RiskCell& cell : sets.cells) {
    times.push_back(cell.time);
    strata.push_back(cell.stratum + 1.0);
  }
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("log_likelihood") = found.log_likelihood, Named("score") = to_r(found.score),
      Named("information") = to_r(found.information), Named("expected") = to_r(found.expected),
      Named("scores") = to_r(found.scores), Named("centred") = to_r(found.centred),
      Named("time") = times, Named("stratum") = strata, Named("events") = to_r(found.events),
      Named("hazard") = to_r(found.hazard), Named("bend") = to_r(found.bend),
      Named("tied_bend") = to_r(found.tied_bend), Named("drift") = to_r(found.drift));
}

// The change in the whitened coefficients, as one row.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_fit_quantile(const Rcpp::List& host, const Rcpp::List& rows, int size,
                                     const Rcpp::NumericVector& weights, double prob) {
  bnp::Host lent = as_host(host);
  Rcpp::NumericMatrix out(1, size);
  bnp::solve_quantile_block(lent, bnp::RowsByReach(as_rows(rows), size, prob),
                            in_every_lane(weights).data(), writable(out));
  return out;
}

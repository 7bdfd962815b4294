#include "core/dp/estimators.h"
#include "core/dp/mean_law.h"
#include "core/dp/tally.h"
#include "r_estimates.h"
#include "r_process.h"

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_tally(const Rcpp::List& host, const Rcpp::NumericVector& x, SEXP counts) {
  bnp::Host lent = as_host(host);
  const bnp::Tally tally(lent, x.begin(), Rf_isNull(counts) ? nullptr : REAL(counts), x.size());
  Rcpp::NumericVector values = Rcpp::no_init(tally.distinct());
  Rcpp::NumericVector totals = Rcpp::no_init(tally.distinct());
  tally.write(values.begin(), totals.begin());
  return Rcpp::List::create(Rcpp::Named("atoms") = values, Rcpp::Named("counts") = totals);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_estimate_mean(const Rcpp::List& host, const Rcpp::List& process, double alpha,
                             bool robust = false) {
  bnp::Host lent = as_host(host);
  return as_columns({bnp::estimate_mean(lent, as_process(process), alpha, robust)});
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_mean_cdf(const Rcpp::List& host, const Rcpp::List& process,
                                 std::vector<double> points, SEXP added = R_NilValue) {
  bnp::Host lent = as_host(host);
  const bnp::Process dp = as_process(process);
  bnp::MeanLaw law(lent, dp, dp.moments());
  if (!Rf_isNull(added)) law.add_observation(Rcpp::as<double>(added));
  for (double& s : points) s = law.tail(s, bnp::Tail::lower);
  return points;
}

// [[Rcpp::export(rng = false)]]
double cpp_estimate_variance(const Rcpp::List& process) {
  return bnp::estimate_variance(as_process(process));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_estimate_cdf(const Rcpp::List& host, const Rcpp::List& process,
                            const Rcpp::NumericVector& q, double alpha, bool lower, bool robust) {
  bnp::Host lent = as_host(host);
  return as_columns(bnp::estimate_cdf(lent, as_process(process), q.begin(), q.size(), alpha,
                                      lower ? bnp::Tail::lower : bnp::Tail::upper, robust));
}

// [[Rcpp::export(rng = false)]]
double cpp_simultaneous_alpha(const Rcpp::List& host, const Rcpp::NumericVector& key,
                              const Rcpp::List& process, const Rcpp::NumericVector& q, double level,
                              int draws) {
  bnp::Host lent = as_host(host);
  return bnp::simultaneous_alpha(lent, as_key(key), as_process(process), q.begin(), q.size(), level,
                                 draws);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_estimate_quantiles(const Rcpp::List& host, const Rcpp::List& process,
                                  const Rcpp::NumericVector& probs, double alpha, bool robust) {
  const bnp::Process dp = as_process(process);
  const double* p = probs.begin();
  std::vector<bnp::Estimate> rows(probs.size());
  as_host(host).run(rows.size(), dp.thread_safe() ? 5e4 : 0, [&](std::size_t i) {
    rows[i] = bnp::estimate_quantile(dp, p[i], alpha, robust);
  });
  return as_columns(rows);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_cell_masses(const Rcpp::List& process, const Rcpp::NumericVector& breaks) {
  return as_process(process).cell_masses(breaks.begin(), breaks.size());
}

// The observation of each rank. Ranks beyond them all are at the ends of the line.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_order_statistics(const Rcpp::List& process, std::vector<double> ranks) {
  const bnp::Process dp = as_process(process);
  for (double& rank : ranks) {
    rank = rank < 1 ? -bnp::kInfinity : rank > dp.total() ? bnp::kInfinity : dp.locate(rank);
  }
  return ranks;
}

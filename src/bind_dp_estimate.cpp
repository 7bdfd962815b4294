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
Rcpp::List cpp_estimate_mean(const Rcpp::List& host, const Rcpp::List& process, double alpha) {
  bnp::Host lent = as_host(host);
  return as_columns({bnp::estimate_mean(lent, as_process(process), alpha)});
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_mean_cdf(const Rcpp::List& host, const Rcpp::List& process,
                                 std::vector<double> points) {
  bnp::Host lent = as_host(host);
  const bnp::Process dp = as_process(process);
  bnp::MeanLaw law(lent, dp, dp.moments());
  for (double& s : points) s = law.tail(s, bnp::Tail::lower);
  return points;
}

// [[Rcpp::export(rng = false)]]
double cpp_estimate_variance(const Rcpp::List& process) {
  return bnp::estimate_variance(as_process(process));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_estimate_cdf(const Rcpp::List& host, const Rcpp::List& process,
                            const Rcpp::NumericVector& q, double alpha, bool lower = true) {
  bnp::Host lent = as_host(host);
  return as_columns(bnp::estimate_cdf(lent, as_process(process), q.begin(), q.size(), alpha,
                                      lower ? bnp::Tail::lower : bnp::Tail::upper));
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
                                  const Rcpp::NumericVector& probs, double alpha) {
  const bnp::Process dp = as_process(process);
  const double* p = probs.begin();
  std::vector<bnp::Estimate> rows(probs.size());
  as_host(host).run(rows.size(), dp.thread_safe() ? 5e4 : 0,
                    [&](std::size_t i) { rows[i] = bnp::estimate_quantile(dp, p[i], alpha); });
  return as_columns(rows);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_cell_masses(const Rcpp::List& process, const Rcpp::NumericVector& breaks) {
  return as_process(process).cell_masses(breaks.begin(), breaks.size());
}

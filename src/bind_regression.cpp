#include "core/regression/averages.h"
#include "core/regression/draws.h"
#include "r_regression.h"

namespace {

// A matrix with a row for each draw of `sample`, which `fill` writes.
template <typename Fill>
Rcpp::NumericMatrix by_draw(const Rcpp::List& host, const Rcpp::List& sample, int columns,
                            const Fill& fill) {
  bnp::Host lent = as_host(host);
  const bnp::Sample read = as_sample(sample);
  Rcpp::NumericMatrix out = Rcpp::no_init(read.draws, columns);
  fill(lent, read, writable(out));
  return out;
}

std::vector<bnp::Scenario> as_scenarios(const Rcpp::List& scenarios) {
  std::vector<bnp::Scenario> read;
  for (const Rcpp::List one : scenarios) {
    read.push_back({as_rows(one["data"]), as_rows(one["from_base"])});
  }
  return read;
}

}  // namespace

// `dummy_of_row` counts from 0, and is not read where there are no `dummies`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_draw_coefficients(const Rcpp::List& host, const Rcpp::List& sample,
                                          int size, const Rcpp::List& deviance,
                                          const Rcpp::IntegerVector& dummy_of_row, int dummies) {
  return by_draw(host, sample, size, [&](bnp::Host& lent, const bnp::Sample& read, auto out) {
    bnp::draw_coefficients(lent, read, as_deviance(deviance),
                           {dummy_of_row.begin(), static_cast<std::size_t>(dummies)}, out);
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_draw_cox(const Rcpp::List& host, const Rcpp::List& sample, int size) {
  return by_draw(host, sample, size, bnp::draw_cox_coefficients);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_draw_quantile_coefficients(const Rcpp::List& host, const Rcpp::List& sample,
                                                   int size, double prob) {
  return by_draw(host, sample, size, [&](bnp::Host& lent, const bnp::Sample& read, auto out) {
    bnp::draw_quantile_coefficients(lent, read, prob, out);
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_average_means(const Rcpp::List& host, const Rcpp::List& sample,
                                      const Rcpp::List& scenarios,
                                      const Rcpp::NumericMatrix& changes,
                                      const Rcpp::List& deviance) {
  return by_draw(host, sample, scenarios.size(),
                 [&](bnp::Host& lent, const bnp::Sample& read, auto out) {
                   bnp::average_means(lent, read, as_deviance(deviance), as_scenarios(scenarios),
                                      view(changes), out);
                 });
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_average_survival(const Rcpp::List& host, const Rcpp::List& sample,
                                         const Rcpp::List& scenarios,
                                         const Rcpp::NumericMatrix& changes,
                                         const std::vector<double>& times, int strata) {
  return by_draw(host, sample, scenarios.size() * times.size(),
                 [&](bnp::Host& lent, const bnp::Sample& read, auto out) {
                   bnp::average_survival(lent, read, times, strata, as_scenarios(scenarios),
                                         view(changes), out);
                 });
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_valid_means(const Rcpp::NumericVector& predictors,
                                    const Rcpp::List& deviance) {
  Rcpp::NumericVector means = Rcpp::clone(predictors);
  as_deviance(deviance).valid_means(means.begin(), means.size());
  for (R_xlen_t i = 0; i < means.size(); ++i) {
    if (std::isnan(predictors[i])) means[i] = predictors[i];
  }
  return means;
}

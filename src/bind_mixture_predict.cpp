#include <string>

#include "r_estimates.h"
#include "r_mixture.h"

namespace {

bnp::Link as_link(const Rcpp::List& link) {
  const Rcpp::NumericVector support = link["support"];
  return {support[0], support[1], link["bend"], link["centre"], link["unit"]};
}

// R counts from 1, and has 0 for none.
std::optional<std::size_t> as_place(int place) {
  return place > 0 ? std::optional<std::size_t>(place - 1) : std::nullopt;
}

// `given` may be NULL.
std::optional<bnp::Rows> as_given(SEXP given) {
  return Rf_isNull(given) ? std::nullopt : std::optional(as_core_rows(given));
}

}  // namespace

bnp::StoredDraws as_stored(const Rcpp::List& draws) {
  const SEXP counts = draws["cluster_counts"];
  return {static_cast<std::size_t>(Rf_xlength(counts)),
          REAL(counts),
          REAL(draws["strengths"]),
          REAL(draws["discounts"]),
          REAL(draws["weights"]),
          view(draws["hyperparameters"]),
          view(draws["clusters"])};
}

// `what` is "to_core", "from_core" or "log_slope".
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_link(const Rcpp::List& column, const Rcpp::NumericVector& x,
                             const std::string& what) {
  const bnp::Link link = as_link(column);
  const auto apply = what == "to_core"     ? &bnp::Link::to_core
                     : what == "from_core" ? &bnp::Link::from_core
                                           : &bnp::Link::log_slope;
  Rcpp::NumericVector out = Rcpp::no_init(x.size());
  std::transform(x.begin(), x.end(), out.begin(),
                 [&](double value) { return (link.*apply)(value); });
  return out;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_mixture_densities(const Rcpp::List& host, const Rcpp::NumericVector& key,
                                 const Rcpp::List& model, const Rcpp::List& draws,
                                 const Rcpp::List& points, SEXP given, bool log,
                                 const Rcpp::NumericVector& log_jacobians, double alpha) {
  bnp::Host lent = as_host(host);
  const std::optional<bnp::Rows> below = as_given(given);
  return as_columns(as_model(model)->densities(lent, as_key(key), as_stored(draws),
                                               as_core_rows(points), below ? &*below : nullptr,
                                               {log, alpha, log_jacobians.begin()}));
}

// `key` may be NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_draw_log_densities(const Rcpp::List& host, SEXP key,
                                           const Rcpp::List& model, const Rcpp::List& draws,
                                           const Rcpp::List& points, SEXP given) {
  bnp::Host lent = as_host(host);
  const bnp::StoredDraws stored = as_stored(draws);
  const bnp::Rows rows = as_core_rows(points);
  const std::optional<bnp::Rows> below = as_given(given);
  Rcpp::NumericMatrix out = Rcpp::no_init(stored.count, rows.size());
  as_model(model)->draw_log_densities(lent,
                                      Rf_isNull(key) ? std::nullopt : std::optional(as_key(key)),
                                      stored, rows, below ? &*below : nullptr, writable(out));
  return out;
}

// `column` is one of the model's.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_mixture_curves(const Rcpp::List& host, const Rcpp::NumericVector& key,
                              const Rcpp::List& model, const Rcpp::List& draws,
                              const Rcpp::List& given, const Rcpp::List& column,
                              const Rcpp::NumericVector& sizes, const std::string& type,
                              const Rcpp::NumericMatrix& at, double alpha) {
  bnp::Host lent = as_host(host);
  const Rcpp::IntegerVector place = column["place"];
  const bnp::Response response{as_place(place["normal"]), as_link(column),
                               column["masses"],          as_place(place["chance"]).value_or(0),
                               as_place(place["summed"]), sizes.begin()};
  using bnp::Curve;
  const Curve curve = type == "cdf"        ? Curve::cdf
                      : type == "survival" ? Curve::survival
                      : type == "mean"     ? Curve::mean
                                           : Curve::quantile;
  return as_columns(as_model(model)->curves(lent, as_key(key), as_stored(draws),
                                            as_core_rows(given),
                                            {curve, response, view(at), alpha}));
}

// `from` counts from 0.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_complete_rows(const Rcpp::List& host, const Rcpp::NumericVector& key,
                                      const Rcpp::List& model, const Rcpp::List& draws,
                                      const Rcpp::List& rows, const std::vector<int>& from) {
  bnp::Host lent = as_host(host);
  Rcpp::NumericMatrix out = Rcpp::clone(Rcpp::NumericMatrix(SEXP(rows["values"])));
  as_model(model)->complete(lent, as_key(key), as_stored(draws), as_core_rows(rows), from,
                            writable(out));
  return out;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_leave_out(const Rcpp::List& host, const Rcpp::NumericVector& key,
                                  const Rcpp::List& model, const Rcpp::List& draws,
                                  const Rcpp::List& data, const Rcpp::IntegerMatrix& labels) {
  bnp::Host lent = as_host(host);
  Rcpp::NumericMatrix out = Rcpp::no_init(labels.ncol(), labels.nrow());
  as_model(model)->leave_out(lent, as_key(key), as_stored(draws), as_core_rows(data),
                             view_labels(labels), writable(out));
  return out;
}

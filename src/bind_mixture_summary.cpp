#include <string>

#include "core/mixture/summary/partitions.h"
#include "core/mixture/summary/search.h"
#include "r_estimates.h"
#include "r_mixture.h"

namespace {

// `draws` is from stored_draws() in R, and must outlive the result.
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

bnp::MatrixView<const int> view_labels(const Rcpp::IntegerMatrix& labels) {
  return {labels.begin(), static_cast<std::size_t>(labels.nrow()),
          static_cast<std::size_t>(labels.ncol())};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_predict_mixture(const Rcpp::List& host, const Rcpp::NumericVector& key,
                               const Rcpp::List& model, const Rcpp::List& draws,
                               const Rcpp::NumericMatrix& points, const std::string& type,
                               const Rcpp::NumericVector& log_jacobians, double alpha) {
  bnp::Host lent = as_host(host);
  const bnp::Curve curve = type == "cdf"       ? bnp::Curve::cdf
                           : type == "density" ? bnp::Curve::density
                                               : bnp::Curve::log_density;
  return as_columns(as_model(model)->predict(lent, as_key(key), as_stored(draws), view(points),
                                             {curve, alpha, log_jacobians.begin()}));
}

// `key` may be NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_draw_log_densities(const Rcpp::List& host, SEXP key,
                                           const Rcpp::List& model, const Rcpp::List& draws,
                                           const Rcpp::NumericMatrix& points) {
  bnp::Host lent = as_host(host);
  const bnp::StoredDraws stored = as_stored(draws);
  Rcpp::NumericMatrix out(stored.count, points.nrow());
  as_model(model)->draw_log_densities(lent,
                                      Rf_isNull(key) ? std::nullopt : std::optional(as_key(key)),
                                      stored, view(points), writable(out));
  return out;
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerMatrix cpp_likeliest_clusters(const Rcpp::List& host, const Rcpp::List& model,
                                           const Rcpp::List& draws,
                                           const Rcpp::NumericMatrix& points,
                                           const Rcpp::IntegerMatrix& sampled) {
  bnp::Host lent = as_host(host);
  Rcpp::IntegerMatrix out = Rcpp::clone(sampled);
  as_model(model)->likeliest_clusters(lent, as_stored(draws), view(points), writable(out));
  return out;
}

// In these, `labels` has a column for each draw, `counts` has its number of clusters, and a
// `summary` counts from 0.

// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_search_partitions(const Rcpp::List& host, const Rcpp::NumericVector& key,
                                       const Rcpp::IntegerMatrix& labels,
                                       const Rcpp::NumericVector& counts, bool binder) {
  bnp::Host lent = as_host(host);
  return bnp::search_partitions(lent, as_key(key), {view_labels(labels), counts.begin()},
                                binder ? bnp::Loss::binder : bnp::Loss::variation_of_information);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_shares_kept(const Rcpp::IntegerMatrix& labels,
                                    const Rcpp::NumericVector& counts,
                                    const std::vector<int>& summary) {
  return bnp::shares_kept({view_labels(labels), counts.begin()}, summary);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_rand_indices(const Rcpp::IntegerMatrix& labels,
                                     const Rcpp::NumericVector& counts,
                                     const std::vector<int>& summary) {
  return bnp::rand_indices({view_labels(labels), counts.begin()}, summary);
}

// A cluster is shared out by the first of `labelings` in which it has rows. With `best`, each point
// gets only its most probable summary cluster, from 1, and that probability.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_classify(const Rcpp::List& host, const Rcpp::List& model,
                                 const Rcpp::List& draws, const Rcpp::List& labelings,
                                 const std::vector<int>& summary, const Rcpp::NumericMatrix& points,
                                 bool best) {
  bnp::Host lent = as_host(host);
  const bnp::StoredDraws stored = as_stored(draws);
  bnp::Shares shares;
  for (const Rcpp::IntegerMatrix labels : labelings) {
    bnp::share_out({view_labels(labels), stored.cluster_counts}, summary, shares);
  }
  const std::size_t labels = 1 + *std::max_element(summary.begin(), summary.end());
  Rcpp::NumericMatrix out(points.nrow(), best ? 2 : labels);
  const bnp::MatrixView<double> cells = writable(out);
  const auto take = [&](std::size_t first, bnp::MatrixView<const double> chances) {
    for (std::size_t j = 0; j < labels; ++j) {
      for (std::size_t i = 0; i < chances.rows; ++i) {
        if (!best) {
          cells(first + i, j) = chances(i, j);
        } else if (chances(i, j) > cells(first + i, 1)) {
          cells(first + i, 0) = j + 1;
          cells(first + i, 1) = std::min(1.0, chances(i, j));
        }
      }
    }
  };
  as_model(model)->classify(lent, stored, shares, labels, view(points), take);
  return out;
}

// `rows` count from 0.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_similarity(const Rcpp::List& host, const Rcpp::IntegerMatrix& labels,
                                   const Rcpp::IntegerVector& rows) {
  bnp::Host lent = as_host(host);
  Rcpp::NumericMatrix out = Rcpp::no_init(rows.size(), rows.size());
  bnp::similarity(lent, view_labels(labels), {rows.begin(), rows.end()}, writable(out));
  return out;
}

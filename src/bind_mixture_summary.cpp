#include <string>

#include "core/mixture/summary/partitions.h"
#include "core/mixture/summary/search.h"
#include "r_mixture.h"

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerMatrix cpp_likeliest_clusters(const Rcpp::List& host, const Rcpp::NumericVector& key,
                                           const Rcpp::List& model, const Rcpp::List& draws,
                                           const Rcpp::List& points,
                                           const Rcpp::IntegerMatrix& sampled) {
  bnp::Host lent = as_host(host);
  Rcpp::IntegerMatrix out = Rcpp::clone(sampled);
  as_model(model)->likeliest_clusters(lent, as_key(key), as_stored(draws), as_core_rows(points),
                                      writable(out));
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
// gets only its most probable summary cluster, from 1, and that probability given that it is in no
// new one.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_classify(const Rcpp::List& host, const Rcpp::NumericVector& key,
                                 const Rcpp::List& model, const Rcpp::List& draws,
                                 const Rcpp::List& labelings, const std::vector<int>& summary,
                                 const Rcpp::List& points, bool best) {
  bnp::Host lent = as_host(host);
  const bnp::StoredDraws stored = as_stored(draws);
  bnp::Shares shares;
  for (const Rcpp::IntegerMatrix labels : labelings) {
    bnp::share_out({view_labels(labels), stored.cluster_counts}, summary, shares);
  }
  const std::size_t labels = 1 + *std::max_element(summary.begin(), summary.end());
  const bnp::Rows rows = as_core_rows(points);
  Rcpp::NumericMatrix out(rows.size(), best ? 2 : labels + 1);
  const bnp::MatrixView<double> cells = writable(out);
  const auto take = [&](const bnp::RowGroup& group, bnp::MatrixView<const double> chances) {
    for (std::size_t i = 0; i < chances.rows; ++i) {
      std::size_t top = 0;
      double total = 1e-300;
      for (std::size_t j = 0; j < labels; total += chances(i, j++))
        top = chances(i, j) > chances(i, top) ? j : top;
      for (std::size_t j = 0; j < cells.columns; ++j)
        cells(group[i], j) = !best ? chances(i, j) : j == 0 ? top + 1 : chances(i, top) / total;
    }
  };
  as_model(model)->classify(lent, as_key(key), stored, shares, labels, rows, take);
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

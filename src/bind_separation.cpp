#include "core/separation/box.h"
#include "core/separation/family_pair.h"
#include "core/separation/masses.h"
#include "core/separation/product.h"
#include "core/separation/rescaled_betas.h"
#include "r_law.h"

namespace {

// `masses` is from masses() in R.
bnp::MassVector as_mass_vector(const Rcpp::List& masses) {
  const SEXP values = masses["p"];
  return {REAL(values), static_cast<std::size_t>(Rf_xlength(values)), masses["log"]};
}

// NA for the pairs that FamilyPair does not cover.
Rcpp::NumericVector map_pairs(const Rcpp::List& host, const Rcpp::List& f, const Rcpp::List& g,
                              const std::function<double(const bnp::FamilyPair&)>& result) {
  std::vector<bnp::LawPointer> f_laws, g_laws;
  bool thread_safe = true;
  for (R_xlen_t i = 0; i < f.size(); ++i) {
    f_laws.push_back(as_law(f[i]));
    g_laws.push_back(as_law(g[i]));
    thread_safe &= f_laws[i]->thread_safe() && g_laws[i]->thread_safe();
  }
  Rcpp::NumericVector out(f.size(), NA_REAL);
  double* values = out.begin();
  as_host(host).run(f_laws.size(), thread_safe ? 1e4 : 0, [&](std::size_t i) {
    if (bnp::FamilyPair::covers(*f_laws[i], *g_laws[i])) {
      values[i] = result(bnp::FamilyPair(f_laws[i], g_laws[i]));
    }
  });
  return out;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_family_log_ranges(const Rcpp::List& host, const Rcpp::List& f,
                                          const Rcpp::List& g, double from, double to) {
  return map_pairs(host, f, g,
                   [=](const bnp::FamilyPair& pair) { return pair.log_range(from, to); });
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_family_distances(const Rcpp::List& host, const Rcpp::List& f,
                                         const Rcpp::List& g) {
  return map_pairs(host, f, g, [](const bnp::FamilyPair& pair) { return pair.distance(); });
}

// Each has its two shapes, and then its two ends.
// [[Rcpp::export(rng = false)]]
double cpp_rescaled_beta_distance(const std::vector<double>& f, const std::vector<double>& g) {
  return bnp::rescaled_beta_distance({f[0], f[1], f[2], f[3]}, {g[0], g[1], g[2], g[3]});
}

// [[Rcpp::export(rng = false)]]
bool cpp_family_covers(SEXP f, SEXP g) { return bnp::FamilyPair::covers(*as_law(f), *as_law(g)); }

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_family_normalised_extremes(SEXP f, SEXP g) {
  const bnp::Extremes found = bnp::FamilyPair(as_law(f), as_law(g)).normalised_extremes();
  return {found.low, found.high};
}

// A row for each closed interval, with the least and the greatest log ratio.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_family_extremes(SEXP f, SEXP g, const Rcpp::NumericVector& from,
                                        const Rcpp::NumericVector& to) {
  const bnp::FamilyPair pair(as_law(f), as_law(g));
  Rcpp::NumericMatrix out(from.size(), 2);
  for (R_xlen_t i = 0; i < from.size(); ++i) {
    const bnp::Extremes found = pair.extremes(from[i], to[i]);
    out(i, 0) = found.low;
    out(i, 1) = found.high;
  }
  return out;
}

// [[Rcpp::export(rng = false)]]
double cpp_mass_log_range(const Rcpp::List& host, const Rcpp::List& f, const Rcpp::List& g) {
  bnp::Host lent = as_host(host);
  return bnp::mass_log_range(lent, as_mass_vector(f), as_mass_vector(g));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_mass_log_ratios(const Rcpp::List& host, const Rcpp::List& f,
                                        const Rcpp::List& g) {
  bnp::Host lent = as_host(host);
  Rcpp::NumericVector out = Rcpp::no_init(as_mass_vector(f).size);
  bnp::mass_log_ratios(lent, as_mass_vector(f), as_mass_vector(g), out.begin());
  return out;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_normalise_masses(const Rcpp::List& masses) {
  Rcpp::NumericVector out = Rcpp::no_init(as_mass_vector(masses).size);
  bnp::normalise_masses(as_mass_vector(masses), out.begin());
  return out;
}

// Each coordinate is a matrix with a row for each cell, and the columns f and g.
// [[Rcpp::export(rng = false)]]
double cpp_product_distance(const Rcpp::List& host, const Rcpp::List& coordinates, int bins) {
  bnp::Host lent = as_host(host);
  std::vector<std::vector<bnp::CellMasses>> partitions;
  for (SEXP coordinate : coordinates) {
    const Rcpp::NumericMatrix cells(coordinate);
    partitions.emplace_back();
    for (int i = 0; i < cells.nrow(); ++i) partitions.back().push_back({cells(i, 0), cells(i, 1)});
  }
  return bnp::product_distance(lent, std::move(partitions), bins);
}

// [[Rcpp::export(rng = false)]]
double cpp_normal_log_range(const Rcpp::List& host, const Rcpp::NumericVector& f_mean,
                            const Rcpp::NumericVector& f_covariance,
                            const Rcpp::NumericVector& g_mean,
                            const Rcpp::NumericVector& g_covariance,
                            const Rcpp::NumericMatrix& box) {
  bnp::Host lent = as_host(host);
  return bnp::normal_log_range(lent, {f_mean.begin(), f_covariance.begin()},
                               {g_mean.begin(), g_covariance.begin()}, view(box));
}

// [[Rcpp::export(rng = false)]]
double cpp_dirichlet_log_range(const Rcpp::List& host, const Rcpp::NumericVector& f,
                               const Rcpp::NumericVector& g, const Rcpp::NumericMatrix& box) {
  bnp::Host lent = as_host(host);
  return bnp::dirichlet_log_range(lent, f.begin(), g.begin(), view(box));
}

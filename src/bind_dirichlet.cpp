#include "core/dirichlet/dirichlet.h"
#include "r_host.h"

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_rdirichlet(const Rcpp::List& host, const Rcpp::NumericVector& key, int n,
                                   const Rcpp::NumericMatrix& shapes, bool log) {
  bnp::Host lent = as_host(host);
  Rcpp::NumericMatrix out = Rcpp::no_init(n, shapes.ncol());
  bnp::draw_dirichlet(lent, as_key(key), view(shapes), log, writable(out));
  return out;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_ddirichlet(const Rcpp::List& host, const Rcpp::NumericMatrix& x,
                                   const Rcpp::NumericMatrix& shapes, bool log) {
  bnp::Host lent = as_host(host);
  Rcpp::NumericVector out = Rcpp::no_init(shapes.nrow() == 1 ? x.nrow() : shapes.nrow());
  bnp::dirichlet_density(lent, view(x), view(shapes), log, out.begin());
  return out;
}

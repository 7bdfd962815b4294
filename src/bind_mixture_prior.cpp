#include <cmath>

#include "core/mixture/priors/cluster_count.h"
#include "core/mixture/priors/hyperparameter.h"
#include "r_law.h"
#include "r_mixture.h"

std::unique_ptr<bnp::PartitionPrior> as_prior(const Rcpp::List& prior, std::size_t observations) {
  return bnp::dirichlet_prior(as_law(prior["concentration"]), observations);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_cluster_count_prior(const Rcpp::List& host, SEXP concentration, int n) {
  bnp::Host lent = as_host(host);
  return bnp::cluster_count_prior(lent, as_law(concentration), n);
}

// A row for each node: its concentration, and the log of its mass times Gamma(c) / Gamma(c + n).
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_concentration_nodes(SEXP concentration, int n) {
  const std::vector<bnp::Atom> nodes =
      bnp::Hyperparameter(as_law(concentration), bnp::kConcentrations).nodes();
  Rcpp::NumericMatrix out(nodes.size(), 2);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    out(i, 0) = nodes[i].value;
    out(i, 1) = std::log(nodes[i].mass) - bnp::log_rising(nodes[i].value, n);
  }
  return out;
}

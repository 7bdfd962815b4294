#include "core/mixture/priors/cluster_count.h"
#include "core/mixture/priors/integrated.h"
#include "r_law.h"
#include "r_mixture.h"

std::unique_ptr<bnp::PartitionPrior> as_prior(const Rcpp::List& prior, std::size_t observations) {
  const bnp::LawPointer concentration = as_law(prior["concentration"]);
  if (prior.containsElementNamed("log_masses")) {
    return bnp::finite_prior(concentration, prior["log_masses"], observations);
  }
  return bnp::pitman_yor_prior(concentration, as_law(prior["discount"]), observations);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_cluster_count_prior(const Rcpp::List& host, const Rcpp::List& prior,
                                            int n) {
  bnp::Host lent = as_host(host);
  return bnp::cluster_count_prior(lent, *as_prior(prior, n), n);
}

// `sizes` has those of each partition in turn, and `uniforms` is empty or has two for each.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_integrate_prior(const Rcpp::List& host, const Rcpp::List& prior, int n,
                               const std::vector<int>& counts, const std::vector<int>& sizes,
                               const std::vector<double>& uniforms) {
  bnp::Host lent = as_host(host);
  std::vector<bnp::Sizes> partitions;
  const int* next = sizes.data();
  for (const int count : counts) {
    partitions.emplace_back(next, next + count);
    next += count;
  }
  std::vector<double> logs, strengths, discounts;
  for (const bnp::Integrated& found : bnp::integrate_prior(
           lent, *as_prior(prior, n), partitions, uniforms.empty() ? nullptr : uniforms.data())) {
    logs.push_back(found.log_probability);
    strengths.push_back(found.strength);
    discounts.push_back(found.discount);
  }
  return Rcpp::List::create(Rcpp::Named("logs") = logs, Rcpp::Named("strengths") = strengths,
                            Rcpp::Named("discounts") = discounts);
}

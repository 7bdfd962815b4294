#include <algorithm>
#include <cmath>

#include "core/mixture/model.h"
#include "core/mixture/moves/large/line_atoms.h"
#include "core/mixture/moves/large/line_likelihood.h"
#include "core/mixture/priors/cluster_count.h"
#include "core/mixture/priors/hyperparameter.h"
#include "core/mixture/summary/partitions.h"
#include "r_estimates.h"
#include "r_law.h"

namespace {

// `model` is from as_model() in R.
std::unique_ptr<bnp::MixtureModel> as_model(const Rcpp::List& model) {
  const std::string family = model["family"];
  if (family == "poisson")
    return bnp::poisson_model(model["shape"], model["rate"], model["learn_rate"]);
  if (family == "binomial") return bnp::binomial_model(model["shape1"], model["shape2"]);
  const bnp::NormalSettings settings{
      model["mean"],  model["mean_weight"],       model["df"],
      model["scale"], model["learn_mean_weight"], model["learn_scale"]};
  const std::size_t observations = Rcpp::as<int>(model["observations"]);
  return family == "diagonal" ? bnp::diagonal_normal_model(settings, observations)
                              : bnp::full_normal_model(settings, observations);
}

// `prior` is from prior_laws() in R.
std::unique_ptr<bnp::PartitionPrior> as_prior(const Rcpp::List& prior, std::size_t observations) {
  return bnp::dirichlet_prior(as_law(prior["concentration"]), observations);
}

// `draws` is from stored_draws() in R, and must outlive the result.
bnp::StoredDraws as_stored(const Rcpp::List& draws) {
  const SEXP counts = draws["cluster_counts"];
  return {static_cast<std::size_t>(Rf_xlength(counts)),
          REAL(counts),
          REAL(draws["concentrations"]),
          REAL(draws["weights"]),
          view(draws["hyperparameters"]),
          view(draws["clusters"])};
}

bnp::MatrixView<const int> view_labels(const Rcpp::IntegerMatrix& labels) {
  return {labels.begin(), static_cast<std::size_t>(labels.nrow()),
          static_cast<std::size_t>(labels.ncol())};
}

// One field of every chain, which gives its memory back as it goes.
template <int Type, typename T>
Rcpp::Vector<Type> join(std::vector<bnp::Chain>& chains, std::vector<T> bnp::Chain::*field) {
  std::size_t size = 0;
  for (const bnp::Chain& chain : chains) size += (chain.*field).size();
  Rcpp::Vector<Type> out = Rcpp::no_init(size);
  T* next = out.begin();
  for (bnp::Chain& chain : chains) {
    const std::vector<T> values = std::move(chain.*field);
    next = std::copy(values.begin(), values.end(), next);
  }
  return out;
}

std::size_t as_count(SEXP x) { return Rcpp::as<int>(x); }

Rcpp::List summary_columns(const std::vector<bnp::Chain>& chains) {
  const auto column = [&](const auto& field) {
    std::vector<double> out;
    for (const bnp::Chain& chain : chains) {
      for (const bnp::DrawSummary& draw : chain.summaries) out.push_back(field(draw));
    }
    return out;
  };
  using Draw = const bnp::DrawSummary&;
  return Rcpp::List::create(
      Rcpp::Named("n_clusters") = column([](Draw d) { return d.clusters; }),
      Rcpp::Named("entropy") = column([](Draw d) { return d.entropy; }),
      Rcpp::Named("concentration") = column([](Draw d) { return d.prior.concentration; }),
      Rcpp::Named("log_lik") = column([](Draw d) { return d.log_likelihood; }),
      Rcpp::Named("log_posterior") = column([](Draw d) { return d.log_posterior; }));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_choose_moves(const Rcpp::List& model, const Rcpp::NumericMatrix& data,
                            const Rcpp::List& prior) {
  const bnp::Moves moves =
      bnp::choose_moves(data.nrow(), data.ncol() == 1 && as_model(model)->has_line_atoms(),
                        as_prior(prior, data.nrow())->intensity());
  return Rcpp::List::create(Rcpp::Named("split_merges") = moves.split_merges,
                            Rcpp::Named("holding_rate") = moves.holding_rate,
                            Rcpp::Named("line_steps") = moves.line_steps,
                            Rcpp::Named("line_bins") = moves.line_bins,
                            Rcpp::Named("gibbs") = moves.gibbs, Rcpp::Named("thin") = moves.thin);
}

// Runs the chains with these `numbers`, which count from 0.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_mixture(const Rcpp::List& host, const Rcpp::NumericVector& key,
                           const Rcpp::List& model, const Rcpp::NumericMatrix& data,
                           const Rcpp::List& laws, const Rcpp::List& plan,
                           const std::vector<int>& numbers) {
  const std::vector<int> starts = plan["starts"];
  const Rcpp::List chosen = plan["moves"];
  const bnp::Moves moves{as_count(chosen["split_merges"]), chosen["holding_rate"],
                         as_count(chosen["line_steps"]), as_count(chosen["line_bins"]),
                         chosen["gibbs"]};
  const bnp::Schedule common{
      as_count(plan["warmup"]),    as_count(plan["draws"]), as_count(plan["thin"]), 0, moves,
      as_count(plan["label_gap"]), plan["most_cells"]};
  const std::unique_ptr<bnp::MixtureModel> mixture = as_model(model);
  const bnp::MatrixView<const double> rows = view(data);
  const std::unique_ptr<bnp::PartitionPrior> prior = as_prior(laws, rows.rows);
  const bnp::Key stream_key = as_key(key);
  const double sweeps = 1.0 * (common.warmup + common.draws) * common.thin;

  bnp::Host lent = as_host(host);
  std::vector<bnp::Chain> chains(numbers.size());
  lent.run(chains.size(), prior->thread_safe() ? 50 * sweeps * rows.rows : 0,
           [&](std::size_t index) {
             bnp::Schedule schedule = common;
             schedule.starting_clusters = starts[numbers[index]];
             bnp::Random random(stream_key, numbers[index]);
             chains[index] = mixture->run(rows, *prior, schedule, random, lent);
           });
  return Rcpp::List::create(
      Rcpp::Named("summaries") = summary_columns(chains),
      Rcpp::Named("hyperparameters") = join<REALSXP>(chains, &bnp::Chain::hyperparameters),
      Rcpp::Named("clusters") = join<REALSXP>(chains, &bnp::Chain::clusters),
      Rcpp::Named("labels") = join<INTSXP>(chains, &bnp::Chain::labels));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_predict_mixture(const Rcpp::List& host, const Rcpp::NumericVector& key,
                               const Rcpp::List& model, const Rcpp::List& draws,
                               const Rcpp::NumericMatrix& points, bool cumulative, double alpha) {
  bnp::Host lent = as_host(host);
  return as_columns(as_model(model)->predict(lent, as_key(key), as_stored(draws), view(points),
                                             cumulative, alpha));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_draw_densities(const Rcpp::List& host, const Rcpp::NumericVector& key,
                                       const Rcpp::List& model, const Rcpp::List& draws,
                                       const Rcpp::NumericMatrix& points) {
  bnp::Host lent = as_host(host);
  const bnp::StoredDraws stored = as_stored(draws);
  Rcpp::NumericMatrix out(stored.count, points.nrow());
  as_model(model)->draw_densities(lent, as_key(key), stored, view(points), writable(out));
  return out;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_classify(const Rcpp::List& host, const Rcpp::List& model,
                                 const Rcpp::List& draws, const Rcpp::NumericMatrix& shares,
                                 const Rcpp::NumericMatrix& points) {
  bnp::Host lent = as_host(host);
  Rcpp::NumericMatrix out(points.nrow(), shares.nrow());
  as_model(model)->classify(lent, as_stored(draws), view(shares), view(points), writable(out));
  return out;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_summarise_partitions(const Rcpp::List& host, const Rcpp::NumericVector& key,
                                    const Rcpp::IntegerMatrix& labels, bool binder) {
  bnp::Host lent = as_host(host);
  const bnp::SummaryPartition best =
      bnp::summarise_partitions(lent, as_key(key), view_labels(labels),
                                binder ? bnp::Loss::binder : bnp::Loss::variation_of_information);
  return Rcpp::List::create(Rcpp::Named("cluster") = best.labels,
                            Rcpp::Named("probability") = best.probabilities);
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

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_cluster_count_prior(const Rcpp::List& host, SEXP concentration, int n) {
  bnp::Host lent = as_host(host);
  return bnp::cluster_count_prior(lent, as_law(concentration), n);
}

// For the tests. `x` is in order.
// [[Rcpp::export(rng = false)]]
double cpp_line_log_likelihood(const std::vector<double>& x, const std::vector<double>& mass,
                               const std::vector<double>& mean,
                               const std::vector<double>& variance) {
  std::vector<bnp::Bump> bumps;
  for (std::size_t k = 0; k < mass.size(); ++k)
    bumps.push_back(bnp::LineAtom{mass[k], mean[k], variance[k]}.bump());
  return bnp::sorted_log_likelihood(x, bumps);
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

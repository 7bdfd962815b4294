#include <algorithm>

#include "core/mixture/moves/large/line_atoms.h"
#include "core/mixture/moves/large/narrow_picks.h"
#include "core/mixture/moves/large/sorted_likelihood.h"
#include "core/mixture/points.h"
#include "r_mixture.h"

namespace {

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

std::vector<bnp::Bump> as_bumps(const Rcpp::List& atoms) {
  const Rcpp::NumericVector mass = atoms["mass"], mean = atoms["mean"], sd = atoms["sd"];
  std::vector<bnp::Bump> bumps;
  for (R_xlen_t k = 0; k < mass.size(); ++k)
    bumps.push_back(bnp::LineAtom{mass[k], mean[k], sd[k] * sd[k]}.bump());
  return bumps;
}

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
      Rcpp::Named("log_posterior") = column([](Draw d) { return d.log_posterior; }),
      Rcpp::Named("discount") = column([](Draw d) { return d.prior.discount; }),
      Rcpp::Named("n_components") = column([](Draw d) { return d.prior.components; }));
}

}  // namespace

std::unique_ptr<bnp::MixtureModel> as_model(const Rcpp::List& model) {
  bnp::KernelSettings settings{{}, {}, {}, as_count(model["observations"])};
  settings.normal.diagonal = true;
  if (!Rf_isNull(model["normal"])) {
    const Rcpp::List normal = model["normal"];
    settings.normal = {normal["diagonal"],    normal["mean"],
                       normal["mean_weight"], normal["df"],
                       normal["scale"],       normal["learn_mean_weight"],
                       normal["learn_scale"], normal["learn_mean"],
                       normal["learn_df"],    normal["learn_correlation"]};
  }
  const Rcpp::IntegerVector levels = model["levels"];
  settings.categorical = {{levels.begin(), levels.end()}, model["shapes"]};
  for (const Rcpp::List part : Rcpp::List(model["summed"])) {
    const std::string family = part["family"];
    using Family = bnp::SummedFamily;
    settings.summed.push_back({family == "poisson"    ? Family::poisson
                               : family == "binomial" ? Family::binomial
                                                      : Family::effect,
                               part["first"], part["second"], part["learn_first"],
                               part["learn_second"], part["log_peak"]});
  }
  return (settings.normal.diagonal ? bnp::diagonal_model : bnp::full_model)(settings);
}

bnp::Rows as_core_rows(const Rcpp::List& rows) {
  return {view(rows["values"]), view(rows["lower"]), view(rows["upper"])};
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_choose_moves(const Rcpp::List& model, const Rcpp::List& prior) {
  const std::size_t rows = as_count(model["observations"]);
  const bnp::Moves moves = bnp::choose_moves(rows, Rcpp::List(model["columns"]).size(),
                                             as_model(model)->is_on_line(), *as_prior(prior, rows));
  return Rcpp::List::create(
      Rcpp::Named("split_merges") = moves.split_merges,
      Rcpp::Named("small_split_merges") = moves.small_split_merges,
      Rcpp::Named("small_size") = moves.small_size, Rcpp::Named("line_budget") = moves.line_budget,
      Rcpp::Named("holding_rate") = moves.holding_rate,
      Rcpp::Named("open_share") = moves.open_share, Rcpp::Named("line_steps") = moves.line_steps,
      Rcpp::Named("line_bins") = moves.line_bins,
      Rcpp::Named("narrow_blocks") = moves.narrow_blocks, Rcpp::Named("gibbs") = moves.gibbs,
      Rcpp::Named("trajectory_share") = moves.trajectory_share, Rcpp::Named("thin") = moves.thin,
      Rcpp::Named("second_thin") = moves.second_thin);
}

// Runs the chains with these `numbers`, which count from 0.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_mixture(const Rcpp::List& host, const Rcpp::NumericVector& key,
                           const Rcpp::List& model, const Rcpp::List& data, const Rcpp::List& laws,
                           const Rcpp::List& plan, const std::vector<int>& numbers) {
  const Rcpp::List chosen = plan["moves"];
  const bnp::Moves moves{as_count(chosen["split_merges"]),
                         as_count(chosen["small_split_merges"]),
                         as_count(chosen["small_size"]),
                         chosen["holding_rate"],
                         chosen["open_share"],
                         as_count(chosen["line_steps"]),
                         as_count(chosen["line_bins"]),
                         chosen["line_budget"],
                         chosen["trajectory_share"],
                         as_count(chosen["narrow_blocks"]),
                         chosen["gibbs"]};
  const bnp::Schedule schedule{as_count(plan["warmup"]),    as_count(plan["draws"]),
                               as_count(plan["thin"]),      moves,
                               as_count(plan["label_gap"]), plan["most_cells"]};
  const std::unique_ptr<bnp::MixtureModel> mixture = as_model(model);
  const bnp::Rows rows = as_core_rows(data);
  const bnp::ChainRows ordered(rows, moves.narrow_blocks > 0);
  const std::unique_ptr<bnp::PartitionPrior> prior = as_prior(laws, rows.size());
  const bnp::Key stream_key = as_key(key);
  const double sweeps = 1.0 * (schedule.warmup + schedule.draws) * schedule.thin;

  bnp::Host lent = as_host(host);
  std::vector<bnp::Chain> chains(numbers.size());
  lent.run(chains.size(), prior->thread_safe() ? 50 * sweeps * rows.size() : 0,
           [&](std::size_t index) {
             bnp::Random random(stream_key, numbers[index]);
             chains[index] = mixture->run(ordered, *prior, schedule, random, lent);
           });
  return Rcpp::List::create(
      Rcpp::Named("summaries") = summary_columns(chains),
      Rcpp::Named("hyperparameters") = join<REALSXP>(chains, &bnp::Chain::hyperparameters),
      Rcpp::Named("clusters") = join<REALSXP>(chains, &bnp::Chain::clusters),
      Rcpp::Named("labels") = join<INTSXP>(chains, &bnp::Chain::labels));
}

// These two are for the tests. `x` is in order.
// [[Rcpp::export(rng = false)]]
double cpp_line_log_likelihood(const std::vector<double>& x, const Rcpp::List& atoms) {
  return bnp::SortedLikelihood(x)(as_bumps(atoms));
}

// The atom of each row, from 1, with the log of the bound on the rows' total weights; or NULL.
// [[Rcpp::export(rng = false)]]
SEXP cpp_narrow_picks(const Rcpp::NumericVector& key, const std::vector<double>& x,
                      const Rcpp::List& atoms) {
  bnp::NarrowPicks picker;
  for (const bnp::Bump& bump : as_bumps(atoms)) picker.add(bump, picker.atoms() + 1);
  bnp::Random random(as_key(key), 0);
  const bnp::Points points({x.data(), x.size(), 1});
  std::vector<double> picks(bnp::whole_blocks(x.size()));
  if (!picker.pick(random, points.block(0), x.size(), picks.data())) return R_NilValue;
  picks.resize(x.size());
  return Rcpp::List::create(Rcpp::Named("atom") = picks,
                            Rcpp::Named("log_least") = picker.log_least());
}

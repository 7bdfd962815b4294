#include <algorithm>
#include <numeric>

#include "core/dp/column_quantiles.h"
#include "core/dp/feature_draws.h"
#include "core/dp/hazards.h"
#include "core/dp/mean_draws.h"
#include "core/dp/measure.h"
#include "core/dp/merged_hazards.h"
#include "core/dp/quantile_draws.h"
#include "core/dp/superiority.h"
#include "r_process.h"
#include "r_scheme.h"

namespace {

// `features` is from draw_features() in R.
bnp::Features as_features(const Rcpp::List& features) {
  const Rcpp::IntegerVector kind = features["kind"], column = features["column"],
                            other = features["other"];
  const Rcpp::NumericVector threshold = features["threshold"];
  bnp::Features out{{}, features["centre"], features["unit"]};
  for (R_xlen_t i = 0; i < kind.size(); ++i) {
    out.list.push_back({static_cast<bnp::Feature::Kind>(kind[i] - 1),
                        static_cast<std::size_t>(column[i] - 1),
                        static_cast<std::size_t>(other[i] - 1), threshold[i]});
  }
  return out;
}

// `base` is a law, an R function that returns a numeric matrix, or NULL.
bnp::BaseSampler as_sampler(SEXP base) {
  if (Rf_isFunction(base)) {
    return {[function = Rcpp::Function(base)](bnp::Random&, bnp::MatrixView<double> out) {
              const Rcpp::NumericVector rows = function(static_cast<int>(out.rows));
              std::copy_n(rows.begin(), out.rows * out.columns, out.data);
            },
            false};
  }
  const bnp::LawPointer law = as_law(base);
  return {[law](bnp::Random& random, bnp::MatrixView<double> out) {
            law->sample(random, out.rows, out.data);
          },
          !law || law->thread_safe()};
}

// `groups` is from ranked_groups() in R.
std::vector<bnp::Group> as_groups(const Rcpp::List& groups) {
  std::vector<bnp::Group> all;
  for (SEXP each : groups) {
    const Rcpp::List group(each);
    all.push_back({{group["concentration"], as_scheme(group["scheme"])},
                   REAL(group["values"]),
                   as_sampler(group["base"])});
  }
  return all;
}

// `entries` is from weighted_cells() in R, or NULL.
bnp::Entries as_entries(SEXP entries) {
  if (Rf_isNull(entries)) return {};
  const Rcpp::List list(entries);
  return {as_scheme(list["scheme"]), list["shapes"],  list["weights"], list["events"],
          list["positions"],         list["envelope"]};
}

// `cells` is from hazard_cells() in R, and must outlive the result.
bnp::Hazards as_hazards(const Rcpp::List& cells) {
  const SEXP inside = cells["inside"], beyond = cells["beyond"], positions = cells["position"];
  return {REAL(inside), REAL(beyond), REAL(positions),
          static_cast<std::size_t>(Rf_xlength(inside))};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_draw_features(const Rcpp::List& host, const Rcpp::NumericVector& key,
                                      const Rcpp::NumericVector& atoms, SEXP scheme,
                                      double concentration, SEXP base, double tolerance,
                                      const Rcpp::List& features, int draws) {
  bnp::Host lent = as_host(host);
  const bnp::Features wanted = as_features(features);
  Rcpp::NumericMatrix out = Rcpp::no_init(draws, wanted.list.size());
  bnp::draw_features(lent, as_key(key), view(atoms), as_scheme(scheme), concentration,
                     as_sampler(base), tolerance, wanted, writable(out));
  return out;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_draw_quantiles(const Rcpp::List& host, const Rcpp::NumericVector& key,
                                       const Rcpp::List& process, const Rcpp::NumericVector& probs,
                                       int draws) {
  bnp::Host lent = as_host(host);
  Rcpp::NumericMatrix out = Rcpp::no_init(draws, probs.size());
  bnp::draw_quantiles(lent, as_key(key), as_process(process), probs.begin(), writable(out));
  return out;
}

// The uniforms behind cpp_invert_mean(), to test it draw for draw.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_uniforms(const Rcpp::NumericVector& key, int count) {
  Rcpp::NumericVector out = Rcpp::no_init(count);
  bnp::Random(as_key(key), 0).uniform(count, out.begin());
  return out;
}

// NULL where the draws should come from weights.
// [[Rcpp::export(rng = false)]]
SEXP cpp_invert_mean(const Rcpp::List& host, const Rcpp::NumericVector& key,
                     const Rcpp::List& process, double tolerance, int draws) {
  bnp::Host lent = as_host(host);
  Rcpp::NumericVector out = cpp_uniforms(key, draws);
  if (!bnp::invert_mean(lent, as_process(process), tolerance, out.begin(), out.size())) {
    return R_NilValue;
  }
  return out;
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerMatrix cpp_order_columns(const Rcpp::List& host, const Rcpp::NumericVector& x) {
  bnp::Host lent = as_host(host);
  Rcpp::IntegerMatrix order = Rcpp::no_init(Rf_nrows(x), Rf_ncols(x));
  bnp::order_columns(lent, view(x), writable(order));
  return order;
}

// `weights` are from cpp_draw_weights(), and `fresh` has the draws' own atoms, one after another.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_column_quantiles(const Rcpp::List& host, const Rcpp::NumericVector& x,
                                         const Rcpp::IntegerMatrix& order,
                                         const Rcpp::NumericVector& fresh,
                                         const Rcpp::List& weights,
                                         const std::vector<double>& probs) {
  const bnp::MatrixView<const double> observed = view(x);
  std::vector<bnp::WeightedDraw> draws;
  std::size_t used = 0;
  for (SEXP draw : weights) {
    draws.push_back({REAL(draw), view(fresh).row_block(used, Rf_xlength(draw) - observed.rows)});
    used += draws.back().fresh.rows;
  }
  bnp::Host lent = as_host(host);
  Rcpp::NumericMatrix out = Rcpp::no_init(draws.size(), observed.columns * probs.size());
  bnp::column_quantiles(lent, observed, {order.begin(), observed.rows, observed.columns}, draws,
                        probs, writable(out));
  return out;
}

// A vector for each draw, or if `joined` one for them all.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_draw_weights(const Rcpp::List& host, const Rcpp::NumericVector& key,
                            double concentration, SEXP scheme, double tolerance, int first,
                            int draws, bool joined) {
  bnp::Host lent = as_host(host);
  bnp::MeasureDraws measures(lent, as_key(key), {concentration, as_scheme(scheme)}, tolerance,
                             first - 1, draws);
  Rcpp::IntegerVector lengths(draws);
  for (int draw = 0; draw < draws; ++draw) lengths[draw] = measures.length(draw);
  Rcpp::List out(joined ? 1 : draws);
  std::vector<double*> weights(draws);
  for (int draw = 0; draw < draws; ++draw) {
    if (joined && draw > 0) {
      weights[draw] = weights[draw - 1] + lengths[draw - 1];
      continue;
    }
    Rcpp::NumericVector vector = Rcpp::no_init(
        joined ? std::accumulate(lengths.begin(), lengths.end(), R_xlen_t{0}) : lengths[draw]);
    weights[draw] = vector.begin();
    out[draw] = vector;
  }
  measures.write(weights);
  return Rcpp::List::create(Rcpp::Named("weights") = out, Rcpp::Named("lengths") = lengths);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_draw_urn(const Rcpp::List& host, const Rcpp::NumericVector& key,
                        double concentration, const Rcpp::NumericVector& counts, int size,
                        int draws) {
  bnp::Host lent = as_host(host);
  Rcpp::IntegerMatrix atoms = Rcpp::no_init(draws, size);
  const double fresh =
      bnp::draw_urn(lent, as_key(key), {concentration, as_scheme(counts)}, writable(atoms));
  return Rcpp::List::create(Rcpp::Named("atoms") = atoms, Rcpp::Named("fresh") = fresh);
}

// `x` and `y` are positions in `groups`, from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_draw_superiority(const Rcpp::List& host, const Rcpp::NumericVector& key,
                                         const Rcpp::List& groups, const std::vector<int>& x,
                                         const std::vector<int>& y, double tolerance, int draws) {
  std::vector<bnp::GroupPair> pairs;
  for (std::size_t j = 0; j < x.size(); ++j) {
    pairs.push_back({static_cast<std::size_t>(x[j] - 1), static_cast<std::size_t>(y[j] - 1)});
  }
  bnp::Host lent = as_host(host);
  Rcpp::NumericMatrix out = Rcpp::no_init(draws, pairs.size());
  bnp::draw_superiority(lent, as_key(key), as_groups(groups), pairs, tolerance, writable(out));
  return out;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_draw_roc(const Rcpp::List& host, const Rcpp::NumericVector& key,
                                 const Rcpp::List& groups, const Rcpp::NumericMatrix& rates,
                                 double tolerance) {
  bnp::Host lent = as_host(host);
  Rcpp::NumericMatrix out = Rcpp::no_init(rates.nrow(), rates.ncol());
  bnp::draw_roc(lent, as_key(key), as_groups(groups), tolerance, view(rates), writable(out));
  return out;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_merge_hazards(const Rcpp::List& cells, double cap) {
  const bnp::MergedHazards merged = bnp::merge_hazards(as_hazards(cells), cap);
  return Rcpp::List::create(Rcpp::Named("inside") = merged.inside,
                            Rcpp::Named("beyond") = merged.beyond,
                            Rcpp::Named("position") = merged.positions);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_draw_hazards(const Rcpp::List& host, const Rcpp::NumericVector& key,
                            const Rcpp::List& cells, const std::vector<int>& marks,
                            const std::vector<double>& probs, int draws,
                            SEXP entries = R_NilValue) {
  Rcpp::NumericMatrix survival(draws, marks.size()), moment(draws, marks.size());
  Rcpp::IntegerMatrix reached(draws, probs.size());
  bnp::Host lent = as_host(host);
  bnp::draw_hazards(lent, as_key(key), as_entries(entries), as_hazards(cells), marks, probs,
                    {writable(survival), writable(moment), writable(reached)});
  return Rcpp::List::create(Rcpp::Named("survival") = survival, Rcpp::Named("moment") = moment,
                            Rcpp::Named("reached") = reached);
}

#include <algorithm>
#include <numeric>

#include "core/dp/feature_draws.h"
#include "core/dp/hazards.h"
#include "core/dp/measure.h"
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

// `cells` is from hazard_cells() in R.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_draw_hazards(const Rcpp::List& host, const Rcpp::NumericVector& key,
                            const Rcpp::List& cells, const std::vector<int>& marks,
                            const std::vector<double>& probs, int draws,
                            SEXP entries = R_NilValue) {
  const Rcpp::NumericVector inside = cells["inside"], beyond = cells["beyond"],
                            positions = cells["position"];
  Rcpp::NumericMatrix survival(draws, marks.size()), moment(draws, marks.size());
  Rcpp::IntegerMatrix reached(draws, probs.size());
  bnp::Host lent = as_host(host);
  bnp::draw_hazards(
      lent, as_key(key), as_entries(entries),
      {inside.begin(), beyond.begin(), positions.begin(), static_cast<std::size_t>(inside.size())},
      marks, probs, {writable(survival), writable(moment), writable(reached)});
  return Rcpp::List::create(Rcpp::Named("survival") = survival, Rcpp::Named("moment") = moment,
                            Rcpp::Named("reached") = reached);
}

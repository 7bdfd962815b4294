#include <algorithm>

#include "r_scheme.h"

bnp::Scheme as_scheme(SEXP scheme) {
  bnp::Scheme out;
  if (TYPEOF(scheme) != VECSXP) {
    out.counts = REAL(scheme);
    out.size = out.unit_count = Rf_xlength(scheme);
    return out;
  }
  const Rcpp::List list(scheme);
  const auto field = [&](const char* name) -> SEXP {
    return list.containsElementNamed(name) ? SEXP(list[name]) : R_NilValue;
  };
  out = as_scheme(field("counts"));
  if (const SEXP scales = field("scales"); !Rf_isNull(scales)) out.scales = REAL(scales);
  if (const SEXP units = field("units"); !Rf_isNull(units)) {
    out.units = INTEGER(units);
    out.size = Rf_xlength(units);
  }
  if (const SEXP ends = field("stratum_ends"); !Rf_isNull(ends)) {
    out.stratum_ends = INTEGER(ends);
    out.shapes = REAL(field("shapes"));
    out.strata = Rf_xlength(ends);
  }
  if (const SEXP ends = field("pool_ends"); !Rf_isNull(ends)) {
    out.pool_ends = INTEGER(ends);
    out.size = Rf_xlength(ends);
  }
  if (const SEXP key = field("key"); !Rf_isNull(key)) out.shared_key = as_key(key);
  return out;
}

// The weights that a compiled consumer of `key` meets, with a column for each draw from `first`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_scheme_weights(const Rcpp::List& host, const Rcpp::NumericVector& key,
                                       SEXP scheme, int first, int draws) {
  using bnp::kLanes;
  const bnp::Scheme read = as_scheme(scheme);
  Rcpp::NumericMatrix out = Rcpp::no_init(read.size, draws);
  const bnp::MatrixView<double> to = writable(out);
  const bnp::Key seed = as_key(key);
  const std::size_t begin = first - 1, end = begin + draws;
  const bnp::Blocks runs{read.size, bnp::Weights::kRun};
  const std::size_t blocks = bnp::Blocks{end, kLanes}.count() - begin / kLanes;
  as_host(host).run(blocks, read.cost() + 20.0 * read.size, [&](std::size_t task) {
    const std::size_t block = begin / kLanes + task;
    bnp::Weights weights(read, seed, block);
    double tile[bnp::Weights::kRun * kLanes];
    for (std::size_t run = 0; run < runs.count(); ++run) {
      weights.next(runs.length(run), tile);
      for (std::size_t draw = std::max(begin, block * kLanes);
           draw < std::min(end, (block + 1) * kLanes); ++draw) {
        for (std::size_t i = 0; i < runs.length(run); ++i) {
          to(runs.first(run) + i, draw - begin) = tile[i * kLanes + draw % kLanes];
        }
      }
    }
  });
  return out;
}

// `index` counts from 1. One that is missing or past `size` is left out.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_sums_by(const Rcpp::NumericVector& values, const Rcpp::IntegerVector& index,
                                int size) {
  Rcpp::NumericVector sums(size);
  const R_xlen_t count = std::min(values.size(), index.size());
  for (R_xlen_t i = 0; i < count; ++i) {
    const int at = index.begin()[i];
    if (at >= 1 && at <= size) sums.begin()[at - 1] += values.begin()[i];
  }
  return sums;
}

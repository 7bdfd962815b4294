// The rows of a regression, from R. Each list must outlive what is made of it.
#pragma once

#include "core/regression/loss.h"
#include "core/regression/sample.h"
#include "r_scheme.h"

// `codes` is from deviance_codes().
inline bnp::Deviance as_deviance(const Rcpp::IntegerVector& codes) {
  return {static_cast<bnp::Deviance::Variance>(codes[0] - 1),
          static_cast<bnp::Deviance::Link>(codes[1] - 1)};
}

// `rows` is from whiten_rows().
inline bnp::DesignRows as_rows(const Rcpp::List& rows) {
  const bnp::MatrixView<const double> design = view(rows["design"]);
  const SEXP y = rows["y"];
  const std::size_t height = Rf_isMatrix(y) ? Rf_nrows(y) : 1;
  return {design, {REAL(y), height, design.columns}, REAL(rows["start"])};
}

// `sample` is from new_sample().
inline bnp::Sample as_sample(const Rcpp::List& sample) {
  const Rcpp::List data = sample["data"], base = sample["from_base"];
  return {as_rows(data),
          as_rows(base),
          as_scheme(data["scheme"]),
          REAL(base["weights"]),
          INTEGER(base["owners"]),
          sample["concentration"],
          as_key(sample["key"]),
          Rcpp::as<std::size_t>(sample["first"]) - 1,
          Rcpp::as<std::size_t>(sample["draws"])};
}

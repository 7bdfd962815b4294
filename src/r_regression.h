// The rows of a regression, from R. Each list must outlive what is made of it.
#pragma once

#include <map>
#include <string>

#include "core/regression/loss.h"
#include "core/regression/sample.h"
#include "r_scheme.h"

// `names` is from deviance_of().
inline bnp::Deviance as_deviance(const Rcpp::List& names) {
  using Variance = bnp::Deviance::Variance;
  using Link = bnp::Deviance::Link;
  static const std::map<std::string, Variance> variances = {{"constant", Variance::constant},
                                                            {"binomial", Variance::binomial},
                                                            {"mean", Variance::mean},
                                                            {"square", Variance::square}};
  static const std::map<std::string, Link> links = {
      {"identity", Link::identity}, {"log", Link::log},         {"logit", Link::logit},
      {"probit", Link::probit},     {"cloglog", Link::cloglog}, {"cauchit", Link::cauchit},
      {"inverse", Link::inverse},   {"sqrt", Link::sqrt}};
  return {variances.at(Rcpp::as<std::string>(names["variance"])),
          links.at(Rcpp::as<std::string>(names["link"]))};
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

#pragma once

#include <vector>

#include "core/math/summarise.h"
#include "r_host.h"

inline Rcpp::List as_columns(const std::vector<bnp::Estimate>& rows) {
  const auto column = [&](double bnp::Estimate::*field) {
    Rcpp::NumericVector out(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) out[i] = rows[i].*field;
    return out;
  };
  return Rcpp::List::create(Rcpp::Named("estimate") = column(&bnp::Estimate::estimate),
                            Rcpp::Named("std.error") = column(&bnp::Estimate::sd),
                            Rcpp::Named("conf.low") = column(&bnp::Estimate::low),
                            Rcpp::Named("conf.high") = column(&bnp::Estimate::high));
}

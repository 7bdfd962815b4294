// What the core borrows from R: keys, threads, progress, interrupts, and views of its vectors.
#pragma once

#include <Rcpp/Lightest>

#include "core/matrix_view.h"
#include "core/parallel/host.h"
#include "core/random/random.h"

// `key` is two whole numbers below 2^32, from new_key().
inline bnp::Key as_key(const Rcpp::NumericVector& key) {
  return (static_cast<bnp::Key>(key[0]) << 32) | static_cast<bnp::Key>(key[1]);
}

// `host` is from new_host().
inline bnp::Host as_host(const Rcpp::List& host) {
  const Rcpp::Function report = host["report"];
  return bnp::Host(Rcpp::as<int>(host["threads"]), [report](double fraction) {
    Rcpp::checkUserInterrupt();
    report(fraction);
  });
}

// A vector is one column.
inline bnp::MatrixView<const double> view(const Rcpp::NumericVector& x) {
  return {x.begin(), static_cast<std::size_t>(Rf_nrows(x)), static_cast<std::size_t>(Rf_ncols(x))};
}

template <int Type>
bnp::MatrixView<typename Rcpp::Matrix<Type>::stored_type> writable(Rcpp::Matrix<Type>& x) {
  return {x.begin(), static_cast<std::size_t>(x.nrow()), static_cast<std::size_t>(x.ncol())};
}

// Mixtures, from the lists that R makes of them.
#pragma once

#include <memory>

#include "core/mixture/model.h"
#include "r_host.h"

// `model` is from mixture_model().
std::unique_ptr<bnp::MixtureModel> as_model(const Rcpp::List& model);

// `rows` is from core_rows(), and `draws` from stored_draws(). Each must outlive the result.
bnp::Rows as_core_rows(const Rcpp::List& rows);
bnp::StoredDraws as_stored(const Rcpp::List& draws);

inline bnp::MatrixView<const int> view_labels(const Rcpp::IntegerMatrix& labels) {
  return {labels.begin(), static_cast<std::size_t>(labels.nrow()),
          static_cast<std::size_t>(labels.ncol())};
}

// `prior` is from prior_laws().
std::unique_ptr<bnp::PartitionPrior> as_prior(const Rcpp::List& prior, std::size_t observations);

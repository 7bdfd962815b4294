// Mixtures, from the lists that R makes of them.
#pragma once

#include <memory>

#include "core/mixture/model.h"
#include "r_host.h"

// `model` is from kernel_model().
std::unique_ptr<bnp::MixtureModel> as_model(const Rcpp::List& model);

// `prior` is from prior_laws().
std::unique_ptr<bnp::PartitionPrior> as_prior(const Rcpp::List& prior, std::size_t observations);

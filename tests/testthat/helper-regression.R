# The multipliers that the rows of `fit` met, with a column for each draw. `cluster` must be sorted.
multipliers_of <- function(fit, counts = rep(1, nrow(fit$frame)), cluster = NULL) {
  scheme_weights(new_host(1), new_scheme(counts, NULL, cluster), fit$key, nrow(fit$draws))
}

# `refit` takes a draw's weights, and its results are the rows.
each_draw <- function(weights, refit) {
  unname(do.call(rbind, lapply(seq_len(ncol(weights)), function(draw) refit(weights[, draw]))))
}

lung_cases <- function() {
  stats::na.omit(survival::lung[c("inst", "time", "status", "age", "sex", "wt.loss")])
}

Surv <- survival::Surv # nolint: object_name_linter.
strata <- survival::strata

# coxph() looks for its weights in the data, and then where the formula was written.
weighted_coxph <- function(formula, data, weights) {
  data$.weights <- weights
  rlang::inject(survival::coxph(
    formula, data, weights = !!quote(.weights), model = TRUE, robust = FALSE, eps = 1e-11,
    toler.chol = 1e-13
  ))
}

# Whether a prior that matters is in conflict with the data, or stands in for them. The idea of
# raising the prior and the likelihood to a power is from Kallioinen and others (2023).

# A shift of a quarter of a standard deviation is also what makes an alternative `sensitive`.
least_effect <- 0.25

# The total at each of `size` draws.
read_log_lik <- function(log_lik, size, call) {
  values <- read_draws(log_lik, call = call, arg = "log_lik")$values
  if (nrow(values) != size) {
    refuse("{.arg log_lik} must have a row for each of {size} draws, not {nrow(values)}.", call)
  }
  check_finite(rowSums(values), "`log_lik`", call)
}

diagnose <- function(draws, prior, settings) {
  log_lik <- read_log_lik(settings$log_lik, nrow(draws$values), settings$call)
  log_prior <- settings$log_prior %||%
    as_joint_density(prior, draws$values, settings$call)$on_draws(draws$values)
  check_finite(log_prior, "The log of `prior` at the draws", settings$call)
  # Normal scores make the effects the same on any scale of a variable, and tame heavy tails.
  weights <- weights_of(draws)
  scores <- apply(columns_named(draws$values, settings$shown), 2, normal_scores, weights)
  effect_of <- function(logs) power_effect(logs, scores, weights, draws$mixing$share)
  effects <- lapply(list(log_prior, log_lik), effect_of)
  if (!is.null(settings$marginal_log_lik)) {
    effects[[2]] <- pmax(effects[[2]], effect_of(settings$marginal_log_lik))
  }
  verdict <- 1 + (effects[[1]] >= least_effect) * (1 + (effects[[2]] < least_effect))
  new_estimates(list(
    variable = settings$shown, prior_effect = effects[[1]], likelihood_effect = effects[[2]],
    diagnosis = c("none", "conflict", "weak data")[verdict]
  ))
}

# Group effects take up whatever the prior forces on a coefficient, so the likelihood given them
# shows no conflict. With them integrated out, it is the posterior of the variables that have a
# `prior` over that prior. Here that posterior is their own densities, joined by a normal copula.
marginal_log_lik <- function(values, prior) {
  prior <- Filter(Negate(is_lkj), prior)
  values <- values[, names(prior), drop = FALSE]
  size <- nrow(values)
  scores <- apply(values, 2, normal_scores, rep(1 / size, size))
  parts <- qr(scores)
  whitened <- sqrt(size) * qr.Q(parts)[, seq_len(parts$rank), drop = FALSE]
  margins <- Map(smoothed_log_density, as.data.frame(values), lapply(prior, prior_ends))
  Reduce(`+`, margins, rowSums(scores^2) / 2 - rowSums(whitened^2) / 2) -
    list_log_density(prior, values)
}

# At each of the draws `x`. A scale is smoothed as its logarithm, which has no edge.
smoothed_log_density <- function(x, ends) {
  if (ends[1] == 0 && all(x > 0)) {
    return(smoothed_log_density(log(x), -Inf) - log(x))
  }
  curve <- stats::density(x, n = 2048)
  # Far outliers make the grid too coarse to hold even a draw's own kernel.
  log(pmax(stats::approx(curve$x, curve$y, x)$y, stats::dnorm(0, 0, curve$bw) / length(x)))
}

normal_scores <- function(x, weights) {
  level <- match(x, sort(unique(x)))
  masses <- rowsum(weights, level)[, 1]
  scores <- stats::qnorm(pmin(pmax(cumsum(masses) - masses / 2, 1e-12), 1 - 1e-12))[level]
  scores <- scores - sum(weights * scores)
  if (length(masses) > 1) scores / sqrt(sum(weights * scores^2)) else 0 * scores
}

# How fast the mean and the log of the standard deviation of each column of `scores` move, per
# doubling of the power on a factor of the posterior. Each rate is a covariance with the factor's
# `logs`. What Monte Carlo noise adds to their squares is taken out.
power_effect <- function(logs, scores, weights, share) {
  logs <- logs - sum(weights * logs)
  squared_rate <- function(feature) {
    products <- feature * logs
    rate <- colSums(weights * products)
    rate^2 - colSums(weights^2 * sweep(products, 2, rate)^2) / share
  }
  log(2) * sqrt(pmax(0, squared_rate(scores) + squared_rate((scores^2 - 1) / 2 * (scores != 0))))
}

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
  effects <- lapply(list(log_prior, log_lik), power_effect, scores, weights, draws$mixing$share)
  verdict <- 1 + (effects[[1]] >= least_effect) * (1 + (effects[[2]] < least_effect))
  new_estimates(list(
    variable = settings$shown, prior_effect = effects[[1]], likelihood_effect = effects[[2]],
    diagnosis = c("none", "conflict", "weak data")[verdict]
  ))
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

# Each variable under an alternative prior.

compare_variables <- function(sample, tv, ratio, baseline, settings, pooled) {
  variables <- describe_variables(sample$values, sample$new, settings, pooled)
  moved <- variables$estimate - baseline$estimate
  marginal <- if (any(sample$new > 0)) marginal_distances(sample, settings$shown) else NA_real_
  alone <- length(ratio$variables) == 1 & settings$shown %in% ratio$variables
  append(variables, after = 5, list(
    shift = ifelse(abs(moved) <= 1e-13 * abs(baseline$estimate), 0, moved / baseline$std.error),
    tv = ifelse(alone, tv, marginal)
  ))
}

# Noise gives every variable some distance. Its expected part is taken out, and a distance that
# noise would give to any of the variables once in a thousand times is 0.
marginal_distances <- function(sample, shown) {
  beyond_noise <- function(new) {
    found <- cpp_marginal_distances(sample$ranks, sample$own, new - sample$old)
    found <- found[match(shown, colnames(sample$ranks)), , drop = FALSE]
    statistic <- found[, "statistic"] * sample$share
    degrees <- found[, "degrees"]
    least <- stats::qchisq(5e-4 / length(shown), degrees, lower.tail = FALSE)
    real <- degrees > 0 & statistic > least
    unname(ifelse(real, found[, "distance"] * sqrt(pmax(0, 1 - degrees / statistic)), 0))
  }
  distances <- beyond_noise(sample$new)
  # A few huge weights can drown a plain change in their noise, so try again with those cut down.
  ratios <- sample$new / sample$old
  cap <- stats::quantile(ratios, 0.9, na.rm = TRUE)
  if (cap > 0 && cap < Inf && max(ratios, na.rm = TRUE) > 3 * cap) {
    capped <- pmin(sample$new, cap * sample$old)
    distances <- ifelse(distances > 0, distances, beyond_noise(capped / sum(capped)))
  }
  distances
}

# Allowances belong to the original draws, and not to those `pooled` with a refit's.
describe_variables <- function(values, weights, settings, pooled = FALSE) {
  values <- columns_named(values, settings$shown)
  draws <- list(values = values, weights = weights, allowances = if (!pooled) settings$allowances)
  alpha <- tail_probability(settings$level)
  columns <- c(list(variable = settings$shown), cpp_summarise_columns(values, weights, alpha))
  columns$probability <- claim_probabilities(settings$claim, draws)
  if (all(weights == 0)) {
    return(replace(columns, -1, lapply(columns[-1], `+`, NA)))
  }
  c(limit_draws(columns, draws, alpha, robust = TRUE))
}

# The weights of draws under another prior, and whether to trust them.

# All 0 where no draw keeps any weight.
tilt <- function(weights, log_ratio) {
  kept <- weights > 0 & log_ratio > -Inf
  tilted <- weights[kept] * exp(log_ratio[kept] - max(log_ratio[kept], -Inf))
  replace(0 * weights, kept, tilted / sum(tilted))
}

leaves_too_few <- function(weights) {
  !isTRUE(any(weights > 0)) || are_too_few(1 / sum(weights^2), length(weights))
}

weight_distance <- function(old, new) {
  if (all(new == 0)) 1 else min(1, sum(abs(new - old)) / 2)
}

# The Monte Carlo error of weight_distance(), from each draw's influence on it.
distance_error <- function(sample) {
  gains <- sample$new > sample$old
  pull <- pmax(sample$new - sample$old, 0) - sum(sample$new[gains]) * sample$new +
    sum(sample$old[gains]) * sample$old
  if (any(sample$new > 0)) sqrt(sum(pull^2) / sample$share) else NA_real_
}

smooth_ratio <- function(log_ratio, draws, share) {
  finite <- is.finite(log_ratio)
  if (all(finite) && width_of(log_ratio) < 1e-11) {
    return(list(weights = weights_of(draws), k = 0))
  }
  k <- Inf
  if (sum(finite) >= 25) {
    relative <- round(log_ratio[finite] - max(log_ratio), 11)
    tied <- length(unique(relative)) < length(relative) / 20
    # Equal weights at the top, as under a truncation, have no tail to fit: posterior warns.
    fit <- suppressWarnings(posterior::pareto_smooth(
      if (tied) fill_steps(relative) else relative,
      r_eff = share, are_log_weights = TRUE, return_k = TRUE, verbose = FALSE
    ))
    k <- fit$diagnostics$khat
    # Smoothing would give tied draws different weights.
    if (is.finite(k) && !tied) log_ratio[finite] <- fit$x
    if (!is.finite(k)) k <- if (sum(relative == 0) > 5) 0 else Inf
  }
  list(weights = tilt(weights_of(draws), log_ratio), k = k)
}

# A Pareto tail cannot be fitted to a few repeated values, so this joins their steps by ramps.
fill_steps <- function(x) {
  runs <- rle(sort(x))
  if (length(runs$values) == 1) {
    return(x)
  }
  middles <- cumsum(runs$lengths) - (runs$lengths - 1) / 2
  stats::approx(middles, runs$values, seq_along(x), rule = 2)$y
}

# Why reweighting cannot be trusted, or NULL.
reweighting_doubt <- function(draws, smoothed, ratio) {
  if (ratio$escapes) {
    "it has mass where the prior has none"
  } else if (smoothed$k > min(0.7, posterior::ps_khat_threshold(nrow(draws$values)))) {
    "the Pareto diagnostic fails"
  } else if (leaves_too_few(smoothed$weights)) {
    "too few draws keep any weight"
  } else if (ratio$extremes[2] == Inf && projected_shape(draws, ratio) > 0.45) {
    "its tails are much heavier than those of a prior that shapes the posterior"
  }
}

# Why the reweighted means of the variables shown are less precise than `settings` ask, or NULL.
precision_doubt <- function(sample, baseline, settings) {
  if (is.null(settings$greatest_error)) {
    return(NULL)
  }
  values <- columns_named(sample$values, settings$shown)
  pulls <- function(weights) weights * sweep(values, 2, colSums(weights * values))
  errors <- sqrt(colSums((pulls(sample$new) - pulls(sample$old))^2) / sample$share)
  if (any(errors > settings$greatest_error * baseline$std.error & baseline$std.error > 0)) {
    paste("a shift has a Monte Carlo error of over", settings$greatest_error, "sd")
  }
}

# Under a normal posterior the Pareto shape of the weights is the curvature of the log ratio, in
# posterior standard deviations. Draws rarely go far enough to show it, but the priors tell.
projected_shape <- function(draws, ratio) {
  values <- columns_named(draws$values, ratio$variables)
  frame <- standard_frame(values, check_box(NULL, ncol(values), NULL), draws$weights)
  step <- 15
  bends <- diff(along_axes(ratio, frame, step * -2:2, draws$values[1, ]), differences = 2) / step^2
  max(0, bends[is.finite(bends)])
}

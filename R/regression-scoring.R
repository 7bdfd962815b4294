# Fisher scoring with equal weights, from a start that is always within the family's range.

score_anchor <- function(host, rows, family) {
  weights <- rows$weights * rows$counts
  start <- starting_fit(host, rows, family)
  state <- start$state
  for (iteration in 1:200) {
    step <- least_squares(host, rows$x, state$residuals, state$information * rows$counts)
    if (step$explained < 1e-10 * state$dispersion) break
    better <- descend(rows, family, state, step$coefficients)
    if (is.null(better)) break
    state <- better
  }
  check_separation(rows, family, step$coefficients, weights > 0, host$call)
  if (!identical(step$kept, start$kept)) {
    refuse("The model could not be fitted: its best fit has coefficients with no end.", host$call)
  }
  state <- descend(rows, family, state, step$coefficients) %||% state
  # In units of the dispersion, one tolerance serves data of any scale.
  fit <- list(
    kept = step$kept, root = step$root / sqrt(state$dispersion), null_space = start$null_space,
    coefficients = state$coefficients, information = state$information / state$dispersion,
    residuals = beyond_rounding(state$residuals, drop(rows$x %*% state$coefficients))
  )
  if (has_wall(family)) reach_wall(host, rows, family, fit) else fit
}

# As in src/core/regression/loss.h.
has_wall <- function(family) {
  identical(deviance_codes(family), c(2L, 2L))
}

# The working quantities at some coefficients, or NULL where the family has no such means.
scoring_state <- function(rows, family, coefficients) {
  predictors <- rows$offset + drop(rows$x %*% coefficients)
  means <- family$linkinv(predictors)
  if (!isTRUE(family$valideta(predictors) && family$validmu(means))) {
    return(NULL)
  }
  slopes <- family$mu.eta(predictors)
  # A probability next to 1 would otherwise take all the weight.
  variances <- if (has_wall(family)) means * pmax(1 - means, 0.05) else family$variance(means)
  information <- rows$weights * slopes * (slopes / variances)
  residuals <- (rows$y - means) / slopes
  if (has_wall(family)) residuals <- residuals * pmax(1 - means, 0.05) / (1 - means)
  list(
    coefficients = coefficients, information = information, residuals = residuals,
    deviance = sum(family$dev.resids(rows$y, means, rows$weights * rows$counts)),
    dispersion = switch(sub("quasi", "", family$family),
      binomial = 1,
      poisson = min(1, max(mean(rows$y), mean(means))),
      max(mean(information * residuals^2), 1e-12 * mean(information * predictors^2))
    )
  )
}

# From means halfway to the average or, failing that, from the average itself.
starting_fit <- function(host, rows, family) {
  weights <- rows$weights * rows$counts
  average <- sum(weights * rows$y) / sum(weights)
  # Data that are all at one end are separated, which scoring will show.
  if (!isTRUE(family$validmu(average))) average <- 0.5
  for (share in c(0.5, 1, 2)) {
    means <- average + max(0, 1 - share) * (rows$y - average)
    targets <- suppressWarnings(family$linkfun(means))
    # The last try keeps the offset from carrying any mean above the average.
    targets <- targets - if (share < 2) rows$offset else max(rows$offset)
    if (!all(is.finite(targets))) next
    fit <- least_squares(host, rows$x, targets, weights)
    fit$state <- scoring_state(rows, family, fit$coefficients)
    if (isTRUE(is.finite(fit$state$deviance))) {
      return(fit)
    }
  }
  refuse(
    "The model could not be fitted: no coefficients were found whose means suit the
     {family$family} family under the {family$link} link.",
    host$call
  )
}

# The state after the longest of the halved steps that lowers the deviance, or NULL.
descend <- function(rows, family, state, step) {
  for (halvings in 0:30) {
    tried <- scoring_state(rows, family, state$coefficients + step / 2^halvings)
    if (isTRUE(tried$deviance <= state$deviance * (1 + 1e-14))) {
      return(tried)
    }
  }
}

# Under separation every step moves some predictors as far again, towards a mean of 0 or 1.
check_separation <- function(rows, family, step, used, call) {
  can_separate <- deviance_codes(family)[1] %in% 2:3 && family$link %in% family_links[2:6]
  moves <- drop(rows$x %*% step)[used]
  moved <- if (has_wall(family)) -min(moves) * (max(moves) < 1e-4) else max(abs(moves))
  if (can_separate && moved > 0.02) {
    effects <- abs(step) * apply(abs(rows$x), 2, max)
    refuse(c(
      "The data must not be separated, but {.val {terms}} would be infinite in every draw.",
      i = "Drop or merge those terms, or give a {.arg prior} with a positive concentration."
    ), call, terms = colnames(rows$x)[which(effects > moved / 10)])
  }
}

# Scoring stalls where a probability reaches 1, but the core's solver can follow that wall. Under
# huge counts its random weights are equal.
reach_wall <- function(host, rows, family, fit) {
  anchor <- c(list(coefficients = fit$coefficients[fit$kept], unit = 1e15), fit[c("kept", "root")])
  rows$counts <- rows$counts * anchor$unit
  data <- whiten_rows(host, rows, anchor, seq_along(rows$y))
  change <- solve_draws(host, c(0, 0), family, data, data_without_rows(data), 0, anchor, 1L, 1L)
  if (!anyNA(change)) {
    fit$coefficients[fit$kept] <- anchor$coefficients + solve_rows(host, fit$root, change)
  }
  means <- pmin(1, exp(rows$offset + drop(rows$x %*% fit$coefficients)))
  fit$residuals <- ifelse(rows$y == 1, 1, (rows$y - means) / (1 - means)) *
    ifelse(fit$information > 0, rows$weights / fit$information, 0)
  fit
}

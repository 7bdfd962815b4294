# Fisher scoring with equal weights, from a start that is always within the family's range.

score_anchor <- function(host, rows, family) {
  state <- starting_state(host, rows, family)
  start <- state$start
  for (iteration in 1:200) {
    step <- solve_reduced(host, state$reduced)
    if (step$explained < 1e-10 * dispersion_of(state, rows, family)) break
    better <- descend(host, rows, family, state, step$coefficients)
    if (is.null(better)) break
    state <- better
  }
  check_separation(rows, family, step$coefficients, host$call)
  if (!identical(step$kept, start$kept)) {
    refuse("The model could not be fitted: its best fit has coefficients with no end.", host$call)
  }
  state <- descend(host, rows, family, state, step$coefficients) %||% state
  state <- scoring_state(host, rows, family, state$coefficients, by_row = TRUE)
  # In units of the dispersion, one tolerance serves data of any scale.
  dispersion <- dispersion_of(state, rows, family)
  fit <- list(
    kept = step$kept, root = step$root / sqrt(dispersion), null_space = start$null_space,
    coefficients = state$coefficients, information = per_unit(state$information, dispersion),
    residuals = beyond_rounding(state$residuals, times_coefficients(rows$x, state$coefficients))
  )
  if (has_wall(family)) reach_wall(host, rows, family, fit) else fit
}

# The working quantities at some coefficients, or NULL where the family has no such means or the
# deviance is above `most`.
scoring_state <- function(host, rows, family, coefficients, most = .Machine$double.xmax,
                          by_row = FALSE) {
  state <- in_core(
    cpp_score_rows(host, deviance_of(family), rows, coefficients, most, by_row), host$call
  )
  if (isTRUE(state$deviance <= most)) c(state, list(coefficients = coefficients))
}

dispersion_of <- function(state, rows, family) {
  switch(sub("quasi", "", family$family),
    binomial = 1,
    poisson = min(1, max(mean(rows$y), state$mean)),
    max(state$squared_residual, 1e-12 * state$squared_predictor)
  )
}

# From means halfway to the average or, failing that, from the average itself.
starting_state <- function(host, rows, family) {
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
    state <- scoring_state(host, rows, family, fit$coefficients)
    if (!is.null(state)) {
      return(c(state, list(start = fit)))
    }
  }
  refuse(
    "The model could not be fitted: no coefficients were found whose means suit the
     {family$family} family under the {family$link} link.",
    host$call
  )
}

# The state after the longest of the halved steps that lowers the deviance, or NULL.
descend <- function(host, rows, family, state, step) {
  most <- state$deviance + 1e-14 * abs(state$deviance)
  for (halvings in 0:30) {
    tried <- scoring_state(host, rows, family, state$coefficients + step / 2^halvings, most)
    if (!is.null(tried)) {
      return(tried)
    }
  }
}

# Under separation every step moves some predictors as far again, towards a mean of 0 or 1.
check_separation <- function(rows, family, step, call) {
  has_edge <- variance_of(family) %in% c("binomial", "mean")
  if (has_edge && family$link %in% c("log", probability_links)) {
    moves <- cpp_range(times_coefficients(rows$x, step) * (rows$weights > 0))
    moved <- if (has_wall(family)) -moves[1] * (moves[2] < 1e-4) else max(abs(moves))
    check_settled(rows$x, step, moved, call)
  }
}

# The last `step` of a fit has `moved` some predictor this far.
check_settled <- function(x, step, moved, call) {
  if (!isTRUE(moved <= 0.02)) {
    effects <- abs(step) * column_sizes(x)
    refuse(c(
      "The data must not be separated, but {.val {terms}} would be infinite in every draw.",
      i = "Drop or merge those terms, or give a {.arg prior} with a positive concentration."
    ), call, terms = colnames(x)[which(effects > moved / 10)])
  }
}

# Scoring stalls where a probability reaches 1, but the core's solver can follow that wall. Under
# huge counts its random weights are equal.
reach_wall <- function(host, rows, family, fit) {
  anchor <- c(list(coefficients = fit$coefficients[fit$kept], unit = 1e15), fit[c("kept", "root")])
  rows$counts <- rows$counts * anchor$unit
  data <- whiten_rows(host, rows, anchor)
  data$scheme <- new_scheme(data$counts, data$weights)
  model <- structure(list(family = family), class = "dp_glm")
  solved <- solve_sample(model, host, new_sample(data, c(0, 0), 1L), anchor)
  if (!anyNA(solved)) fit$coefficients[fit$kept] <- solved
  means <- pmin(1, exp(rows$offset + times_coefficients(rows$x, fit$coefficients)))
  fit$residuals <- ifelse(rows$y == 1, 1, (rows$y - means) / (1 - means)) *
    ifelse(fit$information > 0, rows$weights / fit$information, 0)
  fit
}

# The layout of a saved `dp_glm`. A change to its fields needs a new number and a migration.
regression_format <- 3L

# A saved regression in today's format. Formats 1 and 2 have no call, no key, and none of the
# variables that their frame holds only within terms. What needs those says so.
current_regression <- function(fit, call = caller_env()) {
  if (identical(fit$format, 1L)) fit <- from_first_regression(fit, call)
  if (identical(fit$format, 2L)) {
    fit[c("format", "call", "key", "origin")] <- list(regression_format, NULL, NULL, NULL)
  }
  check_format(fit, regression_format, "x", call)
  fit
}

# Format 1 lacked `variables` and the allowances, which its frame can give.
from_first_regression <- function(fit, call) {
  fit$format <- 2L
  fit$variables <- row_variables(fit$terms, fit$offset, fit$frame, nrow(fit$frame))
  # A variable that has left the workspace was one of the data's.
  gone <- Filter(function(name) !exists(name, environment(fit$terms)), all.vars(fit$terms))
  fit$variables[setdiff(gone, names(fit$variables))] <- list(double())
  if (has_no_prior(fit$prior)) {
    host <- new_host(1, call = call)
    values <- draw_values(fit$draws)
    sandwich <- fit_sandwich(fit, host, pose_regression(host, fit, fit$prior, NULL), values)
    fit$draws <- new_draws(values, student_allowances(host, sandwich))
  }
  fit
}

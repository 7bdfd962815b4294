# The fit from which every draw starts, and the rows in its coordinates, as the core takes them.

# Some rows from the base stand in for the prior while the anchor is found.
with_prior_rows <- function(host, rows, model, prior) {
  if (prior$concentration == 0) {
    return(rows)
  }
  count <- 200L + 10L * ncol(rows$x)
  pilot <- base_rows(host, model, prior, count)
  pilot$weights <- pilot$weights * prior$concentration / count
  Map(function(a, b) if (is.matrix(a)) rbind(a, b) else c(a, b), rows[names(pilot)], pilot)
}

# The fit with equal weights. `root` whitens the `kept` columns. Weights are divided by `unit`, so
# that their scale decides nothing. Each row has its working `information` and `residuals`.
anchor_fit <- function(host, rows, family) {
  if (all(rows$weights == 0)) {
    refuse("{.arg weights} must have a positive weight, but all are 0.", host$call)
  }
  unit <- mean(rows$weights[rows$weights > 0])
  rows$weights <- rows$weights / unit
  fit <- if (identical(deviance_codes(family), c(1L, 1L))) {
    linear_anchor(host, rows)
  } else {
    score_anchor(host, rows, family)
  }
  fit$coefficients <- fit$coefficients[fit$kept]
  c(fit, list(unit = unit))
}

linear_anchor <- function(host, rows) {
  y <- rows$y - rows$offset
  fit <- least_squares(host, rows$x, y, rows$weights * rows$counts)
  residuals <- y - drop(rows$x %*% fit$coefficients)
  c(fit, list(information = rows$weights, residuals = beyond_rounding(residuals, rows$y)))
}

# An exact fit must not pass for one with tiny errors.
beyond_rounding <- function(residuals, values) {
  residuals * (max(abs(cpp_range(residuals))) > 1e-14 * max(abs(cpp_range(values))))
}

# Aliased columns get the coefficient 0, and each gives a column of `null_space`.
least_squares <- function(host, x, y, weights) {
  reduced <- in_core(cpp_reduce_design(host, x, y, weights), host$call)
  kept <- reduced$kept
  if (length(kept) == 0) {
    refuse("The model must have a coefficient that the data determine, but has none.", host$call)
  }
  triangle <- reduced$triangle[seq_along(kept), , drop = FALSE]
  root <- triangle[, kept, drop = FALSE]
  aliased <- seq_len(ncol(x))[-kept]
  solved <- solve_rows(host, root, t(triangle[, c(ncol(triangle), aliased), drop = FALSE]))
  null_space <- matrix(0, ncol(x), length(aliased))
  null_space[kept, ] <- -solved[, -1]
  null_space[cbind(aliased, seq_along(aliased))] <- 1
  list(
    kept = kept, root = root, coefficients = replace(double(ncol(x)), kept, solved[, 1]),
    null_space = null_space, explained = sum(triangle[, ncol(triangle)]^2)
  )
}

# A column for each of the `rows` of `x`, divided by `root` or by its transpose.
solve_rows <- function(host, root, x, transposed = FALSE, rows = seq_len(nrow(x)),
                       columns = seq_len(ncol(x)), height = length(columns)) {
  in_core(cpp_solve_rows(host, root, transposed, x, rows, columns, height), host$call)
}

# As Observations in src/core/regression/draws.h, in the order of their owners.
whiten_rows <- function(host, rows, anchor, owners) {
  order <- order(owners)
  coefficients <- replace(double(ncol(rows$x)), anchor$kept, anchor$coefficients)
  height <- 4 * ceiling(length(anchor$kept) / 4)
  list(
    design = solve_rows(host, anchor$root, rows$x, TRUE, order, anchor$kept, height),
    y = rows$y[order], start = (rows$offset + drop(rows$x %*% coefficients))[order],
    weights = rows$weights[order] / anchor$unit, counts = rows$counts[order],
    owners = as.integer(owners[order]), order = order
  )
}

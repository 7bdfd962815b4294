# The fit from which every draw starts, and the rows in its coordinates, as the core takes them.

# Some rows from the base stand in for the prior while the anchor is found.
with_prior_rows <- function(host, rows, model, prior, key) {
  if (prior$concentration == 0) {
    return(rows)
  }
  local_seed_from(key[2])
  count <- 200L + 10L * ncol(rows$x)
  pilot <- base_rows(host, model, prior, count)
  pilot$weights <- pilot$weights * prior$concentration / count
  Map(function(a, b) if (is.matrix(a)) rbind(a, b) else c(a, b), rows[names(pilot)], pilot)
}

# The fit with equal weights, as anchor_fit() describes it. Weights are divided by `unit`, so that
# their scale decides nothing.
find_anchor <- function(host, model, rows) {
  total <- sum(rows$weights)
  if (total == 0) refuse_zero_weights(host$call)
  unit <- total / sum(rows$weights > 0)
  rows$weights <- per_unit(rows$weights, unit)
  fit <- anchor_fit(model, host, rows)
  fit$coefficients <- fit$coefficients[fit$kept]
  c(fit, list(unit = unit))
}

# With no copy where nothing changes.
per_unit <- function(weights, unit) {
  if (unit == 1) weights else weights / unit
}

linear_anchor <- function(host, rows) {
  y <- rows$y - rows$offset
  fit <- least_squares(host, rows$x, y, rows$weights * rows$counts)
  residuals <- y - times_coefficients(rows$x, fit$coefficients)
  c(fit, list(information = rows$weights, residuals = beyond_rounding(residuals, rows$y)))
}

# Without the row names, which R would otherwise have to write out.
times_coefficients <- function(x, coefficients) {
  `attributes<-`(x %*% coefficients, NULL)
}

# An exact fit must not pass for one with tiny errors.
beyond_rounding <- function(residuals, values) {
  exact <- max(abs(cpp_range(residuals))) <= 1e-14 * largest_size(values)
  if (exact) 0 * residuals else residuals
}

# Aliased columns get the coefficient 0, and each gives a column of `null_space`.
least_squares <- function(host, x, y, weights) {
  solve_reduced(host, in_core(cpp_reduce_design(host, x, y, weights), host$call))
}

solve_reduced <- function(host, reduced) {
  kept <- reduced$kept
  size <- ncol(reduced$triangle) - 1
  if (length(kept) == 0) {
    refuse("The model must have a coefficient that the data determine, but has none.", host$call)
  }
  triangle <- reduced$triangle[seq_along(kept), , drop = FALSE]
  root <- triangle[, kept, drop = FALSE]
  aliased <- seq_len(size)[-kept]
  solved <- solve_rows(host, root, t(triangle[, c(ncol(triangle), aliased), drop = FALSE]))
  null_space <- matrix(0, size, length(aliased))
  null_space[kept, ] <- -solved[, -1]
  null_space[cbind(aliased, seq_along(aliased))] <- 1
  list(
    kept = kept, root = root, coefficients = replace(double(size), kept, solved[, 1]),
    null_space = null_space, explained = sum(triangle[, ncol(triangle)]^2)
  )
}

# A column for each of the `rows` of `x`, divided by `root` or by its transpose.
solve_rows <- function(host, root, x, transposed = FALSE, rows = seq_len(nrow(x)),
                       columns = seq_len(ncol(x)), height = length(columns)) {
  in_core(cpp_solve_rows(host, root, transposed, x, rows, columns, height), host$call)
}

invert_root <- function(root) {
  backsolve(root, diag(ncol(root)))
}

# As DesignRows in src/core/regression/rows.h, with the weights, counts and owners that they had.
whiten_rows <- function(host, rows, anchor) {
  x <- from_origin(rows$x, anchor$origin)
  coefficients <- replace(double(ncol(x)), anchor$kept, anchor$coefficients)
  list(
    design = solve_rows(
      host, anchor$root, x, TRUE, columns = anchor$kept, height = padded(length(anchor$kept))
    ),
    y = if (is.matrix(rows$y)) rbind(t(rows$y), rows$ties %||% 0) else rows$y,
    start = times_coefficients(x, coefficients) + rows$offset - (anchor$level %||% 0),
    weights = per_unit(rows$weights, anchor$unit), counts = rows$counts, ties = rows$ties,
    owners = rows$owners
  )
}

# The core takes columns in groups of 4.
padded <- function(columns) {
  4 * ceiling(columns / 4)
}

from_origin <- function(x, origin) {
  if (is.null(origin)) x else x - rep(origin, each = nrow(x))
}

# From whitened changes to coefficients. Each has a row for each draw.
unwhiten <- function(host, anchor, changes) {
  t(anchor$coefficients + solve_rows(host, anchor$root, changes))
}

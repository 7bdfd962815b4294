# Estimates for a process with a design, which has no exact posterior.

# A row for each variable of the compiled statistic `name`. `settings` has `alpha`, `robust`,
# `draws` and perhaps `simultaneous`. Where the j-th variable is the mean of `values(j)`, with one
# value for each atom, its error is found without draws.
estimate_by_design <- function(host, object, name, arguments, settings, values = NULL) {
  drawn <- bind_compiled(name, arguments, host$call)(host, object, settings$draws, 1e-8)
  alpha <- settings$alpha
  if (isTRUE(settings$simultaneous)) alpha <- joint_alpha(drawn$values, alpha)
  table <- summarise_draws_of(new_draws(drawn$values, drawn$allowances), alpha, settings$robust)
  columns <- as.list(table)[estimate_columns]
  notes <- attr(table, "notes")
  if (!is.null(drawn$centre) || name == "quantile") {
    centre <- drawn$centre %||% apply(drawn$values, 2, stats::quantile, 0.5, type = 1)
    columns$estimate <- replace(centre, centre == Inf, NA)
    notes <- notes[!startsWith(as.character(notes), "Where some draws")]
  }
  if (!is.null(drawn$centre) && !is.null(values) && !is_censored(object)) {
    columns$std.error <- vapply(seq_along(centre), function(j) {
      linear_error(object, values(j) - centre[j])
    }, double(1))
  }
  notes <- c(notes, paste(
    if (is.null(drawn$centre)) "These" else "The estimates use the weights as given. The limits",
    "come from", settings$draws, "draws."
  ))
  with_rule(new_estimates(columns, notes), attr(table, "rule"), settings$alpha)
}

# The standard deviation of a mean, to first order in the multipliers, from each atom's `residuals`.
linear_error <- function(object, residuals) {
  scheme <- object$design$scheme
  unit <- largest_size(residuals)
  by_row <- scheme$scales * residuals[row_atoms(object)] / unit
  added <- sums_by(by_row, row_units(scheme), length(scheme$counts))
  unit * sqrt(design_variance(scheme, added)) / sum(object$counts)
}

# `table` after the `columns` that say what it estimates, with its notes and heading.
with_leading <- function(columns, table, kept = names(table)) {
  estimates <- new_estimates(c(columns, as.list(table)[kept]), attr(table, "notes"))
  with_rule(estimates, attr(table, "rule"), attr(table, "alpha"))
}

# For the estimators of one column of numbers.
design_values <- function(object, call) {
  if (NCOL(object$atoms) > 1) process_of(object, call)
  as.vector(as_double_matrix(object$atoms %||% double(), "object", call))
}

# From the bounds of draws to the limits and notes of a table.

# The limits of one variable at each `alpha`, as a matrix with a column for each.
allowed_limits <- function(values, allowance, weights, alpha, robust) {
  alone <- is.null(allowance$places %||% allowance$low %||% allowance$range)
  if (robust && is.null(weights) && alone && !is.null(allowance$student)) {
    return(do.call(rbind, student_limits(allowance$student, alpha)))
  }
  bounds <- do.call(cbind, draw_bounds(values, allowance, robust))
  limits <- vapply(alpha, function(tail) {
    found <- cpp_summarise_columns(bounds, weights, tail)
    c(found$conf.low[1], found$conf.high[2])
  }, double(2))
  # With no allowance for them, draws past the last time leave a limit unknown.
  if (!robust || is.null(allowance$rule)) limits[is.infinite(limits)] <- NA
  limits
}

# `columns` has as many rows for each variable of `draws`, from read_draws(), as there are `alpha`.
# Gives them their limits, with the notes and the heading that these need.
limit_draws <- function(columns, draws, alpha, robust, notes = NULL,
                        labels = colnames(draws$values)) {
  allowances <- all_allowances(draws)
  field <- function(name, none) vapply(allowances, function(one) one[[name]] %||% none, none)
  unknown <- field("unreached", FALSE) |
    is.na(columns$estimate[seq_along(allowances) * length(alpha)])
  moved <- unknown | (robust & vapply(allowances, moves_draws, logical(1)))
  open <- logical(length(allowances))
  for (j in which(moved)) {
    values <- draws$values[, j]
    if (all(is.na(values))) next
    rows <- (j - 1) * length(alpha) + seq_along(alpha)
    limits <- allowed_limits(values, allowances[[j]], draws$weights, alpha, robust)
    columns$conf.low[rows] <- limits[1, ]
    columns$conf.high[rows] <- limits[2, ]
    open[j] <- any(is.infinite(limits[, which.max(alpha)]))
  }
  rules <- field("rule", "")
  rule <- if (robust) joint_rule(rules) else if (any(rules != "")) "posterior"
  beyond <- field("beyond", 0)
  lost <- field("lost", "")
  with_rule(new_estimates(columns, c(
    notes,
    beyond_note(labels[rules != ""], beyond[rules != ""], max(alpha), rule),
    beyond_note(labels[rules == ""], beyond[rules == ""], max(alpha), NULL),
    undetermined_note(labels[open & !unknown & beyond <= max(alpha)]),
    if (robust) lost_notes(labels, lost)
  )), rule, max(alpha))
}

lost_notes <- function(labels, lost) {
  vapply(setdiff(lost, ""), function(reason) {
    which <- list_some(labels[lost == reason])
    paste0("The limits of ", which, " are the posterior's own, as ", reason, ".")
  }, character(1), USE.NAMES = FALSE)
}

# Tables of estimates, and the remarks that print under them.

estimate_columns <- c("estimate", "std.error", "conf.low", "conf.high")

new_estimates <- function(columns, notes = NULL) {
  vctrs::new_data_frame(
    lapply(columns, unname),
    notes = notes, class = if (length(notes) > 0) "bnprobust_noted"
  )
}

#' @export
print.bnprobust_noted <- function(x, ...) {
  NextMethod()
  say(attr(x, "notes"))
  invisible(x)
}

# From a list of notes named by their source, the sources of each distinct note.
sources_by_note <- function(notes) {
  split(rep(names(notes), lengths(notes)), as.character(unlist(notes)))
}

with_heading <- function(estimates, description, level) {
  heading <- c(description, "", paste("Estimates with", format_percent(level), "intervals:"))
  structure(estimates, heading = heading, class = c("bnprobust_summary", class(estimates)))
}

#' @export
print.bnprobust_summary <- function(x, ...) {
  writeLines(as.character(attr(x, "heading")))
  NextMethod()
}

# The estimate columns for each column of a matrix of draws. `weights` is NULL, or sums to 1.
summarise_columns <- function(values, weights, alpha) {
  columns <- cpp_summarise_columns(values, weights, alpha)
  for (j in which(is.na(columns$conf.low))) {
    limits <- limits_despite_missing(values[, j], weights, c(alpha, 1 - alpha))
    columns$conf.low[j] <- limits[1]
    columns$conf.high[j] <- limits[2]
  }
  columns
}

# Limits that hold wherever the missing draws lie, or NA where there are too many.
limits_despite_missing <- function(x, weights, probs) {
  weights <- weights %||% rep(1 / length(x), length(x))
  placed <- function(at, p) cpp_weighted_quantiles(replace(x, is.na(x), at), weights, p)
  outer <- c(placed(-Inf, probs[1]), placed(Inf, probs[2]))
  replace(outer, is.infinite(outer), NA)
}

# Applies broom's arguments. As in broom, the standard error stays on the original scale.
as_tidy <- function(estimates, conf.int, exponentiate, call = caller_env()) {
  if (check_flag(exponentiate, call = call)) {
    scaled <- c("estimate", "conf.low", "conf.high")
    estimates[scaled] <- lapply(estimates[scaled], exp)
  }
  if (!check_flag(conf.int, call = call)) {
    estimates[c("conf.low", "conf.high")] <- NULL
  }
  estimates
}

# Tables of estimates, and the remarks that print under them.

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

describe_dropped <- function(rows) {
  if (rows > 0) cli::pluralize("{rows} row{?s} with missing values dropped.")
}

say <- function(...) {
  writeLines(strwrap(c(...), width = getOption("width")))
}

list_some <- function(labels, most = 3) {
  shown <- paste(labels[seq_len(min(most, length(labels)))], collapse = ", ")
  if (length(labels) > most) paste(shown, "and", length(labels) - most, "more") else shown
}

# Short, unless it takes more digits to tell the numbers apart.
number_labels <- function(x) {
  short <- sprintf("%.7g", x)
  if (length(unique(short)) == length(unique(x))) short else sprintf("%.17g", x)
}

format_count <- function(n) {
  format(n, big.mark = ",", scientific = FALSE)
}

format_percent <- function(p) {
  paste0(format(100 * p, digits = 3), "%")
}

# The estimate columns for each column of a matrix of draws. `weights` is NULL, or sums to 1.
summarise_columns <- function(values, weights, alpha) {
  probs <- c(alpha, 1 - alpha)
  each <- vapply(seq_len(ncol(values)), function(j) {
    x <- values[, j]
    if (anyNA(x)) {
      return(c(NA, NA, limits_despite_missing(x, weights, probs)))
    }
    if (is.null(weights)) {
      return(c(mean(x), stats::sd(x), stats::quantile(x, probs, names = FALSE)))
    }
    centre <- sum(weights * x)
    c(centre, sqrt(sum(weights * (x - centre)^2)), cpp_weighted_quantiles(x, weights, probs))
  }, double(4))
  list(estimate = each[1, ], std.error = each[2, ], conf.low = each[3, ], conf.high = each[4, ])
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

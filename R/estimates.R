# Tables of estimates, and the remarks that print under them.

estimate_columns <- c("estimate", "std.error", "conf.low", "conf.high")

new_estimates <- function(columns, notes = NULL) {
  noted_table(lapply(columns, unname), notes)
}

noted_table <- function(columns, notes) {
  if (length(notes) == 0) {
    return(vctrs::new_data_frame(columns))
  }
  vctrs::new_data_frame(columns, notes = notes, class = "bnprobust_noted")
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

# The last line of the heading follows any `rule` that with_rule() has given the table.
with_heading <- function(estimates, description, level) {
  limits <- describe_limits(attr(estimates, "rule"), (1 - level) / 2)
  attr(estimates, "heading") <- c(
    description, if (length(description) > 0) "", paste0("Estimates with ", limits, ":")
  )
  class(estimates) <- union("bnprobust_summary", class(estimates))
  estimates
}

#' @export
print.bnprobust_summary <- function(x, ...) {
  writeLines(as.character(attr(x, "heading")))
  NextMethod()
}

as_confint <- function(table, parm, alpha, call = caller_env()) {
  ends <- cbind(table$conf.low, table$conf.high)
  dimnames(ends) <- list(
    table$term, paste(format(100 * c(alpha, 1 - alpha), trim = TRUE, digits = 3), "%")
  )
  ends[check_index(
    parm %||% table$term, nrow(table), table$term, call, "parm", "terms"
  ), , drop = FALSE]
}

# Applies broom's arguments. As in broom, the standard error stays on the original scale.
as_tidy <- function(estimates, conf.int, exponentiate, call = caller_env()) {
  attributes(estimates)[c("heading", "rule", "alpha")] <- NULL
  class(estimates) <- setdiff(class(estimates), "bnprobust_summary")
  if (check_flag(exponentiate, call = call)) {
    scaled <- c("estimate", "conf.low", "conf.high")
    estimates[scaled] <- lapply(estimates[scaled], exp)
  }
  if (!check_flag(conf.int, call = call)) {
    estimates[c("conf.low", "conf.high")] <- NULL
  }
  estimates
}

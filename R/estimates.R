# Tables of estimates, and the remarks that print under them.

estimate_columns <- c("estimate", "std.error", "conf.low", "conf.high")
table_classes <- c("bnprobust_table", "data.frame")

new_estimates <- function(columns, notes = NULL) {
  noted_table(lapply(columns, unname), notes)
}

noted_table <- function(columns, notes) {
  table <- vctrs::new_data_frame(columns, class = "bnprobust_table")
  `attr<-`(table, "notes", if (length(notes) > 0) notes)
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
  class(estimates) <- union(setdiff(class(estimates), "data.frame"), table_classes)
  estimates
}

# Only contrasts have `prob.above`. A heading stays only if it is true of every part.
#' @export
rbind.bnprobust_table <- function(...) {
  parts <- list(...)
  tables <- which(vapply(parts, is.data.frame, logical(1)))
  each <- function(name) lapply(parts[tables], attr, name)
  lacking <- tables[!vapply(parts[tables], rlang::has_name, logical(1), "prob.above")]
  for (i in if (length(lacking) < length(tables)) lacking) {
    parts[[i]]$prob.above <- rep(NA_real_, nrow(parts[[i]]))
  }
  bound <- do.call(rbind.data.frame, parts)
  if (length(unique(each("heading"))) > 1) attr(bound, "heading") <- NULL
  attr(bound, "notes") <- bound_notes(parts[tables])
  bound
}

# A note that only some of the `tables` have is led by their terms, unless it already is.
bound_notes <- function(tables) {
  notes <- lapply(tables, attr, "notes")
  led <- vapply(unique(unlist(notes)), function(note) {
    has <- vapply(notes, function(own) note %in% own, logical(1))
    terms <- unique(unlist(lapply(tables[has], function(table) as.character(table[["term"]]))))
    plain <- all(has) || length(terms) == 0 || any(startsWith(note, paste0(terms, ":"))) ||
      any(startsWith(note, paste0(terms, ",")))
    if (plain) note else paste0(list_some(terms), ": ", note)
  }, character(1), USE.NAMES = FALSE)
  if (length(led) > 0) unique(led)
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
  if (check_flag(exponentiate, call = call)) {
    scaled <- c("estimate", "conf.low", "conf.high")
    estimates[scaled] <- lapply(estimates[scaled], exp)
  }
  if (!check_flag(conf.int, call = call)) {
    estimates[c("conf.low", "conf.high")] <- NULL
  }
  estimates
}

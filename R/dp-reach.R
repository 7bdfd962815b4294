# The rule for limits beyond the data, shared by the exact estimators and the summaries of draws.

# What each estimate is: a "quantile", "cdf" or "survival" `at` a probability or a point. `range` is
# that of the column it concerns.
new_reach <- function(object, kind, at, label, range = observed_range(object)) {
  if (is.null(object$atoms)) {
    return(NULL)
  }
  size <- length(at)
  below <- is.finite(at) & at < range[[1]]
  above <- is.finite(at) & at >= range[[2]]
  vctrs::new_data_frame(list(
    label = label,
    n = rep(sum(object$counts), size),
    bootstrap = rep(object$concentration == 0, size),
    prob = if (kind == "quantile") at else rep(NA_real_, size),
    none_seen = switch(kind, cdf = below, survival = above, logical(size)),
    all_seen = switch(kind, cdf = above, survival = below, logical(size))
  ))
}

observed_range <- function(object) {
  ends <- vctrs::vec_slice(object$atoms, c(1, length(object$counts)))
  as.list(as_double_matrix(ends, "object", NULL))
}

# `reach` has a row for each row of `columns`, all missing where the rule does not apply.
limit_to_data <- function(columns, reach, alpha, notes = NULL) {
  if (is.null(reach)) {
    return(new_estimates(columns, notes))
  }
  holds <- function(condition) condition & !is.na(condition)
  open_above <- holds(reach$prob^reach$n > alpha)
  open_below <- holds((1 - reach$prob)^reach$n > alpha)
  none_seen <- holds(reach$none_seen)
  all_seen <- holds(reach$all_seen)
  beyond <- open_above | open_below | none_seen | all_seen
  bootstrap <- holds(reach$bootstrap)

  columns$conf.high[bootstrap & open_above] <- Inf
  columns$conf.low[bootstrap & open_below] <- -Inf
  unseen <- log(alpha) / reach$n
  columns$conf.high[bootstrap & none_seen] <- -expm1(unseen[bootstrap & none_seen])
  columns$conf.low[bootstrap & all_seen] <- exp(unseen[bootstrap & all_seen])

  note <- function(rows, ending) {
    if (any(rows)) paste0(
      "The data do not reach ", list_some(unique(reach$label[rows])), ": ", ending
    )
  }
  new_estimates(columns, c(
    notes,
    note(beyond & bootstrap, "limits there allow for one more observation anywhere."),
    note(beyond & !bootstrap, "limits there rest on the prior.")
  ))
}

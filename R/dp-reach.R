# The rule for limits beyond the data, shared by the exact estimators and the summaries of draws.
#
# A reach has a row for each estimate. `open_above` is the chance that a quantile lies above all the
# data. `unseen_above` is 1 / n where a probability could be higher than the n observations show.
# The columns for below mirror these.

# Each estimate is a "quantile", "cdf" or "survival" `at` a probability or a point. `range` is that
# of the column it concerns.
new_reach <- function(object, kind, at, label, range = observed_range(object)) {
  n <- observed_count(object)
  if (n == 0) {
    return(NULL)
  }
  if (kind == "quantile") {
    return(reach_rows(object, label, open_above = at^n, open_below = (1 - at)^n))
  }
  lost <- 0
  if (is_censored(object)) {
    # Before the first event, only those still observed count. The curve ends only at an event.
    censored <- object$censored
    lost <- c(0, cumsum(censored$counts))[findInterval(at, censored$atoms, left.open = TRUE) + 1]
    last <- max(-Inf, object$atoms)
    range <- list(min(Inf, object$atoms), if (last > max(censored$atoms)) last else Inf)
  }
  before <- ifelse(is.finite(at) & at < range[[1]], 1 / (n - lost), 0)
  after <- ifelse(is.finite(at) & at >= range[[2]], 1 / sum(object$counts), 0)
  if (kind == "cdf") {
    reach_rows(object, label, unseen_above = before, unseen_below = after)
  } else {
    reach_rows(object, label, unseen_above = after, unseen_below = before)
  }
}

reach_rows <- function(object, label, open_above = 0, open_below = 0, unseen_above = 0,
                       unseen_below = 0) {
  columns <- list(
    label = label, bootstrap = object$concentration == 0, open_above = open_above,
    open_below = open_below, unseen_above = unseen_above, unseen_below = unseen_below
  )
  vctrs::new_data_frame(lapply(columns, rep_len, length(label)))
}

observed_range <- function(object) {
  ends <- vctrs::vec_slice(object$atoms, c(1, length(object$counts)))
  as.list(as_double_matrix(ends, "object", NULL))
}

# A contrast can be higher than the data show if its group can, or if the reference can be lower.
contrast_reach <- function(group, reference, label, type) {
  bootstrap <- group$bootstrap %in% TRUE | reference$bootstrap %in% TRUE
  counted <- function(reach, field) (reach[[field]] * (reach$bootstrap == bootstrap)) %|% 0
  joint <- group
  joint$label <- label
  joint$bootstrap <- bootstrap
  for (sides in list(c("above", "below"), c("below", "above"))) {
    open <- paste0("open_", sides)
    unseen <- paste0("unseen_", sides)
    gap <- counted(group, unseen[1]) + counted(reference, unseen[2])
    joint[[unseen[1]]] <- gap * (type == "difference")
    joint[[open[1]]] <- pmax(
      counted(group, open[1]), counted(reference, open[2]), gap > 0 & type == "ratio"
    )
  }
  joint
}

# `reach` has a row for each row of `columns`, all missing where the rule does not apply.
limit_to_data <- function(columns, reach, alpha, notes = NULL) {
  if (is.null(reach)) {
    return(new_estimates(columns, notes))
  }
  bootstrap <- reach$bootstrap %in% TRUE
  # The Clopper-Pearson limit for no events, or no limit at all.
  allowance <- function(open, unseen) {
    as.double(ifelse(open > alpha, Inf, ifelse(unseen > 0, -expm1(log(alpha) * unseen), 0))) %|% 0
  }
  above <- allowance(reach$open_above, reach$unseen_above)
  below <- allowance(reach$open_below, reach$unseen_below)
  columns$conf.high <- columns$conf.high + ifelse(bootstrap, above, 0)
  columns$conf.low <- columns$conf.low - ifelse(bootstrap, below, 0)

  note <- function(rows, ending) {
    rows <- rows & above + below > 0
    labels <- list_some(unique(reach$label[rows]))
    if (any(rows)) paste0("The data do not reach ", labels, ": ", ending)
  }
  new_estimates(columns, c(
    notes,
    note(bootstrap, "limits there allow for one more observation anywhere."),
    note(!bootstrap, "limits there rest on the prior.")
  ))
}

# The probability that a contrast lies above its neutral value.

# The mark goes with the allowance, so it follows a variable as that does, and arithmetic drops it.
with_neutral <- function(draws, neutral, units = NULL) {
  allowances <- allowances_of(draws) %||% vector("list", ncol(draws))
  with_allowances(draws, lapply(allowances, c, list(neutral = neutral), units = units))
}

neutral_values <- function(allowances) {
  vapply(allowances, function(allowance) allowance$neutral %||% NA_real_, double(1))
}

# `estimates` has a row for each variable of `x`.
with_direction <- function(estimates, x, robust, call = caller_env()) {
  neutral <- neutral_values(allowances_of(x))
  if (all(is.na(neutral))) {
    return(estimates)
  }
  draws <- read_draws(x, call = call, needed = character())
  known <- which(!is.na(neutral) & (is.finite(estimates$conf.low) | is.finite(estimates$conf.high)))
  estimates$prob.above <- NA_real_
  estimates$prob.above[known] <- vapply(known, function(j) {
    probability_above(draws$values[, j], draws$allowances[[j]], weights_of(draws), robust)
  }, double(1))
  allowed <- robust && isTRUE(attr(estimates, "rule") != "posterior")
  units <- vapply(allowances_of(x), function(one) one$units %||% NA_character_, character(1))
  attr(estimates, "notes") <- c(
    units_notes(estimates$term, units[seq_len(nrow(estimates))]),
    paste0(
      "prob.above is the probability of exceeding ", describe_neutral(neutral),
      if (allowed) ", with the same allowance as the limits", "."
    ),
    attr(estimates, "notes")
  )
  estimates
}

units_notes <- function(terms, units) {
  vapply(setdiff(units, NA), function(unit) {
    whose <- if (!all(units %in% unit)) paste0(list_some(terms[units %in% unit]), ": ")
    paste0(whose, "Differences are in ", unit, ".")
  }, character(1), USE.NAMES = FALSE)
}

describe_neutral <- function(neutral) {
  found <- sort(unique(neutral))
  kinds <- c("a difference", "a superiority", "a ratio")[match(found, c(0, 0.5, 1))]
  if (length(found) == 1) found else paste(found, "for", kinds, collapse = ", or ")
}

# The allowance leaves a range of probabilities. The one nearest to a half claims no more, in either
# direction, than the limits do. A draw that is unknown could be on either side.
probability_above <- function(values, allowance, weights, robust) {
  bounds <- draw_bounds(values, allowance, robust)
  least <- sum(weights[(bounds$low > allowance$neutral) %|% FALSE])
  most <- sum(weights[(bounds$high > allowance$neutral) %|% TRUE])
  min(max(least, 0.5), most, 1)
}

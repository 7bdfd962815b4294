# An allowance says how far each draw of one variable could move. Its `rule` is a name of
# `rule_headings`, or NULL under a prior. It may have:
#   places, sizes  where one more observation goes, low and high, and how many it joins there
#   student        the `centre`, `error` and `degrees` of limits that also hold
#   low, high      the moved draws themselves
#   divisible      TRUE if the places are values seen, so that two groups can split the one
#   range          ends that no bound passes
#   lineage        what it moves with: see limits-joint.R
#   spread         under a design, as scheme_spread() gives it
#   beyond         as beyond_data_chance() gives it
#   unreached      TRUE if a draw that is not finite lies past the last censored time
#   lost           why a variable with no prior goes without an allowance
#   neutral        for a contrast, its value where the two sides are alike: see draws-direction.R
#   units          for a difference of times, what it is measured in

new_allowance <- function(rule, ...) {
  c(list(rule = rule), list(...))
}

# One for each column, NULL where there is none.
all_allowances <- function(result) {
  result$allowances %||% vector("list", ncol(result$values))
}

# Below this many, the range of a normal sample is too short for the limits to cover 91%.
fewest_for_range <- 8

# For the mean of `values`, which are observations or pseudo-values. `also` widens their range.
mean_allowance <- function(values, counts, binary = is_binary(values), also = NULL) {
  n <- sum(counts)
  places <- if (binary) c(0, 1) else cpp_range(c(cpp_range(values), also))
  if (!isTRUE(places[1] < places[2])) places <- c(-Inf, Inf)
  student <- if (!binary && n < fewest_for_range && all(is.finite(places))) {
    centre <- sum(counts * values) / n
    spread <- sqrt(sum(counts * ((values - centre) / diff(places))^2) / (n - 1) / n)
    list(centre = centre, error = diff(places) * spread, degrees = n - 1)
  }
  new_allowance(
    "observation", places = places, sizes = c(n, n), student = student,
    divisible = !binary && is.null(student)
  )
}

is_binary <- function(values) {
  ends <- cpp_range(values)
  isTRUE(ends[1] >= 0 && ends[2] <= 1) && all(values == 0 | values == 1)
}

# map_groups() marks a group of all 0 or all 1 whose fellows have other values.
data_allowance <- function(object, values) {
  mean_allowance(values, object$counts, is.null(object$unbounded) && is_binary(values))
}

bounded_allowance <- function(object, places) {
  new_allowance("observation", places = places, sizes = rep(sum(object$counts), 2))
}

# For the mean of `values` once they are capped at `tau`.
capped_allowance <- function(object, values, tau) {
  if (is_censored(object)) {
    restricted_mean_allowance(object, tau)
  } else if (tau == Inf) {
    data_allowance(object, values)
  } else {
    bounded_allowance(object, c(min(0, cpp_range(values)[1], tau), tau))
  }
}

# `left_out` has the statistic without one observation at each distinct row.
jackknife_allowance <- function(estimate, left_out, counts, drawn) {
  pseudo <- estimate + (sum(counts) - 1) * (estimate - left_out)
  if (!all(is.finite(pseudo)) || max(abs(drawn - estimate)) <= 1e-13 * abs(estimate)) {
    return(mean_allowance(0, 1, binary = FALSE))
  }
  allowance <- mean_allowance(pseudo, counts, binary = FALSE, also = cpp_range(drawn))
  if (!is.null(allowance$student)) allowance$student$centre <- estimate
  ends <- cpp_range(drawn)
  if (sum(drawn == ends[1]) + sum(drawn == ends[2]) == 2) {
    return(allowance)
  }
  # Draws pile up where a statistic, such as a quantile, has run into the end of the data.
  allowance <- as_drawn(drawn, allowance)
  if (sum(drawn == ends[1]) > 1) allowance$low[drawn == ends[1]] <- -Inf
  if (sum(drawn == ends[2]) > 1) allowance$high[drawn == ends[2]] <- Inf
  allowance
}

most_rows_followed <- 1e4

# Ties together the statistics of one process, each a column of `pseudo` with a row for each atom.
with_row_lineage <- function(allowances, pseudo, counts) {
  if (NCOL(pseudo) < 2 || length(counts) > most_rows_followed || is.null(allowances)) {
    return(allowances)
  }
  source <- list(key = rlang::hash(pseudo), counts = counts)
  lapply(seq_along(allowances), function(j) {
    centre <- sum(counts * pseudo[, j]) / sum(counts)
    usable <- is.finite(centre) && all(is.finite(allowances[[j]]$places %||% Inf))
    lineage <- new_lineage(source, centre, pseudo[, j] - centre)
    c(allowances[[j]], if (usable) list(lineage = lineage))
  })
}

# Where each draw stands in the posterior, so that another law can be laid beside the draws.
rank_shares <- function(drawn) {
  shares <- double(length(drawn))
  shares[order(drawn)] <- (seq_along(drawn) - 0.5) / length(drawn)
  shares
}

# qbinom(), from one table of the distribution where that is the shorter.
binomial_quantiles <- function(shares, size, p) {
  ends <- stats::qbinom(cpp_range(shares), size, p)
  if (diff(ends) > length(shares)) {
    return(stats::qbinom(shares, size, p))
  }
  reached <- stats::pbinom(seq(ends[1], length.out = diff(ends)), size, p)
  ends[1] + findInterval(shares * (1 - 64 * .Machine$double.eps), reached, left.open = TRUE)
}

# The rank of a quantile among the observations and one more is binomial.
quantile_allowance <- function(process, p, drawn) {
  ranks <- binomial_quantiles(rank_shares(drawn), round(sum(process$counts)), p)
  distinct <- unique(ranks)
  at <- match(ranks, distinct)
  ends <- matrix(cpp_order_statistics(process, c(distinct, distinct + 1)), ncol = 2)
  new_allowance("observation", low = ends[at, 1], high = ends[at, 2])
}

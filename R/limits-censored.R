# One more observation among censored data with no prior. A curve is highest if that one outlives
# them all. At a given time it is lowest if the event comes just then, when fewest are at risk.
# With delayed entry that one enters as late as others have, since being at risk raises the curve.

# How many are known to outlive each time. One censored `at` it counts unless `strictly`.
at_risk <- function(object, times, strictly = FALSE) {
  past <- function(part, closed) {
    seen <- findInterval(times, as.vector(part$atoms %||% double()), left.open = closed)
    c(rev(cumsum(rev(part$counts))), 0)[seen + 1]
  }
  left <- past(object, FALSE) + past(object$censored, !strictly)
  if (is.null(object$entered)) {
    return(left)
  }
  left <- left - past(late_entries(object), !strictly)
  # Weights that should cancel leave their rounding.
  left * (left > 1e-13 * observed_count(object))
}

# At each time: the posterior `mean` of the survival, and its moments in the two worst cases.
extreme_curves <- function(object, times, strictly = FALSE) {
  events <- as.vector(object$atoms %||% double())
  hazards <- list(inside = object$counts, beyond = at_risk(object, events))
  at <- findInterval(times, events) + 1
  plain <- expected_survival(hazards)
  raised <- expected_survival(list(inside = hazards$inside, beyond = hazards$beyond + 1))
  high <- lapply(raised, `[`, at)
  grown <- c(-Inf, growth_times(object))
  joins <- grown[pmax(findInterval(times, grown, left.open = !strictly), 1)]
  before <- joined_curve(plain, raised, findInterval(joins, events) + 1, at)
  left <- at_risk(object, times, strictly)
  mean <- before$mean * left / (left + 1)
  spread <- before$sd^2 * (left / (left + 2)) + before$mean^2 * left / (left + 1)^2 / (left + 2)
  # Nothing can happen up to the first entry.
  early <- if (strictly) times < first_entry(object) else times <= first_entry(object)
  list(
    mean = plain$mean[at], high = high, left = left,
    low = list(mean = replace(mean, early, 1), sd = replace(sqrt(spread), early, 0))
  )
}

# The moments at the places `at` of a curve with the hazards of `first` up to `from`, and then those
# of `second`.
joined_curve <- function(first, second, from, at) {
  excess <- function(curve, i) log1p(ifelse(curve$mean[i] > 0, curve$sd[i] / curve$mean[i], 0)^2)
  mean <- first$mean[from] * second$mean[at] / second$mean[from]
  total <- excess(first, from) + (excess(second, at) - excess(second, from))
  list(mean = mean, sd = mean * sqrt(expm1(pmax(total, 0))))
}

# Applies one of R's beta functions to the law with these moments. `point` serves where it has none.
matching_beta <- function(fn, x, moments, point, ...) {
  total <- moments$mean * (1 - moments$mean) / moments$sd^2 - 1
  spread <- which(moments$sd > 0)
  point[spread] <- fn(x, (moments$mean * total)[spread], ((1 - moments$mean) * total)[spread], ...)
  point
}

# The beta-product limits of Fay, Brittain and Proschan (2013).
survival_limits <- function(object, times, alpha) {
  curves <- extreme_curves(object, times)
  limit <- function(curve, ...) matching_beta(stats::qbeta, alpha, curve, curve$mean, ...)
  list(conf.low = limit(curves$low), conf.high = limit(curves$high, lower.tail = FALSE))
}

# One observation at `places` moves the posterior `mean` to `moved`.
matching_allowance <- function(mean, moved, places) {
  sizes <- abs((places - moved) / (moved - mean))
  new_allowance("observation", places = places, sizes = replace(sizes, is.na(sizes), Inf))
}

survival_allowances <- function(object, times, lower) {
  curves <- extreme_curves(object, times)
  lapply(seq_along(times), function(i) {
    moved <- c(curves$low$mean[i], curves$high$mean[i])
    if (lower) {
      matching_allowance(1 - curves$mean[i], 1 - rev(moved), c(0, 1))
    } else {
      matching_allowance(curves$mean[i], moved, c(0, 1))
    }
  })
}

all_times <- function(object) {
  sort(unique(c(object$atoms, object$censored$atoms)))
}

restricted_mean_allowance <- function(object, tau) {
  seen <- all_times(object)
  start <- if (first_entry(object) > -Inf) first_entry(object) else 0
  places <- if (tau == Inf) range(seen) else c(min(start, seen[1], tau), tau)
  times <- c(places[1], seen[seen > places[1] & seen < places[2]])
  curves <- extreme_curves(object, times, strictly = TRUE)
  widths <- diff(c(times, places[2]))
  after <- rev(cumsum(rev(widths * curves$mean)))
  before <- cumsum(c(0, widths * curves$high$mean))
  # The area with the further event just after each time.
  cut_short <- before[seq_along(times)] +
    ifelse(after > 0, after * curves$low$mean / curves$mean, 0)
  moved <- c(min(cut_short), before[length(before)])
  matching_allowance(places[1] + after[1], places[1] + moved, places)
}

# The quantile at `p` in the two worst cases, at each of the `shares` of its posterior.
censored_quantile_bounds <- function(object, p, shares) {
  times <- c(first_entry(object), all_times(object))
  curves <- extreme_curves(object, times, strictly = TRUE)
  lapply(c(low = "low", high = "high"), function(side) {
    moments <- curves[[side]]
    reached <- cummax(matching_beta(stats::pbeta, 1 - p, moments, as.double(moments$mean <= 1 - p)))
    c(times, Inf)[findInterval(shares[[side]], reached, left.open = TRUE) + 1]
  })
}

censored_quantile_allowance <- function(object, p, drawn) {
  unreached <- any(drawn == Inf)
  if (!has_no_prior(object)) {
    bounds <- if (unreached) {
      last <- max(with_earlier_data(object)$censored$atoms)
      list(low = replace(drawn, drawn == Inf, last), high = drawn)
    }
    return(c(new_allowance(NULL, unreached = unreached), bounds))
  }
  shares <- rank_shares(drawn)
  bounds <- censored_quantile_bounds(object, p, list(low = shares, high = shares))
  bounds$high[drawn == Inf] <- Inf
  c(new_allowance("observation", unreached = unreached), bounds)
}

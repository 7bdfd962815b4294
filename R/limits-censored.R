# One more observation among censored data with no prior. A curve is highest if that one outlives
# them all. At a given time it is lowest if the event comes just then, when fewest are at risk.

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
  high <- lapply(
    expected_survival(list(inside = hazards$inside, beyond = hazards$beyond + 1)), `[`, at
  )
  left <- at_risk(object, times, strictly)
  mean <- high$mean * left / (left + 1)
  spread <- high$sd^2 * (left / (left + 2)) + high$mean^2 * left / (left + 1)^2 / (left + 2)
  list(
    mean = expected_survival(hazards)$mean[at], high = high,
    low = list(mean = mean, sd = sqrt(spread)), left = left
  )
}

# Applies one of R's beta functions to the law with these moments. `point` serves where it has none.
matching_beta <- function(fn, x, moments, point, ...) {
  total <- moments$mean * (1 - moments$mean) / moments$sd^2 - 1
  spread <- which(moments$sd > 0)
  replace(
    point, spread, fn(x, (moments$mean * total)[spread], ((1 - moments$mean) * total)[spread], ...)
  )
}

# The beta-product limits of Fay, Brittain and Proschan (2013).
survival_limits <- function(object, times, alpha) {
  curves <- extreme_curves(object, times)
  curves$low$sd[times == -Inf] <- 0
  list(
    conf.low = matching_beta(
      stats::qbeta, alpha, curves$low, ifelse(times == -Inf, 1, curves$low$mean)
    ),
    conf.high = matching_beta(
      stats::qbeta, alpha, curves$high, curves$high$mean, lower.tail = FALSE
    )
  )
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
  places <- if (tau == Inf) range(seen) else c(min(0, seen[1], tau), tau)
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
  times <- c(-Inf, all_times(object))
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
    last <- max(with_earlier_data(object)$censored$atoms)
    bounds <- if (unreached) list(low = replace(drawn, drawn == Inf, last), high = drawn)
    return(c(new_allowance(NULL, unreached = unreached), bounds))
  }
  shares <- rank_shares(drawn)
  bounds <- censored_quantile_bounds(object, p, list(low = shares, high = shares))
  bounds$high[drawn == Inf] <- Inf
  c(new_allowance("observation", unreached = unreached), bounds)
}

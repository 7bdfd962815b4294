# The Monte Carlo error of estimates from the result of read_draws().

# The share of the draws' number that autocorrelation leaves, by one of posterior's measures.
efficiency <- function(series, draws, measure = posterior::ess_basic) {
  if (draws$independent) {
    return(1)
  }
  # posterior takes a series on a tiny scale for a constant.
  ends <- cpp_range(series)
  series <- if (all(is.finite(ends))) (series - ends[1]) / max(diff(ends), 1e-300) else rank(series)
  # It warns when it caps an estimate above the number of draws, and we cap it lower.
  size <- suppressWarnings(measure(matrix(as.double(series), ncol = draws$chains)))
  min(draws$distinct, size / length(series), na.rm = TRUE)
}

# The probability of an event, and the number of independent draws that would estimate it as well.
# `series` is the quantity that defines the event.
event_probability <- function(event, draws, series) {
  weights <- draws$weights
  size <- length(event)
  probability <- mean(event)
  if (!is.null(weights)) {
    probability <- sum(weights[event]) / (sum(weights[event]) + sum(weights[!event]))
    variance <- sum((weights * (event - probability))^2)
    size <- min(1 / sum(weights^2), probability * (1 - probability) / variance, na.rm = TRUE)
  }
  share <- efficiency(event, draws)
  # A rare event shows too little of its own autocorrelation.
  if (min(sum(event), sum(!event)) < 100) {
    share <- min(share, efficiency(series, draws, posterior::ess_bulk))
  }
  list(probability = probability, size = size * share)
}

# The one-sided Clopper-Pearson limit.
lower_limit <- function(probability, size, mc_level) {
  stats::qbeta(1 - mc_level, probability * size, (1 - probability) * size + 1)
}

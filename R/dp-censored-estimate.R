# Estimates that rest on draws of the hazards.

censored_tail <- function(host, object, times, settings) {
  cells <- hazard_cells(object, times, FALSE, host$call)
  drawn <- draw_at_times(host, cells, times, settings$draws)$survival
  alpha <- if (settings$simultaneous) joint_alpha(drawn, settings$alpha) else settings$alpha
  columns <- summarise_columns(drawn, NULL, alpha)
  at <- ifelse(times > cells$horizon, NA_integer_, findInterval(times, cells$end) + 1L)
  columns[1:2] <- lapply(expected_survival(cells), `[`, at)
  list(
    columns = columns, alpha = alpha,
    notes = c(
      paste("The limits come from", settings$draws, "draws."), if (anyNA(at)) undefined_note
    )
  )
}

# The pointwise tail whose limits hold all but 2 * alpha of the drawn curves whole.
joint_alpha <- function(drawn, alpha) {
  depth <- rep(0.5, nrow(drawn))
  for (j in which(!is.na(drawn[1, ]))) {
    place <- (rank(drawn[, j]) - 1) / max(1, nrow(drawn) - 1)
    depth <- pmin(depth, place, 1 - place)
  }
  needed <- stats::quantile(depth, 2 * alpha, type = 1, names = FALSE) - 1 / nrow(drawn)
  min(alpha, max(needed, 0.5 / nrow(drawn)))
}

estimate_restricted_mean <- function(host, object, tau, alpha, draws) {
  check_base_mean(object, tau, host$call)
  cells <- hazard_cells(object, tau, TRUE, host$call)
  columns <- summarise_columns(draw_at_times(host, cells, tau, draws)$rmst, NULL, alpha)
  used <- seq_len(findInterval(tau, cells$end))
  survival <- expected_survival(cells)$mean[c(1, used + 1)]
  left <- survival[length(survival)]
  defined <- tau <= cells$horizon
  columns$estimate <- if (defined) {
    sum(-diff(survival) * cells$position[used], if (left > 0) left * tau)
  } else {
    NA_real_
  }
  new_estimates(
    columns,
    if (defined) paste("The error and limits come from", draws, "draws.") else undefined_note
  )
}

# A quantile that a draw does not reach lies above all that are reached.
estimate_censored_quantiles <- function(host, object, probs, alpha, draws) {
  drawn <- draw_censored_quantiles(host, object, probs, draws)
  found <- apply(
    replace(drawn, is.na(drawn), Inf), 2, stats::quantile, c(0.5, alpha, 1 - alpha), type = 1,
    names = FALSE
  )
  found[found == Inf] <- NA
  columns <- list(
    prob = probs, estimate = found[1, ], conf.low = found[2, ], conf.high = found[3, ]
  )
  reach <- new_reach(object, "quantile", probs, paste("prob =", number_labels(probs)))
  limit_to_data(
    columns, reach, alpha,
    c(paste("These come from", draws, "draws."), if (anyNA(found)) undefined_note)
  )
}

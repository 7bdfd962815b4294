# Estimates that rest on draws of the hazards.

censored_tail <- function(host, object, times, settings) {
  cells <- hazard_cells(object, times, FALSE, host$call)
  delayedAssign("drawn", draw_at_times(host, cells, times, settings$draws)$survival)
  alpha <- if (settings$simultaneous) joint_alpha(drawn, settings$alpha) else settings$alpha
  limits <- if (settings$robust) {
    survival_limits(object, times, alpha)
  } else {
    cpp_summarise_columns(drawn, NULL, alpha)[c("conf.low", "conf.high")]
  }
  moments <- lapply(expected_survival(cells), `[`, findInterval(times, cells$end) + 1L)
  past <- times > cells$horizon
  list(
    columns = stats::setNames(lapply(c(moments, limits), replace, past, NA), estimate_columns),
    notes = c(
      if (!settings$robust) paste("The limits come from", settings$draws, "draws."),
      if (any(past)) undefined_note, entry_note(object, max(times))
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

estimate_restricted_mean <- function(host, object, tau, alpha, draws, robust) {
  check_base_mean(object, tau, host$call)
  cells <- hazard_cells(object, tau, TRUE, host$call)
  used <- seq_len(findInterval(tau, cells$end))
  drawn <- list(values = draw_at_times(host, merged_cells(cells, used, tau), tau, draws)$rmst)
  drawn$allowances <- if (has_no_prior(object)) {
    list(
      capped_allowance(object, as_double_matrix(object$atoms %||% double(), "object", NULL), tau)
    )
  }
  columns <- cpp_summarise_columns(drawn$values, NULL, alpha)
  survival <- expected_survival(cells)$mean[c(1, used + 1)]
  left <- survival[length(survival)]
  defined <- tau <= cells$horizon
  columns$estimate <- if (defined) {
    sum(-diff(survival) * cells$position[used], if (left > 0) left * tau)
  } else {
    NA_real_
  }
  limit_draws(
    columns, drawn, alpha, robust, labels = "the mean",
    if (defined) paste("The error and limits come from", draws, "draws.") else undefined_note
  )
}

estimate_censored_quantiles <- function(host, object, probs, alpha, draws, robust) {
  drawn <- draw_censored_quantiles(host, object, probs, draws)
  found <- apply(drawn, 2, stats::quantile, c(0.5, alpha, 1 - alpha), type = 1, names = FALSE)
  found[found == Inf] <- NA
  if (robust) {
    found[-1, ] <- vapply(probs, function(p) {
      unlist(censored_quantile_bounds(object, p, list(low = alpha, high = 1 - alpha)))
    }, double(2))
  }
  list(
    columns = list(estimate = found[1, ], conf.low = found[2, ], conf.high = found[3, ]),
    notes = c(
      paste(if (robust) "The estimates" else "These", "come from", draws, "draws."),
      if (!all(is.finite(found[-2, ]))) undefined_note
    )
  )
}

#' Survival curves, with or without censoring
#'
#' The posterior of \eqn{S(t) = Pr(X > t)}. Without censoring it is the complement of [dp_cdf()].
#'
#' @section Censored data:
#' A right-censored [survival::Surv()] response gives the posterior of Susarla and Van Ryzin (1976).
#' On a grid that holds every censoring time, the hazards are independent and beta. At concentration
#' 0 the posterior mean of the curve is the Kaplan-Meier estimate.
#'
#' `dp_survival()` and [dp_cdf()] give the exact mean and standard deviation, with limits from
#' draws. [dp_mean()], with its `tau`, gives the restricted mean, and [dp_quantile()] the quantiles,
#' from draws. [dp_draws()] and [dp_contrast()] take those statistics by name. For quantiles and
#' means the base is cut into pieces of at most 1/512 of its mass, within which the process is not
#' resolved.
#'
#' If the last time is censored and the prior has no mass beyond it, whatever depends on later times
#' is `NA`.
#'
#' @inheritParams dp_mean
#' @param times A numeric vector.
#' @param simultaneous `TRUE` for a band that holds at all the `times` at once.
#' @param draws The number of draws behind the limits, where they are not exact.
#' @returns A data frame with `time`, `estimate`, `std.error`, `conf.low` and `conf.high`, after any
#'   grouping columns.
#' @examplesIf requireNamespace("survival", quietly = TRUE)
#' post <- dp_posterior(survival::Surv(time, status) ~ sex, survival::lung)
#' dp_survival(post, c(180, 365))
#' dp_contrast(post, "rmst", tau = 730)
#' plot(post)
#' @export
dp_survival <- function(object, times, level = 0.95, simultaneous = FALSE, draws = 4000,
                        threads = getOption("mc.cores", 2L)) {
  if (is_grouped(object)) {
    return(
      for_groups(object, function(one) dp_survival(one, times, level, simultaneous, draws, threads))
    )
  }
  check_dp(object)
  times <- check_numbers(times, units = object$units)
  at <- list(time = times)
  estimate_tail(new_host(threads), object, at, "survival", level, simultaneous, draws)
}

# `at` is a list of one named column. `kind` is "cdf" or "survival".
estimate_tail <- function(host, object, at, kind, level, simultaneous, draws) {
  call <- host$call
  settings <- list(
    alpha = tail_probability(level, call = call),
    simultaneous = check_flag(simultaneous, call = call), draws = check_count(draws, call = call)
  )
  x <- at[[1]]
  label <- paste(names(at), "=", number_labels(x))
  found <- if (is_censored(object)) {
    censored_tail(host, object, x, settings)
  } else {
    exact_tail(host, object, x, kind, settings)
  }
  columns <- found$columns
  if (is_censored(object) && kind == "cdf") {
    columns[c("estimate", "conf.high", "conf.low")] <- lapply(columns[-2], function(p) 1 - p)
  }
  reach <- (if (is_censored(object)) censored_reach else new_reach)(object, kind, x, label)
  limit_to_data(c(at, columns), reach, found$alpha, c(
    if (settings$simultaneous) paste(
      "The band is simultaneous, at a level calibrated from", settings$draws, "draws."
    ),
    found$notes
  ))
}

exact_tail <- function(host, object, x, kind, settings) {
  process <- as_process(object, host$call)
  alpha <- settings$alpha
  if (settings$simultaneous) {
    check_size(settings$draws, host$call)
    alpha <- in_core(
      cpp_simultaneous_alpha(host, new_key(), process, sort(x), 1 - 2 * alpha, settings$draws),
      host$call
    )
  }
  list(
    columns = in_core(cpp_estimate_cdf(host, process, x, alpha, kind == "cdf"), host$call),
    alpha = alpha
  )
}

censored_tail <- function(host, object, times, settings) {
  cells <- hazard_cells(object, times, FALSE, host$call)
  drawn <- draw_at_times(host, cells, times, settings$draws)$survival
  alpha <- if (settings$simultaneous) joint_alpha(drawn, settings$alpha) else settings$alpha
  columns <- summarise_columns(drawn, NULL, alpha)
  at <- ifelse(times > cells$horizon, NA_integer_, findInterval(times, cells$end) + 1L)
  columns[1:2] <- lapply(expected_survival(cells), `[`, at)
  list(
    columns = columns, alpha = alpha,
    notes = c(drawn_note(settings$draws), if (anyNA(at)) undefined_note)
  )
}

drawn_note <- function(draws) {
  paste("The limits come from", draws, "draws.")
}

# The pointwise tail whose limits hold all but 2 * alpha of the drawn curves whole.
joint_alpha <- function(drawn, alpha) {
  depth <- rep(0.5, nrow(drawn))
  for (j in which(!is.na(drawn[1, ]))) {
    place <- (rank(drawn[, j]) - 1) / max(1, nrow(drawn) - 1)
    depth <- pmin(depth, place, 1 - place)
  }
  min(
    alpha,
    max(
      0.5 / nrow(drawn),
      stats::quantile(depth, 2 * alpha, type = 1, names = FALSE) - 1 / nrow(drawn)
    )
  )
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
  reach <- censored_reach(object, "quantile", probs, paste("prob =", number_labels(probs)))
  limit_to_data(
    columns, reach, alpha,
    c(paste("These come from", draws, "draws."), if (anyNA(found)) undefined_note)
  )
}

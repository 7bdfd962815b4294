#' Survival curves, with or without censoring
#'
#' The posterior of \eqn{S(t) = Pr(X > t)}. Without censoring it is the complement of [dp_cdf()].
#'
#' @section Censored data:
#' A right-censored [survival::Surv()] response gives the posterior of Susarla and Van Ryzin (1976).
#' On a grid that holds every censoring time, the hazards are independent and beta. At concentration
#' 0 the posterior mean of the curve is the Kaplan-Meier estimate.
#'
#' `dp_survival()` and [dp_cdf()] give the exact mean and standard deviation. Their robust limits
#' are the beta-product ones of Fay, Brittain and Proschan (2013), and the posterior's come from
#' draws. [dp_mean()], with its `tau`, gives the restricted mean, and [dp_quantile()] the quantiles,
#' from draws. [dp_draws()] and [dp_contrast()] take those statistics by name. For quantiles and
#' means the base is cut into pieces of at most 1/512 of its mass, within which the process is not
#' resolved. Past about 4000 events, `dp_mean()` draws runs of them as one. Exact moments show that
#' this moves the standard deviation by under 1 part in 10,000, and the skewness by under `1e-4`:
#' a hundredth of the error of 4000 draws.
#'
#' As in [survival::survfit()], times that differ only by rounding are tied.
#'
#' If the last time is censored and the prior has no mass beyond it, whatever depends on later times
#' is `NA`. A draw of a quantile that lies there is `Inf`, and so is a robust limit.
#'
#' @section Delayed entry, causes and weights:
#' With `Surv(start, stop, status)` a row is at risk after `start` and up to `stop`, and the hazards
#' are beta as before. At concentration 0 the curve is that of those who reach the first entry, and
#' its mean is [survival::survfit()]'s. It rests heavily on any early time when few are at risk: to
#' start it later, keep the rows that end after that time, and raise their `start` to it.
#' The further observation of the robust limits comes no earlier than the first entry. Where only
#' one or two are at risk then, the lower limits of the restricted mean and the quantiles lie near
#' that time.
#'
#' A factor as the status gives competing risks: see [dp_incidence()]. With `weights`, `cluster` or
#' `strata`, each draw is the weighted Kaplan-Meier curve: see [bnprobust-surveys].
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
                        threads = getOption("mc.cores", 2L), limits = "robust") {
  if (is_grouped(object)) {
    return(for_groups(object, function(one) {
      dp_survival(one, times, level, simultaneous, draws, threads, limits)
    }))
  }
  check_dp(object)
  times <- check_numbers(times, units = data_units(object))
  at <- list(time = times)
  estimate_tail(new_host(threads), object, at, "survival", level, simultaneous, draws, limits)
}

# `at` is a list of one named column. `kind` is "cdf" or "survival".
estimate_tail <- function(host, object, at, kind, level, simultaneous, draws, limits) {
  call <- host$call
  settings <- list(
    alpha = tail_probability(level, call = call),
    robust = check_limits(limits, call) && has_no_prior(object),
    simultaneous = check_flag(simultaneous, call = call), draws = check_count(draws, call = call)
  )
  x <- at[[1]]
  if (has_design(object)) {
    values <- design_values(object, call)
    arguments <- if (kind == "cdf") list(q = x) else list(times = x)
    table <- estimate_by_design(host, object, kind, arguments, settings, function(j) {
      1 * ((values <= x[j]) == (kind == "cdf"))
    })
    attr(table, "notes") <- c(attr(table, "notes"), entry_note(object, max(x)))
    return(as_dates(with_leading(at, table), names(at), data_units(object)))
  }
  found <- if (is_censored(object)) {
    censored_tail(host, object, x, settings)
  } else {
    exact_tail(host, object, x, kind, settings)
  }
  columns <- found$columns
  if (is_censored(object) && kind == "cdf") {
    columns[c("estimate", "conf.high", "conf.low")] <- lapply(columns[-2], function(p) 1 - p)
  }
  rule <- rule_for(object, settings$robust)
  estimates <- new_estimates(c(at, columns), c(
    if (settings$simultaneous) paste(
      "The band is simultaneous, at a level calibrated from", settings$draws, "draws."
    ),
    found$notes,
    beyond_note(x, beyond_data_chance(object, kind, x), 0, rule, function(points) {
      paste(names(at), "=", number_labels(as_dates(list(points), 1, data_units(object))[[1]]))
    })
  ))
  as_dates(with_rule(estimates, rule, settings$alpha), names(at), data_units(object))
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
  list(columns = in_core(
    cpp_estimate_cdf(host, process, x, alpha, kind == "cdf", settings$robust), host$call
  ))
}

#' Bayes estimates from a Dirichlet process
#'
#' Estimates of the distribution function, the mean, the quantiles and the variance. The intervals
#' of the first three come from their exact posteriors, with no simulation. On a prior, these are
#' the estimates from no data.
#'
#' Write \eqn{M} for the concentration plus the number of observations, and \eqn{H} for the base
#' and the data, averaged in proportion to those two.
#'
#' * \eqn{F(t)} has the posterior \eqn{Beta(M H(t), M (1 - H(t)))}. The estimate is \eqn{H(t)}.
#'   The limits of many close points are interpolated between exact ones, to 11 digits.
#' * The mean is estimated by the mean of \eqn{H}, and has the posterior variance
#'   \eqn{Var_H / (M + 1)}. Its limits come from inverting a characteristic function, to within
#'   `1e-6` posterior standard deviations. The base must have a mean.
#' * A quantile is estimated by the median of its posterior,
#'   \eqn{Pr(Q_p \le t) = Pr(F(t) \ge p)}. Where that median is a whole interval, by its midpoint.
#' * The variance is estimated by \eqn{Var_H M / (M + 1)}, which is exact. Its standard error and
#'   limits come from draws. The base must have a variance.
#'
#' The simultaneous band holds at all of `q` at once. It is the exact pointwise band at a stricter
#' level, and that level is found from draws.
#'
#' With weights, clusters or strata the posterior has no exact form: see [bnprobust-surveys].
#'
#' @section With no prior:
#' At concentration 0 the posterior puts no mass outside the sample, and its own limits are too
#' narrow. The default limits allow for one more observation in the least favourable place: see
#' [bnprobust-limits]. They are exact wherever the posterior's are. The upper limit of the
#' \eqn{p}-quantile is then `Inf` when \eqn{p^n > (1 - level) / 2}, and the lower likewise. Below 8
#' observations, each limit of a mean is that of [t.test()] if that is wider, except for 0/1 data.
#'
#' With a positive concentration the limits are the posterior's own, and the printed result says
#' which of them rest on the prior.
#'
#' @inheritParams dp_sample_measure
#' @param q A numeric vector of points.
#' @param probs A numeric vector of probabilities.
#' @param level The posterior probability of the equal-tailed interval, between 0 and 1.
#' @param simultaneous `TRUE` for a band that holds at every `q` at once.
#' @param tau A number. If finite, the mean is that of \eqn{\min(X, \tau)}, with limits from draws.
#' @param draws The number of draws, where they are needed: see also [dp_survival()] for censored
#'   data.
#' @param limits `"robust"`, or `"posterior"` for the posterior's plain quantiles. They differ only
#'   at concentration 0: see [bnprobust-limits].
#' @returns A data frame with the columns `estimate`, `std.error`, `conf.low` and `conf.high`, after
#'   `q` or `prob` where they apply. Quantiles have no `std.error`. Any remarks that print under it
#'   are in its attribute `notes`.
#' @examples
#' post <- dp_posterior(rivers, dp_prior(5, dist_lognormal(6, 1)))
#' dp_mean(post)
#' dp_cdf(post, c(500, 1000))
#' dp_quantile(post, c(0.5, 0.99))
#' dp_variance(post)
#' @export
dp_mean <- function(object, level = 0.95, tau = Inf, draws = 4000,
                    threads = getOption("mc.cores", 2L), limits = "robust") {
  call <- environment()
  if (is_grouped(object)) {
    return(for_groups(object, function(one) dp_mean(one, level, tau, draws, threads, limits)))
  }
  check_dp(object)
  alpha <- tail_probability(level)
  robust <- check_limits(limits) && has_no_prior(object)
  check_that(tau, length(tau) == 1 && !is.logical(tau), "one number", "tau", call)
  tau <- check_numbers(tau, -largest_value, units = data_units(object))
  draws <- check_count(draws)
  host <- new_host(threads)
  estimates <- if (has_design(object)) {
    values <- pmin(design_values(object, call), tau)
    if (!is.function(object$base)) check_base_mean(object, tau, call)
    estimate_by_design(
      host, object, if (tau < Inf) "rmst" else "mean", if (tau < Inf) list(tau = tau) else list(),
      list(alpha = alpha, robust = robust, draws = draws), function(j) values
    )
  } else if (is_censored(object) || tau < Inf) {
    estimate_restricted_mean(host, object, tau, alpha, draws, robust)
  } else {
    process <- as_process(object)
    if (alpha < 5e-10) {
      refuse("{.arg level} must be at most 1 - 1e-9 for a mean, not {level}.", call)
    }
    columns <- estimate_mean(host, process, alpha, robust)
    check_moment(columns$estimate, "mean", object)
    notes <- if (!robust || columns$conf.high == Inf) one_value_note(object, "the mean", robust)
    if (robust) notes <- c(notes, student_note(process))
    with_rule(new_estimates(columns, notes), rule_for(object, robust), alpha)
  }
  as_dates(estimates, location_columns, data_units(object))
}

location_columns <- c("estimate", "conf.low", "conf.high")

student_note <- function(process) {
  few <- sum(process$counts) < fewest_for_range
  if (few && !is.null(data_allowance(process, process$values)$student)) {
    paste("Below", fewest_for_range, "observations, a mean's limits are also at least Student's.")
  }
}

estimate_mean <- function(host, process, alpha, robust) {
  allowance <- if (robust) data_allowance(process, process$values)
  if (robust && is_binary(process$values) && all(is.finite(allowance$places))) {
    return(in_core(cpp_estimate_cdf(host, process, 0.5, alpha, FALSE, TRUE), host$call))
  }
  columns <- in_core(cpp_estimate_mean(host, process, alpha, robust), host$call)
  student <- if (!is.null(allowance$student)) student_limits(allowance$student, alpha)
  if (robust) {
    open <- allowance$places[is.infinite(allowance$places)]
    columns$conf.low <- min(columns$conf.low, student$low, open)
    columns$conf.high <- max(columns$conf.high, student$high, open)
  }
  columns
}

#' @rdname dp_mean
#' @export
dp_cdf <- function(object, q, level = 0.95, simultaneous = FALSE, draws = 4000,
                   threads = getOption("mc.cores", 2L), limits = "robust") {
  if (is_grouped(object)) {
    return(for_groups(object, function(one) {
      dp_cdf(one, q, level, simultaneous, draws, threads, limits)
    }))
  }
  check_dp(object)
  q <- check_numbers(q, units = data_units(object))
  estimate_tail(new_host(threads), object, list(q = q), "cdf", level, simultaneous, draws, limits)
}

#' @rdname dp_mean
#' @export
dp_quantile <- function(object, probs, level = 0.95, draws = 4000,
                        threads = getOption("mc.cores", 2L), limits = "robust") {
  if (is_grouped(object)) {
    return(for_groups(object, function(one) dp_quantile(one, probs, level, draws, threads, limits)))
  }
  check_dp(object)
  probs <- check_numbers(probs, 0, 1)
  alpha <- tail_probability(level)
  robust <- check_limits(limits) && has_no_prior(object)
  draws <- check_count(draws)
  host <- new_host(threads)
  if (has_design(object)) {
    design_values(object, host$call)
    settings <- list(alpha = alpha, robust = robust, draws = draws)
    table <- estimate_by_design(host, object, "quantile", list(probs = probs), settings)
    table <- with_leading(list(prob = probs), table, location_columns)
    return(as_dates(table, location_columns, data_units(object)))
  }
  found <- if (is_censored(object)) {
    estimate_censored_quantiles(host, object, probs, alpha, draws, robust)
  } else {
    process <- as_process(object)
    list(columns = in_core(cpp_estimate_quantiles(host, process, probs, alpha, robust)))
  }
  rule <- rule_for(object, robust)
  beyond <- beyond_data_chance(object, "quantile", probs)
  estimates <- new_estimates(
    c(list(prob = probs), found$columns[location_columns]),
    c(found$notes, beyond_note(paste("prob =", number_labels(probs)), beyond, alpha, rule))
  )
  as_dates(with_rule(estimates, rule, alpha), location_columns, data_units(object))
}

#' @rdname dp_mean
#' @export
dp_variance <- function(object, level = 0.95, draws = 4000, threads = getOption("mc.cores", 2L),
                        limits = "robust") {
  if (is_grouped(object)) {
    return(for_groups(object, function(one) dp_variance(one, level, draws, threads, limits)))
  }
  check_dp(object)
  alpha <- tail_probability(level)
  robust <- check_limits(limits)
  draws <- check_count(draws, least = 2)
  host <- new_host(threads, "Drawing")
  check_uncensored(object, "`object`")
  process <- process_of(object, host$call)
  estimate <- check_moment(in_core(cpp_estimate_variance(process)), "variance", object)
  if (has_design(object)) {
    settings <- list(alpha = alpha, robust = robust, draws = draws)
    return(estimate_by_design(host, object, "var", list(), settings))
  }
  drawn <- compiled_statistics$var(new_job(host, object, draws))
  columns <- cpp_summarise_columns(drawn$values, NULL, alpha)
  columns$estimate <- estimate
  limit_draws(columns, drawn, alpha, robust, labels = "the variance", c(
    paste("The estimate is exact. The other columns come from", draws, "draws."),
    if (!robust) one_value_note(object, "the variance", robust)
  ))
}

tail_probability <- function(level, arg = caller_arg(level), call = caller_env()) {
  (1 - check_fraction(level, arg, call)) / 2
}

check_moment <- function(estimate, moment, object, call = caller_env()) {
  if (is.finite(estimate)) {
    return(estimate)
  }
  if (is.null(object$base)) {
    refuse("The {moment} of {.arg object} is too large for a double.", call)
  }
  refuse(c(
    "The base of {.arg object} must have a {moment}, but {describe_base(object$base)} has no
     finite {moment}, or a tail too heavy to integrate.",
    i = "{.fn dp_quantile} and {.fn dp_cdf} need no moments."
  ), call)
}

one_value_note <- function(object, what, robust) {
  if (has_no_prior(object) && length(object$counts) == 1) {
    if (robust) {
      undetermined_note(what)
    } else {
      "With one distinct value and concentration 0, the posterior is a single point."
    }
  }
}

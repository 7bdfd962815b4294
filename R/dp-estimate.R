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
#' @section Beyond the data:
#' The Bayesian bootstrap (concentration 0) puts no mass outside the sample, so its own limits
#' would be falsely narrow there. A limit that the data cannot determine is replaced by the one that
#' one more observation, in the least favourable place, would give:
#'
#' * The upper limit of the \eqn{p}-quantile is `Inf` when \eqn{p^n > (1 - level) / 2}, and the
#'   lower is `-Inf` when \eqn{(1 - p)^n} is that large.
#' * A distribution function estimated as 0 or 1 gets the Clopper-Pearson limit.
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
                    threads = getOption("mc.cores", 2L)) {
  if (is_grouped(object)) {
    return(for_groups(object, function(one) dp_mean(one, level, tau, draws, threads)))
  }
  check_dp(object)
  alpha <- tail_probability(level)
  check_that(tau, is_number(tau) && tau > -Inf, "one number", "tau", environment())
  draws <- check_count(draws)
  host <- new_host(threads)
  if (is_censored(object) || tau < Inf) {
    return(estimate_restricted_mean(host, object, as.double(tau), alpha, draws))
  }
  process <- as_process(object)
  if (alpha < 5e-10) {
    refuse("{.arg level} must be at most 1 - 1e-9 for a mean, not {level}.", environment())
  }
  columns <- in_core(cpp_estimate_mean(host, process, alpha))
  check_moment(columns$estimate, "mean", object)
  new_estimates(columns, one_value_note(object))
}

#' @rdname dp_mean
#' @export
dp_cdf <- function(object, q, level = 0.95, simultaneous = FALSE, draws = 4000,
                   threads = getOption("mc.cores", 2L)) {
  if (is_grouped(object)) {
    return(for_groups(object, function(one) dp_cdf(one, q, level, simultaneous, draws, threads)))
  }
  check_dp(object)
  q <- check_numbers(q, units = object$units)
  estimate_tail(new_host(threads), object, list(q = q), "cdf", level, simultaneous, draws)
}

#' @rdname dp_mean
#' @export
dp_quantile <- function(object, probs, level = 0.95, draws = 4000,
                        threads = getOption("mc.cores", 2L)) {
  if (is_grouped(object)) {
    return(for_groups(object, function(one) dp_quantile(one, probs, level, draws, threads)))
  }
  check_dp(object)
  probs <- check_numbers(probs, 0, 1)
  alpha <- tail_probability(level)
  draws <- check_count(draws)
  if (is_censored(object)) {
    return(estimate_censored_quantiles(new_host(threads), object, probs, alpha, draws))
  }
  process <- as_process(object)
  columns <- in_core(cpp_estimate_quantiles(new_host(threads), process, probs, alpha))
  columns$std.error <- NULL
  reach <- new_reach(object, "quantile", probs, paste("prob =", number_labels(probs)))
  limit_to_data(c(list(prob = probs), columns), reach, alpha)
}

#' @rdname dp_mean
#' @export
dp_variance <- function(object, level = 0.95, draws = 4000, threads = getOption("mc.cores", 2L)) {
  if (is_grouped(object)) {
    return(for_groups(object, function(one) dp_variance(one, level, draws, threads)))
  }
  process <- as_process(object)
  alpha <- tail_probability(level)
  draws <- check_count(draws, least = 2)
  estimate <- check_moment(in_core(cpp_estimate_variance(process)), "variance", object)
  job <- new_job(new_host(threads, "Drawing"), object, draws)
  columns <- summarise_columns(compiled_statistics$var(job)$values, NULL, alpha)
  columns$estimate <- estimate
  new_estimates(columns, c(
    paste("The estimate is exact. The other columns come from", draws, "draws."),
    one_value_note(object)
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
    "The base of {.arg object} must have a {moment}, but {format(object$base)} has no finite
     {moment}.",
    i = "{.fn dp_quantile} and {.fn dp_cdf} need no moments."
  ), call)
}

one_value_note <- function(object) {
  if (object$concentration == 0 && length(object$counts) == 1) {
    "With one distinct value and concentration 0, the posterior is a single point."
  }
}

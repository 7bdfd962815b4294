#' Summaries and plots of draws
#'
#' The estimate is the mean of the draws. Under a prior the limits are their quantiles, and with
#' none they are wider: see [bnprobust-limits].
#'
#' Weights follow the draws through `[`, arithmetic and posterior's verbs. These methods use them,
#' and so do `mean()`, `median()` and `quantile()`. Whatever returns plain numbers leaves them
#' behind, as `rowSums()`, `sd()` and posterior's own summaries do: use
#' [posterior::resample_draws()] first. posterior's other formats hold the weights as a column, so
#' do any arithmetic before converting.
#'
#' @section The probability of a contrast:
#' For draws from [dp_contrast()], `print()` and `summary()` add `prob.above`: the probability that
#' a difference exceeds 0, a ratio 1, or a superiority 0.5. Beside robust limits it has their
#' allowance, and is the nearest to 0.5 that this permits. So it passes 0.975 just when the 95%
#' limits lie above that value, and is under 0.025 just when they do not pass it. It is 0.5 where
#' the allowance leaves the direction open. `limits = "posterior"` gives the plain share of draws.
#' For any other threshold, or after arithmetic, use [dr_breakdown()].
#'
#' @section Censored data:
#' A quantile of censored data is `Inf` in a draw whose curve never falls that far. Its estimate is
#' then the median of the draws, as in [dp_quantile()], and it has no standard error.
#'
#' @param x,object Draws from [dp_draws()].
#' @param level,conf.level The posterior probability of the equal-tailed interval, between 0 and 1.
#' @param conf.int `FALSE` to leave out the limits.
#' @param exponentiate `TRUE` to exponentiate the estimates and limits.
#' @param variable The names of the variables to plot. The default is the first 12.
#' @param parm Names or positions of variables, or `NULL` for all.
#' @param ... For `print()`, passed on to the printing of the table. Otherwise it must be empty.
#' @inheritParams dp_mean
#' @returns `summary()` and `tidy()`: a data frame with the columns `term`, `estimate`,
#'   `std.error`, `conf.low` and `conf.high`, and in the summary of a contrast `prob.above`.
#'   `confint()`: a matrix of the limits. `plot()`: a ggplot.
#' @examples
#' draws <- dp_draws(dp_posterior(rivers), "quantile", probs = c(0.5, 0.99))
#' summary(draws)
#' plot(draws)
#' @export
summary.bnprobust_draws <- function(object, level = 0.95, ..., limits = "robust") {
  check_dots_unused(...)
  estimates <- summarise_draws_of(object, tail_probability(level), check_limits(limits))
  with_direction(estimates, object, check_limits(limits))
}

#' @rdname summary.bnprobust_draws
#' @export
tidy.bnprobust_draws <- function(x, conf.int = TRUE, conf.level = 0.95, exponentiate = FALSE, ...,
                                 limits = "robust") {
  check_dots_unused(...)
  estimates <- summarise_draws_of(x, tail_probability(conf.level), check_limits(limits))
  as_tidy(estimates, conf.int, exponentiate)
}

#' @rdname summary.bnprobust_draws
#' @export
confint.bnprobust_draws <- function(object, parm = NULL, level = 0.95, ..., limits = "robust") {
  check_dots_unused(...)
  alpha <- tail_probability(level)
  as_confint(summarise_draws_of(object, alpha, check_limits(limits)), parm, alpha)
}

#' @export
mean.bnprobust_draws <- function(x, ...) {
  values <- draw_values(x)
  weights <- stats::weights(x)[row(values)]
  if (is.null(weights)) mean(values, ...) else stats::weighted.mean(values, weights, ...)
}

#' @exportS3Method stats::quantile
quantile.bnprobust_draws <- function(x, probs = 0:4 / 4, ...) {
  values <- draw_values(x)
  weights <- stats::weights(x)[row(values)]
  found <- stats::quantile(values, probs, ...)
  if (!is.null(weights)) {
    known <- !is.na(values)
    found[] <- cpp_weighted_quantiles(values[known], weights[known] / sum(weights[known]), probs)
  }
  found
}

#' @exportS3Method stats::median
median.bnprobust_draws <- function(x, na.rm = FALSE, ...) {
  plain <- stats::median(draw_values(x), na.rm)
  if (is.null(stats::weights(x)) || is.na(plain)) {
    return(plain)
  }
  stats::quantile(x, 0.5, na.rm = na.rm, names = FALSE)
}

#' @rdname summary.bnprobust_draws
#' @export
print.bnprobust_draws <- function(x, ...) {
  variables <- which(colnames(x) != weight_column)
  # A subset keeps the class, but may leave nothing to summarise.
  if (length(variables) == 0 || nrow(x) == 0) {
    return(NextMethod())
  }
  estimates <- summary(x[, utils::head(variables, 20)])
  attr(estimates, "heading") <- NULL
  say(paste0(
    format_count(nrow(x)), " posterior draws, with means and ",
    describe_limits(attr(estimates, "rule"), 0.025), ":"
  ))
  print(estimates, ...)
  if (length(variables) > 20) {
    say(paste("summary() shows all", length(variables), "variables."))
  }
  invisible(x)
}

#' @rdname summary.bnprobust_draws
#' @export
plot.bnprobust_draws <- function(x, variable = NULL, level = 0.95, ..., limits = "robust") {
  check_dots_unused(...)
  variable <- variable %||% utils::head(posterior::variables(x), 12)
  draws <- read_draws(x, variable, needed = character())
  alpha <- tail_probability(level)
  estimates <- summarise_draws_of(x, alpha, check_limits(limits), variable)
  estimates$term <- factor(estimates$term, estimates$term)
  long <- data.frame(
    term = rep(estimates$term, each = nrow(draws$values)), value = as.vector(draws$values),
    weight = weights_of(draws)
  )
  neutral <- data.frame(term = estimates$term, value = neutral_values(all_allowances(draws)))
  neutral <- neutral[!is.na(neutral$value), ]
  ggplot2::ggplot(long[is.finite(long$value), ]) +
    ggplot2::geom_histogram(
      ggplot2::aes(.data$value, weight = .data$weight),
      bins = 40, fill = palette_of[["band"]]
    ) +
    ggplot2::geom_pointrange(
      ggplot2::aes(.data$estimate, 0, xmin = .data$conf.low, xmax = .data$conf.high),
      estimates, colour = palette_of[["posterior"]], linewidth = 1, na.rm = TRUE
    ) +
    (if (nrow(neutral) > 0) {
      ggplot2::geom_vline(ggplot2::aes(xintercept = .data$value), neutral, linetype = "dashed")
    }) +
    named_panels("term", estimates$term, "x", "free") +
    ggplot2::scale_x_continuous(n.breaks = if (nrow(estimates) > 2) 4) +
    ggplot2::labs(
      y = "Share of draws",
      caption = paste("Posterior mean and", describe_limits(attr(estimates, "rule"), alpha))
    )
}

summarise_draws_of <- function(x, alpha, robust, variable = NULL, call = caller_env()) {
  draws <- read_draws(x, variable, call, needed = character())
  columns <- cpp_summarise_columns(draws$values, draws$weights, alpha)
  unknown <- which(is.na(columns$estimate) | has_unreached(draws))
  for (j in unknown) {
    columns$estimate[j] <- median_despite_unknown(draws$values[, j], weights_of(draws))
    columns$std.error[j] <- NA
  }
  limit_draws(c(list(term = colnames(draws$values)), columns), draws, alpha, robust, c(
    if (!all(is.na(columns$estimate[unknown]))) {
      "Where some draws are infinite or missing, the estimate is the median of the draws."
    },
    if (any(has_unreached(draws), colSums(!is.na(draws$values[, unknown, drop = FALSE])) == 0)) {
      undefined_note
    }
  ))
}

has_unreached <- function(draws) {
  vapply(
    seq_len(ncol(draws$values)), function(j) isTRUE(draws$allowances[[j]]$unreached), logical(1)
  )
}

median_despite_unknown <- function(values, weights) {
  known <- !is.na(values)
  if (sum(weights[is.finite(values)]) <= 0.5) {
    return(NA_real_)
  }
  cpp_weighted_quantiles(values[known], weights[known] / sum(weights[known]), 0.5)
}

# The class of this package's draws: a draws_matrix that knows which of its variables the data
# may fail to reach.

new_draws <- function(values, reach = NULL, independent = TRUE) {
  labels <- colnames(values)
  # posterior keeps names such as `.draw` for itself.
  reserved <- labels %in% c(".chain", ".iteration", ".draw", ".log_weight")
  colnames(values) <- make.unique(ifelse(reserved, paste0(labels, "_"), labels))
  draws <- posterior::as_draws_matrix(values)
  class <- c(if (independent) "bnprobust_independent", "bnprobust_draws", class(draws))
  structure(draws, reach = reach, class = class)
}

# The rows of new_reach() for these variables of any draws, or NULL.
reach_of <- function(x, variables) {
  reach <- if (inherits(x, "bnprobust_draws")) attr(x, "reach")
  if (!is.null(reach)) vctrs::vec_slice(reach, match(variables, reach$label))
}

#' @export
`[.bnprobust_draws` <- function(x, i, j, ..., drop = FALSE) {
  kept <- NextMethod()
  if (inherits(kept, "bnprobust_draws")) {
    attr(kept, "reach") <- attr(x, "reach")
  }
  kept
}

# posterior's own summaries ignore weights, so the class has to outlive weighting.
#' @exportS3Method posterior::weight_draws
weight_draws.bnprobust_draws <- function(x, weights, ...) {
  weighted <- NextMethod()
  structure(weighted, reach = attr(x, "reach"), class = class(x))
}

# After arithmetic the variables are no longer the quantiles or probabilities that `reach` names.

#' @export
Ops.bnprobust_draws <- function(e1, e2) {
  `attr<-`(NextMethod(), "reach", NULL)
}

#' @export
Math.bnprobust_draws <- function(x, ...) {
  `attr<-`(NextMethod(), "reach", NULL)
}

#' Summaries and plots of draws
#'
#' The estimate is the mean of the draws, and the limits are their quantiles. For quantiles and
#' probabilities that the data do not reach, the limits follow the rule in [dp_quantile()]. That
#' rule survives subsetting, but not arithmetic: change the units of the data, not of the draws.
#'
#' @param x,object Draws from [dp_draws()].
#' @param level,conf.level The posterior probability of the equal-tailed interval, between 0 and 1.
#' @param conf.int `FALSE` to leave out the limits.
#' @param exponentiate `TRUE` to exponentiate the estimates and limits.
#' @param variable The names of the variables to plot. The default is the first 12.
#' @param ... For `print()`, passed on to the printing of the table. Otherwise it must be empty.
#' @returns `summary()` and `tidy()`: a data frame with the columns `term`, `estimate`,
#'   `std.error`, `conf.low` and `conf.high`. `plot()`: a ggplot.
#' @examples
#' draws <- dp_draws(dp_posterior(rivers), "quantile", probs = c(0.5, 0.99))
#' summary(draws)
#' plot(draws)
#' @export
summary.bnprobust_draws <- function(object, level = 0.95, ...) {
  check_dots_unused(...)
  summarise_draws_of(object, tail_probability(level))
}

#' @rdname summary.bnprobust_draws
#' @export
tidy.bnprobust_draws <- function(x, conf.int = TRUE, conf.level = 0.95, exponentiate = FALSE, ...) {
  check_dots_unused(...)
  as_tidy(summarise_draws_of(x, tail_probability(conf.level)), conf.int, exponentiate)
}

#' @rdname summary.bnprobust_draws
#' @export
print.bnprobust_draws <- function(x, ...) {
  # A subset keeps the class, but may leave nothing to summarise.
  if (length(x) == 0) {
    return(NextMethod())
  }
  say(paste(format_count(nrow(x)), "posterior draws, with means and 95% intervals:"))
  shown <- min(ncol(x), 20)
  print(summary(if (shown < ncol(x) && is.null(stats::weights(x))) x[, seq_len(shown)] else x), ...)
  if (shown < ncol(x)) {
    say(paste("summary() shows all", ncol(x), "variables."))
  }
  invisible(x)
}

#' @rdname summary.bnprobust_draws
#' @export
plot.bnprobust_draws <- function(x, variable = NULL, level = 0.95, ...) {
  check_dots_unused(...)
  variable <- variable %||% utils::head(posterior::variables(x), 12)
  draws <- read_draws(x, variable, allow_missing = TRUE)
  estimates <- summarise_draws_of(x, tail_probability(level), variable)
  estimates$term <- factor(estimates$term, estimates$term)
  long <- data.frame(
    term = rep(estimates$term, each = nrow(draws$values)), value = as.vector(draws$values),
    weight = draws$weights %||% (1 / nrow(draws$values))
  )
  ggplot2::ggplot(long[is.finite(long$value), ]) +
    ggplot2::geom_histogram(
      ggplot2::aes(.data$value, weight = .data$weight),
      bins = 40, fill = palette_of[["band"]]
    ) +
    ggplot2::geom_pointrange(
      ggplot2::aes(.data$estimate, 0, xmin = .data$conf.low, xmax = .data$conf.high),
      estimates, colour = palette_of[["posterior"]], linewidth = 1
    ) +
    ggplot2::facet_wrap("term", scales = "free") +
    ggplot2::labs(
      x = "Value", y = "Share of draws",
      caption = paste("Posterior mean and", format_percent(level), "interval")
    )
}

summarise_draws_of <- function(x, alpha, variable = NULL, call = caller_env()) {
  draws <- read_draws(x, variable, call, allow_missing = TRUE)
  terms <- colnames(draws$values)
  columns <- c(list(term = terms), summarise_columns(draws$values, draws$weights, alpha))
  limit_to_data(columns, reach_of(x, terms), alpha, if (anyNA(draws$values)) undefined_note)
}

#' The range of a posterior over every prior within a separation
#'
#' How far the posterior mean and interval can move when the prior is replaced by *any* prior within
#' a DeRobertis separation of it. Nothing is refitted, and the prior itself is not needed.
#'
#' With \eqn{R = 1 + d}, the mean ranges between the expectiles at \eqn{1 / (1 + R)} and
#' \eqn{R / (1 + R)}, and the odds of any event change by at most the factor \eqn{R}. The results
#' are exact for the draws given. At a large separation they rest on the few most extreme draws, and
#' the printed table says when a limit has reached the last one. For draws with no prior,
#' `conf.low` and `conf.high` start from the robust limits: see [bnprobust-limits].
#'
#' @inheritSection dr_breakdown What the class of priors holds
#' @inheritParams dr_breakdown
#' @inheritParams dp_mean
#' @param separation A numeric vector of separations, 0 or more.
#' @param ... Must be empty.
#' @returns A data frame with a row for each `variable` and `separation`: the posterior mean
#'   `estimate`, its range `low` to `high`, the interval `conf.low` to `conf.high` that has at least
#'   `level` under every prior of the class, and `mcse`, the larger Monte Carlo standard error of
#'   `low` and `high`. `plot()` draws these against the separation, for up to 12 variables.
#' @examples
#' ranges <- dr_range(dp_draws(dp_posterior(rivers), "mean"), separation = c(0, 1, 3, 9))
#' ranges
#' plot(ranges)
#' @export
dr_range <- function(x, separation, level = 0.95, variable = NULL,
                     threads = getOption("mc.cores", 2L), limits = "robust") {
  call <- environment()
  draws <- read_draws(x, variable)
  robust <- check_limits(limits)
  # A mean has no range while some draws lie beyond the last time.
  unreached <- has_unreached(draws)
  values <- draws$values
  if (any(unreached)) values[, unreached] <- 0
  check_finite(values, "`x`", call)
  separation <- check_numbers(separation, 0)
  alpha <- tail_probability(level)
  check_size(8 * ncol(draws$values) * length(separation))
  host <- new_host(threads)
  found <- in_core(cpp_posterior_ranges(host, values, draws$weights, separation, alpha))
  shares <- pmin(draws$distinct, column_mixing(host, values, draws)$share)
  each <- function(per_variable) rep(per_variable, each = length(separation))
  found[each(unreached), ] <- NA
  columns <- c(
    list(variable = each(colnames(draws$values)), separation = rep(separation, length(shares))),
    as.data.frame(found)
  )
  columns$mcse <- columns$mcse / sqrt(each(shares))
  tails <- alpha / (alpha + (1 + separation) * (1 - alpha))
  exhausted <- separation[tails * nrow(draws$values) <= 1]
  notes <- c(
    if (length(exhausted) > 0) {
      paste0(
        "From separation ", format(min(exhausted)), " the limits are the most extreme draws, and ",
        "the posterior's own may be wider. Take more draws."
      )
    },
    if (any(unreached)) undefined_note, margin_caveat
  )
  ranges <- limit_draws(columns, draws, tails, robust, notes)
  ranges <- with_rule(ranges, attr(ranges, "rule"), alpha)
  structure(ranges, class = c("dr_range", class(ranges)))
}

#' @rdname dr_range
#' @export
plot.dr_range <- function(x, ...) {
  check_dots_unused(...)
  shown <- utils::head(unique(x$variable), 12)
  ranges <- vctrs::new_data_frame(x)[x$variable %in% shown & is.finite(x$separation), ]
  ranges$variable <- factor(ranges$variable, shown)
  band <- function(low, high, label, width) {
    limits <- ggplot2::aes(ymin = .data[[low]], ymax = .data[[high]], fill = label, colour = label)
    list(
      ggplot2::geom_ribbon(limits, colour = NA, alpha = 0.45),
      ggplot2::geom_linerange(limits[names(limits) != "fill"], linewidth = width)
    )
  }
  marks <- c(0, 1, 3, 10^(1:6))
  colours <- unname(palette_of[c("posterior", "band")])
  ggplot2::ggplot(ranges, ggplot2::aes(log1p(.data$separation))) +
    band("conf.low", "conf.high", "Widest interval", 0.8) +
    band("low", "high", "Range of the mean", 1.6) +
    ggplot2::geom_point(ggplot2::aes(y = .data$estimate)) +
    ggplot2::scale_colour_manual(values = colours, aesthetics = c("colour", "fill")) +
    ggplot2::scale_x_continuous(breaks = log1p(marks), labels = format_count(marks)) +
    named_panels("variable", shown, "y", "free_y") +
    ggplot2::labs(x = "Separation from the prior", colour = NULL, fill = NULL)
}

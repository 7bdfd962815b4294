#' Summaries and plots of a sensitivity analysis
#'
#' See [prior_sensitivity()] for the columns.
#'
#' @param x,object A result of [prior_sensitivity()].
#' @inheritParams summary.bnprobust_draws
#' @param conf.level The level that `prior_sensitivity()` was given. It cannot be changed here.
#' @param type `"interval"`, or `"density"` to overlay each variable's density under each prior.
#'   Densities are smoothed from up to 4,000 draws, which are kept for the first 48 variables.
#'   An exact comparison of a `dp` has no draws, so it has intervals only.
#' @param ... Must be empty.
#' @returns `summary()` and `tidy()`: a data frame. `plot()`: a ggplot.
#' @examples
#' panel <- prior_sensitivity(dp_posterior(rivers, dp_prior(5, dist_lognormal(6, 1))))
#' summary(panel)
#' plot(panel, variable = "mean")
#' @export
summary.prior_sensitivity <- function(object, ...) {
  check_dots_unused(...)
  new_estimates(object$overall, c(object$caveat, object$notes))
}

#' @rdname summary.prior_sensitivity
#' @export
tidy.prior_sensitivity <- function(x, conf.int = TRUE, conf.level = x$level, exponentiate = FALSE,
                                   ...) {
  check_dots_unused(...)
  rule <- paste(x$level, "here: give any other to `prior_sensitivity()` as `level`")
  check_that(conf.level, identical(conf.level, x$level), rule, "conf.level", environment())
  as_tidy(x$variables, conf.int, exponentiate)
}

#' @rdname summary.prior_sensitivity
#' @export
plot.prior_sensitivity <- function(x, variable = NULL, type = "interval", ...) {
  check_dots_unused(...)
  intervals <- check_choice(type, c("interval", "density")) == "interval"
  known <- x$baseline$variable
  if (intervals && !is.null(x$concentrations) && is.null(variable) && "n_clusters" %in% known) {
    return(plot_concentrations(x))
  }
  shown <- if (is.null(variable)) {
    utils::head(known, 12)
  } else {
    choose_variables(known, variable, environment())
  }
  if (intervals) plot_prior_intervals(x, shown) else plot_prior_densities(x, shown, environment())
}

plot_prior_intervals <- function(x, shown) {
  priors <- make.unique(c(x$overall$alternative, "original"))
  rows <- vctrs::vec_rbind(
    data.frame(alternative = priors[length(priors)], x$baseline), x$variables
  )
  rows <- rows[rows$variable %in% shown & !is.na(rows$estimate), ]
  rows$kind <- prior_kinds(x$overall$reliable[match(rows$alternative, x$overall$alternative)])
  rows$alternative <- factor(
    rows$alternative, c(rev(x$overall$alternative), priors[length(priors)])
  )
  rows$variable <- factor(rows$variable, shown)
  ggplot2::ggplot(rows, ggplot2::aes(.data$estimate, .data$alternative)) +
    ggplot2::geom_pointrange(ggplot2::aes(
      xmin = .data$conf.low, xmax = .data$conf.high, colour = .data$kind, shape = .data$kind
    )) +
    prior_colours() +
    ggplot2::scale_x_continuous(n.breaks = 4) +
    named_panels("variable", shown, "x", "free_x") +
    ggplot2::labs(
      y = "Prior", colour = NULL, shape = NULL,
      caption = paste("Posterior mean and", format_percent(x$level), "interval")
    )
}

# What plot() keeps of weighted draws: evenly spaced rows, of the first of these `variables`. With
# none, the values are those of the original sample.
plotted_sample <- function(values, weights, variables) {
  rows <- unique(round(seq(1, nrow(values), length.out = min(nrow(values), 4000))))
  kept <- if (!is.null(variables)) values[rows, utils::head(variables, 48), drop = FALSE]
  list(values = `rownames<-`(kept, NULL), weights = weights[rows])
}

plot_prior_densities <- function(x, shown, call) {
  samples <- x$samples
  if (is.null(samples)) {
    refuse("{.arg type} must be {.val interval}, since this result kept no draws.", call)
  }
  choose_variables(colnames(samples[[1]]$values), shown, call)
  priors <- rev(make.unique(c(rev(x$overall$alternative), "original")))
  rows <- do.call(rbind, Map(function(sample, prior, reliable) {
    values <- sample$values %||% samples[[1]]$values
    do.call(rbind, lapply(shown, function(variable) {
      curve <- weighted_density(values[, variable], sample$weights)
      if (!is.null(curve)) data.frame(curve, variable, prior, reliable)
    }))
  }, samples, priors, c(TRUE, x$overall$reliable)))
  check_that(shown, !is.null(rows), "variables that vary", "variable", call)
  rows$variable <- factor(rows$variable, shown)
  rows$prior <- factor(rows$prior, priors)
  rows$kind <- ifelse(rows$reliable, "Reliable", "Unreliable: refit")
  others <- setdiff(group_colours, palette_of[["data"]])
  colours <- stats::setNames(c(palette_of[["data"]], rep_len(others, length(priors) - 1)), priors)
  ggplot2::ggplot(rows, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$prior, linetype = .data$kind)) +
    ggplot2::scale_colour_manual(values = colours) +
    ggplot2::scale_linetype_manual(
      values = c(Reliable = "solid", `Unreliable: refit` = "dashed"),
      guide = if (all(rows$reliable)) "none" else "legend"
    ) +
    ggplot2::scale_x_continuous(n.breaks = 4) +
    named_panels("variable", shown, "x", "free") +
    ggplot2::labs(y = "Posterior density", colour = "Prior", linetype = NULL)
}

# Silverman's rule, with the effective number of draws. NULL if there is nothing to smooth. Mass at
# infinity is left out of the area.
weighted_density <- function(x, weights) {
  kept <- is.finite(x) & weights > 0
  area <- sum(weights[kept]) / sum(weights)
  x <- x[kept]
  weights <- weights[kept] / sum(weights[kept])
  if (length(unique(x)) < 2) {
    return(NULL)
  }
  points <- cpp_weighted_quantiles(x, weights, c(0.001, 0.25, 0.75, 0.999))
  spreads <- c(sqrt(sum(weights * (x - sum(weights * x))^2)), diff(points[2:3]) / 1.34)
  # The quartiles of a few values jump with the prior, which would then seem to change the shape.
  if (length(unique(x)) < length(x) / 10) spreads <- spreads[1]
  width <- 0.9 * min(spreads[spreads > 0], width_of(x)) * sum(weights^2)^0.2
  ends <- pmin(pmax(points[c(1, 4)] + c(-2, 2) * width, min(x)), max(x))
  curve <- stats::density(x, width, weights = weights, n = 256, from = ends[1], to = ends[2])
  data.frame(x = curve$x, y = area * curve$y)
}

# `reliable` is missing for the original prior.
prior_kinds <- function(reliable) {
  kinds <- c("Original prior", "Alternative", "Unreliable: refit")
  factor(kinds[ifelse(is.na(reliable), 1, 3 - reliable)], kinds)
}

prior_colours <- function() {
  colours <- palette_of[c("data", "posterior", "prior")]
  ggplot2::scale_colour_manual(values = stats::setNames(colours, levels(prior_kinds(NA))))
}

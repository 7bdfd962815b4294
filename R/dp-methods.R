#' Summaries and plots of a Dirichlet process
#'
#' `summary()` and `tidy()` give the mean and the quartiles, with exact intervals. A base with no
#' mean leaves the mean out. `plot()` shows the prior guess, the data, and the posterior of the
#' distribution function with its band.
#'
#' With groups, `plot()` shows a band for each of the first 24. With a `Surv()` response it shows
#' survival curves, or the incidence of each competing cause, and the summaries of censored data
#' have the quartiles alone. The curves mark the censored times, up to 300 of them, and any prior
#' guess is dotted. For categories they all give the proportions.
#'
#' With several columns, or a function as the base, they rest on draws: the summaries give the mean
#' of each numeric column, and the plot has a panel for each.
#'
#' @param x,object A `dp`, from [dp_prior()] or [dp_posterior()].
#' @inheritParams summary.bnprobust_draws
#' @param simultaneous `TRUE` for a band that holds at all the plotted points at once. It needs one
#'   column, and a distribution as the base.
#' @param at_risk For a `Surv()` response: `TRUE` to write the numbers at risk under the curves, or
#'   the times at which to. With weights they are shares of the effective size. With delayed entry a
#'   row counts after its start, or from 0 if it starts then.
#' @param ... Must be empty.
#' @returns `tidy()`: a data frame with the columns `term`, `estimate`, `std.error` (missing for
#'   quantiles), `conf.low` and `conf.high`. `summary()`: the same, printed with a description of
#'   the process. `plot()`: a ggplot.
#' @examples
#' post <- dp_posterior(rivers, dp_prior(5, dist_lognormal(6, 1)))
#' summary(post)
#' plot(post)
#' @export
plot.dp <- function(x, level = 0.95, simultaneous = FALSE, ..., limits = "robust",
                    at_risk = FALSE) {
  check_limits(limits)
  check_dots_unused(...)
  if (is.logical(at_risk)) check_flag(at_risk)
  if (!any(vapply(processes_of(x), has_survival_times, logical(1)))) {
    rule <- "FALSE without a `Surv()` response"
    check_that(at_risk, isFALSE(at_risk), rule, "at_risk", environment())
  }
  if (has_categories(x)) {
    rule <- "FALSE for categories"
    check_that(simultaneous, isFALSE(simultaneous), rule, "simultaneous", environment())
    return(plot_proportions(x, check_fraction(level), limits))
  }
  if (is_grouped(x) || has_survival_times(x)) {
    return(plot_curves(x, check_fraction(level), check_flag(simultaneous), limits, at_risk))
  }
  check_dp(x)
  known_as(plot_cdf(x, check_fraction(level), check_flag(simultaneous), limits), "object", "x")
}

#' @rdname plot.dp
#' @export
summary.dp <- function(object, level = 0.95, ..., limits = "robust") {
  check_dots_unused(...)
  estimates <- estimate_usual(object, check_fraction(level), limits)
  with_heading(estimates, describe_dp(object), as_number(level))
}

#' @rdname plot.dp
#' @export
tidy.dp <- function(x, conf.int = TRUE, conf.level = 0.95, exponentiate = FALSE, ...,
                    limits = "robust") {
  check_dots_unused(...)
  as_tidy(estimate_usual(x, check_fraction(conf.level), limits), conf.int, exponentiate)
}

#' @export
print.dp <- function(x, ...) {
  writeLines(describe_dp(x))
  invisible(x)
}

# What the data were called is no part of a posterior.
#' @export
all.equal.dp <- function(target, current, ...) {
  if (inherits(current, "dp")) attr(target, "variable") <- attr(current, "variable")
  NextMethod()
}

describe_dp <- function(x) {
  lines <- if (is_grouped(x)) {
    describe_groups(x)
  } else if (observed_count(x) == 0) {
    paste("Dirichlet process prior:", describe_prior(x))
  } else {
    c(
      "Dirichlet process posterior", paste("Data: ", describe_data(x)),
      paste("Prior:", describe_prior(x)),
      paste("The prior guess carries", prior_weight(x), "of the weight.")
    )
  }
  c(lines, describe_dropped(x$dropped %||% 0))
}

observed_count <- function(x) {
  sum(x$counts, x$censored$counts)
}

prior_weight <- function(x) {
  format_percent(x$concentration / (x$concentration + observed_count(x)))
}

describe_prior <- function(x) {
  if (x$concentration == 0) {
    return("concentration 0 (the Bayesian bootstrap)")
  }
  paste0("concentration ", format(x$concentration), ", base ", describe_base(x$base))
}

describe_data <- function(x) {
  n <- x$design$description$observations %||% observed_count(x)
  shape <- if (!is.null(dim(x$atoms))) cli::pluralize(" of {ncol(x$atoms)} column{?s}")
  detail <- if (is.factor(x$atoms)) {
    cli::pluralize("{nlevels(x$atoms)} categor{?y/ies}")
  } else if (is.null(x$censored)) {
    paste(format_count(length(x$counts)), "distinct")
  } else if (has_design(x)) {
    paste(format_percent(sum(x$censored$counts) / observed_count(x)), "censored")
  } else {
    paste(format_count(sum(x$censored$counts)), "censored")
  }
  units <- if (isTRUE(data_units(x) %in% names(seconds_in))) paste(" in", data_units(x))
  noun <- if (n == 1) " observation" else " observations"
  paste0(
    format_count(n), noun, shape, units, x$design$description$detail, ", ", detail,
    if (!is.null(x$entered)) ", with delayed entry",
    if (!is.null(x$causes)) paste0(", causes ", list_some(colnames(x$causes), 5))
  )
}

estimate_usual <- function(object, level, limits, call = caller_env()) {
  force(level)
  robust <- check_limits(limits, call)
  if (is_grouped(object)) {
    object <- with_all_levels(object)
    return(for_groups(object, function(one) estimate_usual(one, level, limits, call), call))
  }
  check_dp(object, call = call)
  if (has_categories(object)) {
    estimates <- dp_proportions(object, level, limits = limits)
    notes <- attr(estimates, "notes")
    estimates$term <- paste0("proportion[", estimates$category, "]")
  } else if (!has_exact_estimates(object)) {
    drawn <- dp_draws(object, "mean", columns = numeric_columns(object, call))
    estimates <- summary(drawn, level, limits = limits)
    notes <- c("These come from 4000 draws.", attr(estimates, "notes"))
  } else {
    quartiles <- dp_quantile(object, c(0.25, 0.5, 0.75), level, limits = limits)
    has_mean <- !is_censored(object) && !is.nan(cpp_estimate_variance(process_of(object, call)))
    average <- if (has_mean) dp_mean(object, level, limits = limits)
    estimates <- vctrs::vec_rbind(
      if (has_mean) vctrs::new_data_frame(c(list(term = "mean"), average)),
      data.frame(
        term = c("quantile[0.25]", "median", "quantile[0.75]"), std.error = NA_real_, quartiles[-1]
      )
    )
    notes <- unique(c(attr(average, "notes"), attr(quartiles, "notes")))
  }
  estimates <- new_estimates(estimates[c("term", estimate_columns)], notes)
  with_rule(estimates, rule_for(object, robust), (1 - level) / 2)
}

numeric_columns <- function(object, call) {
  atoms <- object$atoms %||% draw_base(new_host(1, call = call), object, 2L)
  if (!is.data.frame(atoms)) {
    return(seq_len(NCOL(atoms)))
  }
  found <- which(vapply(atoms, function(x) holds_numbers(x) && NCOL(x) == 1, logical(1)))
  # With none, the first column's error says what is wrong.
  if (length(found) > 0) unname(found) else 1L
}

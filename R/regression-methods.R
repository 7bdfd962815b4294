#' Methods for a regression
#'
#' Estimates and standard errors summarise the draws: `coef()` is their mean, and `vcov()` their
#' covariance. With no prior the default limits are wider than theirs: see [bnprobust-limits]. A
#' survey with no prior has the fit under its weights and the design's linearised covariance
#' instead, except in [dp_rq()]: see [bnprobust-surveys].
#'
#' @param x,object A result of [dp_lm()], [dp_glm()], [dp_coxph()] or [dp_rq()].
#' @param newdata A data frame with every variable of the model, or `NULL` for the fitted rows.
#' @param type `"link"` or `"response"`.
#' @param parm Names or positions of coefficients, or `NULL` for all.
#' @inheritParams summary.bnprobust_draws
#' @param complete `FALSE` to leave out aliased terms.
#' @param ... Must be empty, except in `tidy()` and `vcov()`, which ignore it.
#' @returns `summary()` and `tidy()`: a data frame with `term` and the estimate columns, which are
#'   `NA` for aliased terms. `predict()`: the estimate columns of the fitted mean, which are `NA`
#'   for a row with missing values or one that aliasing leaves undetermined. A mean is kept within
#'   the family's range. `plot()`: a ggplot of each coefficient's draws. For [dp_rq()], tables also
#'   have the column `prob`.
#' @seealso [fitted.dp_glm()] for R's other methods, and [bnprobust-ecosystem] for other packages'.
#' @examples
#' fit <- dp_glm(breaks ~ wool + tension, poisson, warpbreaks)
#' summary(fit)
#' confint(fit, "woolB")
#' predict(fit, data.frame(wool = "A", tension = "M"), type = "response")
#' plot(fit)
#' @export
summary.dp_glm <- function(object, level = 0.95, ..., limits = "robust") {
  check_dots_unused(...)
  object <- current_regression(object)
  estimates <- coefficient_table(object, tail_probability(level), check_limits(limits))
  with_heading(estimates, describe_regression(object), level)
}

#' @rdname summary.dp_glm
#' @export
tidy.dp_glm <- function(x, conf.int = TRUE, conf.level = 0.95, exponentiate = FALSE, ...,
                        limits = "robust") {
  alpha <- tail_probability(conf.level)
  table <- coefficient_table(current_regression(x), alpha, check_limits(limits))
  as_tidy(table, conf.int, exponentiate)
}

#' @export
print.dp_glm <- function(x, ...) {
  print(summary(x), row.names = FALSE)
  invisible(x)
}

#' @rdname summary.dp_glm
#' @export
plot.dp_glm <- function(x, variable = NULL, level = 0.95, ..., limits = "robust") {
  check_dots_unused(...)
  plot(coefficient_draws(x), variable, level, limits = limits)
}

#' @rdname summary.dp_glm
#' @export
coef.dp_glm <- function(object, ..., complete = TRUE) {
  check_dots_unused(...)
  at <- term_positions(object, check_flag(complete))
  stats::setNames(fit_coefficients(current_regression(object))[at], names(at))
}

#' @rdname summary.dp_glm
#' @export
vcov.dp_glm <- function(object, ..., complete = TRUE) {
  at <- term_positions(object, check_flag(complete))
  object <- current_regression(object)
  survey <- linearised_fit(object)
  covariance <- if (is.null(survey)) {
    stats::cov(draw_values(object$draws))
  } else {
    survey$map %*% tcrossprod(survey$covariance, survey$map)
  }
  `dimnames<-`(covariance[at, at, drop = FALSE], list(names(at), names(at)))
}

#' @rdname summary.dp_glm
#' @export
confint.dp_glm <- function(object, parm = NULL, level = 0.95, ..., limits = "robust") {
  check_dots_unused(...)
  alpha <- tail_probability(level)
  table <- coefficient_table(current_regression(object), alpha, check_limits(limits))
  table$term <- coefficient_names(object)
  as_confint(table, parm, alpha)
}

#' @exportS3Method posterior::as_draws
as_draws.dp_glm <- function(x, ...) {
  check_dots_unused(...)
  coefficient_draws(x)
}

coefficient_draws <- function(fit, call = caller_env()) {
  current_regression(fit, call)$draws
}

# The column of the draws for each coefficient, by name. It is missing where that is aliased.
term_positions <- function(fit, complete = TRUE) {
  at <- match(seq_along(fit$columns), fit$kept)
  at <- c(outer(at, length(fit$kept) * (seq_len(n_fits(fit)) - 1), `+`))
  stats::setNames(at, coefficient_names(fit))[complete | !is.na(at)]
}

# One for each column of the draws.
fit_coefficients <- function(fit) {
  linearised_fit(fit)$centre %||% colMeans(fit$draws)
}

coefficient_table <- function(fit, alpha, robust, call = caller_env()) {
  table <- summarise_draws_of(fit$draws, alpha, robust, call = call)
  survey <- linearised_fit(fit)
  if (!is.null(survey)) {
    table[c("estimate", "std.error")] <- linearised_columns(survey, diag(nrow(table)))
  }
  columns <- lapply(table[estimate_columns], `[`, term_positions(fit))
  labels <- c(list(term = rep(fit$columns, n_fits(fit))), prob_column(fit, length(fit$columns)))
  estimates <- new_estimates(c(labels, columns), c(
    if (length(fit$kept) < length(fit$columns)) "NA marks a term that the others determine.",
    attr(table, "notes"), counts_note(fit$frame),
    if (length(fit$failed) > 0) failure_note(fit$failed, draws_made(fit))
  ))
  with_rule(estimates, attr(table, "rule"), alpha)
}

# For a table that may have been meant as individuals.
counts_note <- function(frame) {
  weights <- as_doubles(frame[["(weights)"]] %||% 1, "`weights`", NULL)
  if (has_counts(frame) || any(c("(cluster)", "(strata)") %in% names(frame))) {
    NULL
  } else if (has_trials(frame)) {
    paste(
      "Each row is one observation, whatever its trials.",
      "If those are independent individuals, add `counts = \"trials\"`."
    )
  } else if (any(weights > 1) && all(weights == round(weights))) {
    paste(
      "Each row is one observation, whatever its weight.",
      "If the weights are numbers of individuals, give them as `counts`."
    )
  }
}

describe_regression <- function(fit) {
  frame <- fit$frame
  cluster <- frame[["(cluster)"]]
  strata <- length(unique(frame[["(strata)"]]))
  counts <- if (counts_trials(frame)) frame[[1]] else frame[["(counts)"]]
  c(
    paste("Dirichlet-process regression:", deparse1(stats::formula(fit$terms))),
    paste("Loss: ", describe_loss(fit)),
    paste0(
      "Data:  ", format_count(nrow(frame)), if (nrow(frame) == 1) " row" else " rows",
      if (!is.null(counts)) paste(" of", format_count(sum(unclass(counts))), "observations"),
      if (!is.null(cluster)) cli::pluralize(" in {vctrs::vec_unique_count(cluster)} cluster{?s}"),
      if (strata > 0) cli::pluralize(", a survey of {strata} strat{?um/a}")
    ),
    paste("Prior:", describe_prior(fit$prior)),
    describe_dropped(length(attr(frame, "na.action")))
  )
}

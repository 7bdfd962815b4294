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

#' @rdname summary.dp_glm
#' @export
predict.dp_glm <- function(object, newdata = NULL, type = "link", level = 0.95, ...,
                           limits = "robust") {
  call <- environment()
  check_dots_unused(...)
  object <- current_regression(object)
  on_link <- check_choice(type, c("link", "response")) == "link"
  alpha <- tail_probability(level)
  sandwich <- sandwich_of(object)
  robust <- check_limits(limits) && !is.null(sandwich)
  frame <- if (is.null(newdata)) object$frame else frame_to_predict(object, newdata, call)
  new <- rows_to_predict(object, frame, call)
  known <- which(new$known)
  x <- new$x[known, , drop = FALSE]
  offset <- new$offset
  columns <- summarise_fitted(object, x, offset[known], on_link, alpha)
  survey <- linearised_fit(object)
  if (!is.null(survey)) {
    found <- linearised_columns(survey, x)
    link <- found$estimate + offset[known]
    columns$estimate <- if (on_link) link else valid_means(link, object$family)
    columns$std.error <- found$std.error * if (on_link) 1 else abs(object$family$mu.eta(link))
  }
  open <- NULL
  if (robust) {
    host <- new_host(getOption("mc.cores", 2L))
    students <- contrast_students(host, sandwich, x)
    students$centre <- students$centre + offset[known]
    ends <- student_limits(students, alpha)
    if (!on_link) ends <- mean_limits(ends, students$centre, object$family)
    columns[c("conf.low", "conf.high")] <- ends
    names <- rep(rownames(frame), n_fits(object))
    open <- sprintf("row %s", unique(names[known[students$error == Inf]]))
  }
  rows <- matrix(match(seq_along(new$known), known), ncol = n_fits(object))
  if (is.null(newdata)) rows <- stats::naresid(attr(frame, "na.action"), rows)
  rule <- if (!is.null(sandwich)) if (robust) "student" else "posterior"
  notes <- c(undetermined_note(open), if (anyNA(columns$std.error) && nrow(object$draws) > 1) {
    "Where some draws have an infinite mean, the estimate is the median of the draws."
  })
  columns <- c(prob_column(object, nrow(rows)), lapply(columns, `[`, c(rows)))
  with_rule(new_estimates(columns, notes), rule, alpha)
}

# The design for the columns of the draws, the offset, and which predictions are `known`. The rows
# of `frame` come once for each quantile of a fit.
rows_to_predict <- function(fit, frame, call) {
  x <- from_origin(design_matrix(fit, frame, call), fit$origin)
  offset <- read_offset(frame, call)
  known <- is.finite(rowSums(x) + offset) & is_estimable(fit, x)
  x <- x[, fit$kept, drop = FALSE]
  count <- n_fits(fit)
  list(
    x = if (count > 1) diag(count) %x% x else x, offset = rep(offset, count),
    known = rep(unname(known), count)
  )
}

# Whether aliasing leaves the prediction of each row of `x` determined.
is_estimable <- function(fit, x) {
  if (ncol(fit$null_space) == 0) {
    return(TRUE)
  }
  # The null space has rounding errors in proportion to the fitted columns' sizes.
  sizes <- pmax(apply(abs(design_matrix(fit, fit$frame, NULL)), 2, max), 1e-300)
  reach <- colSums(abs(fit$null_space) * sizes * (sizes > 1e-300))
  noise <- tcrossprod(abs(x) %*% ((sizes > 1e-300) / sizes), 1e-12 * reach)
  rowSums(abs(x %*% fit$null_space) > 1e-6 * abs(x) %*% abs(fit$null_space) + noise) == 0
}

summarise_fitted <- function(fit, x, offset, on_link, alpha) {
  # The offset has the coefficient 1.
  values <- cbind(draw_values(fit$draws), 1)
  estimates <- matrix(NA_real_, nrow(x), 4, dimnames = list(NULL, estimate_columns))
  for (rows in split(seq_len(nrow(x)), seq_len(nrow(x)) %/% 64)) {
    fitted <- tcrossprod(values, cbind(x[rows, , drop = FALSE], offset[rows]))
    if (!on_link) fitted[] <- valid_means(fitted, fit$family)
    found <- cpp_summarise_columns(fitted, NULL, alpha)
    for (j in which(!is.finite(found$estimate))) {
      found$estimate[j] <- stats::median(fitted[, j])
      found$std.error[j] <- NA
    }
    estimates[rows, ] <- unlist(found, use.names = FALSE)
  }
  as.list(as.data.frame(estimates))
}

#' @exportS3Method posterior::as_draws
as_draws.dp_glm <- function(x, ...) {
  check_dots_unused(...)
  coefficient_draws(x)
}

frame_to_predict <- function(fit, newdata, call, arg = "newdata") {
  check_that(newdata, is.list(newdata), "a data frame", arg, call)
  new_frame(fit, stats::delete.response(fit$terms), newdata, call, name_argument(arg), fit$offset)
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
    "Each row is one observation, whatever its trials. If those are independent individuals, add
     `counts = \"trials\"`."
  } else if (any(weights > 1) && all(weights == round(weights))) {
    "Each row is one observation, whatever its weight. If the weights are numbers of individuals,
     give them as `counts`."
  }
}

describe_regression <- function(fit) {
  frame <- fit$frame
  cluster <- frame[["(cluster)"]]
  strata <- length(unique(frame[["(strata)"]]))
  counts <- if (isTRUE(attr(frame, "by_trials"))) frame[[1]] else frame[["(counts)"]]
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

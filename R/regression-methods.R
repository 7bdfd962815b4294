#' Methods for a regression
#'
#' Estimates and standard errors summarise the draws: `coef()` is their mean, and `vcov()` their
#' covariance. With no prior the default limits are wider than theirs: see [bnprobust-limits].
#'
#' @param x,object A result of [dp_lm()] or [dp_glm()].
#' @param newdata A data frame with every variable of the model, or `NULL` for the fitted rows.
#' @param type `"link"` or `"response"`.
#' @param parm Names or positions of coefficients, or `NULL` for all.
#' @inheritParams summary.bnprobust_draws
#' @param ... Must be empty.
#' @returns `summary()` and `tidy()`: a data frame with `term` and the estimate columns, which are
#'   `NA` for aliased terms. `predict()`: the estimate columns of the fitted mean, which are `NA`
#'   for a row with missing values or one that aliasing leaves undetermined. A mean is kept within
#'   the family's range. `plot()`: a ggplot of each coefficient's draws.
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
  check_dots_unused(...)
  alpha <- tail_probability(conf.level)
  table <- coefficient_table(current_regression(x), alpha, check_limits(limits))
  as_tidy(table, conf.int, exponentiate)
}

#' @export
print.dp_glm <- function(x, ...) {
  print(summary(x), digits = 4, row.names = FALSE)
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
coef.dp_glm <- function(object, ...) {
  check_dots_unused(...)
  stats::setNames(colMeans(coefficient_draws(object))[term_positions(object)], object$columns)
}

#' @rdname summary.dp_glm
#' @export
vcov.dp_glm <- function(object, ...) {
  check_dots_unused(...)
  at <- term_positions(object)
  covariance <- stats::cov(draw_values(coefficient_draws(object)))[at, at, drop = FALSE]
  `dimnames<-`(covariance, list(object$columns, object$columns))
}

#' @rdname summary.dp_glm
#' @export
confint.dp_glm <- function(object, parm = NULL, level = 0.95, ..., limits = "robust") {
  check_dots_unused(...)
  alpha <- tail_probability(level)
  as_confint(
    coefficient_table(current_regression(object), alpha, check_limits(limits)), parm, alpha
  )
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
  sandwich <- attr(object$draws, "sources")[[1]]$sandwich
  robust <- check_limits(limits) && !is.null(sandwich)
  frame <- if (is.null(newdata)) object$frame else frame_to_predict(object, newdata, call)
  x <- design_matrix(object, frame, call)
  offset <- read_offset(frame, call)
  known <- which(is.finite(rowSums(x) + offset) & is_estimable(object, x))
  x <- x[known, object$kept, drop = FALSE]
  columns <- summarise_fitted(object, x, offset[known], on_link, alpha)
  open <- NULL
  if (robust) {
    host <- new_host(getOption("mc.cores", 2L))
    students <- contrast_students(host, sandwich, x)
    students$centre <- students$centre + offset[known]
    ends <- student_limits(students, alpha)
    if (!on_link) ends <- mean_limits(ends, students$centre, object$family)
    columns[c("conf.low", "conf.high")] <- ends
    open <- paste("row", rownames(frame)[known])[students$error == Inf]
  }
  rows <- match(seq_len(nrow(frame)), known)
  if (is.null(newdata)) rows <- stats::naresid(attr(frame, "na.action"), rows)
  rule <- if (!is.null(sandwich)) if (robust) "student" else "posterior"
  notes <- c(undetermined_note(open), if (anyNA(columns$std.error) && nrow(object$draws) > 1) {
    "Where some draws have an infinite mean, the estimate is the median of the draws."
  })
  with_rule(new_estimates(lapply(columns, `[`, rows), notes), rule, alpha)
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

frame_to_predict <- function(fit, newdata, call) {
  check_that(newdata, is.list(newdata), "a data frame", "newdata", call)
  new_frame(fit, stats::delete.response(fit$terms), newdata, call, "`newdata`", fit$offset)
}

coefficient_draws <- function(fit, call = caller_env()) {
  current_regression(fit, call)$draws
}

# The column of the draws for each term, missing where it is aliased.
term_positions <- function(fit) {
  match(seq_along(fit$columns), fit$kept)
}

coefficient_table <- function(fit, alpha, robust, call = caller_env()) {
  table <- summarise_draws_of(fit$draws, alpha, robust, call = call)
  columns <- lapply(table[estimate_columns], `[`, term_positions(fit))
  estimates <- new_estimates(c(list(term = fit$columns), columns), c(
    if (length(fit$kept) < length(fit$columns)) "NA marks a term that the others determine.",
    attr(table, "notes"), counts_note(fit$frame), if (length(fit$failed) > 0) failure_note(fit)
  ))
  with_rule(estimates, attr(table, "rule"), alpha)
}

# For a table that may have been meant as individuals.
counts_note <- function(frame) {
  weights <- as_doubles(frame[["(weights)"]] %||% 1, "`weights`", NULL)
  if (isTRUE(attr(frame, "by_trials")) || any(c("(counts)", "(cluster)") %in% names(frame))) {
    NULL
  } else if (NCOL(frame[[1]]) == 2) {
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
  counts <- if (isTRUE(attr(frame, "by_trials"))) frame[[1]] else frame[["(counts)"]]
  c(
    paste("Dirichlet-process regression:", deparse1(stats::formula(fit$terms))),
    paste0("Loss:  ", fit$family$family, " deviance, ", fit$family$link, " link"),
    paste0(
      "Data:  ", format_count(nrow(frame)), if (nrow(frame) == 1) " row" else " rows",
      if (!is.null(counts)) paste(" of", format_count(sum(unclass(counts))), "observations"),
      if (!is.null(cluster)) cli::pluralize(" in {vctrs::vec_unique_count(cluster)} cluster{?s}")
    ),
    paste("Prior:", describe_prior(fit$prior)),
    describe_dropped(length(attr(frame, "na.action")))
  )
}

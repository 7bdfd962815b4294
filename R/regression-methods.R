#' Methods for a regression
#'
#' All of these summarise the draws: `coef()` is their mean, and `vcov()` their covariance.
#'
#' @param x,object A result of [dp_lm()] or [dp_glm()].
#' @param newdata A data frame, or `NULL` for the fitted rows.
#' @param type `"link"` or `"response"`.
#' @param parm Names or positions of coefficients, or `NULL` for all.
#' @inheritParams summary.bnprobust_draws
#' @param ... Must be empty.
#' @returns `summary()` and `tidy()`: a data frame with `term` and the estimate columns, which are
#'   `NA` for aliased terms. `predict()`: the estimate columns of the fitted mean, which are `NA`
#'   for a row with missing values or one that aliasing leaves undetermined. `plot()`: a ggplot of
#'   each coefficient's draws.
#' @examples
#' fit <- dp_glm(breaks ~ wool + tension, poisson, warpbreaks)
#' summary(fit)
#' confint(fit, "woolB")
#' predict(fit, data.frame(wool = "A", tension = "M"), type = "response")
#' plot(fit)
#' @export
summary.dp_glm <- function(object, level = 0.95, ...) {
  check_dots_unused(...)
  estimates <- coefficient_table(object, tail_probability(level))
  with_heading(estimates, describe_regression(object), level)
}

#' @rdname summary.dp_glm
#' @export
tidy.dp_glm <- function(x, conf.int = TRUE, conf.level = 0.95, exponentiate = FALSE, ...) {
  check_dots_unused(...)
  as_tidy(coefficient_table(x, tail_probability(conf.level)), conf.int, exponentiate)
}

#' @export
print.dp_glm <- function(x, ...) {
  print(summary(x), digits = 4, row.names = FALSE)
  invisible(x)
}

#' @rdname summary.dp_glm
#' @export
plot.dp_glm <- function(x, variable = NULL, level = 0.95, ...) {
  check_dots_unused(...)
  plot(coefficient_draws(x), variable, level)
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
  covariance <- stats::cov(unclass(coefficient_draws(object)))[at, at, drop = FALSE]
  `dimnames<-`(covariance, list(object$columns, object$columns))
}

#' @rdname summary.dp_glm
#' @export
confint.dp_glm <- function(object, parm = NULL, level = 0.95, ...) {
  check_dots_unused(...)
  alpha <- tail_probability(level)
  table <- coefficient_table(object, alpha)
  limits <- cbind(table$conf.low, table$conf.high)
  dimnames(limits) <- list(
    table$term, paste(format(100 * c(alpha, 1 - alpha), trim = TRUE, digits = 3), "%")
  )
  rows <- check_index(parm %||% table$term, nrow(table), table$term, environment(), "parm", "terms")
  limits[rows, , drop = FALSE]
}

#' @rdname summary.dp_glm
#' @export
predict.dp_glm <- function(object, newdata = NULL, type = "link", level = 0.95, ...) {
  call <- environment()
  check_dots_unused(...)
  transform <- if (check_choice(type, c("link", "response")) == "link") {
    identity
  } else {
    object$family$linkinv
  }
  alpha <- tail_probability(level)
  # The offset has the coefficient 1.
  values <- cbind(unclass(coefficient_draws(object)), 1)
  frame <- if (is.null(newdata)) object$frame else frame_to_predict(object, newdata, call)
  x <- design_matrix(object, frame, call)
  offset <- stats::model.offset(frame) %||% double(nrow(x))
  rounding <- 1e-6 * (abs(x) %*% abs(object$null_space) + 1e-6 * rowSums(abs(x)))
  leftover <- abs(x %*% object$null_space) > rounding
  known <- which(is.finite(rowSums(x) + offset) & rowSums(leftover) == 0)
  estimates <- matrix(NA_real_, nrow(x), 4, dimnames = list(NULL, estimate_columns))
  for (rows in split(known, seq_along(known) %/% 64)) {
    fitted <- transform(tcrossprod(values, cbind(x[rows, object$kept, drop = FALSE], offset[rows])))
    dim(fitted) <- c(nrow(values), length(rows))
    estimates[rows, ] <- unlist(summarise_columns(fitted, NULL, alpha), use.names = FALSE)
  }
  estimates <- as.data.frame(estimates)
  if (is.null(newdata) && inherits(attr(frame, "na.action"), "exclude")) {
    estimates <- vctrs::vec_slice(
      estimates, stats::naresid(attr(frame, "na.action"), seq_len(nrow(x)))
    )
  }
  estimates
}

#' @exportS3Method posterior::as_draws
as_draws.dp_glm <- function(x, ...) {
  check_dots_unused(...)
  coefficient_draws(x)
}

frame_to_predict <- function(fit, newdata, call) {
  check_that(newdata, is.list(newdata), "a data frame", "newdata", call)
  frame <- new_frame(fit, stats::delete.response(fit$terms), newdata, call, "`newdata`")
  if (!is.null(fit$offset)) {
    offset <- from_user(
      eval(fit$offset, newdata, environment(fit$terms)), "`newdata` must give the offset.", call
    )
    check_that(
      offset, length(offset) == nrow(frame), "one number for each row of `newdata`", "offset", call
    )
    frame[["(offset)"]] <- offset
  }
  frame
}

coefficient_draws <- function(fit, call = caller_env()) {
  check_format(fit, regression_format, "x", call)
  fit$draws
}

# The column of the draws for each term, missing where it is aliased.
term_positions <- function(fit) {
  match(seq_along(fit$columns), fit$kept)
}

coefficient_table <- function(fit, alpha, call = caller_env()) {
  columns <- summarise_columns(unclass(coefficient_draws(fit, call)), NULL, alpha)
  new_estimates(c(list(term = fit$columns), lapply(columns, `[`, term_positions(fit))), c(
    if (length(fit$kept) < length(fit$columns)) "NA marks a term that the others determine.",
    if (length(fit$failed) > 0) failure_note(fit)
  ))
}

describe_regression <- function(fit) {
  cluster <- fit$frame[["(cluster)"]]
  c(
    paste("Dirichlet-process regression:", deparse1(stats::formula(fit$terms))),
    paste0("Loss:  ", fit$family$family, " deviance, ", fit$family$link, " link"),
    paste0(
      "Data:  ", format_count(nrow(fit$frame)), " rows",
      if (!is.null(cluster)) paste(" in", vctrs::vec_unique_count(cluster), "clusters")
    ),
    paste("Prior:", describe_prior(fit$prior)),
    describe_dropped(length(attr(fit$frame, "na.action")))
  )
}

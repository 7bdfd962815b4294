# Predictions of a regression: from all its draws, or from one set of coefficients.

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
  offset <- new$offset[known]
  columns <- summarise_fitted(object, x, offset, on_link, alpha)
  survey <- linearised_fit(object)
  if (!is.null(survey)) {
    found <- linearised_columns(survey, x)
    link <- found$estimate + offset
    columns$estimate <- if (on_link) link else valid_means(link, object$family)
    columns$std.error <- found$std.error * if (on_link) 1 else abs(object$family$mu.eta(link))
  }
  open <- NULL
  if (robust) {
    host <- new_host(getOption("mc.cores", 2L))
    students <- contrast_students(host, sandwich, x)
    students$centre <- students$centre + offset
    ends <- student_limits(students, alpha)
    if (!on_link) ends <- mean_limits(ends, students$centre, object$family)
    columns[c("conf.low", "conf.high")] <- ends
    names <- rep(rownames(frame), n_fits(object))
    open <- sprintf("row %s", unique(names[known[students$error == Inf]]))
  }
  rows <- matrix(match(seq_along(new$known), known), ncol = n_fits(object))
  if (is.null(newdata)) rows <- stats::naresid(attr(frame, "na.action"), rows)
  rule <- if (robust) "student" else if (!is.null(sandwich)) "posterior"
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
  sizes <- column_sizes(design_matrix(fit, fit$frame, NULL))
  filled <- sizes > least_size
  reach <- colSums(abs(fit$null_space) * sizes * filled)
  noise <- tcrossprod(abs(x) %*% (filled / sizes), 1e-12 * reach)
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

predictors_of <- function(fit, rows, coefficients = fit_coefficients(fit)) {
  times_coefficients(rows$x, coefficients) + rows$offset
}

# The predictions of some coefficients, missing where they are not determined.
point_predictions <- function(fit, frame, type, call, coefficients = fit_coefficients(fit)) {
  rows <- rows_to_predict(fit, frame, call)
  predictors <- replace(predictors_of(fit, rows, coefficients), !rows$known, NA)
  if (type == "link") predictors else valid_means(predictors, fit$family)
}

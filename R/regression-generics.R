#' R's usual methods for a regression
#'
#' These behave as they do for [stats::lm()], [stats::glm()], [survival::coxph()] and
#' `quantreg::rq()`, at the coefficients `coef(object)`. For the posterior of a fitted mean, use
#' [predict()][predict.dp_glm()]. `formula()`, `terms()` and `family()` work too. `weights()` gives
#' the fit's `weights`, or `NULL`: unlike `glm()`'s, they leave out a binomial row's trials.
#'
#' @param object,x,formula A result of [dp_lm()], [dp_glm()], [dp_coxph()] or [dp_rq()].
#' @param type,type.residuals The kind of residual. For [dp_glm()] it is `"deviance"`, `"pearson"`,
#'   `"working"` or `"response"`, and for [dp_coxph()] `"martingale"` or `"deviance"`. `NULL` is the
#'   first of those, or `"response"` for a linear model or a quantile.
#' @param data For `model.matrix()`, other rows. For `augment()`, the data of the fit, to be given
#'   back in place of the model frame.
#' @param newdata Other rows, which get no residuals.
#' @param type.predict The scale of `.fitted`: `"link"` or `"response"`.
#' @param se_fit `TRUE` to add `.se.fit`.
#' @param interval `"confidence"` to add the limits `.lower` and `.upper`, or `"none"`.
#' @param conf.level The level of those limits.
#' @param ... For `update()`, a formula and arguments to change. `nobs()`, `sigma()`, `glance()` and
#'   `augment()` ignore it, and otherwise it must be empty.
#' @returns
#' * `fitted()` and `residuals()`: a value for each row, or for several quantiles a matrix. The
#'   fitted values of a Cox model are its linear predictors.
#' * `nobs()`: the rows that have some weight, each as often as its `counts` say.
#' * `sigma()`: the residual standard deviation of a linear model. Other models are refused.
#' * `glance()`: one row with `nobs`, `concentration` and `draws`, and where they apply `nevent`,
#'   `n.clusters` and `r.squared`.
#' * `augment()`: the rows with `.fitted` and `.resid`. For [dp_rq()] they come once for each
#'   `.prob`.
#' @examples
#' fit <- dp_lm(mpg ~ wt, mtcars)
#' head(residuals(fit))
#' glance(update(fit, . ~ . + hp))
#' head(augment(fit, interval = "confidence"))
#' @export
fitted.dp_glm <- function(object, ...) {
  check_dots_unused(...)
  object <- current_regression(object)
  predictors <- fitted_predictors(object, environment())
  if (!inherits(object, "dp_coxph")) predictors <- valid_means(predictors, object$family)
  by_fitted_row(object, predictors)
}

#' @rdname fitted.dp_glm
#' @export
residuals.dp_glm <- function(object, type = NULL, ...) {
  check_dots_unused(...)
  object <- current_regression(object)
  by_fitted_row(object, fitted_residuals(object, type, environment()))
}

# Aliased terms count as 0. Both of these give the rows once for each quantile.
fitted_predictors <- function(fit, call) {
  predictors_of(fit, rows_to_predict(fit, fit$frame, call))
}

fitted_residuals <- function(fit, type, call) {
  row_residuals(fit, frame_rows(fit, call), fitted_predictors(fit, call), type, call)
}

by_fitted_row <- function(fit, values) {
  values <- if (n_fits(fit) == 1) {
    stats::setNames(values, rownames(fit$frame))
  } else {
    matrix(values, nrow(fit$frame), dimnames = list(rownames(fit$frame), number_labels(fit$probs)))
  }
  stats::naresid(attr(fit$frame, "na.action"), values)
}

#' @rdname fitted.dp_glm
#' @exportS3Method stats::nobs
nobs.dp_glm <- function(object, ...) {
  total <- sum(observation_counts(current_regression(object)))
  if (total <= .Machine$integer.max) as.integer(total) else total
}

# How many observations each row of the frame is.
observation_counts <- function(fit) {
  frame <- fit$frame
  trials <- if (has_trials(frame)) rowSums(frame[[1]]) else 1
  counts <- if (counts_trials(frame)) trials else frame[["(counts)"]] %||% (trials > 0)
  rep_len(as_doubles(counts, "", NULL) * ((frame_weights(frame, NULL) %||% 1) > 0), nrow(frame))
}

#' @rdname fitted.dp_glm
#' @exportS3Method stats::update
update.dp_glm <- function(object, ...) {
  if (is.null(current_regression(object)$call)) {
    refuse(
      "{.arg object} must have its call, which fits saved before version 0.4.0 lack.", environment()
    )
  }
  NextMethod()
}

#' @rdname fitted.dp_glm
#' @exportS3Method stats::model.frame
model.frame.dp_glm <- function(formula, ...) {
  check_dots_unused(...)
  frame <- current_regression(formula)$frame
  for (name in c("survey", "by_trials", "offset_code", "variables", "inputs")) {
    attr(frame, name) <- NULL
  }
  frame
}

#' @rdname fitted.dp_glm
#' @exportS3Method stats::model.matrix
model.matrix.dp_glm <- function(object, data = NULL, ...) {
  call <- environment()
  check_dots_unused(...)
  object <- current_regression(object)
  frame <- if (is.null(data)) object$frame else frame_to_predict(object, data, call, "data")
  design_matrix(object, frame, call)
}

#' @exportS3Method stats::formula
formula.dp_glm <- function(x, ...) {
  stats::formula(x$terms)
}

#' @exportS3Method stats::family
family.dp_glm <- function(object, ...) {
  if (!has_deviance(object)) {
    refuse("{.arg object} must be a model with a family, not a {.cls {class(object)[1]}}.", NULL)
  }
  object$family
}

#' @exportS3Method stats::weights
weights.dp_glm <- function(object, ...) {
  weights <- object$frame[["(weights)"]]
  if (!is.null(weights)) stats::naresid(attr(object$frame, "na.action"), weights)
}

#' @rdname fitted.dp_glm
#' @export
glance.dp_glm <- function(x, ...) {
  x <- current_regression(x)
  cluster <- x$frame[["(cluster)"]][observation_counts(x) > 0]
  vctrs::new_data_frame(Filter(Negate(is.null), list(
    r.squared = if (is_least_squares(x)) r_squared(x, environment()),
    nobs = stats::nobs(x), nevent = if (inherits(x, "dp_coxph")) count_events(x),
    n.clusters = if (!is.null(cluster)) vctrs::vec_unique_count(cluster),
    concentration = x$prior$concentration, draws = nrow(x$draws)
  )))
}

#' @rdname fitted.dp_glm
#' @exportS3Method stats::sigma
sigma.dp_glm <- function(object, ...) {
  call <- environment()
  object <- current_regression(object)
  if (!is_least_squares(object)) {
    refuse("{.arg object} must be a linear model to have a residual standard deviation.", call)
  }
  rows <- frame_rows(object, call)
  residuals <- rows$y - fitted_predictors(object, call)
  unit <- largest_size(residuals)
  degrees <- stats::nobs(object) - length(object$kept)
  unit * sqrt(sum(rows$weights * rows$counts * (residuals / unit)^2) / degrees)
}

is_least_squares <- function(fit) {
  has_deviance(fit) && is_linear(fit)
}

r_squared <- function(fit, call) {
  rows <- frame_rows(fit, call)
  weights <- rows$weights * rows$counts
  y <- rows$y - rows$offset
  if (attr(fit$terms, "intercept") == 1) y <- y - stats::weighted.mean(y, weights)
  unit <- max(abs(y))
  squares <- function(x) sum(weights * (x / unit)^2)
  1 - squares(rows$y - fitted_predictors(fit, call)) / squares(y)
}

#' @rdname fitted.dp_glm
#' @export
augment.dp_glm <- function(x, data = NULL, newdata = NULL, type.predict = "link",
                           type.residuals = NULL, se_fit = FALSE, interval = "none",
                           conf.level = 0.95, ...) {
  call <- environment()
  x <- current_regression(x)
  check_choice(type.predict, c("link", "response"))
  limits <- check_choice(interval, c("none", "confidence")) == "confidence"
  frame <- if (is.null(newdata)) x$frame else frame_to_predict(x, newdata, call)
  added <- list(.fitted = point_predictions(x, frame, type.predict, call))
  if (check_flag(se_fit) || limits) {
    attr(x$frame, "na.action") <- NULL
    found <- predict(x, newdata, type.predict, check_fraction(conf.level))
    if (limits) added[c(".lower", ".upper")] <- found[c("conf.low", "conf.high")]
    if (se_fit) added$.se.fit <- found$std.error
  }
  if (is.null(newdata)) added$.resid <- fitted_residuals(x, type.residuals, call)
  added <- c(list(.prob = prob_column(x, nrow(frame))$prob), added)
  table <- if (is.null(newdata)) rows_to_augment(frame, data, call) else as.data.frame(newdata)
  if (n_fits(x) > 1) table <- table[rep(seq_len(nrow(table)), n_fits(x)), , drop = FALSE]
  for (name in names(added)) table[[name]] <- added[[name]]
  table
}

# The rows of `data` that the fit used.
rows_to_augment <- function(frame, data, call) {
  if (is.null(data)) {
    return(`attributes<-`(frame, list(
      names = names(frame), row.names = attr(frame, "row.names"), class = "data.frame"
    )))
  }
  check_that(data, is.data.frame(data), "a data frame", "data", call)
  rows <- match(rownames(frame), rownames(data))
  if (!anyNA(rows) && (nrow(data) != nrow(frame) || .row_names_info(data) > 0)) {
    return(data[rows, , drop = FALSE])
  }
  if (nrow(data) != nrow(frame)) {
    refuse("{.arg data} must have the fit's {nrow(frame)} rows, not {nrow(data)} others.", call)
  }
  data
}

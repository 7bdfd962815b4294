# A mixture of a response and its predictors together, which predicts by conditioning.

#' @rdname dp_mixture
#' @export
dp_mixture.formula <- function(formula, data = NULL, ..., subset = NULL) {
  call <- environment()
  frame <- read_frame(
    formula, data, match.call()[c(1, match("subset", names(match.call()), 0))], stats::na.pass,
    parent.frame(), call, c("subset", "offset"), keep_missing = TRUE
  )
  if (!is.null(attr(attr(frame, "terms"), "offset"))) {
    refuse(c(
      "The formula must not have an {.fn offset}.",
      i = "For counts, give {.fn dp_kernel_poisson} an {.arg exposure}."
    ), call)
  }
  predictors <- term_columns(frame)
  censored <- names(Filter(function(x) inherits(x, "Surv"), predictors))
  if (length(censored) > 0) {
    refuse("A predictor must not be censored, but {.code {censored}} is.", call)
  }
  table <- frame[union(names(frame)[1], names(predictors))]
  # new_frame() leaves the columns with levels to the mixture's own reader.
  attr(table, "bnprobust_formula") <- list(
    terms = attr(frame, "terms"), variables = attr(frame, "variables"),
    levels = lapply(frame, function(column) NULL)
  )
  dp_mixture.default(table, ...)
}

response_variables <- function(formula) {
  intersect(all.vars(formula$terms[[2]]), names(formula$variables))
}

lacks_response <- function(fit, newdata) {
  formula <- fit$data$formula
  !is.null(formula) && !is.null(newdata) && !all(response_variables(formula) %in% names(newdata))
}

check_response_given <- function(fit, newdata, type, call) {
  if (lacks_response(fit, newdata)) {
    refuse(
      "For {.val {type}} give {.arg times}, or {.arg newdata} with
       {.val {response_variables(fit$data$formula)}}.",
      call
    )
  }
}

new_formula_frame <- function(newdata, data, call) {
  check_that(newdata, is.list(newdata), "a data frame", "newdata", call)
  formula <- data$formula
  absent <- lacks_response(list(data = data), newdata)
  terms <- if (absent) stats::delete.response(formula$terms) else formula$terms
  for (name in intersect(names(formula$variables), names(newdata))) {
    if (is.logical(newdata[[name]]) && all(is.na(newdata[[name]]))) {
      newdata[[name]] <- formula$variables[[name]][rep(NA_integer_, length(newdata[[name]]))]
    }
  }
  frame <- new_frame(formula, terms, newdata, call, "`newdata`")
  if (absent) frame[[names(data$frame)[1]]] <- rep(NA, nrow(frame))
  as_table(frame[names(data$frame)], "newdata", call)
}

#' @importFrom stats fitted residuals
#' @export
fitted.dp_mixture <- function(object, ...) {
  check_dots_unused(...)
  fit <- check_mixture(object)
  column <- fit$model$columns[[1]]
  if (is.null(fit$data$formula) || has_labels(column)) {
    refuse(
      "{.arg object} must be a fit to a formula with a numeric response: see {.fn predict}.",
      environment()
    )
  }
  stats::setNames(stats::predict(fit, type = "mean")$estimate, rownames(fit$data$frame))
}

#' @export
residuals.dp_mixture <- function(object, ...) {
  means <- stats::fitted(object, ...)
  as_doubles(object$data$frame[[1]], "The response", environment()) - unclass(means)
}

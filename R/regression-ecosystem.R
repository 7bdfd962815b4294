#' Regressions in other packages
#'
#' emmeans, marginaleffects, modelsummary and `car::linearHypothesis()` take the fits of [dp_lm()],
#' [dp_glm()], [dp_coxph()] and [dp_rq()]. With no prior, an interval from `vcov()` alone can be
#' too narrow. So they are given what the [robust limits][bnprobust-limits] use:
#'
#' * `emmeans()` and `emtrends()` get their centre, error and degrees of freedom.
#' * `linearHypothesis()` gives Hotelling's F, with the least degrees of freedom of its rows.
#' * marginaleffects gets their centre and covariance, and uses normal quantiles unless you give
#'   `df`.
#' * `modelsummary()` shows what `tidy()` and `glance()` do. There are no p-values.
#'
#' Under a prior emmeans gets the draws, and car and marginaleffects get `coef()` and `vcov()`. So
#' does any function not named here, with or without a prior.
#'
#' The centre is the fit with equal weights, or for [dp_rq()] the posterior mean, so an estimate can
#' differ a little from `coef()`. What the data cannot determine gets an enormous standard error,
#' and `linearHypothesis()` refuses it. `emmeans(, limits = "posterior")` always uses the draws.
#'
#' marginaleffects holds the rows fixed when it averages, and [dp_contrast()][bnprobust-effects]
#' does not. For a Cox model both packages see the log hazard ratio, or the hazard ratio, of
#' [predict()][predict.dp_glm()].
#'
#' Its averages ignore a fit's `weights`, survey weights and `counts` unless you give `wts = TRUE`
#' or `wts = "(weights)"`, and it warns of that as it does for `svyglm()`. That column of
#' `insight::get_data(fit)` is the weights times the counts. [dp_contrast()][bnprobust-effects] and
#' emmeans' proportional weights use them without being asked.
#'
#' With several quantiles, emmeans has the factor `prob`, marginaleffects has a `group` for each,
#' and `modelsummary()` needs `shape = term ~ model + prob`.
#' @examplesIf requireNamespace("emmeans", quietly = TRUE)
#' fit <- dp_glm(breaks ~ wool + tension, poisson, warpbreaks)
#' emmeans::emmeans(fit, "tension", type = "response")
#' @name bnprobust-ecosystem
NULL

# The `centre` and `covariance` of the coefficients that are not aliased, as the limits have them.
wald_parts <- function(fit) {
  names <- names(term_positions(fit, complete = FALSE))
  sandwich <- sandwich_of(fit)
  if (is.null(sandwich)) {
    return(list(centre = coef(fit, complete = FALSE), covariance = vcov(fit, complete = FALSE)))
  }
  size <- length(names)
  map <- sandwich$map %||% (sandwich$unit * invert_root(sandwich$root))
  covariance <- matrix(sandwich$covariance, size)
  # An infinite variance would spread to every contrast as NaN.
  enormous <- 1e8 * max(diag(covariance), 1)
  for (part in sandwich$parts %||% list(c(sandwich, list(columns = seq_len(size))))) {
    at <- part$columns
    covariance[at, at] <- covariance[at, at] + enormous * tcrossprod(matrix(part$blind, length(at)))
  }
  list(
    centre = stats::setNames(sandwich$centre, names),
    covariance = `dimnames<-`(map %*% tcrossprod(covariance, map), list(names, names))
  )
}

fit_data <- function(fit) {
  vctrs::new_data_frame(fit_inputs(fit), n = nrow(fit$frame))
}

averaging_weights <- function(fit) {
  observation_counts(fit) * (frame_weights(fit$frame, NULL) %||% 1)
}

is_weighted <- function(fit) {
  has_counts(fit$frame) || !is.null(fit$frame[["(weights)"]])
}

# A method of sanitize_model_specific(), the only generic of marginaleffects that sees `wts`.
warn_of_unused_weights <- function(model, calling_function = NULL, wts = FALSE, by = FALSE, ...) {
  fit <- current_regression(model)
  averages <- !isFALSE(by) && !identical(calling_function, "hypotheses")
  if (averages && isFALSE(wts) && is_weighted(fit) && length(unique(averaging_weights(fit))) > 1) {
    rlang::warn(
      c("This average ignores the fit's weights and counts.", i = "To use them, add `wts = TRUE`."),
      class = "bnprobust_weights"
    )
  }
  model
}

# That generic is not exported, so a version without it must not stop this package from loading.
register_weights_warning <- function(...) {
  home <- asNamespace("marginaleffects")
  if (exists("sanitize_model_specific", home, inherits = FALSE)) {
    registerS3method("sanitize_model_specific", "dp_glm", warn_of_unused_weights, home)
  }
}

# The generics below are other packages', and so are the names of their arguments.
# nolint start: object_name_linter, object_length_linter.

#' @exportS3Method emmeans::recover_data
recover_data.dp_glm <- function(object, data = NULL, ...) {
  object <- current_regression(object)
  # emmeans looks here for a transformation of the response, which Surv() is not.
  formula <- if (inherits(object, "dp_coxph")) ~1 else stats::formula(object)
  request <- call("dp_glm", formula = formula)
  request$offset <- object$offset
  rows <- data %||% fit_data(object)
  # emmeans drops the variables of an `offset`, and takes it from this column.
  if (is.null(data)) rows[["(offset)"]] <- object$frame[["(offset)"]]
  found <- emmeans::recover_data(
    request, stats::delete.response(object$terms), NULL, data = rows,
    frame = if (is.null(data)) object$frame, ...
  )
  if (is.null(data) && is.data.frame(found)) found[["(weights)"]] <- averaging_weights(object)
  found
}

#' @exportS3Method emmeans::emm_basis
emm_basis.dp_glm <- function(object, trms, xlev, grid, limits = "robust", ...) {
  call <- environment()
  object <- current_regression(object)
  frame <- stats::model.frame(trms, grid, na.action = stats::na.pass, xlev = object$levels)
  each <- diag(n_fits(object))
  x <- each %x% from_origin(design_matrix(object, frame, call), object$origin)
  colnames(x) <- coefficient_names(object)
  sandwich <- if (check_limits(limits)) sandwich_of(object)
  if (is.null(sandwich)) attr(object$draws, "sources") <- NULL
  parts <- wald_parts(object)
  misc <- if (inherits(object, "dp_coxph")) {
    list(tran = "log", inv.lbl = "hazard")
  } else {
    emmeans::.std.link.labels(object$family, list())
  }
  if (n_fits(object) > 1) misc$ylevs <- list(prob = object$probs)
  aliased <- ncol(object$null_space) > 0
  list(
    X = x, bhat = unname(parts$centre[term_positions(object)]), V = parts$covariance, misc = misc,
    nbasis = if (aliased) qr.Q(qr(each %x% object$null_space)) else matrix(NA),
    dffun = function(k, dfargs) dfargs$degrees(k), dfargs = list(degrees = degrees_under(sandwich)),
    post.beta = if (is.null(sandwich)) draw_values(object$draws) else matrix(NA)
  )
}

# A function of one contrast. With almost no degrees, limits are infinite.
degrees_under <- function(sandwich) {
  force(sandwich)
  function(contrast) {
    if (is.null(sandwich)) {
      return(Inf)
    }
    student <- contrast_students(new_host(1), sandwich, rbind(contrast))
    if (student$error == Inf) 1e-4 else student$degrees
  }
}

#' @exportS3Method car::linearHypothesis
linearHypothesis.dp_glm <- function(model, hypothesis.matrix, rhs = NULL, test = NULL, vcov. = NULL,
                                    ...) {
  call <- environment()
  model <- current_regression(model)
  parts <- wald_parts(model)
  sandwich <- if (is.null(vcov.)) sandwich_of(model)
  test <- check_choice(test %||% if (is.null(sandwich)) "Chisq" else "F", c("F", "Chisq"), "test")
  degrees <- Inf
  if (!is.null(sandwich)) {
    size <- length(parts$centre)
    rows <- if (is.character(hypothesis.matrix)) {
      rbind(car::makeHypothesis(names(parts$centre), hypothesis.matrix, rhs))[, -(size + 1)]
    } else {
      hypothesis.matrix
    }
    rows <- rbind(rows)
    check_that(rows, ncol(rows) == size, paste(size, "columns wide"), "hypothesis.matrix", call)
    students <- contrast_students(new_host(1), sandwich, rows)
    degrees <- min(students$degrees) - nrow(rows) + 1
    if (any(students$error == Inf) || degrees <= 0) {
      refuse(
        "{.arg hypothesis.matrix} must be one that the data can test, but too few rows or clusters
         decide it.",
        call
      )
    }
    if (test == "F") parts$covariance <- parts$covariance * (1 + (nrow(rows) - 1) / degrees)
  }
  utils::getS3method("linearHypothesis", "default", envir = asNamespace("car"))(
    model, hypothesis.matrix, rhs, test = test, vcov. = vcov. %||% parts$covariance,
    coef. = parts$centre, error.df = if (test == "F") degrees else Inf,
    suppress.vcov.msg = is.null(vcov.), ...
  )
}

#' @exportS3Method insight::get_data
get_data.dp_glm <- function(x, ...) {
  x <- current_regression(x)
  data <- `rownames<-`(fit_data(x), attr(x$frame, "row.names"))
  if (is_weighted(x)) data[["(weights)"]] <- averaging_weights(x)
  data
}

#' @exportS3Method insight::find_weights
find_weights.dp_glm <- function(x, ...) {
  if (is_weighted(current_regression(x))) "(weights)"
}

# marginaleffects finds its derivatives by setting the coefficients.
#' @exportS3Method marginaleffects::get_coef
get_coef.dp_glm <- function(model, ...) {
  model[["trial"]] %||% wald_parts(current_regression(model))$centre
}

#' @exportS3Method insight::get_parameters
get_parameters.dp_glm <- function(x, ...) {
  coefficients <- get_coef.dp_glm(x)
  data.frame(Parameter = names(coefficients), Estimate = unname(coefficients))
}

#' @exportS3Method marginaleffects::set_coef
set_coef.dp_glm <- function(model, coefs, ...) {
  model$trial <- coefs
  model
}

#' @exportS3Method marginaleffects::get_vcov
get_vcov.dp_glm <- function(model, vcov = NULL, ...) {
  if (is.null(vcov) || isTRUE(vcov)) {
    return(wald_parts(current_regression(model))$covariance)
  }
  known <- isFALSE(vcov) || is.matrix(vcov)
  check_that(vcov, known, "TRUE, FALSE or a matrix", "vcov", environment())
  if (is.matrix(vcov)) vcov
}

#' @exportS3Method marginaleffects::get_predict
get_predict.dp_glm <- function(model, newdata = get_data.dp_glm(model), type = "response", ...) {
  call <- environment()
  type <- check_choice(type %||% "response", c("response", "link"), "type")
  coefficients <- get_coef.dp_glm(model)
  model <- current_regression(model)
  frame <- frame_to_predict(model, newdata, call)
  table <- data.frame(
    rowid = rep(newdata[["rowid"]] %||% seq_len(nrow(frame)), n_fits(model)),
    estimate = point_predictions(model, frame, type, call, coefficients)
  )
  if (n_fits(model) > 1) table$group <- rep(number_labels(model$probs), each = nrow(frame))
  table
}

# modelsummary asks parameters first, whose default would make normal limits from vcov().
#' @rawNamespace S3method(parameters::model_parameters, dp_glm, as_parameters_table)
as_parameters_table <- function(model, ci = 0.95, exponentiate = FALSE, ...) {
  table <- tidy(model, conf.level = ci %||% 0.95, exponentiate = exponentiate)
  known <- c(
    term = "Parameter", prob = "prob", estimate = "Coefficient", std.error = "SE",
    conf.low = "CI_low", conf.high = "CI_high"
  )
  structure(
    stats::setNames(as.list(table), known[names(table)]), row.names = seq_len(nrow(table)),
    ci = ci, class = c("parameters_model", "data.frame")
  )
}

#' @exportS3Method performance::model_performance
model_performance.dp_glm <- function(model, ...) {
  glance(model)
}
# nolint end

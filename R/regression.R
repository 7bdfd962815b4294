#' Regression without a likelihood
#'
#' The rows are taken to come from an unknown distribution \eqn{P} with a Dirichlet-process prior.
#' Each draw of \eqn{P} gives the coefficients that minimise the squared error, or the family's
#' deviance, under it. The model need not be true: the posterior is that of its best approximation,
#' and for large samples its standard deviations are the sandwich ones.
#'
#' \deqn{\beta(P) = \arg\min_\beta \int deviance(y, x^T \beta) \, dP(x, y)}
#'
#' Aliased columns get the coefficient `NA`, as in [stats::lm()]. Separation is an error that names
#' the coefficients that run away. Draws on which scoring does not converge are left out, with a
#' warning that is repeated by `print()`.
#'
#' With the log link, a binomial fit keeps every fitted probability at or below 1.
#'
#' @section What counts as one observation:
#' A row, or a cluster of rows. `weights` scale a row's loss, and so do the trials of a binomial
#' row. `counts` repeat the row, so a frequency table gives what its individuals would. In a
#' binomial model each counted individual is one trial, and `counts = "trials"` counts those of a
#' two-column response. The cells of a table given as `data` are the `counts`, unless those are
#' given, or the formula or `weights` use the cells as `Freq`.
#'
#' With `strata`, `fpc`, or a `svydesign()` as `data`, the rows are a survey: see
#' [bnprobust-surveys].
#'
#' @section Limits with no prior:
#' At concentration 0 the posterior is too narrow wherever a few rows or clusters decide a
#' coefficient. So the default limits are Student's, about the fit with equal weights, with the HC2
#' or CR2 standard error and the degrees of freedom of Bell and McCaffrey. They are infinite for a
#' term that rests on a single row or cluster. See [bnprobust-limits]. In correcting for leverage,
#' `weights` are taken as inverse variances.
#'
#' @param formula,data,subset,weights,na.action,offset,contrasts As for [stats::glm()].
#' @param family `gaussian`, `binomial`, `poisson`, `Gamma` or a quasi form of the middle two, as a
#'   name, a function or a family object, with any of R's named links for it.
#' @param prior A [dp_prior()]. With a positive concentration its base is a `function(n)` that
#'   returns a data frame of `n` rows with the formula's variables, or earlier rows, as in
#'   `dp_prior(30, dp_posterior(earlier))`. Each has weight 1 and is its own cluster.
#' @param cluster A vector, looked up in `data`, or a one-sided formula. Rows that share a value
#'   share their random weight. For nested units give the outer one, `~a`. `~a:b` is the
#'   combinations of two variables. `~a/b` and `~a + b` are refused.
#' @param counts Whole numbers, looked up in `data`, that say how often each row was seen; or
#'   `"trials"`.
#' @inheritParams dp_sample_measure
#' @inheritParams bnprobust-surveys
#' @returns A `dp_glm`: see [summary.dp_glm()] and [fitted.dp_glm()]. [posterior::as_draws()],
#'   [dr_range()] and [dr_breakdown()] take it as the draws of its coefficients.
#' @seealso [dp_coxph()], [dp_rq()], and [bnprobust-effects] for adjusted effects.
#' @examples
#' fit <- dp_lm(mpg ~ wt + factor(am), mtcars)
#' fit
#' predict(fit, data.frame(wt = 3, am = 1))
#' dr_breakdown(fit, below = 0, variable = "wt")
#'
#' tidy(dp_glm(case ~ spontaneous, binomial, infert, cluster = stratum), exponentiate = TRUE)
#'
#' # Tables: one row for many people
#' dp_glm(Admit ~ Gender, binomial, as.data.frame(UCBAdmissions), counts = Freq)
#' dp_glm(cbind(ncases, ncontrols) ~ as.integer(alcgp), binomial, esoph, counts = "trials")
#' @export
dp_lm <- function(formula, data = NULL, prior = dp_prior(0), weights, cluster, draws = 4000, subset,
                  na.action = stats::na.omit, offset, contrasts = NULL,
                  threads = getOption("mc.cores", 2L), counts, strata, fpc) {
  host <- new_host(threads, "Fitting")
  frame <- read_frame(formula, data, match.call(), na.action, parent.frame(), host$call)
  model <- new_regression(frame, match.call(), stats::gaussian(), contrasts, host$call)
  fit_regression(host, model, prior, check_count(draws))
}

#' @rdname dp_lm
#' @export
dp_glm <- function(formula, family = stats::gaussian, data = NULL, prior = dp_prior(0), weights,
                   cluster, draws = 4000, subset, na.action = stats::na.omit, offset,
                   contrasts = NULL, threads = getOption("mc.cores", 2L), counts, strata, fpc) {
  host <- new_host(threads, "Fitting")
  family <- read_family(family, host$call)
  frame <- read_frame(formula, data, match.call(), na.action, parent.frame(), host$call)
  model <- new_regression(frame, match.call(), family, contrasts, host$call)
  fit_regression(host, model, prior, check_count(draws))
}

#' @export
read_response.dp_glm <- function(model, frame, weights, call) {
  family <- model$family
  y <- frame[[1]]
  what <- name_column(names(frame)[1])
  binomial <- variance_of(family) == "binomial"
  if (inherits(y, "Surv")) {
    refuse("{what} must not be survival times, which only {.fn dp_coxph} takes.", call)
  }
  if (NCOL(y) > 1 + binomial) {
    refuse("{what} must be a single response, not {NCOL(y)} columns.", call)
  }
  if (!(binomial && is.factor(y))) {
    y <- check_finite(as_doubles(y, what, call), what, call)
    if (NCOL(frame[[1]]) == 2) y <- matrix(check_range(y, 0, Inf, "counts", what, call), ncol = 2)
  }
  # The family's own rules turn factors and two columns into proportions and weights.
  state <- list2env(list(
    y = y, weights = weights, nobs = length(weights), family = family, etastart = 0, start = NULL,
    mustart = NULL
  ))
  # Whole numbers matter only to a likelihood.
  from_user(
    suppressWarnings(eval(family$initialize, state)),
    "The formula's response does not suit the family {.val {name}}.", call, name = family$family
  )
  list(y = as.double(state$y), weights = as.double(state$weights))
}

#' @export
anchor_fit.dp_glm <- function(model, host, rows) {
  if (is_linear(model)) linear_anchor(host, rows) else score_anchor(host, rows, model$family)
}

#' @export
solve_sample.dp_glm <- function(model, host, sample, anchor) {
  dummies <- sample$data$dummies
  if (!is.null(dummies)) sample$data$design <- dummies$design
  changes <- in_core(
    cpp_draw_coefficients(
      host, sample, length(anchor$kept), deviance_of(model$family),
      dummies$of_row %||% integer(), dummies$count %||% 0L
    ),
    host$call
  )
  if (is.null(dummies)) {
    return(unwhiten(host, anchor, changes))
  }
  anchor <- list(root = dummies$root, coefficients = anchor$coefficients[dummies$order])
  unwhiten(host, anchor, changes)[, order(dummies$order), drop = FALSE]
}

#' @export
describe_loss.dp_glm <- function(model) {
  paste0(model$family$family, " deviance, ", model$family$link, " link")
}

#' @export
row_residuals.dp_glm <- function(model, rows, predictors, type, call) {
  type <- type %||% if (is_linear(model)) "response" else "deviance"
  family <- model$family
  means <- valid_means(predictors, family)
  gaps <- rows$y - means
  weights <- rows$weights * rows$counts
  switch(check_choice(type, c("deviance", "pearson", "working", "response"), call = call),
    deviance = sign(gaps) * sqrt(pmax(family$dev.resids(rows$y, means, weights), 0)),
    pearson = ifelse(gaps == 0, 0, gaps * sqrt(weights / family$variance(means))),
    working = gaps / family$mu.eta(predictors),
    response = gaps
  )
}

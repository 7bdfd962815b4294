# The layout of a saved `dp_glm`. A change to its fields needs a new number and a migration.
regression_format <- 2L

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
#' two-column response.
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
#'   share their random weight. `~a:b` and `~a/b` are the combinations of two variables. Crossed
#'   clusters, `~a + b`, are refused.
#' @param counts Whole numbers, looked up in `data`, that say how often each row was seen; or
#'   `"trials"`.
#' @inheritParams dp_sample_measure
#' @inheritParams bnprobust-surveys
#' @returns A `dp_glm`: see [summary.dp_glm()]. [posterior::as_draws()], [dr_range()] and
#'   [dr_breakdown()] take it as the draws of its coefficients.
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
  fit_regression(host, frame, stats::gaussian(), prior, contrasts, check_count(draws))
}

#' @rdname dp_lm
#' @export
dp_glm <- function(formula, family = stats::gaussian, data = NULL, prior = dp_prior(0), weights,
                   cluster, draws = 4000, subset, na.action = stats::na.omit, offset,
                   contrasts = NULL, threads = getOption("mc.cores", 2L), counts, strata, fpc) {
  host <- new_host(threads, "Fitting")
  family <- read_family(family, host$call)
  frame <- read_frame(formula, data, match.call(), na.action, parent.frame(), host$call)
  fit_regression(host, frame, family, prior, contrasts, check_count(draws))
}

# Each family's variance, and the links, in the order of Deviance in src/core/regression/loss.h.
family_variances <- c(
  gaussian = 1L, binomial = 2L, quasibinomial = 2L, poisson = 3L, quasipoisson = 3L, Gamma = 4L
)
family_links <- c("identity", "log", "logit", "probit", "cloglog", "cauchit", "inverse", "sqrt")

deviance_codes <- function(family) {
  unname(c(family_variances[family$family], match(family$link, family_links)))
}

read_family <- function(family, call) {
  found <- if (rlang::is_string(family, names(family_variances))) {
    getExportedValue("stats", family)
  } else {
    family
  }
  if (is.function(found)) found <- tryCatch(found(), error = function(error) NULL)
  codes <- if (inherits(found, "family")) deviance_codes(found) else NA
  known <- !anyNA(codes) && (codes[1] == 2 || !codes[2] %in% 3:6)
  check_that(
    family, known, "`gaussian`, `binomial`, `poisson` or `Gamma`, with a usual link", "family", call
  )
  found
}

fit_regression <- function(host, frame, family, prior, contrasts, draws, key = new_key()) {
  call <- host$call
  check_dp(prior, allow_empty = TRUE, call = call)
  check_that(prior, is_prior_on_rows(prior), prior_on_rows, "prior", call)
  valid <- is.null(contrasts) || (is.list(contrasts) && rlang::is_named(contrasts))
  check_that(contrasts, valid, "a list named by variable", "contrasts", call)
  terms <- attr(frame, "terms")
  model <- list(
    terms = terms, levels = stats::.getXlevels(terms, frame), contrasts = contrasts,
    family = family, response_levels = levels(frame[[1]]), offset = attr(frame, "offset_code"),
    variables = attr(frame, "variables"), frame = frame
  )
  if (prior$concentration > 0 && !is.null(model$offset) && !gives_design(prior$base)) {
    refuse(
      "With a prior, {.arg offset} must be in the formula, where the base's rows can give it.", call
    )
  }
  rows <- design_rows(model, frame, call)
  model$contrasts <- attr(rows$x, "contrasts")
  rows <- counted_rows(rows, frame, family, call)
  check_size(5 * draws * ncol(rows$x), call)

  anchor <- anchor_fit(host, with_prior_rows(host, rows, model, prior), family)
  data <- with_scheme(whiten_rows(host, rows, anchor, rows$owners), rows, frame, call)
  changes <- draw_changes(host, data, model, anchor, prior, draws, key)
  failed <- which(is.na(changes[, 1]))
  if (length(failed) > draws / 2) {
    refuse("Scoring must converge on most draws, but failed on {length(failed)} of {draws}.", call)
  }
  solved <- solve_rows(host, anchor$root, changes, rows = which(!is.na(changes[, 1])))
  values <- `colnames<-`(t(anchor$coefficients + solved), colnames(rows$x)[anchor$kept])
  fit <- structure(
    c(model, list(
      format = regression_format, prior = prior, columns = colnames(rows$x), kept = anchor$kept,
      null_space = anchor$null_space, draws = new_draws(values), failed = failed
    )),
    class = "dp_glm"
  )
  if (prior$concentration == 0) fit <- with_sandwich(host, fit, anchor, data)
  if (length(failed) > 0) {
    rlang::warn(failure_note(fit), class = "bnprobust_convergence", call = call)
  }
  fit
}

prior_on_rows <- "a `dp_prior()` whose base, if any, is a function giving rows, or earlier rows"

is_prior_on_rows <- function(prior) {
  earlier <- is_earlier(prior$base) && !is_law(prior$base)
  observed_count(prior) == 0 && (prior$concentration == 0 || is.function(prior$base) || earlier)
}

failure_note <- function(fit) {
  paste0(
    "Scoring did not converge on ", length(fit$failed), " of ",
    length(fit$failed) + nrow(fit$draws),
    " draws (", list_some(fit$failed), "). They are left out, so the intervals may be too narrow. ",
    "The canonical link is the most stable."
  )
}

# The fit in today's format. Format 1 lacked `variables` and the allowances, which its frame can
# give.
current_regression <- function(fit, call = caller_env()) {
  if (!identical(fit$format, 1L)) {
    check_format(fit, regression_format, "x", call)
    return(fit)
  }
  fit$format <- regression_format
  fit$variables <- row_variables(fit$terms, fit$offset, fit$frame, nrow(fit$frame))
  # A variable that has left the workspace was one of the data's.
  gone <- Filter(function(name) !exists(name, environment(fit$terms)), all.vars(fit$terms))
  fit$variables[setdiff(gone, names(fit$variables))] <- list(double())
  if (fit$prior$concentration > 0) {
    return(fit)
  }
  host <- new_host(1, call = call)
  rows <- counted_rows(design_rows(fit, fit$frame, call), fit$frame, fit$family, call)
  anchor <- anchor_fit(host, rows, fit$family)
  with_sandwich(host, fit, anchor, whiten_rows(host, rows, anchor, rows$owners))
}

# The layout of a saved `dp_glm`. A change to its fields needs a new number and a migration.
regression_format <- 1L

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
#' @section What counts as one observation:
#' A row, or a cluster of rows. `weights` scale a row's loss and do not multiply the row, and the
#' same goes for the trials of a binomial row. To resample individuals, give each a row.
#'
#' @param formula,data,subset,weights,na.action,offset,contrasts As for [stats::glm()].
#' @param family `gaussian`, `binomial`, `poisson`, `Gamma` or a quasi form of the middle two, as a
#'   name, a function or a family object, with any of R's links for it.
#' @param prior A [dp_prior()]. With a positive concentration its base is a `function(n)` that
#'   returns a data frame of `n` rows with the formula's variables. Each has weight 1 and is its own
#'   cluster.
#' @param cluster A vector, looked up in `data`, or a one-sided formula for one. Rows that share a
#'   value share their random weight.
#' @inheritParams dp_sample_measure
#' @returns A `dp_glm`: see [summary.dp_glm()]. [posterior::as_draws()], [dr_range()] and
#'   [dr_breakdown()] take it as the draws of its coefficients.
#' @examples
#' fit <- dp_lm(mpg ~ wt + factor(am), mtcars)
#' fit
#' predict(fit, data.frame(wt = 3, am = 1))
#' dr_breakdown(fit, below = 0, variable = "wt")
#'
#' tidy(dp_glm(case ~ spontaneous, binomial, infert, cluster = stratum), exponentiate = TRUE)
#' @export
dp_lm <- function(formula, data = NULL, prior = dp_prior(0), weights, cluster, draws = 4000, subset,
                  na.action = stats::na.omit, offset, contrasts = NULL,
                  threads = getOption("mc.cores", 2L)) {
  host <- new_host(threads, "Fitting")
  frame <- read_frame(formula, data, match.call(), na.action, parent.frame(), host$call)
  fit_regression(host, frame, stats::gaussian(), prior, contrasts, check_count(draws))
}

#' @rdname dp_lm
#' @export
dp_glm <- function(formula, family = stats::gaussian, data = NULL, prior = dp_prior(0), weights,
                   cluster, draws = 4000, subset, na.action = stats::na.omit, offset,
                   contrasts = NULL, threads = getOption("mc.cores", 2L)) {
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

fit_regression <- function(host, frame, family, prior, contrasts, draws) {
  call <- host$call
  check_dp(prior, allow_empty = TRUE, call = call)
  usable <- observed_count(prior) == 0 && (prior$concentration == 0 || is.function(prior$base))
  check_that(
    prior, usable, "a `dp_prior()` whose base, if any, is a function giving rows", "prior", call
  )
  valid <- is.null(contrasts) || (is.list(contrasts) && rlang::is_named(contrasts))
  check_that(contrasts, valid, "a list named by variable", "contrasts", call)
  terms <- attr(frame, "terms")
  model <- list(
    terms = terms, levels = stats::.getXlevels(terms, frame), contrasts = contrasts,
    family = family, response_levels = levels(frame[[1]]), offset = attr(frame, "offset_code")
  )
  if (prior$concentration > 0 && !is.null(model$offset)) {
    refuse(
      "With a prior, {.arg offset} must be in the formula, where the base's rows can give it.", call
    )
  }
  rows <- design_rows(model, frame, call)
  model$contrasts <- attr(rows$x, "contrasts")
  check_size(as.double(draws) * ncol(rows$x) + 32 * ncol(rows$x)^2, call)

  anchor <- anchor_fit(with_prior_rows(host, rows, model, prior), family, call)
  changes <- draw_changes(host, rows, frame[["(cluster)"]], model, anchor, prior, draws)
  failed <- which(is.na(changes[, 1]))
  if (length(failed) > draws / 2) {
    refuse("Scoring must converge on most draws, but failed on {length(failed)} of {draws}.", call)
  }
  values <- t(
    anchor$coefficients + backsolve(anchor$root, t(changes[!is.na(changes[, 1]), , drop = FALSE]))
  )
  colnames(values) <- colnames(rows$x)[anchor$kept]
  fit <- structure(
    c(model, list(
      format = regression_format, frame = frame, prior = prior, columns = colnames(rows$x),
      kept = anchor$kept, null_space = anchor$null_space, draws = new_draws(values), failed = failed
    )),
    class = "dp_glm"
  )
  if (length(failed) > 0) {
    rlang::warn(failure_note(fit), class = "bnprobust_convergence", call = call)
  }
  fit
}

failure_note <- function(fit) {
  paste0(
    "Scoring did not converge on ", length(fit$failed), " of ",
    length(fit$failed) + nrow(fit$draws),
    " draws (", list_some(fit$failed), "). They are left out, so the intervals may be too narrow. ",
    "The canonical link is the most stable."
  )
}

draw_changes <- function(host, rows, cluster, model, anchor, prior, draws) {
  owners <- if (is.null(cluster)) seq_along(rows$y) else vctrs::vec_group_id(cluster)
  if (max(owners) < 2 && prior$concentration == 0) {
    refuse("The data must have at least 2 rows or clusters, not 1.", host$call)
  }
  data <- whiten_rows(rows, anchor, owners)
  key <- new_key()
  solve <- function(from_base, first, count) {
    in_core(
      cpp_draw_coefficients(
        host, key, deviance_codes(model$family), data, from_base, prior$concentration,
        length(anchor$kept), first, count
      ),
      host$call
    )
  }
  if (prior$concentration == 0) {
    return(solve(whiten_rows(lapply(rows, vctrs::vec_slice, 0), anchor, integer()), 1L, draws))
  }
  # A whole number of the core's blocks of 16 draws.
  cells <- expected_sticks(prior, 1e-6) * ncol(rows$x)
  check_size(48 * cells, host$call)
  batch <- 16L * as.integer(max(2, min(256, 2^17 %/% cells)))
  stick_key <- new_key()
  do.call(rbind, lapply(seq.int(1L, draws, by = batch), function(first) {
    count <- min(batch, draws - first + 1L)
    sticks <- cpp_draw_weights(
      host, stick_key, prior$concentration, double(), 1e-6, first, count, TRUE
    )
    fresh <- base_rows(host, model, prior, sum(sticks$lengths))
    fresh$weights <- fresh$weights * sticks$weights[[1]]
    host$report(first / draws)
    solve(whiten_rows(fresh, anchor, rep(seq_len(count) - 1L, sticks$lengths)), first, count)
  }))
}

#' Cox regression
#'
#' Each draw of the rows' distribution gives the coefficients that maximise Cox's partial likelihood
#' under it, with Efron's rule for ties: those of [survival::coxph()] with that draw's weights. The
#' hazards need not be proportional. For large samples the standard deviations are the robust ones.
#'
#' `strata()` in the formula gives each stratum its own baseline hazard. The argument `strata` is
#' different: it says how a survey was sampled. Where several rows belong to one person, give the
#' person as `cluster`.
#'
#' A term that orders the events perfectly, such as a level with no events, has an infinite
#' coefficient, and is refused unless there is a prior. A prior's base gives rows with the times and
#' statuses as well as the predictors.
#'
#' With no prior the default limits are Student's, about the fit with equal weights, with the robust
#' standard error corrected for leverage: see [bnprobust-limits].
#'
#' Predictions are log hazard ratios, or for `type = "response"` hazard ratios, against a row at the
#' mean of each column of the design. As in survival, a column of 0, 1 and -1 is taken at 0. For
#' survival itself, see [bnprobust-effects].
#'
#' @param formula Its response is `Surv(time, status)`, or `Surv(start, stop, status)` for delayed
#'   entry and predictors that change. It may have `strata()` and `offset()`.
#' @param data,subset,weights,na.action,offset,contrasts As for [stats::glm()].
#' @param counts Whole numbers, looked up in `data`, that say how often each row was seen.
#' @inheritParams dp_lm
#' @returns A `dp_coxph`, which has the methods of a [dp_lm()].
#' @examplesIf requireNamespace("survival", quietly = TRUE)
#' library(survival)
#' fit <- dp_coxph(Surv(time, status) ~ age + sex + strata(ph.ecog > 1), lung)
#' tidy(fit, exponentiate = TRUE)
#' dp_contrast(fit, "sex", times = 365)
#'
#' dp_coxph(Surv(start, stop, event) ~ age + transplant, heart, cluster = id)
#' @export
dp_coxph <- function(formula, data = NULL, prior = dp_prior(0), weights, cluster, draws = 4000,
                     subset, na.action = stats::na.omit, offset, contrasts = NULL,
                     threads = getOption("mc.cores", 2L), counts, strata, fpc) {
  host <- new_host(threads, "Fitting")
  frame <- read_frame(formula, data, match.call(), na.action, parent.frame(), host$call)
  variables <- as.list(attr(attr(frame, "terms"), "variables"))[-1]
  is_strata <- vapply(variables, rlang::is_call, logical(1), "strata", ns = c("", "survival"))
  columns <- intersect(names(frame)[which(is_strata)], names(term_columns(frame)))
  model <- new_regression(
    frame, match.call(), stats::poisson(), contrasts, host$call, "dp_coxph",
    baselines = vctrs::vec_unique(stratum_labels(frame, columns))
  )
  fit_regression(host, model, prior, check_count(draws))
}

stratum_labels <- function(frame, columns) {
  vctrs::new_data_frame(lapply(unclass(frame)[columns], as.character), n = nrow(frame))
}

# The baseline hazard of each row, from 1.
baseline_of <- function(model, frame, call) {
  if (length(model$baselines) == 0) {
    return(rep(1, nrow(frame)))
  }
  labels <- stratum_labels(frame, names(model$baselines))
  found <- vctrs::vec_match(labels, model$baselines)
  if (anyNA(found)) {
    refuse(
      "Each row must be in a stratum of the fit, not {.val {label}}.",
      call, label = paste(labels[which(is.na(found))[1], ], collapse = ", ")
    )
  }
  found
}

# The baselines stand in for the intercept and for the terms of strata alone. The other terms keep
# the contrasts that they would have beside those.
#' @export
design_matrix.dp_coxph <- function(model, frame, call) {
  terms <- stats::delete.response(model$terms)
  uses <- attr(terms, "factors")
  if (length(uses) > 0) {
    is_strata <- names(model$frame)[seq_len(nrow(uses)) + 1] %in% names(model$baselines)
    kept <- colSums(uses[!is_strata, , drop = FALSE]) > 0
    attr(terms, "factors") <- if (any(kept)) uses[, kept, drop = FALSE] else integer()
    for (name in c("term.labels", "order")) attr(terms, name) <- attr(terms, name)[kept]
    unused <- which(is_strata & rowSums(uses[, kept, drop = FALSE]) == 0)
    for (name in names(model$frame)[unused + 1]) frame[[name]] <- double(nrow(frame))
  }
  attr(terms, "intercept") <- 1L
  x <- expand_terms(model, terms, frame, call)
  structure(
    x[, -1, drop = FALSE], assign = attr(x, "assign")[-1], contrasts = attr(x, "contrasts")
  )
}

# As Spell in src/core/regression/risk_sets.h.
#' @export
read_response.dp_coxph <- function(model, frame, weights, call) {
  y <- frame[[1]]
  what <- name_column(names(frame)[1])
  if (!inherits(y, "Surv")) {
    refuse("{what} must be a {.fn Surv} of times and statuses, not {describe(y)}.", call)
  }
  type <- attr(y, "type")
  if (!type %in% c("right", "counting")) {
    refuse(c(
      "{what} must be right-censored, with or without delayed entry, not of type {.val {type}}.",
      i = if (startsWith(type, "m")) "For one cause's hazard, give {.code status == \"cause\"}."
    ), call)
  }
  y <- matrix(unclass(y), nrow(y))
  times <- check_finite(c(y[, -ncol(y)]), what, call)
  if (any(times > 0 & times < 1e-308)) {
    refuse("The times of {what} hold the bits of 64-bit integers: use {.fn as.numeric}.", call)
  }
  times <- cbind(if (type == "right") -Inf, matrix(merge_near_times(times), nrow(y)))
  if (any(times[, 1] >= times[, 2])) {
    refuse("In {what} each stop must come after its start by more than rounding.", call)
  }
  spells <- cbind(times, y[, ncol(y)] * (weights > 0), baseline_of(model, frame, call))
  list(y = `colnames<-`(spells, c("entry", "exit", "status", "stratum")), weights = weights)
}

#' @export
anchor_fit.dp_coxph <- function(model, host, rows) {
  weights <- rows$weights * rows$counts
  if (sum(weights * rows$y[, "status"]) == 0) {
    refuse("The data must have an event, but every time is censored.", host$call)
  }
  fit <- cox_start(host, rows, weights)
  pieces <- cox_pieces(host, rows, fit)
  x <- from_origin(rows$x, fit$origin)[pieces$expected > 0 & weights > 0, fit$kept, drop = FALSE]
  span <- function(coefficients) diff(cpp_range(times_coefficients(x, coefficients)))
  for (iteration in 1:200) {
    root <- tryCatch(chol(pieces$information), error = function(error) NULL)
    if (is.null(root)) break
    whitened <- backsolve(root, pieces$score, transpose = TRUE)
    fit$root <- root %*% fit$root
    step <- backsolve(fit$root, whitened)
    # A leap could land where a separated likelihood is flat to rounding, and pass for a maximum.
    share <- min(1, max(4, span(fit$coefficients)) / span(step))
    moved <- cox_ascend(host, rows, fit, share * step, pieces$log_likelihood)
    fit <- moved$fit
    pieces <- moved$pieces
    if (moved$stuck || sum(whitened^2) < 1e-10 * max(1, sum(pieces$events) / 1000)) break
  }
  check_settled(x, step, span(step), host$call)
  fit$coefficients <- replace(double(ncol(rows$x)), fit$kept, fit$coefficients)
  c(fit[names(fit) != "unit"], list(
    information = rows$weights * pieces$expected, residuals = rows$y[, "status"] - pieces$expected,
    centred = pieces$centred, scores = pieces$scores * rep(rows$weights, each = length(fit$kept)),
    cells = pieces[c("time", "stratum", "events", "hazard", "bend", "tied_bend", "drift")]
  ))
}

# As CoxPieces in src/core/regression/cox.h.
cox_pieces <- function(host, rows, anchor) {
  data <- whiten_rows(host, rows, anchor)
  in_core(cpp_cox_pieces(host, data, length(anchor$kept), data$weights * data$counts), host$call)
}

# An anchor with coefficients of 0. A column is aliased if the others determine it within each risk
# set, which only the information shows.
cox_start <- function(host, rows, weights) {
  size <- ncol(rows$x)
  origin <- unname(apply(rows$x, 2, function(x) {
    if (all(x == x[1])) x[1] else if (all(x %in% -1:1)) 0 else sum(weights / sum(weights) * x)
  }))
  sizes <- pmax(apply(abs(from_origin(rows$x, origin)), 2, max), 1e-150)
  start <- list(
    kept = seq_len(size), root = diag(sizes, size), coefficients = double(size), origin = origin,
    level = mean(rows$offset), unit = 1
  )
  pieces <- cox_pieces(host, rows, start)
  # The information is a difference, whose rounding errors follow the uncentred squares.
  squares <- colSums((from_origin(rows$x, origin) / rep(sizes, each = nrow(rows$x)))^2 *
                       (weights * pieces$expected))
  scales <- ifelse(diag(pieces$information) > 1e-12 * squares, sqrt(squares), Inf)
  parts <- eigen(pieces$information / outer(scales, scales), symmetric = TRUE)
  factor <- t(parts$vectors) * sqrt(parts$values * (parts$values > 1e-12))
  factor <- factor * rep(ifelse(scales < Inf, scales * sizes, 0), each = size)
  found <- least_squares(host, factor, double(size), rep(1, size))
  start[c("kept", "root", "null_space")] <- found[c("kept", "root", "null_space")]
  replace(start, "coefficients", list(double(length(found$kept))))
}

# Takes the longest of the halved steps that does not lower the likelihood, or else is `stuck`.
cox_ascend <- function(host, rows, fit, step, least) {
  for (halvings in 0:30) {
    tried <- replace(fit, "coefficients", list(fit$coefficients + step / 2^halvings))
    pieces <- cox_pieces(host, rows, tried)
    if (all(is.finite(c(pieces$log_likelihood, pieces$information))) &&
          pieces$log_likelihood >= least - 1e-12 * abs(least)) {
      return(list(fit = tried, pieces = pieces, stuck = FALSE))
    }
  }
  list(fit = fit, pieces = cox_pieces(host, rows, fit), stuck = TRUE)
}

#' @export
solve_sample.dp_coxph <- function(model, host, sample, anchor) {
  # Each thread holds the weights, risks and hazards of 16 draws.
  check_size(80 * host$threads * length(sample$data$start), host$call)
  unwhiten(host, anchor, in_core(cpp_draw_cox(host, sample, length(anchor$kept)), host$call))
}

#' @export
fit_sandwich.dp_coxph <- function(model, host, problem, values) {
  new_sandwich(host, problem)
}

#' @export
describe_loss.dp_coxph <- function(model) {
  strata <- nrow(model$baselines)
  paste0(
    "Cox's partial likelihood of ", format_count(count_events(model)), " events",
    if (strata > 1) paste(" in", format_count(strata), "strata"), ", with Efron's ties"
  )
}

count_events <- function(fit) {
  y <- unclass(fit$frame[[1]])
  sum(y[, ncol(y)] * observation_counts(fit))
}

#' @export
row_residuals.dp_coxph <- function(model, rows, predictors, type, call) {
  type <- check_choice(type %||% "martingale", c("martingale", "deviance"), "type", call)
  status <- rows$y[, "status"]
  rows$y[, "status"] <- status * (rows$counts > 0)
  rows[c("x", "offset")] <- list(matrix(0, length(predictors)), predictors)
  anchor <- list(
    kept = 1L, root = diag(1), coefficients = 0, level = mean(predictors), unit = mean(rows$weights)
  )
  expected <- cox_pieces(new_host(1, call = call), rows, anchor)$expected
  gaps <- status - expected
  if (type == "martingale") {
    return(gaps)
  }
  sign(gaps) * sqrt(pmax(-2 * (gaps + ifelse(status == 1, log(expected), 0)), 0))
}

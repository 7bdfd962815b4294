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
  check_not_bits(times, what, call)
  times <- cbind(if (type == "right") -Inf, matrix(merge_near_times(times), nrow(y)))
  if (any(times[, 1] >= times[, 2])) {
    refuse("In {what} each stop must come after its start by more than rounding.", call)
  }
  spells <- cbind(times, y[, ncol(y)] * (weights > 0), baseline_of(model, frame, call))
  list(y = `colnames<-`(spells, c("entry", "exit", "status", "stratum")), weights = weights)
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

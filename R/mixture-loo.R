#' The leave-one-out score of a mixture
#'
#' The log density of each row under the fit to all the others, estimated from the draws of this one
#' fit. For a formula it is that of the response, given the row's predictors. Higher is better, and
#' [loo::loo_compare()] compares fits of the same rows, from this package or any other.
#'
#' The clusters' parameters are integrated out, which keeps the importance ratios light. For a
#' formula, and for rows with numeric cells that are missing, censored or at a point mass, they are
#' drawn, so the ratios are smoothed and loo's warnings apply. Rows with nothing to score are left
#' out. A rounded cell scores its probability over its step, which is on the scale of a density. A
#' point mass scores its probability, so compare only fits that have the same point masses.
#'
#' `print()` shows the same score from fewer draws, without Pareto smoothing.
#'
#' @param x A `dp_mixture`.
#' @inheritParams dp_clusters
#' @param ... Must be empty.
#' @returns A `loo` object of the loo package.
#' @examplesIf rlang::is_installed("loo")
#' full <- dp_mixture(faithful)
#' diagonal <- dp_mixture(faithful, dp_kernel_normal(covariance = "diagonal"))
#' loo::loo_compare(loo::loo(full), loo::loo(diagonal))
#' @exportS3Method loo::loo
loo.dp_mixture <- function(x, ..., threads = getOption("mc.cores", 2L)) {
  fit <- check_mixture(x)
  check_dots_unused(...)
  host <- new_host(threads, "Scoring")
  check_size(6 * length(fit$labels))
  logs <- pointwise_logs(host, fit, seq_len(ncol(fit$labels)))
  # Ratios with the parameters integrated out are bounded, and a few draws show no tail.
  method <- if (attr(logs, "by_atoms") && nrow(logs) >= 100) "psis" else "sis"
  found <- loo::loo(logs, r_eff = rep(1, ncol(logs)), is_method = method)
  rownames(found$pointwise) <- colnames(logs)
  found
}

# A row for each of the `kept` columns of the labels, and a column for each row that has a score.
# The harmonic mean of a column's densities is that row's given the others.
pointwise_logs <- function(host, fit, kept) {
  call <- host$call
  data <- fit$data
  model <- fit$model
  draws <- stored_draws(fit, fit$labelled[kept])
  scored <- if (is.null(data$formula)) data$frame else data$frame[1]
  by_atoms <- scored <- which(missing_cells(scored) < length(scored))
  shifted <- function(logs, by) logs + rep(by, each = nrow(logs))
  if (is.null(data$formula)) {
    rows <- core_rows(model, data, call, fitted = TRUE)
    logs <- in_core(
      cpp_leave_out(host, fit$key, model, draws, rows, fit$labels[, kept, drop = FALSE]), call
    )
    logs <- shifted(logs, rows$log_jacobians)
    by_atoms <- intersect(scored, which(is.na(rowSums(rows$values))))
  } else {
    logs <- matrix(0, length(kept), nrow(data$frame))
  }
  if (length(by_atoms) > 0) {
    rows <- core_rows(model, slice_data(data, by_atoms), call)
    given <- if (!is.null(data$formula)) given_rows(fit, data, call, by_atoms)
    logs[, by_atoms] <- shifted(
      in_core(cpp_draw_log_densities(host, fit$key, model, draws, rows, given), call),
      rows$log_jacobians - (given$log_jacobians %||% 0)
    )
  }
  colnames(logs) <- row_names_of(data$frame)
  structure(logs[, scored, drop = FALSE], by_atoms = length(by_atoms) > 0)
}

describe_score <- function(fit) {
  # Each row's influence fades as the rows grow, so fewer draws serve.
  kept <- summary_draws(fit, min(1000, max(8, 5e5 / nrow(fit$labels))))
  logs <- pointwise_logs(new_host(getOption("mc.cores", 2L)), fit, kept)
  least <- do.call(pmin, asplit(logs, 1))
  scores <- least - log(colMeans(exp(rep(least, each = nrow(logs)) - logs)))
  sprintf(
    "Leave-one-out log density: %.1f (standard error %.1f)", sum(scores),
    sqrt(length(scores)) * stats::sd(scores)
  )
}

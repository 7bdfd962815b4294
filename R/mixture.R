# The layout of a saved `dp_mixture`. A change to its fields needs a new number and a migration.
mixture_format <- 1L

#' Fit a Dirichlet-process mixture
#'
#' Density estimation and clustering, with no limit on the number of clusters.
#'
#' The model is \eqn{x_i \sim kernel(\theta_i)}, \eqn{\theta_i \sim P}, \eqn{P \sim DP(c, G_0)}.
#' Each sweep of the sampler updates the hyperparameters and the concentration, makes several
#' sequentially allocated split-merge proposals, and then moves each observation by collapsed Gibbs
#' sampling. Every move leaves the posterior invariant. Chains start from 1, 4, 16 and 8 random
#' clusters in turn, and run in parallel.
#'
#' A warning says when R-hat is above 1.05, or the effective size below 100, for the number of
#' clusters or the entropy.
#'
#' @param x A numeric vector, or a numeric matrix or data frame with an observation in each row.
#' @param kernel A kernel, such as [dp_kernel_normal()].
#' @param concentration A positive number, or a distribution of positive numbers as its hyperprior.
#' @param chains,draws,warmup Whole numbers: the chains, and the draws that each keeps and discards.
#' @param thin The sweeps that make one draw, a whole number.
#' @param label_bytes The most memory, in bytes, for the cluster labels that [dp_clusters()] and
#'   [dp_similarity()] use. A draw's labels take 4 bytes an observation. Past the limit they are
#'   kept for evenly spaced draws, and for at least one in each chain.
#' @inheritParams dp_posterior
#' @returns A `dp_mixture`. See [predict.dp_mixture()], [dp_clusters()], [summary.dp_mixture()] and
#'   [prior_sensitivity()]. Its draws, from [posterior::as_draws()], are `n_clusters`, the `entropy`
#'   of the proportions in nats, the `concentration`, and `log_lik`, the log probability of the data
#'   given the partition and the hyperparameters.
#' @examples
#' fit <- dp_mixture(faithful$waiting)
#' fit
#' predict(fit, c(55, 80))
#' plot(fit)
#' @export
dp_mixture <- function(x, kernel = dp_kernel_normal(), concentration = dist_gamma(2, 2), chains = 4,
                       draws = 1000, warmup = 500, thin = 2, label_bytes = 5e7, na.rm = FALSE,
                       threads = getOption("mc.cores", 2L)) {
  call <- environment()
  check_that(
    kernel, inherits(kernel, "dp_kernel"), "a kernel, such as `dp_kernel_normal()`", "kernel", call
  )
  data <- read_mixture_data(x, kernel, check_flag(na.rm), call)
  plan <- list(
    starts = rep_len(c(1L, 4L, 16L, 8L), check_count(chains)), draws = check_count(draws),
    warmup = check_count(warmup, least = 0), thin = check_count(thin), gibbs = TRUE,
    split_merges = split_merges_for(nrow(data$values)),
    label_bytes = check_optional_positive(label_bytes) %||% Inf
  )
  fit <- sample_mixture(new_host(threads, "Sampling"), data, kernel, concentration, plan)
  warn_unless_converged(fit, call)
  fit
}

# Single moves shift mass between clusters by a random walk, which slows as the data grow.
split_merges_for <- function(n) {
  as.integer(min(max(round(sqrt(n) / 3), 2), 15))
}

read_mixture_data <- function(x, kernel, drop_missing, call) {
  check_that(x, !is.null(x), "a vector, matrix or data frame", "x", call)
  # The trials go through as counts do, so that they follow their rows.
  rows <- if (kernel$family == "binomial") check_trials(kernel$size, cbind(seq_len(NROW(x))), call)
  data <- read_observations(x, rows, drop_missing, NULL, call)
  values <- as_double_matrix(data$atoms, "x", call)
  if (kernel$family != "normal") {
    values <- check_counts(values, "`x`", call)
  }
  over <- which(values[, 1] > data$counts)
  if (length(over) > 0) {
    refuse(
      "{.arg x} must be at most {.arg size}, but has {values[over[1]]} of {data$counts[over[1]]}.",
      call
    )
  }
  list(values = values, size = data$counts, units = data$units)
}

sample_mixture <- function(host, data, kernel, concentration, plan) {
  call <- host$call
  n <- nrow(data$values)
  model <- as_model(kernel, data$values, call)
  rows <- model_rows(model, data$values, data$size)
  if (max(abs(rows)) > 1e20) {
    refuse(
      "{.arg x} must lie within 1e20 of the kernel's scales, but reaches {max(abs(rows))}.", call
    )
  }
  if (isTRUE(model$learn_scale)) {
    rows[] <- apply(rows, 2, spread_ties)
  }
  total <- as.double(plan$draws) * length(plan$starts)
  kept <- max(1, min(plan$draws, plan$label_bytes %/% (4 * n * length(plan$starts))))
  plan$label_gap <- as.integer(ceiling(plan$draws / kept))
  cluster_cells <- 1 + ncol(rows) + length(model$scale) / 2
  check_size(total * (6 + min(n, 5) * cluster_cells) + kept * length(plan$starts) * n / 2, call)

  hyperprior <- concentration_law(concentration, "concentration", call)
  found <- in_core(cpp_fit_mixture(host, new_key(), model, rows, hyperprior, plan), call)
  summaries <- matrix(found$summaries, ncol = 4, byrow = TRUE)
  colnames(summaries) <- c("n_clusters", "entropy", "concentration", "log_lik")
  summaries[, "log_lik"] <- summaries[, "log_lik"] - n * sum(log(model$unit %||% 1))
  dim(found$hyperparameters) <- c(length(found$hyperparameters) / total, total)
  dim(found$clusters) <- c(length(found$clusters) / sum(summaries[, 1]), sum(summaries[, 1]))
  dim(found$labels) <- c(n, length(found$labels) / n)
  structure(
    list(
      format = mixture_format, data = data, kernel = kernel, model = model,
      concentration = concentration, chains = length(plan$starts), summaries = summaries,
      hyperparameters = found$hyperparameters, clusters = found$clusters, labels = found$labels,
      labelled = which((seq_len(total) - 1) %% plan$draws %% plan$label_gap == 0),
      # Summaries take their random numbers from here, so a fit always gives the same ones.
      key = new_key()
    ),
    class = "dp_mixture"
  )
}

check_mixture <- function(x, arg = caller_arg(x), call = caller_env()) {
  check_that(x, inherits(x, "dp_mixture"), "a result of `dp_mixture()`", arg, call)
  check_format(x, mixture_format, arg, call)
}

#' @exportS3Method posterior::as_draws
as_draws.dp_mixture <- function(x, ...) {
  check_mixture(x)
  check_dots_unused(...)
  shape <- c(nrow(x$summaries) / x$chains, x$chains, ncol(x$summaries))
  posterior::as_draws_array(array(x$summaries, shape, list(NULL, NULL, colnames(x$summaries))))
}

by_chain <- function(fit, variable) {
  matrix(fit$summaries[, variable], ncol = fit$chains)
}

# The basic measures, which are several times faster than the ones that print() shows.
convergence_problem <- function(fit) {
  series <- lapply(c("n_clusters", "entropy"), function(variable) {
    draws <- by_chain(fit, variable)
    # An even subset of a long chain shows a failure just as well.
    draws[seq(1, nrow(draws), by = ceiling(nrow(draws) / 2000)), , drop = FALSE]
  })
  rhat <- max(1, vapply(series, posterior::rhat_basic, double(1)), na.rm = TRUE)
  size <- min(Inf, suppressWarnings(vapply(series, posterior::ess_basic, double(1))), na.rm = TRUE)
  if (rhat > 1.05 || size < 100) {
    paste0(
      "The chains have not converged: R-hat is up to ", format(rhat, digits = 3),
      " and the effective size down to ", format(size, digits = 2), ". Run them longer, with a ",
      "larger `thin` or more `warmup` and `draws`."
    )
  }
}

warn_unless_converged <- function(fit, call) {
  problem <- convergence_problem(fit)
  if (!is.null(problem)) {
    rlang::warn(problem, class = "bnprobust_convergence", call = call)
  }
}

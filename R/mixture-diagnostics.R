# Whether the chains of a mixture agree: on the density, and apart from that on the partition.

partition_variables <- c("n_clusters", "entropy")

# A row for each of the `draws`, and a column for the observation at each quartile of the first
# column. NULL where it would cost far more than the fit: a draw takes about 9 atoms for each unit
# of concentration.
log_density_draws <- function(fit, draws, threads) {
  if (mean(fit$summaries[, "concentration"]) > 100) {
    return(NULL)
  }
  values <- fit$data$values
  at <- order(values[, 1])[ceiling(nrow(values) * 1:3 / 4)]
  rows <- model_rows(fit$model, values[at, , drop = FALSE], fit$data$size[at])
  densities <- in_core(
    cpp_draw_densities(new_host(threads), fit$key, fit$model, stored_draws(fit, draws), rows)
  )
  colnames(densities) <- paste0("log_dens[", 25 * 1:3, "%]")
  log(densities) - sum(log(fit$model$unit))
}

# Evenly spaced within each chain. A subset of a long chain shows a failure just as well.
spaced_draws <- function(fit, most) {
  each <- nrow(fit$summaries) / fit$chains
  as.vector(outer(seq(1, each, by = ceiling(each / most)), each * (seq_len(fit$chains) - 1), `+`))
}

by_chain <- function(draws, chains, measure) {
  apply(draws, 2, function(x) suppressWarnings(measure(matrix(x, ncol = chains))))
}

# By the basic measures, which are several times faster than the ones that print() shows.
disagreement <- function(draws, chains) {
  rhat <- max(1, by_chain(draws, chains, posterior::rhat_basic), na.rm = TRUE)
  size <- min(Inf, by_chain(draws, chains, posterior::ess_basic), na.rm = TRUE)
  if (rhat > 1.05 || size < 100) {
    paste0(
      "(R-hat up to ", format(rhat, digits = 3), ", effective size down to ",
      format(size, digits = 2), ")"
    )
  }
}

# NULL, or a message named by the class of its warning.
convergence_problem <- function(fit, threads) {
  densities <- log_density_draws(fit, spaced_draws(fit, 250), threads)
  density <- if (!is.null(densities)) disagreement(densities, fit$chains)
  partition <- disagreement(
    fit$summaries[spaced_draws(fit, 2000), partition_variables, drop = FALSE], fit$chains
  )
  advice <- "Run them longer, with a larger `thin` or more `warmup` and `draws`"
  if (!is.null(density)) {
    c(bnprobust_slow_density = paste0(
      "The chains do not agree on the density ", density,
      if (!is.null(partition)) paste(", nor on the number and sizes of the clusters", partition),
      ". ", advice, "."
    ))
  } else if (!is.null(partition)) {
    c(bnprobust_slow_clusters = paste0(
      "The chains ", if (!is.null(densities)) "agree on the density, but ",
      "mix slowly in the number and sizes of the clusters ",
      partition, ", as tiny or overlapping ones make them do. ", advice, ", if you need those."
    ))
  }
}

warn_unless_converged <- function(fit, host) {
  problem <- convergence_problem(fit, host$threads)
  if (!is.null(problem)) {
    classes <- c(names(problem), "bnprobust_convergence")
    rlang::warn(unname(problem), class = classes, call = host$call)
  }
}

mixture_diagnostics <- function(fit, threads = getOption("mc.cores", 2L)) {
  variables <- setdiff(colnames(fit$summaries), if (is.numeric(fit$prior$concentration)) "concentration")
  draws <- cbind(
    fit$summaries[, variables, drop = FALSE],
    log_density_draws(fit, seq_len(nrow(fit$summaries)), threads)
  )
  measures <- list(
    rhat = posterior::rhat, ess_bulk = posterior::ess_bulk, ess_tail = posterior::ess_tail
  )
  new_estimates(
    c(
      list(variable = colnames(draws)), cpp_summarise_columns(draws, NULL, 0.025),
      lapply(measures, by_chain, draws = draws, chains = fit$chains)
    ),
    unname(convergence_problem(fit, threads))
  )
}

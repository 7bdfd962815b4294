# Whether the chains of a mixture agree: on the density, and apart from that on the partition.

partition_variables <- c("n_clusters", "entropy", "log_posterior", "n_components")

# Past this, the chains' own means differ by about as much as their draws do.
different_modes_rhat <- 1.2

# The scale of a latent response is arbitrary, and the log posterior wanders with it.
checked_variables <- function(fit) {
  latent <- inherits(fit$model$columns[[1]], "dp_column_latent")
  setdiff(colnames(fit$summaries), c("log_lik", if (latent) "log_posterior"))
}

quartile_rows <- function(fit) {
  first <- fit$data$frame[[1]]
  seen <- which(!is_missing_cell(first))
  values <- xtfrm(if (inherits(first, "Surv")) unclass(first)[seen, 1] else first[seen])
  stats::setNames(seen[order(values)[ceiling(length(seen) * 1:3 / 4)]], paste0(25 * 1:3, "%"))
}

# A row from every cluster of each chain's last draw, up to `most` of the largest.
cluster_rows <- function(fit, most = 300) {
  rows <- integer()
  blank <- missing_cells(fit$data$frame) == length(fit$data$frame)
  for (column in ncol(fit$labels) / fit$chains * seq_len(fit$chains)) {
    labels <- replace(fit$labels[, column], blank, NA)
    largest <- utils::head(order(-tabulate(labels)), most)
    rows <- c(rows, match(setdiff(largest, labels[rows]), labels))
  }
  rows <- rows[!is.na(rows)]
  stats::setNames(rows, paste("row", rows))
}

# A row for each of the `draws`, and a column for each of the named `rows`. A draw takes about 9
# atoms for each unit of concentration, so past 100 they are integrated out.
log_density_draws <- function(fit, draws, threads, rows = quartile_rows(fit)) {
  points <- core_rows(fit$model, slice_data(fit$data, rows), NULL)
  stored <- stored_draws(fit, draws)
  key <- if (mean(stored$strengths) <= 100 || anyNA(points$values)) fit$key
  logs <- in_core(cpp_draw_log_densities(new_host(threads), key, fit$model, stored, points, NULL))
  colnames(logs) <- paste0("log_dens[", names(rows), "]")
  logs + rep(points$log_jacobians, each = nrow(logs))
}

# Evenly spaced within each chain. A subset of a long chain shows a failure just as well.
spaced_draws <- function(fit, most) {
  each <- nrow(fit$summaries) / fit$chains
  as.vector(
    outer(seq(1, each, by = max(1, ceiling(each / most))), each * (seq_len(fit$chains) - 1), `+`)
  )
}

by_chain <- function(draws, chains, measure) {
  apply(draws, 2, function(x) suppressWarnings(measure(matrix(x, ncol = chains))))
}

# posterior gives NA where a chain is constant, and chains stuck apart are the worst case of all.
stuck_or <- function(rhat) {
  function(x) {
    found <- rhat(x)
    apart <- is.na(found) && isTRUE(max(apply(x, 2, min)) > min(apply(x, 2, max))) && nrow(x) > 3
    if (apart) Inf else found
  }
}

# By the basic measures, which are several times faster than the ones that print() shows. The
# effective size is of the three columns that agree least, and of any that are `always` wanted.
disagreement <- function(draws, chains, always = integer()) {
  rhats <- by_chain(draws, chains, stuck_or(posterior::rhat_basic))
  worst <- union(utils::head(order(-rhats), 3), always)
  rhat <- max(1, rhats, na.rm = TRUE)
  size <- min(
    Inf, by_chain(draws[, worst, drop = FALSE], chains, posterior::ess_basic), na.rm = TRUE
  )
  list(
    rhat = rhat, checked = !anyNA(rhats), worst = worst,
    figures = if (rhat > 1.05 || size < 100) {
      paste0(
        "(R-hat up to ", format(rhat, digits = 3),
        if (size < Inf) paste(", effective size down to", format(size, digits = 2)), ")"
      )
    }
  )
}

# `problem` is NULL, or a message named by the class of its warning. `row` is the one from the
# clusters at which the chains agree least.
check_chains <- function(fit, threads) {
  rows <- c(quartile_rows(fit), cluster_rows(fit))
  density <- disagreement(
    log_density_draws(fit, spaced_draws(fit, 250), threads, rows), fit$chains, 1:3
  )
  variables <- intersect(partition_variables, checked_variables(fit))
  partition <- disagreement(
    fit$summaries[spaced_draws(fit, 2000), variables, drop = FALSE], fit$chains
  )
  list(
    problem = convergence_problem(density, partition, fit$chains),
    row = rows[utils::head(c(setdiff(density$worst, 1:3), 4), 1)]
  )
}

convergence_problem <- function(density, partition, chains) {
  advice <- "Run them longer, with a larger `thin` or more `warmup` and `draws`"
  if (chains > 1 && partition$rhat > different_modes_rhat) {
    class <- if (is.null(density$figures)) "bnprobust_slow_clusters" else "bnprobust_slow_density"
    stats::setNames(nm = class, paste0(
      "The chains differ on the partition ", partition$figures,
      if (!is.null(density$figures)) paste(" and on the density", density$figures),
      ": they sit in different modes, or pass between them slowly. Summaries pool them, and may ",
      "weigh the modes wrongly. ", advice, "."
    ))
  } else if (!is.null(density$figures)) {
    c(bnprobust_slow_density = paste0(
      "The chains do not agree on the density ", density$figures,
      if (!is.null(partition$figures)) {
        paste(", nor on the number and sizes of the clusters", partition$figures)
      },
      ". ", advice, "."
    ))
  } else if (!is.null(partition$figures)) {
    c(bnprobust_slow_clusters = paste0(
      "The chains ", if (density$checked) "agree on the density, but ",
      "mix slowly in the number and sizes of the clusters ", partition$figures,
      ", as tiny or overlapping ones make them do. ", advice, ", if you need those."
    ))
  } else if (!density$checked) {
    c(
      bnprobust_unchecked = paste0("The chains were not checked: they are too short. ", advice, ".")
    )
  }
}

warn_of <- function(problem, call) {
  if (!is.null(problem)) {
    rlang::warn(unname(problem), class = c(names(problem), "bnprobust_convergence"), call = call)
  }
}

mixture_diagnostics <- function(fit, threads = getOption("mc.cores", 2L)) {
  checked <- check_chains(fit, threads)
  fixed <- sub("components", "n_components", names(Filter(is.numeric, fit$prior)))
  draws <- cbind(
    fit$summaries[, setdiff(checked_variables(fit), fixed), drop = FALSE],
    log_density_draws(
      fit, seq_len(nrow(fit$summaries)), threads, c(quartile_rows(fit), checked$row)
    )
  )
  measures <- list(
    rhat = stuck_or(posterior::rhat), ess_bulk = posterior::ess_bulk, ess_tail = posterior::ess_tail
  )
  new_estimates(
    c(
      list(variable = colnames(draws)), cpp_summarise_columns(draws, NULL, 0.025),
      lapply(measures, by_chain, draws = draws, chains = fit$chains)
    ),
    unname(checked$problem)
  )
}

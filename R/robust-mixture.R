# A mixture under other concentrations. The prior of a partition depends on the concentration only
# through its number of clusters, so that number sets each draw's weight.

compare_concentrations <- function(fit, alternative, refit, settings) {
  call <- settings$call
  fit <- check_mixture(fit, "x", call)
  # The concentration's own draws do not carry over to another prior for it.
  variables <- setdiff(colnames(fit$summaries), c("concentration", "log_posterior"))
  draws <- read_draws(fit, variables, call)
  settings$shown <- choose_variables(variables, settings$variable, call)
  own <- concentration_law(fit$prior$concentration, "concentration", call)
  alternatives <- concentration_alternatives(alternative, fit, call)
  draws$mixing <- judge_mixing(settings$host, draws)
  laws <- lapply(alternatives, concentration_law, "alternative", call)
  ratios <- lapply(laws, function(law) concentration_ratio(own, law, nrow(fit$labels), settings))
  medians <- vapply(c(laws, list(own)), cpp_law_quantiles, double(1), 0.5)
  priors <- lapply(c(list(original = own), laws), function(law) list(concentration = law))
  c(
    compare_ratios(draws, ratios, refit, settings),
    list(concentrations = unname(medians), priors = prior_table(priors))
  )
}

concentration_alternatives <- function(alternative, fit, call) {
  alternative <- alternative %||%
    signif(stats::median(fit$summaries[, "concentration"]) * 2^c(-2, -1, 1, 2), 2)
  alternative <- safe_column(alternative)
  several <- if (inherits(alternative, "dp")) list(alternative) else as.list(alternative)
  check_that(
    alternative, length(several) > 0, "one or more concentrations or hyperpriors", "alternative",
    call
  )
  labels <- vapply(
    several, function(x) if (is_number(x) || is_distribution(x)) format(x)[1] else "", character(1)
  )
  stats::setNames(
    several, make.unique(ifelse(rlang::have_name(several), rlang::names2(several), labels))
  )
}

# As prior_ratio() gives it.
concentration_ratio <- function(own, other, n, settings) {
  factors <- lapply(list(own, other), partition_factor, n)
  log_ratio <- function(k) factors[[2]]$log(k) - factors[[1]]$log(k)
  fixed <- lengths(lapply(factors, `[[`, "values")) == 1
  extremes <- c(-Inf, Inf)
  if (all(fixed)) {
    extremes <- range(log_ratio(c(1, n)))
  } else if (fixed[2]) {
    # The log ratio is concave. Quadrature leaves out mass, which can only raise it.
    peak <- bisect(0, n - 1, function(k) log_ratio(k + 1) > log_ratio(k))
    extremes[2] <- max(log_ratio(pmin(n, floor(peak) + 1:2)), log_ratio(max(1, floor(peak)))) + 1e-9
  } else if (cpp_family_covers(own, other)) {
    # Integrating cannot take a ratio beyond the range of the hyperpriors' own.
    extremes <- cpp_family_normalised_extremes(own, other)
  }
  list(
    terms = function(values) {
      k <- values[, "n_clusters"]
      cbind(concentration = ifelse(k >= 1 & k <= n, log_ratio(k), NA))
    },
    extremes = extremes, exact = TRUE, escapes = FALSE, variables = "n_clusters", discrete = TRUE
  )
}

# The result of stored_draws(), under another law for the concentration.
reweight_stored <- function(draws, fit, law, call) {
  n <- nrow(fit$labels)
  own <- partition_factor(concentration_law(fit$prior$concentration, "concentration", call), n)
  other <- partition_factor(law, n)
  counts <- draws$cluster_counts
  draws$weights <- tilt(draws$weights, other$log(counts) - own$log(counts))
  if (1 / sum(draws$weights^2) < min(100, length(counts) / 4)) {
    refuse(
      "{.arg concentration} must leave more draws with weight than it does: refit under it.", call
    )
  }
  # Given the partition, the concentration is drawn afresh, at evenly spread quantiles.
  for (members in split(seq_along(counts), counts)) {
    p <- as.vector(even_points(length(members), 1))
    at <- findInterval(p, cumsum(other$weights(counts[members[1]]))) + 1
    draws$concentrations[members] <- other$values[pmin(at, length(other$values))]
  }
  draws
}

plot_concentrations <- function(x) {
  rows <- vctrs::vec_rbind(x$variables, x$baseline)
  rows <- rows[rows$variable == "n_clusters", ]
  rows$concentration <- x$concentrations
  rows$kind <- prior_kinds(c(x$overall$reliable, NA))
  ggplot2::ggplot(rows, ggplot2::aes(.data$concentration, .data$estimate)) +
    ggplot2::geom_pointrange(ggplot2::aes(
      ymin = .data$conf.low, ymax = .data$conf.high, colour = .data$kind, shape = .data$kind
    )) +
    prior_colours() +
    ggplot2::scale_x_log10() +
    ggplot2::labs(
      x = "Concentration, or its hyperprior's median", colour = NULL, shape = NULL,
      y = "Number of clusters",
      caption = paste("Posterior mean and", format_percent(x$level), "interval")
    )
}

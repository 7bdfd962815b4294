# A mixture under other priors for its partition. Each draw's weight is the ratio of its partition's
# probabilities, with the hyperparameters of both priors integrated out.

prior_fields <- c("concentration", "discount", "components")

compare_concentrations <- function(fit, alternative, refit, settings) {
  call <- settings$call
  fit <- check_mixture(fit, "x", call)
  n <- nrow(fit$labels)
  alternatives <- partition_alternatives(alternative, fit, call)
  laws <- lapply(c(alternatives, list(fit$prior)), prior_laws, call, n)
  own <- laws[[length(laws)]]
  ratios <- Map(function(other, column) {
    partition_ratio(own, other, n, column, settings)
  }, laws[-length(laws)], paste0("log_ratio_", seq_along(alternatives), "__"))
  # The hyperparameters' own draws do not carry over to another prior for them.
  variables <- c("n_clusters", "entropy", "log_lik")
  if (all(vapply(ratios, function(ratio) identical(ratio$variables, "n_components"), TRUE))) {
    variables <- c("n_components", variables)
  } else {
    ratios <- lapply(ratios, function(ratio) ratio$without_components %||% ratio)
  }
  population <- if (inherits(fit, "dp_meta")) population_variables
  shown <- choose_variables(c(population, variables), settings$variable %||% population, call)
  settings$shown <- if (all(shown %in% population)) "n_clusters" else setdiff(shown, population)
  # Weights from another family can be heavy where no diagnostic of their tail shows it.
  settings$greatest_error <- 0.1
  with_ratios <- function(x, arg) mixture_draws(x, variables, ratios, arg, call)
  draws <- read_draws(with_ratios(fit, "x"), call = call)
  draws$mixing <- judge_mixing(settings$host, draws)
  by_name <- rlang::is_bare_list(refit)
  refits <- if (by_name) lapply(refit, with_ratios, "refit") else with_ratios(refit, "refit")
  tried <- Map(function(law, prior) law[names(prior)], laws, c(alternatives, list(fit$prior)))
  result <- compare_ratios(draws, ratios, refits, settings)
  if (any(shown %in% population)) {
    result <- compare_populations(result, fit, laws, shown, refit, settings)
  }
  c(result, list(
    concentrations = varied_concentrations(tried),
    priors = prior_table(c(list(original = tried[[length(tried)]]), tried[-length(tried)]))
  ))
}

# Their medians, if the priors differ in nothing else.
varied_concentrations <- function(tried) {
  if (length(unique(lapply(tried, `[`, -1))) == 1) {
    unname(vapply(tried, function(laws) cpp_law_quantiles(laws$concentration, 0.5), double(1)))
  }
}

# With a column for each ratio that needs the clusters' sizes, which only a mixture has.
mixture_draws <- function(x, variables, ratios, arg, call) {
  by_sizes <- Filter(function(ratio) !is.null(ratio$of_fit), ratios)
  if (is.null(x) || (!inherits(x, "dp_mixture") && length(by_sizes) == 0)) {
    return(x)
  }
  fit <- check_mixture(x, arg, call)
  columns <- lapply(by_sizes, function(ratio) ratio$of_fit(fit))
  names(columns) <- vapply(by_sizes, `[[`, "", "variables")
  kept <- fit$summaries[, intersect(variables, colnames(fit$summaries)), drop = FALSE]
  fit$summaries <- do.call(cbind, c(list(kept), columns))
  posterior::as_draws(fit)
}

is_changes <- function(x) {
  rlang::is_named(x) && all(names(x) %in% prior_fields) && !anyDuplicated(names(x))
}

partition_alternatives <- function(alternative, fit, call) {
  alternative <- safe_column(alternative %||% partition_panel(fit, call))
  single <- inherits(alternative, "dp") || is_changes(alternative)
  if (any(names(alternative) %in% c("mean", "sd", "kernel"))) {
    refuse(
      "{.arg alternative} must change only the partition's prior. For any other, fit again.", call
    )
  }
  several <- if (single) list(alternative) else as.list(alternative)
  check_that(alternative, length(several) > 0, "one or more priors", "alternative", call)
  changes <- lapply(several, function(x) {
    if (is_changes(x)) {
      return(as.list(x))
    }
    rule <- "concentrations, or lists with any of `concentration`, `discount` and `components`"
    check_that(x, !rlang::is_bare_list(x), rule, "alternative", call)
    concentration_law(x, "alternative", call)
    list(concentration = x)
  })
  priors <- lapply(changes, function(change) change_prior(fit$prior, change, call))
  labels <- mapply(function(change, given) {
    values <- vapply(change, function(x) format(x)[1], "")
    bare <- !is_changes(given) && length(fit$prior) == 1
    if (bare) values else toString(paste(names(change), values))
  }, changes, several)
  stats::setNames(priors, alternative_names(several, labels))
}

partition_panel <- function(fit, call) {
  typical <- function(name) stats::median(fit$summaries[, name])
  if (!is.null(fit$prior$components)) {
    masses <- exp(prior_laws(fit$prior, call)$log_masses)
    means <- signif(sum(masses * seq_along(masses)) * c(0.5, 2), 2)
    return(lapply(means, function(mean) list(components = dist_poisson(mean))))
  }
  concentrations <- as.list(signif(typical("concentration") * 2^c(-2, -1, 1, 2), 2))
  if (is.null(fit$prior$discount)) {
    return(concentrations)
  }
  discount <- typical("discount")
  moved <- signif(discount + c(-1, 1) * min(discount, 1 - discount) / 4, 2)
  c(concentrations[2:3], lapply(moved, function(d) list(discount = d)))
}

# The result of stored_draws(), under another prior.
reweight_stored <- function(host, draws, fit, changes) {
  call <- host$call
  n <- nrow(fit$labels)
  laws <- lapply(list(fit$prior, change_prior(fit$prior, changes, call)), prior_laws, call, n)
  if (has_more_clusters(laws[[2]], laws[[1]], n)) {
    refuse(c(
      "The prior from {.arg {names(changes)}} must allow no more clusters than the fit's does.",
      i = "These draws never reach them, so refit under it."
    ), call)
  }
  draws <- redraw_prior(host, draws, fit, laws[[1]], laws[[2]])
  if (leaves_too_few(draws$weights)) {
    refuse(c(
      "The prior from {.arg {names(changes)}} must be near enough to the fit's to reweight to.",
      i = "These draws say too little about it, so refit under it."
    ), call)
  }
  draws
}

# Weights for the draws' partitions, and their hyperparameters drawn again, under the `other` laws.
redraw_prior <- function(host, draws, fit, own, other) {
  under <- function(law, ...) {
    integrate_prior(host, law, nrow(fit$labels), draws$cluster_counts, draws$clusters[1, ], ...)
  }
  found <- under(other, redraw = TRUE)
  draws$weights <- tilt(draws$weights, found$logs - under(own)$logs)
  kept <- found$logs > -Inf
  for (name in c("strengths", "discounts")) draws[[name]][kept] <- found[[name]][kept]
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

# Draws under their own prior beside each alternative.

compare_priors <- function(x, alternative, prior, refit, settings) {
  call <- settings$call
  if (is.null(prior) && inherits(x, "bnprobust_draws")) {
    refuse(c(
      "{.arg prior} must be given with draws, but is NULL.",
      i = "For a Dirichlet process, give the posterior itself, with {.arg statistic} or
           {.arg contrast}."
    ), call)
  }
  if (!inherits(x, "dp") && length(x) > 0) x <- as_plain_draws(x, "x", call)
  variables <- colnames(read_draws(x, call = call, needed = character())$values)
  prior <- read_prior(prior, variables, "prior", call)
  alternatives <- if (!is.null(alternative)) read_alternatives(alternative, variables, call)
  compare_read_priors(x, prior, alternatives, refit, settings)
}

# With no `alternatives`, under the standard panel.
compare_read_priors <- function(x, prior, alternatives, refit, settings) {
  call <- settings$call
  draws <- read_draws(x, call = call, needed = character())
  mixing <- judge_mixing(settings$host, draws)
  variables <- colnames(draws$values)
  records <- is_record(variables) & !variables %in% variables_named(prior)
  settings$shown <- choose_variables(
    variables, settings$variable %||% if (!all(records)) variables[!records], call
  )
  # Columns that are neither shown nor given a prior may hold anything.
  named <- lapply(c(list(prior), alternatives), variables_named)
  if (all(lengths(named) > 0)) variables <- intersect(variables, c(settings$shown, unlist(named)))
  draws <- c(read_draws(x, variables, call), list(mixing = mixing))
  notes <- if (is.null(alternatives)) flat_panel_note(prior)
  alternatives <- alternatives %||% standard_panel(prior, draws, settings)
  ratios <- lapply(alternatives, function(other) prior_ratio(prior, other, draws$values, settings))
  c(compare_ratios(draws, ratios, refit, settings), list(
    priors = prior_table(c(list(original = prior), alternatives)), alternatives = alternatives,
    diagnosis = if (!is.null(settings$log_lik)) diagnose(draws, prior, settings), notes = notes
  ))
}

# A sampler's own records are not quantities of the model.
is_record <- function(variables) {
  grepl("__$|^lprior($|_)|^log-posterior$", variables)
}

# `ratios` is a list from prior_ratio(), named by alternative.
compare_ratios <- function(draws, ratios, refit, settings) {
  variables <- colnames(draws$values)
  refits <- read_refits(refit, names(ratios), variables, settings)
  settings$allowances <- draws$allowances[match(settings$shown, variables)]
  baseline <- describe_variables(draws$values, weights_of(draws), settings)
  comparisons <- lapply(stats::setNames(nm = names(ratios)), function(name) {
    compare_prior(draws, refits[[name]], ratios[[name]], baseline, settings)
  })
  sample <- plotted_sample(draws$values, weights_of(draws), settings$shown)
  list(baseline = baseline, comparisons = comparisons, sample = sample)
}

compare_prior <- function(draws, refit, ratio, baseline, settings) {
  host <- settings$host
  terms <- ratio$terms(draws$values)
  draws <- with_ratio(draws, check_log_ratio(rowSums(terms), Inf, "x", "prior", host$call), host)
  smoothed <- smooth_ratio(draws$log_ratio, draws, draws$share)
  doubt <- draws$mixing$doubt %||% refit$mixing$doubt
  if (is.null(refit)) {
    sample <- list(
      values = draws$values, own = weights_of(draws), old = weights_of(draws),
      new = smoothed$weights, ranks = draws$mixing$ranks, share = draws$share
    )
  } else {
    log_ratio <- rowSums(ratio$terms(refit$values))
    check_log_ratio(log_ratio, -Inf, "refit", "alternative", host$call)
    refit <- with_ratio(refit, log_ratio, host)
    sample <- bridge_draws(host, draws, refit)
    if (is.null(doubt)) check_refit(sample, nrow(draws$values), host$call)
  }
  too_far <- if (is.null(refit)) {
    reweighting_doubt(draws, smoothed, ratio) %||% precision_doubt(sample, baseline, settings)
  }
  tv <- weight_distance(sample$old, sample$new)
  bulk <- cpp_weighted_quantiles(
    draws$log_ratio, weights_of(draws), (1 + c(-1, 1) * settings$level) / 2
  )
  mcse <- distance_error(sample)
  certified <- certify_draws(draws, refit, ratio, smoothed$weights, tv - 4 * mcse, settings)
  exact <- ratio$exact && certified$exact
  # The draws say nothing of the mass that lies where their own prior has none.
  unseen <- if (ratio$escapes && is.null(refit)) NA else 0
  list(
    overall = list(
      tv = tv + unseen, mcse = mcse + unseen, bound = certified$bound,
      bound_concave = certified$bound_concave, local_separation = expm1(width_of(bulk)),
      pareto_k = smoothed$k, reliable = is.null(doubt %||% too_far), exact = exact
    ),
    variables = compare_variables(sample, tv, ratio, baseline, settings, pooled = !is.null(refit)),
    region = certified$region,
    sample = plotted_sample(sample$values, sample$new, if (!is.null(refit)) settings$shown),
    contributions = list(
      prior = as.character(colnames(terms)), tv = cpp_tilt_distances(weights_of(draws), terms)
    ),
    draws = if (settings$keep_draws && any(sample$new > 0)) {
      posterior::weight_draws(new_draws(sample$values, independent = FALSE), sample$new)
    },
    notes = c(
      if (!is.null(too_far)) {
        paste0("the estimate is unreliable, as ", too_far, ", so refit under it.")
      },
      certified$notes,
      if (length(ratio$variables) == 0) "it is the same as the prior, so it tests nothing.",
      if (is.null(refit) && !is.na(certified$bound)) unbounded_note(ratio),
      if (!exact) "a bound rests on a numerical search, so it is not exact."
    )
  )
}

unbounded_note <- function(ratio) {
  if (is.null(ratio$laws) && length(ratio$variables) > most_searched_variables) {
    paste(
      "a log density of over", most_searched_variables, "variables is not searched.",
      "Give a list of priors, or a `refit`."
    )
  } else if (ratio$extremes[2] == Inf) {
    paste(
      "with no assumption, these draws cannot certify a prior that is wider in some direction.",
      "Draws made under it can, as `refit`."
    )
  }
}

check_log_ratio <- function(log_ratio, impossible, arg, prior, call) {
  bad <- which(is.na(log_ratio) | log_ratio == impossible)
  if (length(bad) > 0) {
    refuse(
      "{.arg {prior}} must have a positive density at every draw of {.arg {arg}}, but the ratio of
       the priors is {log_ratio[bad[1]]} at draw {bad[1]}.",
      call
    )
  }
  log_ratio
}

# Draws under their own prior beside each alternative.

compare_priors <- function(x, alternative, prior, refit, settings) {
  call <- settings$call
  draws <- read_draws(x, call = call, needed = character())
  variables <- colnames(draws$values)
  settings$shown <- choose_variables(variables, settings$variable, call)
  prior <- read_prior(prior, variables, "prior", call)
  alternatives <- read_alternatives(alternative, prior, variables, call)
  # Columns that are neither shown nor given a prior may hold anything.
  priors <- c(list(prior), alternatives)
  if (!any(vapply(priors, is_log_density, logical(1)))) {
    variables <- intersect(variables, c(settings$shown, unlist(lapply(priors, names))))
  }
  draws <- read_draws(x, variables, call)
  settings$allowances <- draws$allowances[match(settings$shown, variables)]
  refits <- read_refits(refit, names(alternatives), variables, call)
  baseline <- describe_variables(draws$values, weights_of(draws), settings)
  comparisons <- lapply(stats::setNames(nm = names(alternatives)), function(name) {
    ratio <- prior_ratio(prior, alternatives[[name]], draws$values, settings)
    compare_prior(draws, refits[[name]], ratio, baseline, settings)
  })
  list(baseline = baseline, comparisons = comparisons)
}

read_refits <- function(refit, alternatives, variables, call) {
  by_name <- rlang::is_bare_list(refit) && rlang::is_named(refit) &&
    all(names(refit) %in% alternatives)
  if (!is.null(refit) && !by_name && length(alternatives) > 1) {
    refuse("{.arg refit} must be a list of draws named among {.val {alternatives}}.", call)
  }
  refits <- if (by_name || is.null(refit)) refit else stats::setNames(list(refit), alternatives)
  lapply(refits, function(x) {
    draws <- read_draws(x, call = call, arg = "refit", needed = variables)
    if (is.null(dim(x)) && is.atomic(x) && length(variables) == 1) {
      colnames(draws$values) <- variables
      check_range(draws$values, -Inf, Inf, "numbers", "`refit`", call)
    }
    lacking <- setdiff(variables, colnames(draws$values))
    if (length(lacking) > 0) {
      refuse(
        "{.arg refit} must have the variables of {.arg x}, but lacks {list_some(lacking)}.", call
      )
    }
    draws$values <- draws$values[, variables, drop = FALSE]
    draws
  })
}

weights_of <- function(draws) {
  draws$weights %||% rep(1 / nrow(draws$values), nrow(draws$values))
}

compare_prior <- function(draws, refit, ratio, baseline, settings) {
  terms <- ratio$terms(draws$values)
  draws$log_ratio <- check_log_ratio(rowSums(terms), Inf, "x", "prior", settings$call)
  draws$share <- ratio_efficiency(draws$log_ratio, draws)
  smoothed <- smooth_ratio(draws$log_ratio, draws)
  if (is.null(refit)) {
    sample <- list(values = draws$values, old = weights_of(draws), new = smoothed$weights)
    doubt <- reweighting_doubt(draws, smoothed, ratio)
  } else {
    refit$log_ratio <- rowSums(ratio$terms(refit$values))
    check_log_ratio(refit$log_ratio, -Inf, "refit", "alternative", settings$call)
    refit$share <- ratio_efficiency(refit$log_ratio, refit)
    sample <- bridge_draws(draws, refit)
    doubt <- NULL
  }
  tv <- weight_distance(sample$old, sample$new)
  variables <- describe_variables(sample$values, sample$new, settings, pooled = !is.null(refit))
  moved <- variables$estimate - baseline$estimate
  variables <- append(variables, after = 5, list(
    shift = ifelse(abs(moved) <= 1e-13 * abs(baseline$estimate), 0, moved / baseline$std.error),
    tv = vapply(settings$shown, function(name) {
      if (identical(ratio$variables, name) || tv == 1) tv else marginal_distance(sample, name)
    }, double(1))
  ))
  bulk <- cpp_weighted_quantiles(
    draws$log_ratio, weights_of(draws), (1 + c(-1, 1) * settings$level) / 2
  )
  alone <- vapply(seq_len(ncol(terms)), function(j) {
    weight_distance(weights_of(draws), tilt(weights_of(draws), terms[, j]))
  }, double(1))
  certified <- certify_draws(draws, refit, ratio$extremes, settings$mc_level)
  list(
    overall = list(
      tv = tv, bound = certified$bound, local_separation = expm1(width_of(bulk)),
      pareto_k = smoothed$k, reliable = is.null(doubt), exact = ratio$exact
    ),
    variables = variables, region = certified$region,
    contributions = list(prior = as.character(colnames(terms)), tv = alone),
    draws = if (settings$keep_draws && any(sample$new > 0)) {
      posterior::weight_draws(new_draws(sample$values, independent = FALSE), sample$new)
    },
    notes = c(
      if (!is.null(doubt)) paste0("the estimate is unreliable, as ", doubt, ", so refit under it."),
      if (is.null(refit) && ratio$extremes[2] == Inf) {
        paste(
          "these draws alone cannot certify a prior that may be wider in some direction.",
          "Give draws made under it as `refit`."
        )
      },
      if (!ratio$exact) "the bound rests on a numerical search, so it is not exact."
    )
  )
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

marginal_distance <- function(sample, name) {
  x <- sample$values[, name]
  bins <- ceiling(1.5 * length(x)^(1 / 3))
  breaks <- sort(x)[ceiling(length(x) * seq_len(bins - 1) / bins)]
  sum(abs(rowsum(sample$new - sample$old, findInterval(x, breaks, left.open = TRUE)))) / 2
}

# Allowances belong to the original draws, and not to those `pooled` with a refit's.
describe_variables <- function(values, weights, settings, pooled = FALSE) {
  values <- values[, settings$shown, drop = FALSE]
  draws <- list(values = values, weights = weights, allowances = if (!pooled) settings$allowances)
  alpha <- tail_probability(settings$level)
  columns <- c(list(variable = settings$shown), cpp_summarise_columns(values, weights, alpha))
  if (!is.null(settings$claim)) {
    columns$probability <- vapply(seq_len(ncol(values)), function(j) {
      holds <- sure_to_hold(settings$claim$holds, values[, j], draws$allowances[[j]], TRUE)
      min(1, sum(weights[holds]))
    }, double(1))
  }
  if (all(weights == 0)) {
    return(replace(columns, -1, lapply(columns[-1], `+`, NA)))
  }
  c(limit_draws(columns, draws, alpha, robust = TRUE))
}

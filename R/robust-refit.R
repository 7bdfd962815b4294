# Draws made under an alternative, beside the original ones.

read_refits <- function(refit, alternatives, variables, settings) {
  call <- settings$call
  by_name <- rlang::is_bare_list(refit) && rlang::is_named(refit) &&
    all(names(refit) %in% alternatives)
  if (!is.null(refit) && !by_name && length(alternatives) > 1) {
    refuse("{.arg refit} must be a list of draws named among {.val {alternatives}}.", call)
  }
  refits <- if (by_name || is.null(refit)) refit else stats::setNames(list(refit), alternatives)
  lapply(refits, function(x) {
    bare <- is.null(dim(x)) && is.atomic(x) && length(variables) == 1
    draws <- read_draws(x, call = call, arg = "refit", needed = if (!bare) variables)
    if (bare) colnames(draws$values) <- variables
    lacking <- setdiff(variables, colnames(draws$values))
    if (length(lacking) > 0) {
      refuse(
        "{.arg refit} must have the variables of {.arg x}, but lacks {list_some(lacking)}.", call
      )
    }
    draws$mixing <- judge_mixing(settings$host, draws)
    draws$values <- draws$values[, variables, drop = FALSE]
    draws
  })
}

# Both sets of draws as one sample, with its `own` weights and those under each posterior. The
# constant between the two is the one at which the refit's share of the sample is what it should be.
bridge_draws <- function(host, draws, refit) {
  weights <- c(weights_of(draws), weights_of(refit)) / 2
  log_ratio <- c(draws$log_ratio, refit$log_ratio)
  ends <- extremes_of(c(0, log_ratio[is.finite(log_ratio)])) + c(-50, 50)
  constant <- bisect(
    ends[1], ends[2], function(at) sum(weights * stats::plogis(log_ratio - at)) > 0.5
  )
  share <- function(sign) tilt(weights, stats::plogis(sign * (log_ratio - constant), log.p = TRUE))
  values <- rbind(draws$values, refit$values)
  list(
    values = values, own = weights, old = share(-1), new = share(1),
    ranks = cpp_rank_shares(host, values), share = min(draws$share, refit$share),
    chance = stats::plogis(log_ratio - constant)
  )
}

# The priors fix the `chance` that each pooled draw is the refit's. If they are as stated, where the
# refit's draws lie holds no surprise beyond that. Six standard errors are never luck.
check_refit <- function(sample, original_size, call) {
  # brms can save draws from the prior itself, as `prior_`.
  variables <- colnames(sample$ranks)
  variables <- variables[!is_record(variables) & !startsWith(variables, "prior_")]
  surprise <- sample$own * ((seq_along(sample$own) > original_size) - sample$chance)
  overlap <- sample$own * sample$chance * (1 - sample$chance)
  ranks <- sample$ranks[, variables, drop = FALSE]
  scores <- apply(cbind(ranks, abs(ranks - 0.5)), 2, function(x) {
    x <- x - sum(overlap * x) / max(sum(overlap), 1e-300)
    variance <- sum(sample$own * overlap * x^2) + max(sample$own)^2
    abs(sum(surprise * x)) / sqrt(variance / sample$share)
  })
  if (max(0, scores) > 6) {
    refuse(c(
      "{.arg refit} must be draws under the alternative, but its {.val {variable}} differs from that
       of {.arg x} in a way that the two priors cannot cause.",
      i = "Check that both fits have the same model and data, and the priors that you gave."
    ), call, variable = rep(variables, 2)[which.max(scores)])
  }
}

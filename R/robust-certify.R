# The bounds on total variation from draws, which src/core/robust/ computes. Each set of draws has
# its `log_ratio` of the priors, its `mixing`, and the effective `share` that both leave.

# The part of the risk that goes to the mass outside a convex body. The band has the rest.
body_risk <- 0.2

# The two bounds, their `region`, and `notes` on any that is missing. `weights` are the draws' under
# the alternative, and the distance is surely above `least`.
certify_draws <- function(draws, refit, ratio, weights, least, settings) {
  doubt <- certainty_doubt(draws) %||% if (!is.null(refit)) certainty_doubt(refit)
  if (!is.null(doubt) && width_of(ratio$extremes) > 1e-9) {
    return(list(
      bound = NA_real_, bound_concave = NA_real_, exact = TRUE,
      notes = paste0("no bound has the stated confidence, as ", doubt, ".")
    ))
  }
  risk <- 1 - settings$mc_level
  concave <- concave_bodies(draws, ratio, weights, body_risk * risk, settings)
  found <- cpp_certify_draws(
    ratio_draws(draws), if (!is.null(refit)) ratio_draws(refit), ratio$extremes,
    (1 - body_risk) * risk, concave$bodies %||% matrix(0, 0, 3)
  )
  if (isTRUE(found$bound_concave < min(least, found$bound))) {
    concave$obstacle <- "the estimate contradicts what it assumes"
  }
  list(
    bound = found$bound,
    bound_concave = if (is.null(concave$obstacle)) found$bound_concave else NA_real_,
    exact = !isFALSE(concave$exact), region = found[c("low", "high", "outside")],
    notes = if (!is.null(concave$obstacle)) paste0("no bound_concave, as ", concave$obstacle, ".")
  )
}

certainty_doubt <- function(draws) {
  draws$mixing$doubt %||% if (draws$mixing$assumed) {
    "the draws hardly vary, so it would hold only if independence is assumed"
  }
}

ratio_draws <- function(draws) {
  weights <- weights_of(draws)
  list(
    log_ratio = draws$log_ratio, weights = weights,
    effective = effective_number(weights, draws$share)
  )
}

# The draws with their `log_ratio`, which may mix worse than any one variable.
with_ratio <- function(draws, log_ratio, host) {
  draws$log_ratio <- log_ratio
  draws$share <- min(draws$mixing$share, column_mixing(host, cbind(log_ratio), draws)$share)
  draws
}

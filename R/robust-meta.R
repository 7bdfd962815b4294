# A meta-analysis under other priors for its partition. Given the partition, the distribution of the
# effects still depends on that prior, so its summaries are drawn again as well as reweighted.

# Adds those that are `shown` to the result of compare_ratios(). The last of the `laws` is the
# fit's own.
compare_populations <- function(result, fit, laws, shown, refit, settings) {
  wanted <- intersect(shown, population_variables)
  alone <- setequal(wanted, shown)
  settings$shown <- wanted
  draws <- stored_draws(fit)
  before <- fit$summaries[, wanted, drop = FALSE]
  baseline <- describe_variables(before, draws$weights, settings)
  first <- function(new, old) if (alone) new else Map(c, new, old[names(new)])
  for (k in seq_along(result$comparisons)) {
    again <- if (rlang::is_bare_list(refit)) refit[[names(result$comparisons)[k]]] else refit
    refitted <- inherits(again, "dp_meta")
    other <- if (refitted) {
      stored_draws(again)
    } else {
      redraw_prior(settings$host, draws, fit, laws[[length(laws)]], laws[[k]])
    }
    after <- if (refitted) again$summaries else population_draws(fit, other)
    values <- rbind(before, after[, wanted, drop = FALSE])
    weights <- list(
      old = c(draws$weights, 0 * other$weights), new = c(0 * draws$weights, other$weights)
    )
    sample <- c(weights, list(
      values = values, own = (weights$old + weights$new) / 2, share = 1 / 2,
      ranks = cpp_rank_shares(settings$host, values)
    ))
    found <- compare_variables(sample, NA_real_, NULL, baseline, settings, pooled = TRUE)
    result$comparisons[[k]]$variables <- first(found, result$comparisons[[k]]$variables)
  }
  result$baseline <- first(baseline, result$baseline)
  result$sample <- NULL
  result$notes <- "The total variation and its bounds are those of the studies' own effects."
  result
}

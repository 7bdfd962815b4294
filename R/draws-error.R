# What draws from read_draws() are worth, for their Monte Carlo error.

# Below this many effective draws, their number is itself too uncertain to give a confidence.
fewest_effective <- 100
# A variable that changes less often than this is a rare event.
fewest_changes <- 40

# A small sample need only keep a quarter of its `size`.
are_too_few <- function(effective, size) {
  effective < min(fewest_effective, size / 4)
}

# Of each column of `values`: the effective `share` of the draws, `rhat`, and whether it `shows` how
# the chains mix.
column_mixing <- function(host, values, draws, ranks = cpp_rank_shares(host, values)) {
  if (draws$independent) {
    return(list(share = rep(1, ncol(values)), rhat = 1, shows = TRUE))
  }
  found <- as.data.frame(cpp_mixing(host, ranks, draws$chains))
  rare <- found$changes < min(fewest_changes, nrow(values) / 4)
  lingers <- found$share < 2 / 3
  # A few visits say little about how long a visit can be, so take an upper limit for that.
  visits <- pmax(1, found$changes / 2)
  found$share <- found$share * ifelse(rare & lingers, stats::qgamma(0.05, visits) / visits, 1)
  list(share = found$share, rhat = found$rhat, shows = !rare | lingers)
}

# By the worst variable of `draws`: their effective `share`, why they support no confidence
# (`doubt`, or NULL), and whether independence is merely `assumed`. Also the `ranks` of the complete
# columns.
judge_mixing <- function(host, draws) {
  values <- draws$values
  if (anyNA(values)) values <- values[, colSums(is.na(values)) == 0, drop = FALSE]
  ranks <- cpp_rank_shares(host, values)
  found <- column_mixing(host, values, draws, ranks)
  size <- nrow(values)
  worst <- function(score) colnames(values)[which.max(score)]
  share <- min(1, found$share)
  # In short chains R-hat is noisy.
  doubt <- if (max(1, found$rhat) > 1 + max(0.05, 10 * draws$chains / size)) {
    paste0(
      "the chains, or their halves, disagree on ", worst(found$rhat), " (R-hat ",
      format(max(found$rhat), digits = 3), ")"
    )
  } else if (are_too_few(share * size, size)) {
    paste("the draws of", worst(-found$share), "are worth only", signif(share * size, 2))
  } else if (has_wild_weights(draws)) {
    "the weights of the draws have too heavy a tail"
  }
  list(
    share = min(share, draws$distinct), doubt = doubt, assumed = !any(found$shows), ranks = ranks
  )
}

has_wild_weights <- function(draws) {
  weights <- draws$weights
  !is.null(weights) && max(weights) * length(weights) > 10 &&
    smooth_ratio(log(weights), draws["values"], 1)$k > 0.7
}

# The number of independent draws that would tell as much about any event. A thinly sampled tail may
# hold draws of the greatest weight, so weighted draws count as if all had it.
effective_number <- function(weights, share) {
  share / max(weights)
}

weights_of <- function(draws) {
  draws$weights %||% rep(1 / nrow(draws$values), nrow(draws$values))
}

# The one-sided Clopper-Pearson limit.
lower_limit <- function(probability, size, mc_level) {
  stats::qbeta(1 - mc_level, probability * size, (1 - probability) * size + 1)
}

independence_note <- "Nothing in the draws shows how they mix, so independence is assumed."

# The bound on total variation from draws. Each set of draws has its `log_ratio` of the priors, and
# the `share` of its number that ratio_efficiency() leaves.

certify_draws <- function(draws, refit, extremes, mc_level) {
  sets <- Filter(Negate(is.null), list(draws, refit))
  trims <- trimming_plan(min(vapply(sets, function(set) length(set$log_ratio), integer(1))))
  risk <- (1 - mc_level) / (nrow(trims) * length(sets))
  first <- trimmed_regions(draws, trims, risk)
  regions <- cbind(first, outside_refit = 1)
  if (!is.null(refit)) {
    second <- trimmed_regions(refit, trims, risk)
    # The hull of two regions leaves out no more than either does.
    hull <- cbind(
      pmin(first[, 1], second[, 1]), pmax(first[, 2], second[, 2]), first[, 3], second[, 3]
    )
    regions <- rbind(regions, cbind(second[, 1:2, drop = FALSE], 1, second[, 3]), hull)
  }
  bounds <- apply(regions, 1, function(region) {
    least_bound(
      new_evidence(region[1:2], extremes, c(1 - region[3], region[3]), c(1 - region[4], region[4]))
    )
  })
  best <- regions[which.min(bounds), ]
  list(bound = min(bounds), region = list(low = best[1], high = best[2], outside = best[3]))
}

# How many of the lowest and of the highest draws each region leaves out. It depends on their number
# alone, which is what lets the best region be picked afterwards.
trimming_plan <- function(size) {
  counts <- 2^seq_len(max(0, floor(log2(size / 4))))
  none <- 0 * counts
  rbind(0, cbind(counts, counts), cbind(counts, none), cbind(none, counts), deparse.level = 0)
}

# A row for each trim: the ends of the log ratio, and an upper limit for the mass outside them that
# fails with probability `risk`. The n independent draws cut the line into n + 1 gaps whose masses
# are exchangeable, so leaving out k draws leaves out a Beta(k + 2, n - k - 1) mass.
trimmed_regions <- function(draws, trims, risk) {
  weights <- weights_of(draws)
  size <- draws$share / sum(weights^2)
  finite <- which(is.finite(draws$log_ratio) & weights > 0)
  finite <- finite[order(draws$log_ratio[finite])]
  first <- trims[, 1] + 1
  last <- length(finite) - trims[, 2]
  usable <- first < last
  if (!any(usable)) {
    return(cbind(rep(-Inf, nrow(trims)), Inf, 1))
  }
  first[!usable] <- 1
  last[!usable] <- length(finite)
  reached <- c(0, cumsum(weights[finite]))
  inside <- size * pmin(1, reached[last + 1] - reached[first])
  outside <- stats::qbeta(risk, size - inside + 2, pmax(0, inside - 1), lower.tail = FALSE)
  cbind(draws$log_ratio[finite[first]], draws$log_ratio[finite[last]], outside)
}

ratio_efficiency <- function(log_ratio, draws) {
  if (draws$independent) {
    return(1)
  }
  ranks <- rank(log_ratio)
  shares <- c(efficiency(ranks, draws), efficiency(ranks, draws, posterior::ess_tail))
  # A ratio that is constant on the draws says nothing of how they mix.
  if (all(ranks == ranks[1])) efficiency(draws$values[, 1], draws) else min(shares)
}

# What ties say about a column: point masses, and a step of rounding. Taken as exact, tied values
# would draw a learned scale down to clusters of no width.

# The `masses`, and the `step` of the other values, unless that is given. If they lie on a lattice,
# it passes through `origin`. A predictor's values need not be described faithfully, and new ones
# may lie between them.
read_ties <- function(x, step, is_predictor, censored) {
  tally <- tally_near(x)
  if (length(tally$counts) < 2 || length(tally$counts) == length(x)) {
    return(list(step = step))
  }
  mass <- if (censored) {
    FALSE
  } else if (is.null(step) && has_few_levels(tally, is_predictor)) {
    TRUE
  } else if (is_predictor) {
    is_pile(tally$counts) & length(tally$counts) > 20
  } else {
    is_pile(tally$counts) | is_piled_end(tally)
  }
  rest <- lapply(tally, `[`, !mass)
  c(list(masses = tally$values[mass]), if (is.null(step)) infer_step(rest) else list(step = step))
}

# Values that differ only by the rounding of a double are ties too.
is_near <- function(x, y) {
  abs(x - y) <= 1e-15 * abs(y)
}

tally_near <- function(x) {
  sorted <- sort(x)
  starts <- which(c(TRUE, !is_near(sorted[-1], sorted[-length(x)]))[seq_along(x)])
  list(values = sorted[starts], counts = diff(c(starts, length(x) + 1)))
}

match_masses <- function(x, masses) {
  found <- rep(NA_integer_, length(x))
  for (k in seq_along(masses)) found[is_near(x, masses[k])] <- k
  found
}

# As on a rating scale. Rare values at the ends suggest others that have not been seen.
has_few_levels <- function(tally, is_predictor) {
  counts <- tally$counts
  k <- length(counts)
  if (k == 2 || is_predictor) {
    return(k == 2)
  }
  thin_ends <- max(counts[c(1, k)]) < 0.02 * sum(counts)
  gaps <- diff(tally$values)
  uneven <- max(gaps[-c(1, k - 1)], min(gaps)) > 1.5 * min(gaps)
  is_scale <- k <= 5 || uneven || all(tally$values %in% 1:7)
  k <= 11 && !thin_ends && (if (is_scale) stats::median(counts) else min(counts)) >= 3
}

# Less is needed of the least and the greatest value: three rows on a natural bound, or far more
# than the next two values have.
is_piled_end <- function(tally) {
  counts <- tally$counts
  k <- length(counts)
  ends <- c(1, k)
  natural <- tally$values[1] >= 0 & c(tally$values[1] == 0, tally$values[k] %in% c(1, 100))
  next_two <- c(max(counts[2:min(3, k)]), max(counts[max(1, k - 2):(k - 1)]))
  piled <- counts[ends] >= pmax(8, 0.01 * sum(counts), 4 * next_two)
  seq_len(k) %in% ends[(natural & counts[ends] >= 3) | piled]
}

# Over five times a usual value and all but one of its twelve neighbours, beyond chance, and at
# least 1% of the column. Heaps at round numbers have their like nearby, and are a kind of rounding.
is_pile <- function(counts) {
  usual <- mean(pmin(counts, 4 * stats::median(counts)))
  large <- which(counts >= max(5, 0.01 * sum(counts)))
  expected <- vapply(large, function(j) {
    near <- counts[intersect(j + c(-6:-1, 1:6), seq_along(counts))]
    max(usual, sort(near, decreasing = TRUE)[2], na.rm = TRUE)
  }, double(1))
  chance <- stats::ppois(counts[large] - 1, expected, lower.tail = FALSE) * length(counts)
  seq_along(counts) %in% large[counts[large] > 5 * expected & chance < 1e-3]
}

tied_bounds <- function(x, support) {
  Filter(function(bound) sum(x == bound) >= 3, support[is.finite(support)])
}

# The lattice that the values lie on, unless they have far more ties than it explains, as they do
# after a change of units. A few ties are harmless.
infer_step <- function(tally) {
  if (length(tally$counts) < 2 || length(tally$counts) >= 0.98 * sum(tally$counts)) {
    return(list())
  }
  lattice <- lattice_step(diff(tally$values))
  implied <- step_of_ties(tally)
  if (!is.null(lattice) && (implied < 2 * lattice || sum(tally$counts - 1) < 5)) {
    list(step = lattice, origin = tally$values[which.min(abs(tally$values))])
  } else {
    # Where the steps of two common values overlapped, one spike between them would explain both.
    list(step = min(implied, diff(tally$values[tally$counts >= max(3, 0.03 * sum(tally$counts))])))
  }
}

lattice_step <- function(gaps) {
  for (parts in 1:10) {
    multiples <- gaps / min(gaps) * parts
    if (all(abs(multiples - round(multiples)) < 0.01)) {
      return(signif(sum(gaps) / sum(round(multiples)), 12))
    }
  }
}

# A row ties with as many others as lie within one step, at the density of its neighbours.
step_of_ties <- function(tally) {
  counts <- as.double(tally$counts)
  ranks <- cumsum(counts) - counts / 2
  reach <- max(5, sqrt(sum(counts))) + counts / 2
  low <- pmax(findInterval(ranks - reach, ranks), 1)
  high <- pmin(findInterval(ranks + reach, ranks) + 1, length(ranks))
  density <- (ranks[high] - ranks[low]) / (tally$values[high] - tally$values[low])
  sum(counts * (counts - 1)) / sum(counts * density)
}

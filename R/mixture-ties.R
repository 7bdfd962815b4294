# Rounded data, whose ties a learned scale would turn into clusters of no width.

# Ties are spread over one typical gap, in random order so that the columns stay unrelated.
spread_ties <- function(x) {
  # Values that differ only by the rounding of a double are ties too.
  sorted <- sort(x)
  gaps <- diff(sorted)
  distinct <- gaps > 1e-10
  if (all(distinct) || !any(distinct)) {
    return(x)
  }
  group <- cumsum(c(TRUE, distinct))
  counts <- tabulate(group)
  own <- group[match(x, sorted)]
  offsets <- smooth_places(counts) - group + 0.5
  places <- order(own, stats::runif(length(x)))
  x[places] <- x[places] + offsets * stats::median(gaps[distinct])
  x
}

# A place from j - 1 to j for each member of group j. Even spacing would make a histogram, whose
# steps a large sample reveals and the mixture then fits. So large groups follow a smooth curve.
smooth_places <- function(counts) {
  group <- rep(seq_along(counts), counts)
  places <- group - 1 + (sequence(counts) - 0.5) / counts[group]
  large <- counts >= 10
  if (any(large)) {
    below <- stats::splinefun(c(0, seq_along(counts)), c(0, cumsum(counts)), method = "hyman")
    grid <- unique(as.vector(outer(-32:0 / 32, which(large), `+`)))
    members <- which(large[group])
    places[members] <- stats::approx(below(grid), grid, members - 0.5, ties = min)$y
  }
  places
}

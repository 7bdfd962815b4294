# Between the values of a rounded column as they are recorded, and as the normal block has them.

# Predictions are given a predictor's recorded value, and not some unrounded one. Noise that is
# independent of everything and stays within the value's own step leaves that conditional law as it
# is (Nagler 2018), and keeps a cluster from collapsing onto one value.
spread_predictor <- function(ends, column) {
  at <- which(ends$lower == ends$upper & column$step > 0)
  x <- ends$lower[at]
  tally <- tally_near(x)
  gaps <- diff(tally$values)
  value <- findInterval(x, tally$values)
  count <- tally$counts[value]
  width <- pmax(column$step, pmin(c(Inf, gaps), c(gaps, Inf))[value] * (count > 2))
  ranks <- order(order(value, stats::runif(length(x)))) - (cumsum(tally$counts)[value] - count)
  # Less than the whole step, since noise in a predictor flattens its slope.
  x <- x + 0.7 * width * ((ranks - 0.5) / count - 0.5)
  lapply(ends, replace, at, pmin(pmax(x, column$support[1]), column$support[2]))
}

on_lattice <- function(column) {
  isTRUE(column$inferred) && !is.null(column$origin) && column$step > 0
}

nearest_on_lattice <- function(values, column, shift = 0) {
  places <- round((values - column$origin) / column$step) + shift
  pmin(pmax(signif(column$origin + column$step * places, 14), column$support[1]), column$support[2])
}

# Unrounded draws as they would be recorded. With no lattice, each takes one of the data's own
# values within half a step, if there is one. A point mass has its own chance, so none lands on it.
as_recorded <- function(values, column) {
  if (is.null(column$origin)) {
    ranks <- c(0, cumsum(column$tally$counts))
    below <- function(shift) {
      ranks[1 + findInterval(values + shift * column$step, column$tally$values)]
    }
    low <- below(-0.5)
    near <- below(0.5) - low
    at <- findInterval(low + near * stats::runif(length(values)), ranks)
    return(ifelse(near > 0, column$tally$values[at], values))
  }
  recorded <- nearest_on_lattice(values, column)
  nearest_on_lattice(
    values, column, sign(values - recorded) * !is.na(match_masses(recorded, column$masses))
  )
}

# Allowances for the second moments of a process with no prior.

centred <- function(x, counts, unit = 1) {
  (x - x[1]) / unit - sum(counts * (x - x[1]) / unit) / sum(counts)
}

# Below this many, the largest square of a normal sample is too small for the limits to cover 91%.
fewest_for_variance <- 30

# `drawn` is in squares of `unit`.
variance_allowance <- function(object, x, drawn, unit = 1) {
  n <- sum(object$counts)
  squares <- centred(x, object$counts, unit)^2
  binary <- is.null(object$unbounded) && is_binary(x)
  # The farthest value may lie a standard error farther from the true mean.
  farthest <- sqrt(max(squares)) + sqrt(sum(object$counts * squares)) / n
  greatest <- if (any(x != x[1])) farthest^2 else if (binary) 1 / unit^2 else Inf
  allowance <- bounded_allowance(object, c(0, greatest))
  if (binary || n >= fewest_for_variance || greatest == Inf) {
    return(allowance)
  }
  by_normal <- sum(object$counts * squares) / stats::qchisq(1 - rank_shares(drawn), n - 1)
  c(new_allowance("observation"), hull_of(c(draw_bounds(drawn, allowance), list(by_normal))))
}

covariance_allowance <- function(object, x, y, drawn) {
  products <- centred(x, object$counts) * centred(y, object$counts)
  mean_allowance(products, object$counts, binary = FALSE, also = cpp_range(drawn))
}

correlation_allowance <- function(object, x, y, drawn) {
  counts <- object$counts
  x <- centred(x, counts, diff(cpp_range(x)))
  y <- centred(y, counts, diff(cpp_range(y)))
  # The sum of products with all the rows, and then without each.
  sums <- function(a, b) sum(counts * a * b) - c(0, a * b) * sum(counts) / (sum(counts) - 1)
  r <- suppressWarnings(sums(x, y) / sqrt(sums(x, x) * sums(y, y)))
  allowance <- c(jackknife_allowance(r[1], r[-1], counts, drawn), list(range = c(-1, 1)))
  if (sum(counts) >= fewest_for_variance) {
    return(allowance)
  }
  by_normal <- atanh(min(max(r[1], -1), 1)) +
    stats::qnorm(rank_shares(drawn)) / sqrt(max(0, sum(counts) - 3))
  bounds <- hull_of(c(draw_bounds(drawn, allowance), list(tanh(by_normal))))
  c(new_allowance("observation", range = c(-1, 1)), bounds)
}

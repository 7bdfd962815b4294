# Allowances for the second moments of a process with no prior.

centred <- function(x, counts, unit = 1) {
  (x - x[1]) / unit - sum(counts * (x - x[1]) / unit) / sum(counts)
}

variance_allowance <- function(object, x, unit = 1) {
  counts <- object$counts
  squares <- centred(x, counts, unit)^2
  allowance <- mean_allowance(squares, counts, binary = FALSE, also = 0)
  if (is.null(object$unbounded) && is_binary(x)) {
    allowance <- bounded_allowance(object, c(0, max(squares, if (all(x == x[1])) 1 / unit^2)))
  }
  c(allowance, list(range = c(0, Inf)))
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
  c(jackknife_allowance(r[1], r[-1], counts, drawn), list(range = c(-1, 1)))
}

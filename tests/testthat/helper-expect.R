# Statistical checks fail by chance about once in a million, whatever the seed.

expect_refusal <- function(object, pattern) {
  testthat::expect_error({{ object }}, pattern, class = "bnprobust_error")
}

# By the Dvoretzky-Kiefer-Wolfowitz inequality. `cdf` is continuous.
expect_follows <- function(x, cdf, ...) {
  p <- cdf(sort(as.vector(x)), ...)
  n <- length(p)
  distance <- max(seq_len(n) / n - p, p - (seq_len(n) - 1) / n)
  testthat::expect_lt(distance, sqrt(log(2e6) / (2 * n)))
}

# Rounding keeps equal atoms together.
expect_same_law <- function(x, y) {
  x <- signif(as.vector(x), 10)
  y <- signif(as.vector(y), 10)
  distance <- max(abs(stats::ecdf(x)(c(x, y)) - stats::ecdf(y)(c(x, y))))
  testthat::expect_lt(distance, sqrt(log(2e6) / 2 * (1 / length(x) + 1 / length(y))))
}

expect_mean <- function(x, expected) {
  x <- as.vector(x)
  testthat::expect_lte(abs(mean(x) - expected), 5 * stats::sd(x) / sqrt(length(x)))
}

expect_rate <- function(event, p) {
  count <- sum(event)
  testthat::expect_gte(count, stats::qbinom(5e-7, length(event), p))
  testthat::expect_lte(count, stats::qbinom(5e-7, length(event), p, lower.tail = FALSE))
}

# Nothing is not close to anything, and `expected` is one number or one for each.
expect_comparable <- function(object, expected) {
  testthat::expect_true(length(object) > 0 && length(expected) %in% c(1, length(object)))
}

expect_within <- function(object, expected, error) {
  expect_comparable(unlist(object), expected)
  testthat::expect_lte(max(abs(unlist(object) - expected) / error), 1)
}

# Each element to a relative error, however small it is.
expect_digits <- function(object, expected, error) {
  expect_comparable(object, expected)
  testthat::expect_lte(max(ifelse(object == expected, 0, abs(object / expected - 1))), error)
}

small_posterior <- function() {
  dp_posterior(c(0.1, 0.2, 0.2, 0.9), dp_prior(2, dist_uniform(0, 1)))
}

limits <- function(estimates) {
  c(estimates$conf.low, estimates$conf.high)
}

numbers <- function(draws) {
  matrix(as.double(draws), nrow(draws))
}

printed <- function(x) {
  paste(utils::capture.output(print(x)), collapse = " ")
}

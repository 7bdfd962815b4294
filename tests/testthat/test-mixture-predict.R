test_that("with one cluster, bands are those of the conjugate posterior", {
  set.seed(1)
  x <- cbind(rnorm(12), rnorm(12))
  fit <- dp_mixture(x, dp_kernel_normal(0, 1, 4, 2), 1e-50, draws = 5000, thin = 1)
  centre <- colSums(x) / 13
  updated <- diag(2, 2) + crossprod(x) - 13 * tcrossprod(centre)
  densities <- apply(rWishart(20000, 16, solve(updated)), 3, function(precision) {
    gap <- c(1, 0.5) - centre - backsolve(chol(precision), rnorm(2)) / sqrt(13)
    sqrt(det(precision)) / (2 * pi) * exp(-sum(gap * precision %*% gap) / 2)
  })
  found <- predict(fit, c(1, 0.5), level = 0.8)
  expect_mean(densities, found$estimate)
  expect_within(ecdf(densities)(limits(found)), c(0.1, 0.9), 5 * sqrt(2 * 0.09 / 20000))

  counts <- dp_mixture(c(2, 5, 3), dp_kernel_poisson(2, 1), 1e-50, draws = 5000, thin = 1)
  expect_equal(predict(counts, c(-1, 2, 2.5))$estimate, c(0, dnbinom(2, 12, 4 / 5), 0))
  means <- qgamma(1 - limits(predict(counts, 2.5, "cdf")), 3)
  expect_within(pgamma(means, 12, 4), c(0.975, 0.025), 5 * sqrt(0.025 / 20000))
  expect_equal(
    unlist(tidy(counts, TRUE)[4:6], use.names = FALSE), c(3, qgamma(c(0.025, 0.975), 12, 4))
  )
})

test_that("the density integrates to the distribution function, new clusters included", {
  set.seed(2)
  fit <- dp_mixture(c(-2, -1.5, 3), dp_kernel_normal(0, 1, 4, 2), 3, draws = 2000)
  cdf <- predict(fit, c(0.5, 1e9), "cdf")
  area <- integrate(function(x) predict(fit, x)$estimate, -Inf, 0.5)$value
  expect_within(cdf$estimate, c(area, 1), c(5 * cdf$std.error[1] / sqrt(8000), 1e-12))
  trials <- quick_mixture(c(0, 1, 9, 10), dp_kernel_binomial(10))
  expect_equal(sum(predict(trials, 0:11)$estimate), 1)
  expect_equal(predict(trials, c(-1, 3), "cdf", size = 3)$estimate, 0:1)
})

test_that("bands cover a known density", {
  set.seed(3)
  grid <- seq(-2, 5, by = 0.5)
  truth <- (dnorm(grid) + dnorm(grid, 3, 0.7)) / 2
  bands <- replicate(20, predict(quick_mixture(rnorm(200, c(0, 3), c(1, 0.7))), grid), FALSE)
  column <- function(name) sapply(bands, `[[`, name)
  covered <- colMeans(column("conf.low") < truth & truth < column("conf.high"))
  expect_gt(mean(covered), 0.95 - 5 * sd(covered) / sqrt(20))
  # They are narrower than a histogram's, with a bin for each point of the grid.
  expect_lt(mean(column("conf.high") - column("conf.low")), mean(3.92 * sqrt(truth / 200 / 0.5)))
})

test_that("bad requests are refused", {
  fit <- quick_mixture(cars)
  expect_refusal(predict(fit, type = "cdf"), "1 column")
  expect_refusal(predict(fit, women), "speed")
  expect_refusal(predict(fit, c(1, Inf)), "finite")
  expect_refusal(predict(fit, levl = 0.9), "levl")
})

test_that("the log density is the log of the density, and stays finite where that is 0", {
  set.seed(4)
  fit <- quick_mixture(faithful$eruptions)
  # At this level no limit falls exactly between two draws, where rounding would choose.
  columns <- c("estimate", "conf.low", "conf.high")
  expect_equal(
    predict(fit, 1:5, "log_density", 0.912)[columns], log(predict(fit, 1:5, level = 0.912)[columns])
  )
  far <- predict(fit, 1e4, "log_density")
  expect_true(is.finite(far$conf.low) && far$conf.low < -1000)
})

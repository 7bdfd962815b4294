test_that("the three constructions agree with each other and with the beta margin", {
  set.seed(1)
  counted <- 2 * ppois(2, 3)
  cases <- list(
    list(small_posterior(), 0.25, 3.5, 2.5),
    list(dp_prior(3, dist_normal(0, 1)), 0, 1.5, 1.5),
    list(dp_prior(3, function(n) rnorm(n)), 0, 1.5, 1.5),
    list(dp_posterior(c(1, 1, 5), dp_prior(2, dist_poisson(3))), 2, 2 + counted, 3 - counted),
    list(dp_posterior(1:5), 2, 2, 3)
  )
  for (case in cases) {
    object <- case[[1]]
    at <- case[[2]]
    bins <- dp_sample_bins(object, at, 10000)[, 1]
    measure <- dp_sample_measure(object, 10000)
    sticks <- rowsum(measure$weight * (measure$atom <= at), measure$.draw)
    expect_within(rowsum(measure$weight, measure$.draw), 1, 1e-14)
    expect_follows(bins, pbeta, case[[3]], case[[4]])
    expect_follows(sticks, pbeta, case[[3]], case[[4]])
    # Given the distribution, future observations are independent draws from it.
    urn <- rowSums(dp_sample_urn(object, 12, 10000) <= at)
    expect_same_law(urn, rbinom(10000, 12, sticks))
    expect_same_law(urn, rbinom(10000, 12, bins))
  }
})

test_that("the urn makes as many clusters as it should, and draws share none", {
  set.seed(2)
  urn <- dp_sample_urn(dp_prior(1, dist_normal(0, 1)), 82, 4000)
  clusters <- apply(urn, 1, function(x) length(unique(x)))
  expect_mean(clusters, 4.99002008)
  expect_length(unique(as.vector(urn)), sum(clusters))
})

test_that("stick-breaking stops at the tolerance", {
  set.seed(3)
  for (concentration in c(1e-6, 2, 300)) {
    measure <- dp_sample_measure(dp_prior(concentration, dist_normal(0, 1)), 200, tol = 1e-4)
    expect_lte(max(measure$weight[!duplicated(measure$.draw, fromLast = TRUE)]), 1e-4)
    expected <- 200 * concentration * log(1e4)
    expect_within(nrow(measure) - 400, expected, 5 * sqrt(expected))
  }
})

test_that("results keep their shape, and rows their types", {
  expect_identical(dim(dp_sample_urn(dp_posterior(3), 1)), c(1L, 1L))
  expect_identical(
    dp_sample_bins(dp_posterior(1), 1:2, 1), cbind(`(-Inf, 1]` = 1, `(1, 2]` = 0, `(2, Inf)` = 0)
  )
  base <- function(n) data.frame(g = rep("new", n), y = rnorm(n))
  post <- dp_posterior(data.frame(y = 1:2, g = factor(c("a", "b"))), dp_prior(1, base))
  expect_identical(levels(dp_sample_measure(post, 2)$atom$g), c("a", "b", "new"))
  expect_identical(dp_sample_urn(post, 3, 2)$.draw, rep(1:2, each = 3))
})

test_that("bad requests are refused", {
  post <- small_posterior()
  expect_refusal(dp_sample_bins(post, c(2, 1), 5), "1 follows 2")
  expect_refusal(dp_sample_measure(post, 1e9), "over the limit")
  expect_refusal(dp_sample_urn(post, 1e6, 1e6), "over the limit")
  expect_refusal(dp_sample_measure(dp_prior(1, function(n) 1), 5), "asked for, not 1")
  expect_refusal(dp_sample_measure(dp_prior(1, function(n) stop("no")), 5), "`base` failed")
})

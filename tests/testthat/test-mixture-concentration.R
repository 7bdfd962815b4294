test_that("the prior number of clusters is exact", {
  expect_within(with(dp_n_clusters(82, 1), sum(k * probability)), 4.99002008, 1e-8)
  expect_equal(dp_n_clusters(4, 2)$probability, c(6, 11, 6, 1) * 2^(1:4) / 120)
  one_cluster <- integrate(
    function(c) dgamma(c, 2, 2) * 2 / ((c + 1) * (c + 2)), 0, Inf, rel.tol = 1e-12
  )
  expect_equal(dp_n_clusters(3, dist_gamma(2, 2))$probability[1], one_cluster$value)
  for (clusters in c(1.001, 12, 999.9)) {
    prior <- dp_n_clusters(1000, dp_concentration(1000, clusters))
    expect_equal(sum(prior$k * prior$probability), clusters)
  }
  expect_refusal(dp_concentration(10, 10), "strictly between")
  expect_refusal(dp_n_clusters(10, 0), "`concentration`")
})

test_that("reweighting to another concentration agrees with enumeration and with a refit", {
  set.seed(1)
  x <- c(-2, -1.5, 3, 0.2, 2.1, 0.5, -0.4)
  kernel <- dp_kernel_normal(0, 0.5, 4, 2)
  partitions <- all_partitions(7)
  exact <- function(concentration) {
    partition_posterior(
      partitions, function(i) normal_evidence(cbind(x[i]), 0, 0.5, 4, 2), concentration
    )
  }
  alternatives <- list(0.5, 2, dist_gamma(4, 3))
  for (own in list(1, dist_gamma(2, 2))) {
    fit <- dp_mixture(x, kernel, own, draws = 5000)
    result <- prior_sensitivity(fit, alternatives, variable = "n_clusters")
    means <- vapply(alternatives, function(c) sum(exact(c) * apply(partitions, 2, max)), double(1))
    expect_within(tidy(result)$estimate, means, 5 * tidy(result)$std.error / sqrt(10000))
    distances <- vapply(alternatives, function(c) sum(abs(exact(c) - exact(own))) / 2, double(1))
    expect_within(summary(result)$tv, distances, 0.02)
    expect_true(all(summary(result)$reliable & summary(result)$bound >= distances))
    expect_lt(summary(result)$bound[1], 1)
  }

  galaxies <- MASS::galaxies / 1000
  fit <- dp_mixture(galaxies, concentration = 1, draws = 4000)
  refit <- dp_mixture(galaxies, concentration = 1.5, draws = 4000)
  result <- prior_sensitivity(fit, 1.5)
  error <- posterior::mcse_mean(matrix(refit$summaries[, "n_clusters"], ncol = 4))
  expect_within(tidy(result)$estimate[1], mean(refit$summaries[, 1]), 5 * sqrt(3) * error)
  reweighted <- predict(fit, 20, concentration = 1.5)
  expect_within(
    reweighted$estimate, predict(refit, 20)$estimate, 5 * reweighted$std.error / sqrt(1000)
  )
  expect_lt(summary(prior_sensitivity(fit, 1.5, refit = refit))$bound, 1)
  expect_false(summary(prior_sensitivity(fit, 30))$reliable)
  expect_equal(10^ggplot2::layer_data(plot(prior_sensitivity(fit)))$x, c(0.25, 0.5, 2, 4, 1))
})

test_that("the prior number of clusters keeps its moments and far tails at any concentration", {
  for (n in c(1, 2, 7, 3000)) {
    for (c in c(1e-100, 1e-3, 1, 400, 1e5, 1e12)) {
      p <- dp_n_clusters(n, c)$probability
      open <- c / (c + seq_len(n - 1))
      expect_digits(sum(p * (seq_len(n) - 1)), sum(open), 1e-11)
      ends <- c(prod(seq_len(n - 1) / (c + seq_len(n - 1))), prod(open))
      expect_within(p[c(1, n)], ends, 1e-10 * ends + 1e-280)
    }
  }
  several <- distributional::dist_sample(list(c(0.01, 3, 900)))
  each <- vapply(c(0.01, 3, 900), function(c) dp_n_clusters(3000, c)$probability, double(3000))
  expect_within(
    dp_n_clusters(3000, several)$probability, rowMeans(each), 1e-10 * rowMeans(each) + 1e-279
  )
})

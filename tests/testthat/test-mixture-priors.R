# test-mixture.R enumerates the posterior under these priors, for every move.

points <- c(-2, -1.5, 3, 0.2, 2.1)
fixed_kernel <- dp_kernel_normal(0, 0.5, 4, 2)
evidence_of <- function(x) function(i) normal_evidence(cbind(x[i]), 0, 0.5, 4, 2)
other_priors <- list(
  list(concentration = 1, discount = 0.3),
  list(concentration = dist_gamma(2, 2), discount = dist_beta(2, 6)),
  list(concentration = 1, components = dist_poisson(4)),
  list(concentration = dist_gamma(3, 3), components = distributional::dist_geometric(0.3)),
  list(concentration = 0.8, discount = 0)
)

fit_under <- function(x, prior, ...) {
  rlang::inject(dp_mixture(x, fixed_kernel, !!!prior, ...))
}

# The ratio of the evidence with and without one more row.
exact_predictive <- function(at, prior) {
  total <- function(x) {
    partitions <- all_partitions(length(x))
    sizes <- lapply(seq_len(ncol(partitions)), function(j) sort(tabulate(partitions[, j])))
    priors <- vapply(unique(sizes), partition_prior, double(1), prior)[match(sizes, unique(sizes))]
    sum(priors * apply(partitions, 2, function(p) {
      prod(vapply(split(seq_along(p), p), evidence_of(x), double(1)))
    }))
  }
  vapply(at, function(new) total(c(points, new)), double(1)) / total(points)
}

test_that("eight galaxies give the reference values", {
  set.seed(1)
  x <- MASS::galaxies[seq(1, 78, 11)] / 1000 - 20
  priors <- list(list(), list(discount = 0.5), list(components = dist_poisson(2)))
  for (i in 1:3) {
    fit <- rlang::inject(
      dp_mixture(x, dp_kernel_normal(0, 0.1, 4, 2), 1, draws = 1e4, !!!priors[[i]])
    )
    counts <- matrix(fit$summaries[, "n_clusters"], ncol = 4)
    expect_within(
      mean(counts), c(4.499993, 6.612554, 3.625665)[i], 5 * posterior::mcse_mean(counts)
    )
  }
})

test_that("the prior number of clusters is the sum over partitions, and keeps its mean at length", {
  partitions <- all_partitions(6)
  for (prior in other_priors) {
    masses <- partition_posterior(partitions, function(i) 1, prior)
    found <- rlang::inject(dp_n_clusters(6, !!!prior))$probability
    expect_digits(found, as.vector(rowsum(masses, apply(partitions, 2, max))), 1e-3)
  }
  mean_count <- function(...) with(dp_n_clusters(3000, ...), sum(k * probability))
  expect_digits(mean_count(2, 0.4), 5 * (prod((2.4 + 0:2999) / (2 + 0:2999)) - 1), 1e-9)
  # At concentration 1, each of m components is empty with probability (m - 1) / (m + n - 1).
  m <- 1:400
  expected <- sum(dpois(m, 80) * m * 3000 / (m + 2999))
  expect_digits(mean_count(components = dist_poisson(80)), expected, 1e-9)
  expect_refusal(dp_n_clusters(1e6, discount = 0.5), "at most 100,000")
})

test_that("each prior predicts as enumeration does, directly and from another family's draws", {
  set.seed(2)
  at <- c(0, 6)
  source <- fit_under(points, list(concentration = 1.5, discount = 0.2), draws = 10000)
  for (prior in other_priors) {
    exact <- exact_predictive(at, prior)
    fit <- fit_under(points, prior, draws = 5000, thin = 4)
    found <- predict(fit, at)
    expect_within(found$estimate, exact, 5 * found$std.error / sqrt(10000))
    reweighted <- rlang::inject(predict(source, at, !!!prior))
    expect_within(reweighted$estimate, exact, 5 * found$std.error / sqrt(10000))
    cdf <- predict(fit, c(-1, 4), "cdf")
    area <- sum(predict(fit, seq(-0.95, 3.95, 0.1))$estimate) / 10
    expect_within(diff(cdf$estimate), area, 5 * sum(cdf$std.error) / sqrt(20000))
  }
})

test_that("with no information, a probability has its prior variance", {
  set.seed(3)
  # Atoms are uniform, so the chance of a success has variance 1/12 times that of two draws meeting.
  for (case in list(list(list(discount = 0.7), 0.3 / 3), list(list(components = 40), 3 / 81))) {
    fit <- rlang::inject(dp_mixture(0, dp_kernel_binomial(0), 2, draws = 10000, !!!case[[1]]))
    expect_digits(predict(fit, 1, size = 1)$std.error^2, case[[2]] / 12, 5 * sqrt(3 / 40000))
  }
})

test_that("sensitivity crosses from one family to another", {
  set.seed(4)
  partitions <- all_partitions(5)
  exact <- function(prior) partition_posterior(partitions, evidence_of(points), prior)
  for (own in other_priors[c(1, 3)]) {
    fit <- fit_under(points, own, draws = 10000)
    result <- prior_sensitivity(fit, other_priors[c(2, 4, 5)], variable = "n_clusters")
    posteriors <- vapply(other_priors[c(2, 4, 5)], exact, double(ncol(partitions)))
    means <- colSums(posteriors * apply(partitions, 2, max))
    expect_within(tidy(result)$estimate, means, 5 * tidy(result)$std.error / sqrt(10000))
    distances <- colSums(abs(posteriors - exact(own))) / 2
    expect_within(summary(result)$tv, distances, 0.02)
    expect_true(all(summary(result)$bound >= distances))
    expect_s3_class(ggplot2::layer_data(plot(prior_sensitivity(fit))), "data.frame")
  }
  refit <- fit_under(points, other_priors[[1]], draws = 10000)
  bound <- summary(prior_sensitivity(fit, other_priors[[1]], refit = refit))$bound
  expect_within(bound - sum(abs(exact(other_priors[[1]]) - exact(own))) / 2, 0.05, 0.05)

  wider <- list(components = dist_poisson(5))
  moved <- tidy(prior_sensitivity(fit, wider, variable = "n_components"))
  direct <- fit_under(points, wider, draws = 10000)$summaries[, "n_components"]
  expect_within(moved$estimate, mean(direct), 5 * sd(direct) * sqrt(2 / 10000))
  three <- fit_under(points, list(components = 3))
  expect_false(summary(prior_sensitivity(three, list(discount = 0)))$reliable)
  expect_refusal(predict(three, 0, discount = 0), "refit")
})

test_that("a prior on the components finds their number, where the process's count runs on", {
  set.seed(5)
  x <- rnorm(3000, c(0, 5, 10))
  found <- summary(dp_mixture(x, components = dist_poisson(3), draws = 300, warmup = 100))
  expect_identical(with(found$n_components, k[which.max(probability)]), 3L)
  expect_match(printed(found), "Finite mixture.*Components: Pois\\(3\\).*number of components")
  # The prior gives 30 components a probability of 1e-24.
  many <- quick_mixture(20 * rep(1:30, 30) + rnorm(900), components = dist_poisson(2), chains = 2)
  expect_identical(median(many$summaries[, "n_components"]), 30)
  expect_true(all(quick_mixture(iris[1:4], components = 2)$summaries[, "n_clusters"] <= 2))
})

test_that("priors that make no sense are refused by name", {
  expect_refusal(dp_mixture(1:9, discount = 1), "`discount`.*below 1")
  expect_refusal(dp_mixture(1:9, discount = dist_gamma(1, 5)), "`discount`.*outside")
  expect_refusal(dp_mixture(1:9, discount = 0.2, components = 3), "not both")
  for (components in list(0, 2.5, dist_gamma(2, 1), dist_poisson(1e6), dist_poisson(3) / 2, "3")) {
    expect_refusal(dp_mixture(1:9, components = components), "`components`")
  }
  expect_refusal(prior_sensitivity(quick_mixture(1:9), list(list(discont = 0.1))), "`discount`")
})

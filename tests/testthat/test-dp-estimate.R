mean_cdf <- function(object, s) cpp_mean_cdf(new_host(1), as_process(object), s)

expect_mean_limits <- function(object, expected, level = 0.95) {
  estimate <- dp_mean(object, level, limits = "posterior")
  expect_within(limits(estimate), expected, 1e-6 * estimate$std.error)
}

test_that("the estimators give the reference values", {
  post <- small_posterior()
  expect_within(dp_cdf(post, 0.25)[-c(1, 3)], c(7 / 12, 0.2094166641, 0.9056096727), 1e-10)
  expect_within(dp_mean(post)[1:2], c(0.4, 0.1201850425), 1e-10)
  expect_within(c(mean_cdf(post, 0.3), mean_cdf(post, 0.5)), c(0.223818, 0.793396), 5e-7)
  expect_within(dp_variance(post)$estimate, 0.0866666667, 1e-10)
  expect_identical(unlist(dp_quantile(post, 0.5), use.names = FALSE), c(0.5, 0.2, 0.1, 0.9))
  prior <- dp_prior(1, dist_uniform(0, 1))
  expect_equal(dp_mean(prior)$std.error^2, 1 / 24)
  expect_within(mean_cdf(prior, 0.25), 0.125141, 5e-7)
  bootstrap <- dp_mean(dp_posterior(rivers), limits = "posterior")
  expect_within(limits(bootstrap), c(520.1166, 681.8685), 5e-5)
})

test_that("the mean of two values is beta, however skewed", {
  for (counts in list(c(1, 1), c(3, 20), c(1, 1e7), c(1e7, 2), c(3e6, 7e6))) {
    for (level in c(0.5, 0.95, 0.9999)) {
      expected <- qbeta((1 + c(-level, level)) / 2, counts[1], counts[2])
      expect_mean_limits(dp_posterior(1:0, counts = counts), expected, level)
    }
  }
  for (concentration in c(0.05, 1, 300)) {
    post <- dp_posterior(1, dp_prior(concentration, dist_binomial(1, 0.3)))
    expect_mean_limits(post, qbeta(c(0.025, 0.975), 1 + 0.3 * concentration, 0.7 * concentration))
  }
})

test_that("the mean of distinct values follows its spline", {
  x <- c(0, 0.3, 1, 2.5, 7, 400)
  upper <- function(s) {
    sum(vapply(seq_along(x), function(i) max(x[i] - s, 0)^5 / prod(x[i] - x[-i]), double(1)))
  }
  expected <- vapply(c(0.975, 0.025), function(p) {
    uniroot(function(s) upper(s) - p, range(x), tol = 1e-12)$root
  }, double(1))
  expect_mean_limits(dp_posterior(x), expected)
})

test_that("the mean under a continuous base follows its closed forms", {
  # The arcsine law gives Beta(c + 1/2, c + 1/2).
  for (concentration in c(0.02, 1, 50, 1e6)) {
    expected <- qbeta(c(0.025, 0.975), concentration + 0.5, concentration + 0.5)
    expect_mean_limits(dp_prior(concentration, dist_beta(0.5, 0.5)), expected)
  }
  density <- function(x) exp(1) / pi * sin(pi * x) * x^-x * (1 - x)^(x - 1)
  low <- dp_mean(dp_prior(1, dist_uniform(0, 1)))$conf.low
  expect_within(integrate(density, 0, low, rel.tol = 1e-12)$value, 0.025, 1e-8)
})

test_that("the mean of many skewed values agrees with direct inversion", {
  set.seed(1)
  x <- rlnorm(2000, sdlog = 1.5)
  estimate <- dp_mean(dp_posterior(x), limits = "posterior")
  cdf <- function(s) {
    y <- (x - s) / (2000 * estimate$std.error)
    integrand <- Vectorize(function(u) Im(exp(-sum(log(1 - 1i * u * y)))) / u)
    0.5 - integrate(integrand, 0, 60, rel.tol = 1e-11, subdivisions = 1000)$value / pi
  }
  expect_within(vapply(limits(estimate), cdf, double(1)), c(0.025, 0.975), 1e-9)
})

test_that("shifting and scaling the data shifts and scales the answers", {
  x <- c(0, 0.25, 0.5, 1.75, 3, 3, 8)
  answers <- function(x) {
    post <- dp_posterior(x)
    withr::with_seed(1, list(
      location = c(limits(dp_mean(post)), dp_draws(post, "mean", 9)),
      spread = c(dp_mean(post)$std.error, dp_draws(post, "sd", 9))
    ))
  }
  plain <- answers(x)
  expect_within(answers(x + 1e9)$location - 1e9, plain$location, 1e-6)
  expect_digits(answers(x + 1e9)$spread, plain$spread, 1e-9)
  for (unit in c(1e-9, 1e-200, 1e200)) {
    expect_digits(unlist(answers(x * unit)) / unit, unlist(plain), 1e-8)
  }
})

test_that("quantiles solve their beta tail, and a tie gives the midpoint", {
  post <- dp_posterior(1:3, dp_prior(40, dist_normal(10, 2)))
  found <- dp_quantile(post, 0.6)
  mass <- 3 + 40 * pnorm(c(found$conf.low, found$estimate, found$conf.high), 10, 2)
  expect_equal(pbeta(0.6, mass, 43 - mass, lower.tail = FALSE), c(0.025, 0.5, 0.975))
  for (n in c(2, 4, 10, 1000, 100001)) {
    expect_identical(dp_quantile(dp_posterior(seq_len(n)), 0.5)$estimate, (n + 1) / 2)
  }
  expect_identical(dp_quantile(dp_posterior(rivers), 0:1)$estimate, range(rivers))
})

test_that("limits beyond the data follow the rule, in draws too", {
  set.seed(2)
  post <- dp_posterior(1:30)
  exact <- dp_quantile(post, c(0.01, 0.5, 0.99))
  drawn <- dp_draws(post, "quantile", probs = c(0.01, 0.5, 0.99))
  for (table in list(exact, summary(drawn), tidy(drawn))) {
    expect_identical(which(is.infinite(limits(table))), c(1L, 6L))
  }
  expect_identical(tidy(posterior::subset_draws(drawn, "quantile[0.99]"))$conf.high, Inf)
  expect_identical(which(is.infinite(limits(summary(-drawn)))), c(3L, 4L))
  unseen <- binom.test(0, 30)$conf.int[2]
  expect_equal(limits(dp_cdf(post, c(0, 30))), c(0, 1 - unseen, unseen, 1))
  tail <- summary(dp_draws(post, "survival", times = 30))
  # The further observation's shares are evenly spread over the 4000 draws.
  expect_within(c(tail$conf.low, pbeta(tail$conf.high, 1, 30)), c(0, 0.975), 4 / 4000)
  expect_identical(limits(dp_cdf(post, c(-Inf, Inf))), c(0, 1, 0, 1))

  guessed <- dp_quantile(dp_posterior(1:30, dp_prior(1, dist_normal(15, 10))), 0.99)
  expect_true(is.finite(guessed$conf.high))
  expect_match(printed(guessed), "rest on the prior")
})

test_that("the simultaneous band holds at every point at once", {
  set.seed(3)
  post <- dp_posterior(rivers, dp_prior(5, dist_lognormal(6, 1)))
  q <- c(3000, seq(200, 1500, by = 50))
  band <- dp_cdf(post, q, level = 0.9, simultaneous = TRUE, draws = 20000)
  curves <- t(numbers(dp_draws(post, "cdf", 20000, q = q)))
  covered <- mean(colSums(curves < band$conf.low | curves > band$conf.high) == 0)
  expect_within(covered, 0.9, 5 * sqrt(2 * 0.9 * 0.1 / 20000))
})

test_that("one value gives point masses, and a missing moment is an error", {
  point <- dp_posterior(c(7, 7))
  expect_identical(unlist(dp_mean(point, limits = "posterior"), use.names = FALSE), c(7, 0, 7, 7))
  expect_identical(unlist(dp_variance(point, limits = "posterior"), use.names = FALSE), double(4))
  expect_refusal(dp_mean(dp_posterior(1:3, dp_prior(1, dist_cauchy(0, 1)))), "no finite mean")
  expect_refusal(dp_variance(dp_prior(1, dist_student_t(2))), "no finite variance")
  expect_refusal(dp_mean(dp_posterior(1:3), level = 95), "`level`.*95")
  expect_refusal(dp_quantile(dp_posterior(1:3), 2), "`probs`.*0 to 1")
})

test_that("limits at many points have the digits of those found one at a time", {
  set.seed(9)
  x <- rlnorm(3000)
  q <- c(-Inf, Inf, x, exp(runif(3e4, -9, 9)))
  priors <- list(dp_prior(0), dp_prior(0.7, dist_lognormal(0, 1)), dp_prior(1e7, dist_gamma(2, 1)))
  for (prior in priors) {
    post <- dp_posterior(x, prior)
    tried <- c(1:2, sample(length(q), 400))
    alone <- lapply(split(q[tried], seq_along(tried) %/% 50), function(at) dp_cdf(post, at))
    together <- dp_cdf(post, q)[tried, ]
    expect_digits(limits(together), limits(vctrs::vec_rbind(!!!unname(alone))), 1e-11)
  }
})

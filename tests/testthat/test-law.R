law_of <- function(distribution) base_law(distribution, NULL)

sample_of <- function(distribution, n = 1e5) {
  draw_base(new_host(2), dp_prior(1, distribution), n)
}

continuous_cases <- list(
  list(dist_normal(2, 3), "norm", list(2, 3)),
  list(dist_lognormal(1, 0.5), "lnorm", list(1, 0.5)),
  list(dist_student_t(1.5), "t", list(1.5)),
  list(dist_cauchy(1, 2), "cauchy", list(1, 2)),
  list(dist_uniform(-1, 4), "unif", list(-1, 4)),
  list(dist_exponential(3), "exp", list(3)),
  list(dist_gamma(0.3, 2), "gamma", list(0.3, 2)),
  list(dist_gamma(70, 2), "gamma", list(70, 2)),
  list(dist_beta(0.5, 30), "beta", list(0.5, 30)),
  list(distributional::dist_weibull(2, 3), "weibull", list(2, 3))
)

test_that("continuous laws agree with R's", {
  set.seed(1)
  p <- c(1e-6, 0.1, 0.5, 0.8, 1 - 1e-6)
  for (case in continuous_cases) {
    r <- function(prefix, x, ...) do.call(paste0(prefix, case[[2]]), c(list(x), case[[3]], ...))
    law <- law_of(case[[1]])
    x <- r("q", p)
    expect_equal(cpp_law_quantiles(law, p), x, tolerance = 1e-10)
    expect_digits(cpp_law_tails(law, x), r("p", x), 1e-10)
    expect_digits(cpp_law_tails(law, x, FALSE), r("p", x, lower.tail = FALSE), 1e-9)
    expect_equal(cpp_law_log_density(law, x), r("d", x, log = TRUE), tolerance = 1e-12)
    expect_follows(sample_of(case[[1]]), function(x) r("p", x))
  }
  inverse <- dist_inverse_gamma(3, scale = 2)
  expect_follows(2 / sample_of(inverse), pgamma, 3)
  expect_equal(cpp_law_log_density(law_of(inverse), 4), dgamma(1 / 4, 3, 2, log = TRUE) - log(16))
  expect_equal(cpp_law_quantiles(law_of(inverse), 0.1), 2 / qgamma(0.9, 3))
})

test_that("discrete laws agree with R's", {
  set.seed(2)
  expect_equal(cpp_law_tails(law_of(dist_poisson(3)), c(-1, 0, 2.5)), ppois(c(-1, 0, 2), 3))
  expect_equal(exp(cpp_law_log_density(law_of(dist_binomial(40, 0.2)), 0:9)), dbinom(0:9, 40, 0.2))
  expect_identical(cpp_law_quantiles(law_of(dist_poisson(50)), 1:9 / 10), qpois(1:9 / 10, 50))
  expect_same_law(sample_of(dist_binomial(9, 0.3)), rbinom(1e5, 9, 0.3))
  expect_same_law(sample_of(distributional::dist_geometric(0.2)), rgeom(1e5, 0.2))
})

test_that("truncation holds far in a tail, on a sliver, and for integers", {
  set.seed(3)
  log_tail <- function(x) pnorm(x, lower.tail = FALSE, log.p = TRUE)
  for (low in c(0, 3, 40)) {
    truncated <- dist_truncated(dist_normal(0, 1), low)
    expect_follows(sample_of(truncated), function(x) -expm1(log_tail(x) - log_tail(low)))
    mills <- exp(dnorm(low, log = TRUE) - log_tail(low))
    moments <- dp_mean(dp_prior(3, truncated))
    expect_equal(moments$estimate, mills, tolerance = 1e-11)
    expect_equal(2 * moments$std.error, sqrt(1 + low * mills - mills^2), tolerance = 1e-6)
  }
  sliver <- law_of(dist_truncated(dist_normal(0, 1), 1, 1 + 2^-40))
  expect_equal(cpp_law_tails(sliver, 1 + 2^-42), 0.25)
  counts <- dist_truncated(dist_poisson(3), 2, 4.5)
  expect_equal(dp_mean(dp_prior(1, counts))$estimate, weighted.mean(2:4, dpois(2:4, 3)))
  half_t <- dp_mean(dp_prior(5, dist_truncated(dist_student_t(1.05), 0)))
  expect_equal(half_t$estimate, 2 * 1.05 / 0.05 * dt(0, 1.05))
  expect_refusal(dp_prior(1, dist_truncated(dist_uniform(0, 1), 2, 3)), "some mass")
})

test_that("mixtures keep their log density, quantiles and moments", {
  set.seed(4)
  mixture <- dist_mixture(dist_normal(0, 1), dist_normal(5, 2), weights = c(0.3, 0.7))
  cdf <- function(x) 0.3 * pnorm(x) + 0.7 * pnorm(x, 5, 2)
  expect_equal(cdf(cpp_law_quantiles(law_of(mixture), 1:9 / 10)), 1:9 / 10, tolerance = 1e-13)
  expect_equal(cpp_law_log_density(law_of(mixture), 500), log(0.7) + dnorm(500, 5, 2, log = TRUE))
  expect_follows(sample_of(mixture), cdf)
  expect_follows(
    sample_of(dist_truncated(mixture, 1, 4)), function(x) (cdf(x) - cdf(1)) / (cdf(4) - cdf(1))
  )
  expect_equal(dp_mean(dp_prior(1, mixture))$std.error^2, (0.3 + 0.7 * 29 - 3.5^2) / 2)
})

test_that("a multivariate normal base has its covariance", {
  set.seed(5)
  sigma <- matrix(c(1, 0.5, -1, 0.5, 9, 2, -1, 2, 4), 3)
  x <- sample_of(dist_multivariate_normal(list(1:3), list(sigma)))
  for (a in list(c(1, 0, 0), c(1, -1, 0), c(2, 1, 3))) {
    expect_follows(x %*% a, pnorm, sum(a * 1:3), sqrt(drop(a %*% sigma %*% a)))
  }
})

test_that("beta and gamma laws agree with R's at every size of their shapes", {
  shapes <- c(0.07, 0.5, 2, 300, 1e3, 9e5, 2e6, 9e8, 1e12, 1e15)
  p <- c(1e-12, 0.025, 0.5, 0.8)
  # In standard deviations, or as far as a double resolves them.
  expect_inverse <- function(law, tail, sd) {
    for (lower in c(TRUE, FALSE)) {
      x <- cpp_law_quantiles(law, p, lower)
      step <- (2 * lower - 1) * (1e-7 * pmin(sd, x) + 1e-15 * x)
      expect_true(all(tail(x - step, lower) <= p & p <= tail(x + step, lower)))
      inner <- abs(step) < 1e-6 * sd
      x <- x[inner & tail(x, lower) > 0]
      if (length(x) > 0) expect_digits(cpp_law_tails(law, x, lower), tail(x, lower), 1e-7)
    }
  }
  for (a in shapes) {
    gamma <- function(x, lower) pgamma(x, a, lower.tail = lower)
    expect_inverse(law_of(dist_gamma(a, 1)), gamma, sqrt(a))
    for (b in shapes) {
      beta <- function(x, lower) pbeta(x, a, b, lower.tail = lower)
      expect_inverse(law_of(dist_beta(a, b)), beta, sqrt(a * b / (a + b)^3))
    }
  }
})

test_that("extreme members of the named families give their known answers", {
  expect_equal(dp_mean(dp_prior(2, dist_beta(0.5, 2)))$estimate, 0.2)
  rare <- dp_cdf(dp_posterior(0:1, counts = c(1000, 9e8)), 0, limits = "posterior")
  expect_digits(limits(rare), qbeta(c(0.025, 0.975), 1000, 9e8), 1e-10)
  expect_equal(tv_distance(dist_beta(1e15, 1), dist_beta(2e15, 1)), 0.25)
  for (family in list(dist_poisson, function(mean) dist_gamma(mean, 1))) {
    expect_within(tv_distance(family(1e12), family(1e12 + 1e6)), 2 * pnorm(0.5) - 1, 1e-6)
  }
})

# The mean and variance of a base, as its prior estimates give them.
base_moments <- function(base) {
  process <- as_process(dp_prior(1, base))
  c(dp_mean(dp_prior(1, base))$estimate, 2 * cpp_estimate_variance(process))
}

base_cdf <- function(base, q) {
  dp_cdf(dp_prior(1, base), q)$estimate
}

test_that("moments come from the law, and not from distributional's approximations", {
  logistic <- distributional::dist_logistic(100, 1)
  expect_equal(
    dp_mean(dp_posterior(99:101, dp_prior(3, dist_truncated(logistic, 0))))$estimate, 100
  )
  sd <- log(10) / 2
  average <- 10^2.5 * exp(sd^2 / 2)
  half <- 2 * log(2)
  pareto <- distributional::dist_gpd(0, 1, 0.45)
  cases <- list(
    list(10^dist_normal(2.5, 0.5), c(average, average^2 * expm1(sd^2))),
    list(dist_truncated(logistic - 100, 0), c(half, pi^2 / 3 - half^2)),
    list(1 / dist_gamma(3, 2), c(1, 1)), list(5 - 2 * dist_student_t(2.5), c(5, 20)),
    list(log(dist_gamma(2, 1)), c(digamma(2), trigamma(2))),
    list(pareto, c(1 / 0.55, 1 / 0.55^2 / 0.1)),
    list(distributional::dist_wrap("lnorm", 0, 3), c(exp(4.5), exp(9) * expm1(9))),
    list(distributional::dist_wrap("norm", 1e4, 2), c(1e4, 4)),
    list(dist_binomial(10, 0.3) / 10, c(0.3, 0.021)), list(-dist_poisson(3), c(-3, 3)),
    list(exp(dist_poisson(3)), c(exp(3 * expm1(1)), exp(3 * expm1(2)) - exp(6 * expm1(1)))),
    list(2 * distributional::dist_inflated(dist_exponential(1), 0.5), c(1, 3))
  )
  for (case in cases) expect_digits(base_moments(case[[1]]), case[[2]], 1e-5)
  for (base in list(exp(dist_student_t(5)), 2 * dist_cauchy(0, 1), 1 / dist_exponential(1))) {
    expect_refusal(dp_mean(dp_prior(1, base)), "no finite mean")
  }
  expect_refusal(dp_mean(dp_prior(1, log(dist_gamma(0.001, 0.001)))), "too heavy to integrate")
  expect_refusal(dp_variance(dp_prior(1, 3 * dist_student_t(2))), "no finite variance")
})

test_that("a derived law keeps its kind, its tails and its density", {
  set.seed(1)
  expect_equal(base_cdf(-dist_poisson(3), -2), 1 - ppois(1, 3))
  expect_equal(base_cdf(dist_binomial(10, 0.3) * 0.1, 0.3), pbinom(3, 10, 0.3))
  counts <- dist_truncated(distributional::dist_geometric(0.5), 1)
  expect_equal(base_cdf(counts, 0:1), c(0, 0.5))
  far <- dist_truncated(distributional::dist_weibull(1, 1), 50, 60)
  expect_equal(base_cdf(far, 51), pexp(1) / pexp(10))
  expect_follows(draw_base(new_host(1), dp_prior(1, far), 1e4) - 50, function(x) pexp(x) / pexp(10))
  expect_follows(-draw_base(new_host(1), dp_prior(1, -dist_gamma(2, 1)), 1e4), pgamma, 2)
  expect_lt(tv_distance(2 * dist_gamma(2, 1), dist_gamma(2, 0.5)), 1e-9)
  means <- dist_poisson(c(3, 5))
  expect_equal(tv_distance(means[1] / 2, means[2] / 2), tv_distance(means[1], means[2]))
  golden <- (1 + sqrt(5)) / 2
  expect_digits(separation_of(1 + dist_cauchy(0, 1), dist_cauchy(0, 1)), golden^4 - 1, 1e-6)
  shifted <- base_law(log1p(dist_exponential(1)), NULL)
  expect_equal(law_log_density(shifted, c(-1, 1)), c(-Inf, 1 - expm1(1)))
})

test_that("what cannot be evaluated exactly is refused by name", {
  expect_refusal(dp_prior(1, dist_normal(0, 1)^2), "monotone")
  expect_refusal(dp_prior(1, log(dist_normal(0, 1))), "monotone")
  expect_refusal(dp_prior(1, dist_uniform(-2, -1)^2), "inverse")
  expect_refusal(dp_prior(1, exp(distributional::dist_geometric(0.5))), "too fast")
  expect_refusal(dp_prior(1, dist_truncated(distributional::dist_gpd(0, 1, 0), 30)), "more mass")
  expect_no_warning(
    expect_refusal(dr_separation(dist_student_t(5, ncp = 1), dist_normal(0, 1)), "non-central")
  )
  summed <- distributional::new_dist(dist = list(NULL), class = "dist_convolved")
  expect_refusal(dp_prior(1, summed), "only approximated")
})

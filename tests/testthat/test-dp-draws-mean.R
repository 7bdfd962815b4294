# The draws at `uniforms`, or NULL where weights would be used.
inverted <- function(object, draws = 1e6, tol = 1e-8) {
  key <- new_key()
  values <- cpp_invert_mean(new_host(2), key, as_process(object), tol, draws)
  if (!is.null(values)) list(values = values, uniforms = cpp_uniforms(key, draws))
}

test_that("each inverted draw is within 1e-8 of its place in a law with a closed form", {
  set.seed(1)
  coin <- function(p) dist_binomial(1, p)
  betas <- list(
    list(dp_prior(1000, coin(0.3)), 300, 700), list(dp_prior(1000, coin(1e-3)), 1, 999),
    list(dp_posterior(double(50), dp_prior(200, coin(3e-3))), 0.6, 249.4),
    list(dp_prior(1e9, coin(0.5)), 5e8, 5e8), list(dp_prior(40, dist_beta(0.5, 0.5)), 40.5, 40.5)
  )
  for (case in betas) {
    drawn <- inverted(case[[1]], 2e5)
    expect_within(pbeta(drawn$values, case[[2]], case[[3]]), drawn$uniforms, 1e-8)
  }
})

test_that("so it is for skewed data, outliers, atoms in the base and heavy tails", {
  set.seed(2)
  lump <- dist_mixture(dist_normal(0, 1), dist_normal(30, 0), weights = c(0.99, 0.01))
  objects <- list(
    dp_posterior(rlnorm(1e4, 0, 3)), dp_posterior(c(rnorm(1e4), -1e6)),
    dp_posterior(rnorm(1e4) * 1e-200), dp_posterior(1:5, dp_prior(1000, lump)),
    dp_posterior(rexp(20), dp_prior(1000, dist_inverse_gamma(1.5, 1)))
  )
  for (object in objects) {
    drawn <- inverted(object)
    tried <- c(1:20, order(drawn$uniforms)[c(10^(0:4), 1e6 + 1 - 10^(0:4))])
    exact <- cpp_mean_cdf(new_host(1), as_process(object), drawn$values[tried])
    expect_within(exact, drawn$uniforms[tried], 1e-8)
  }
})

test_that("inverted draws have the law of draws from weights", {
  set.seed(3)
  post <- dp_posterior(rlnorm(6000, 0, 2), dp_prior(3, dist_poisson(500)))
  expect_type(inverted(post, 2e4), "list")
  expect_same_law(dp_draws(post, "mean", 2e4), dp_draws(post, "mean", 2e4, tol = 1e-9))
  heavy <- dp_prior(1e8, dist_normal(1, 2))
  expect_follows(dp_draws(heavy, "mean"), pnorm, 1, 2 / sqrt(1e8 + 1))
})

test_that("weights serve where they are cheaper, more accurate, or all that works", {
  set.seed(4)
  expect_null(inverted(dp_posterior(rnorm(100)), 4000))
  expect_null(inverted(dp_posterior(0:1, counts = c(1e6, 1e6)), 4000))
  expect_null(inverted(dp_posterior(rnorm(1e4)), tol = 1e-9))
  expect_null(inverted(dp_prior(1000, dist_cauchy(0, 1))))
  expect_null(inverted(dp_prior(1000, dist_normal(3, 0))))
  # Nearly all its mass is closer to 0 than the law can be followed.
  expect_null(inverted(dp_prior(200, dist_binomial(1, 1e-3))))
  rare <- dp_prior(300, dist_binomial(1, 1e-4))
  expect_rate(dp_draws(rare, "mean") > 1e-6, pbeta(1e-6, 0.03, 299.97, lower.tail = FALSE))
})

test_that("means that must share their weights still do, and groups stay independent", {
  set.seed(5)
  x <- rnorm(2e4)
  both <- numbers(dp_draws(dp_posterior(cbind(x, 2 * x)), "mean"))
  expect_equal(both[, 2], 2 * both[, 1])

  post <- dp_posterior(x)
  priors <- with_common_keys(list(post, with_prior(post, dp_prior(1e-3, dist_normal(0, 1)))))
  drawn <- lapply(priors, function(object) as.double(dp_draws(object, "mean")))
  expect_gt(cor(drawn[[1]], drawn[[2]]), 0.999)

  twins <- dp_posterior(y ~ g, data.frame(y = c(x, x), g = rep(1:2, each = 2e4)))
  expect_mean(as.double(dp_contrast(twins))^2, 2 * dp_mean(post)$std.error^2)
})

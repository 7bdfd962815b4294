point_mass <- distributional::dist_degenerate

# The probability at the tipping point, from other draws, is `prob` within both their errors.
expect_tips <- function(event, prob = 0.95) {
  expect_within(mean(event), prob, 5 * sqrt(prob * (1 - prob) * (1 / 4000 + 1 / length(event))))
}

small_trial <- function(prior = dp_prior(0)) {
  rows <- data.frame(
    time = c(1:20, 2 * 3:22), status = c(1, 0, 1, 1, 0), arm = rep(c("a", "b"), each = 20)
  )
  dp_posterior(survival::Surv(time, status) ~ arm, rows, prior)
}

test_that("a proportion tips where its beta posterior does", {
  post <- dp_posterior(rep(1:0, c(30, 10)))
  root <- function(chance) uniroot(function(c) chance(c) - 0.95, c(0, 500), tol = 1e-10)$root
  worst <- dp_tipping(post, above = 0.5)
  expect_equal(worst$probability, 1 - pbeta(0.5, 30, 10))
  expect_equal(worst$concentration, root(function(c) 1 - pbeta(0.5, 30, 10 + c)), tolerance = 1e-6)
  expect_identical(worst$guaranteed, worst$concentration)
  expect_true(worst$exact && worst$holds)
  expect_equal(dp_tipping(post, "cdf", below = 0.5, q = 0)$concentration, worst$concentration)
  expect_equal(dp_tipping(post, "median", above = 0)$concentration, worst$concentration)
  expect_equal(
    dp_tipping(post, above = 0.5, base = dist_binomial(1, 0.3))$concentration,
    root(function(c) 1 - pbeta(0.5, 30 + 0.3 * c, 10 + 0.7 * c)), tolerance = 1e-6
  )
  failing <- dp_tipping(post, above = 0.8)
  expect_false(failing$holds)
  expect_digits(failing$concentration, root(function(c) 1 - pbeta(0.8, 30 + c, 10)), 1e-6)
  none <- dp_tipping(dp_posterior(rep(0, 20)), below = 0.2)
  expect_equal(none$concentration, root(function(c) pbeta(0.2, c, 20)), tolerance = 1e-6)
  expect_identical(dp_tipping(post, above = 0.5, base = dist_binomial(1, 0.9))$concentration, Inf)
})

test_that("the posterior at the tipping point gives the claim the probability needed", {
  set.seed(1)
  under <- function(found, base) dp_posterior(rivers, dp_prior(found$concentration, base))
  post <- dp_posterior(rivers, dp_prior(50, dist_normal(0, 1)))
  lowest <- point_mass(135)
  guess <- dist_exponential(1 / 300)
  expect_tips(dp_draws(under(dp_tipping(post, above = 500), lowest), "mean") > 500)
  expect_tips(dp_draws(under(dp_tipping(post, above = 500, base = guess), guess), "mean") > 500)
  found <- dp_tipping(post, "quantile", below = 500, probs = c(0.25, 0.5))
  expect_tips(dp_draws(under(found[2, ], point_mass(3710)), "median") < 500)
  found <- dp_tipping(post, "rmst", above = 420, tau = 800, base = guess)
  expect_tips(dp_draws(under(found, guess), "rmst", tau = 800) > 420)
  expect_identical(dp_tipping(post, below = 700, support = c(0, Inf))$concentration, 0)
  expect_identical(dp_tipping(post, "mean", 9, 700, support = c(0, Inf))$concentration, 0)

  teeth <- dp_posterior(len ~ supp, ToothGrowth)
  for (statistic in c("mean", "median", "superiority")) {
    end <- if (statistic == "superiority") 0.5 else 0
    found <- dp_tipping(teeth, statistic, below = end, prob = 0.8, contrast = TRUE)
    priors <- lapply(c(OJ = 4.2, VC = 33.9), function(x) {
      dp_prior(found$concentration, point_mass(x))
    })
    expect_tips(dp_contrast(dp_posterior(len ~ supp, ToothGrowth, priors), statistic) < end, 0.8)
    expect_identical(found$base, "worst")
  }
})

test_that("under censoring no base beats the guarantee, and one reaches the tipping point", {
  skip_if_not_installed("survival")
  set.seed(2)
  bases <- c(
    lapply(c(1, 3, 6, 10, 12, 15, 18, 30, 44), point_mass),
    list(dist_uniform(1, 16), dist_uniform(10, 44))
  )
  requests <- list(
    list("survival", times = 12), list("rmst", tau = 18), list("quantile", probs = 0.4)
  )
  for (request in requests) {
    arguments <- c(list(small_trial()), request, above = 0, prob = 0.8, contrast = TRUE)
    found <- do.call(dp_tipping, arguments)
    chances <- function(concentration, base, other = point_mass(44)) {
      priors <- lapply(list(a = other, b = base), dp_prior, concentration = concentration)
      mean(do.call(dp_contrast, c(list(small_trial(priors)), request)) > 0, na.rm = TRUE)
    }
    error <- 5 * sqrt(0.16 * 2 / 4000)
    least <- min(vapply(bases, chances, double(1), concentration = found$concentration))
    expect_within(least, 0.8, error)
    expect_gt(min(unlist(Map(chances, found$guaranteed, bases, sample(bases)))), 0.8 - error)
    expect_lte(found$guaranteed, found$concentration)
    expect_identical(found$base, if (request[[1]] == "survival") "worst" else "search")
  }
})

test_that("the envelope is at each time the curve of the base that lies there", {
  skip_if_not_installed("survival")
  set.seed(3)
  process <- small_trial()$processes$a
  envelope <- with_prior(process, dp_prior(4, point_mass(0)))
  envelope[c("envelope", "common_key")] <- list(TRUE, new_key())
  for (time in c(2, 7.5, 15, 19)) {
    at_time <- with_prior(process, dp_prior(4, point_mass(time)))
    expect_same_law(
      dp_draws(envelope, "survival", 2e4, times = time),
      dp_draws(at_time, "survival", 2e4, times = time)
    )
  }
})

test_that("the Monte Carlo limits cover the exact tipping point", {
  set.seed(4)
  exact <- dp_tipping(dp_posterior(rivers), above = 500)$concentration
  found <- vctrs::vec_rbind(!!!replicate(100, simplify = FALSE, {
    tidy(dp_tipping(dp_posterior(rivers), "rmst", above = 500, tau = 4000, draws = 2000))
  }))
  expect_lte(sum(found$guaranteed > exact), qbinom(1e-6, 100, 0.05, lower.tail = FALSE))
  expect_lte(sum(found$mc.high < exact), qbinom(1e-6, 100, 0.05, lower.tail = FALSE))
  expect_mean(found$concentration, exact)
})

test_that("only what is proved is called a guarantee, and the methods show it", {
  set.seed(5)
  post <- dp_posterior(rivers)
  searched <- dp_tipping(post, "sd", above = 300, draws = 500)
  expect_identical(searched$guaranteed, NA_real_)
  expect_match(printed(searched), "search found.*no guarantee")
  expect_no_match(printed(dp_tipping(post, above = 500, base = dist_normal(0, 1))), "uarantee")
  both <- dp_tipping(post, above = 480, below = 720)
  expect_match(printed(both), "search found.*Guarantee")
  at_top <- dp_posterior(rivers, dp_prior(both$concentration, point_mass(3710)))
  expect_tips(abs(dp_draws(at_top, "mean") - 600) < 120)
  expect_identical(class(tidy(both)), c("bnprobust_table", "data.frame"))
  expect_identical(summary(both), tidy(both))
  expect_equal(ggplot2::layer_data(plot(both), 3)$x, both$concentration)
  expect_equal(max(ggplot2::layer_data(plot(both), 1)$y), both$probability)
})

test_that("what has no tipping point is refused", {
  skip_if_not_installed("survival")
  post <- dp_posterior(rivers)
  expect_refusal(dp_tipping(post), "state a claim")
  expect_refusal(dp_tipping(dp_prior(1, dist_normal(0, 1)), above = 0), "must have data")
  expect_refusal(dp_tipping(post, above = 1, support = c(200, 5000)), "enclose")
  expect_refusal(dp_tipping(post, above = 1, support = 0:1, base = post), "left out")
  expect_refusal(dp_tipping(post, above = 1, base = dist_cauchy(0, 1)), "must have a mean")
  expect_refusal(dp_tipping(dp_posterior(c(3, 3)), above = 1), "`support`")
  expect_refusal(dp_tipping(dp_posterior(cars), "cor", above = 0), "`base`")
  expect_refusal(dp_tipping(small_trial(), above = 1), "censored time")
  expect_refusal(dp_tipping(small_trial(), "median", above = 1, base = list(c = post)), "a, b")
})

# Everything that uses the vector routines, on inputs large enough to start a second thread.
exercise <- function(threads) {
  set.seed(1)
  x <- c(rlnorm(1e5), rep(1:20, 1:20))
  large <- dp_posterior(x, dp_prior(30, dist_gamma(0.5, 1)), threads = threads)
  small <- dp_posterior(x[1:999], dp_prior(3, dist_lognormal(0, 1)))
  shapes <- matrix(runif(3e5, 0.1, 4), ncol = 3)
  points <- rdirichlet(1e5 + 1, shapes, threads = threads)
  held <- quick_mixture(cbind(rnorm(1200, c(0, 5)), rnorm(1200)), threads = threads)
  apart <- function(shift) lapply(1:6, function(j) dist_gamma(j + shift, 2))
  censored <- dp_posterior(survival::Surv(x[1:999], x[1:999 + 1] > 1))
  logistic <- dp_glm(mag > 5 ~ depth + lat, binomial, quakes, draws = 200, threads = threads)
  cox <- dp_coxph(Surv(depth, mag < 5) ~ lat + long, quakes, draws = 200, threads = threads)
  list(
    double = list(
      points, rdirichlet(1e5, c(1e-3, 1, 1e8), log = TRUE, threads = threads),
      ddirichlet(points, shapes, log = TRUE, threads = threads),
      ddirichlet(points, 1:3, threads = threads), unlist(dp_mean(large)),
      numbers(dp_draws(large, "quantile", probs = c(0.1, 0.9), threads = threads)),
      numbers(dp_draws(small, weighted.mean, 300, threads = threads)),
      limits(dp_cdf(small, 1:30 / 10, simultaneous = TRUE, threads = threads)),
      dp_sample_measure(small, 200, threads = threads)$weight,
      dp_sample_urn(small, 100, 1000, threads = threads),
      quick_mixture(faithful, threads = threads)$labels,
      quick_mixture(quakes$depth, threads = threads)$labels,
      unlist(dp_clusters(held, threads = threads)), unlist(predict(held, threads = threads)),
      predict(held, type = "cluster", threads = threads), dp_similarity(held, 1:300, threads),
      dr_range(points, 1:3, threads = threads)$low,
      tv_distance(dist_gamma(1:500, 2), dist_normal(1:500, 3), threads = threads),
      dr_separation(masses(x), masses(rev(x)), threads = threads)$separation,
      limits(dp_survival(censored, 1:9, threads = threads)),
      limits(dp_cdf(large, x[1:2e4], threads = threads)),
      tv_distance(apart(0), apart(0.1), threads = threads)
    ),
    single = list(
      numbers(dp_draws(large, "sd", 100, threads = threads)),
      numbers(dp_draws(large, "mean", 2e4, threads = threads)),
      numbers(dp_draws(dp_posterior(matrix(x[1:3e4], ncol = 10)), "median", 64, threads = threads)),
      numbers(
        dp_contrast(dp_posterior(mag ~ depth > 300, quakes), "superiority", threads = threads)
      ),
      numbers(logistic$draws), numbers(cox$draws),
      numbers(dp_rq(mag ~ depth + lat, quakes, c(0.2, 0.5), draws = 200, threads = threads)$draws),
      numbers(dp_lm(mag ~ factor(stations) + lat, quakes, draws = 200, threads = threads)$draws),
      numbers(dp_contrast(logistic, "lat", values = c(-30, -20), threads = threads)),
      numbers(dp_contrast(cox, "lat", values = c(-30, -20), times = 300, threads = threads))
    )
  )
}

test_that("the number of threads changes nothing", {
  expect_identical(exercise(1), exercise(2))
})

test_that("every vector path matches the portable one", {
  withr::defer(cpp_choose_path())
  on_path <- function(path) {
    withr::local_envvar(BNPROBUST_SIMD = path)
    expect_identical(cpp_choose_path(), path)
    exercise(2)
  }
  portable <- on_path("baseline")
  for (path in setdiff(cpp_supported_paths(), "baseline")) {
    found <- on_path(path)
    expect_equal(found$double, portable$double, tolerance = 1e-11)
    expect_equal(found$single, portable$single, tolerance = 1e-7)
  }
  withr::local_envvar(BNPROBUST_SIMD = "other")
  expect_refusal(in_core(cpp_choose_path()), "BNPROBUST_SIMD")
})

test_that("an error in one thread stops the others", {
  # The caller's own thread would run all of these, at a millisecond each.
  expect_lt(cpp_tasks_despite_error(new_host(2), 20000), 10000)
})

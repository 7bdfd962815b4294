test_that("the range of a normal mean gives the reference values", {
  ranges <- dr_range(qnorm(ppoints(1e6)), c(0, 1, 3, 9))
  expect_within(ranges$high, c(0, 0.276030, 0.549156, 0.901462), 3e-6)
  expect_equal(ranges$low, -ranges$high)
  expect_within(ranges$conf.low, qnorm(0.025 / (0.025 + c(1, 2, 4, 10) * 0.975)), 2e-4)
})

test_that("the range is that of the best of all extreme priors, with weights and ties", {
  set.seed(1)
  x <- c(round(rexp(7), 1), 0.5, 0.5, 99)
  weights <- c(runif(9), 0)
  factors <- t(t(as.matrix(expand.grid(rep(list(c(1, 3.5)), 10)))) * weights)
  draws <- posterior::weight_draws(posterior::draws_matrix(a = x), weights)
  found <- dr_range(draws, c(2.5, Inf), level = 0.5)
  expect_equal(c(found$low[1], found$high[1]), range(factors %*% x / rowSums(factors)))
  expect_identical(
    found$conf.low[1],
    min(apply(factors, 1, function(w) cpp_weighted_quantiles(x, w / sum(w), 0.25)))
  )
  expect_equal(c(found$low[2], found$high[2]), range(x[1:9]))
  expect_equal(found$estimate, rep(weighted.mean(x, weights), 2))
})

test_that("the Monte Carlo error allows for autocorrelation", {
  set.seed(2)
  for (correlation in c(0, 0.9)) {
    found <- replicate(
      300, unlist(dr_range(normal_chain(0:1, 2000, correlation), 3)[c("high", "mcse")])
    )
    expect_within(log(sd(found[1, ]) / mean(found[2, ])), 0, 5 / sqrt(2 * 300))
  }
})

test_that("every format of draws gives the same result", {
  draws <- posterior::example_draws()
  expected <- dr_range(draws, 1, variable = c("mu", "theta"))
  expect_length(expected$variable, 9)
  chains <- lapply(1:4, function(chain) coda::mcmc(unclass(draws)[, chain, ]))
  formats <- list(
    posterior::as_draws_df(draws), posterior::as_draws_list(draws),
    posterior::as_draws_rvars(draws),
    posterior::as_draws_matrix(draws), do.call(coda::mcmc.list, chains), unclass(draws)
  )
  for (each in formats) expect_equal(dr_range(each, 1, variable = c("mu", "theta")), expected)
  expect_equal(dr_range(chains[[1]], 1), dr_range(as.data.frame(chains[[1]]), 1))
  shuffled <- posterior::as_draws_df(draws)[sample(400), ]
  expect_equal(dr_range(shuffled, 1, variable = c("mu", "theta")), expected)
})

test_that("it says what the class leaves out, keeps open limits open, and plots", {
  ranges <- dr_range(dp_draws(dp_posterior(1:30), "quantile", probs = 0.99), c(1, 1e4))
  expect_identical(ranges$conf.high, c(Inf, Inf))
  expect_match(printed(ranges), "most extreme draws.*margin of evidence")
  ranges <- dr_range(dp_posterior(rivers), 0:3)
  expect_equal(ggplot2::layer_data(plot(ranges), 3)$ymax, ranges$high)
  expect_refusal(dr_range(c(1, Inf), 1), "finite")
  expect_refusal(dr_range(1:9, -1), "`separation`")
})

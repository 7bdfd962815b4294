test_that("two processes are compared exactly", {
  set.seed(1)
  post <- dp_posterior(rivers, dp_prior(5, dist_lognormal(6, 1)))
  prior <- dp_prior(20, dist_exponential(1 / 300))
  other <- dp_posterior(rivers, prior)
  result <- prior_sensitivity(post, prior, breaks = c(400, 800), above = 550)
  table <- tidy(result)
  expect_identical(table$variable, c("mean", "cdf[400]", "cdf[800]"))
  expect_equal(table$conf.low, c(dp_mean(other)$conf.low, dp_cdf(other, c(400, 800))$conf.low))
  below <- sum(rivers <= 400) + c(5 * plnorm(400, 6, 1), 20 * pexp(400, 1 / 300))
  margins <- dist_beta(below, c(146, 161) - below)
  expect_equal(table$tv[2], tv_distance(margins[1], margins[2]))
  means <- lapply(list(post, other), dp_draws, "mean", 1e5)
  expect_rate(means[[2]] > 550, table$probability[1])
  expect_within(table$tv[1], max(ecdf(means[[2]])(500:650) - ecdf(means[[1]])(500:650)), 0.012)

  cells <- lapply(list(post, other), function(each) cpp_cell_masses(as_process(each), c(400, 800)))
  shares <- rdirichlet(1e5, cells[[1]])
  ratio <- ddirichlet(shares, cells[[2]]) / ddirichlet(shares, cells[[1]])
  expect_mean(pmax(0, 1 - ratio), summary(result)$tv)
  expect_gte(summary(result)$bound, summary(result)$tv)
})

test_that("the bound shrinks as the data grow, on few cells or many", {
  set.seed(2)
  for (breaks in list(NULL, qnorm(1:19 / 20))) {
    found <- vapply(c(1e3, 1e6), function(n) {
      post <- dp_posterior(rnorm(n), dp_prior(1, dist_normal(0, 1)))
      unlist(summary(prior_sensitivity(post, 2, breaks = breaks))[c("tv", "bound")])
    }, double(2))
    expect_true(all(found["tv", ] <= found["bound", ]))
    expect_lt(found["bound", 2], found["bound", 1] / 5)
  }
})

test_that("the panel, the bootstrap and empty cells work, and bad alternatives are refused", {
  post <- small_posterior()
  expect_identical(nrow(summary(prior_sensitivity(post))), 4L)
  expect_identical(summary(prior_sensitivity(post, 2))$bound, 0)
  expect_identical(summary(prior_sensitivity(post, dp_prior(0), breaks = 0.95))$tv, 1)
  expect_identical(
    tidy(prior_sensitivity(post, dp_prior(1, dist_cauchy(0, 1))))$estimate[1], NA_real_
  )
  expect_refusal(prior_sensitivity(dp_posterior(rivers)), "with a base")
  expect_refusal(prior_sensitivity(post, post), "`alternative`")
  expect_refusal(prior_sensitivity(post, 1, prior = 2), "left out")
})

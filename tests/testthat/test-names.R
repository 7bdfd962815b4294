named_normal <- function(mean, sd = 1 + 0 * mean) {
  dist_multivariate_normal(list(mean), list(diag(sd^2)))
}

test_that("a base's coordinates are matched to the data by name", {
  set.seed(1)
  post <- dp_posterior(cbind(b = 100, a = 0), dp_prior(5, named_normal(c(a = 0, b = 100))))
  means <- dp_draws(post, "mean")
  expect_mean(means[, "mean[b]"], 100)
  expect_mean(means[, "mean[a]"], 0)
  shares <- dp_posterior(
    data.frame(b = 0.9, a = 0.1), dp_prior(5, dist_dirichlet(list(c(a = 1, b = 9))))
  )
  expect_mean(dp_draws(shares, "mean")[, "mean[b]"], 0.9)
  expect_refusal(dp_posterior(cars, dp_prior(1, named_normal(c(a = 0, b = 1)))), "\"a\".*\"speed\"")
})

test_that("coordinates are matched by name in separations", {
  f <- named_normal(c(a = 0, b = 5), 1:2)
  swapped <- list(
    named_normal(c(b = 5, a = 0), 2:1), list(b = dist_normal(5, 2), a = dist_normal(0, 1))
  )
  for (g in swapped) expect_identical(tv_distance(f, g), 0)
  by_function <- log_density(function(x) -(x[1] - 5)^2 / 8 - x[2]^2 / 2, c(b = -Inf, a = -Inf))
  expect_lt(separation_of(f, by_function, rbind(c(-1, 1), c(3, 7))), 1e-9)
  dirichlet <- function(...) dist_dirichlet(list(c(...)))
  expect_identical(tv_distance(dirichlet(a = 1, b = 9), dirichlet(b = 9, a = 1)), 0)
  moved <- named_normal(c(a = 1, b = 5), 1:2)
  expect_equal(log_range_of(f, moved, rbind(b = c(0, 10), a = c(0, 2))), 2)
  expect_refusal(tv_distance(f, named_normal(c(a = 0, c = 5))), "\"b\".*\"c\"")
  expect_equal(ddirichlet(c(b = 0.9, a = 0.1), c(a = 1, b = 9)), dbeta(0.9, 9, 1))
})

test_that("a kernel's mean and scale are matched by name", {
  fit <- function(...) withr::with_seed(1, quick_mixture(cars, dp_kernel_normal(...))$summaries)
  ordered <- fit(c(15, 40), scale = c(9, 100))
  expect_identical(fit(c(dist = 40, speed = 15), scale = c(dist = 100, speed = 9)), ordered)
  square <- matrix(c(100, 0, 0, 9), 2, dimnames = rep(list(c("dist", "speed")), 2))
  expect_identical(fit(c(15, 40), scale = square), ordered)
  expect_refusal(fit(c(a = 1, b = 2)), "`mean`.*speed")
})

test_that("the priors of a vector follow its indices or their own names", {
  set.seed(2)
  draws <- matrix(rnorm(11000, 0, 0.1), 1000, dimnames = list(NULL, sort(paste0("b[", 1:11, "]"))))
  changed <- function(draws, sd) {
    prior <- list(b = dist_normal(0, 5))
    prior_sensitivity(draws, list(b = sd), prior)$contributions$prior
  }
  expect_identical(changed(draws, dist_normal(0, replace(rep(5, 11), 2, 1))), "b[2]")
  colnames(draws)[1:2] <- c("b[age]", "b[sex]")
  by_name <- c(sex = dist_normal(0, 1), age = dist_normal(0, 5))
  expect_identical(changed(draws[, 1:2], by_name), "b[sex]")
})

test_that("a list of priors and a log density must cover the same variables", {
  set.seed(3)
  draws <- cbind(a = rnorm(1000, 0, 0.2), b = rnorm(1000, 0, 0.2))
  both <- list(a = dist_normal(0, 5), b = dist_normal(0, 1))
  of_a <- log_density(function(x) -x[["a"]]^2 / 2)
  expect_refusal(prior_sensitivity(draws, of_a, both), "only one of them covers \"b\"")
  expect_refusal(prior_sensitivity(draws, both, of_a), "only one of them covers \"b\"")
  expect_equal(
    summary(prior_sensitivity(draws, of_a, both["a"]))$tv,
    summary(prior_sensitivity(draws, list(a = dist_normal(0, 1)), both))$tv, tolerance = 1e-6
  )
})

check_loss <- function(residuals, prob, weights) sum(weights * residuals * (prob - (residuals < 0)))

test_that("each draw is rq() under its weights, which all the quantiles share", {
  skip_if_not_installed("quantreg")
  set.seed(1)
  n <- 1500
  data <- data.frame(x = rlnorm(n), z = rnorm(n), g = gl(3, 500), w = runif(n))
  data$y <- data$x + rt(n, 2) * (1 + data$x) + data$z
  x <- model.matrix(~ x + g, data)
  probs <- c(0.9, 0.03, 0.5)
  for (cluster in list(NULL, rep(1:300, each = 5))) {
    fit <- dp_rq(y ~ x + g + offset(z), data, probs, weights = w, cluster = cluster, draws = 19)
    expected <- each_draw(data$w * multipliers_of(fit, cluster = cluster), function(w) {
      c(sapply(probs, function(p) quantreg::rq.wfit(x, data$y - data$z, p, w)$coefficients))
    })
    expect_within(numbers(fit$draws), expected, 1e-8)
  }
  expect_identical(names(coef(fit))[c(2, 6)], c("x[0.9]", "x[0.03]"))
  expect_identical(c(tidy(fit)[6, 1:2]), list(term = "x", prob = 0.03))
})

test_that("ties and repeated rows reach the least loss, and equal coefficients stay equal", {
  skip_if_not_installed("quantreg")
  set.seed(2)
  data <- data.frame(a = gl(4, 1, 600), b = rbinom(600, 3, 0.5))
  data$y <- rpois(600, 1 + data$b / 4)
  x <- model.matrix(~ a + b, data)
  for (prob in c(0.2, 0.5, 0.8)) {
    fit <- dp_rq(y ~ a + b, data, prob, draws = 33)
    weights <- multipliers_of(fit)
    least <- each_draw(weights, function(w) {
      best <- suppressWarnings(quantreg::rq.wfit(x, data$y, prob, w))$coefficients
      check_loss(data$y - x %*% best, prob, w)
    })
    residuals <- data$y - tcrossprod(x, numbers(fit$draws))
    reached <- sapply(1:33, function(k) check_loss(residuals[, k], prob, weights[, k]))
    expect_digits(reached, least, 1e-9)
  }
  expect_true(all(numbers(dp_rq(y ~ a, data, draws = 200)$draws) %in% -2:2))
})

test_that("with no predictors the draws are a quantile's, under counts and under a prior", {
  set.seed(3)
  data <- data.frame(y = c(1, 3, 4, 8, 9, 15), n = c(2, 1, 30, 4, 0, 20))
  expect_same_law(
    dp_rq(y ~ 1, data, 0.6, counts = n)$draws,
    dp_draws(dp_posterior(data$y, counts = data$n), "quantile", probs = 0.6)
  )
  prior <- dp_prior(3, function(n) data.frame(y = rnorm(n, 10)))
  expect_same_law(
    dp_rq(y ~ 1, data, 0.7, prior)$draws,
    dp_draws(dp_posterior(data$y, dp_prior(3, dist_normal(10, 1))), "quantile", probs = 0.7)
  )
  fit <- dp_rq(dist ~ speed, cars, c(0.25, 0.75), draws = 200)
  expect_identical(unique(tidy(prior_sensitivity(fit, 50))$variable), names(coef(fit)))
})

test_that("the scale, the origin and a wild outlier of the response change nothing else", {
  slopes <- function(y) numbers(withr::with_seed(1, dp_rq(y ~ mtcars$wt, draws = 40))$draws)[, 2]
  plain <- slopes(mtcars$mpg)
  for (unit in c(1e-170, 1e170)) expect_equal(slopes(unit * mtcars$mpg) / unit, plain)
  expect_equal(slopes(mtcars$mpg + 1e9), plain, tolerance = 1e-5)
  expect_equal(slopes(replace(mtcars$mpg, 1, 1e14)), slopes(replace(mtcars$mpg, 1, 1e3)))
})

test_that("limits are infinite where the data do not reach, and join the quantiles", {
  set.seed(4)
  open <- function(...) unname(confint(dp_rq(..., draws = 200))[, 2] == Inf)
  expect_identical(open(precip[1:30] ~ 1, probs = c(0.5, 0.99)), c(FALSE, TRUE))
  expect_identical(open(mpg ~ wt + I(carb == 8), mtcars), c(FALSE, FALSE, TRUE))
  expect_identical(open(mpg ~ I(carb == 2), mtcars, cluster = mtcars$carb), c(FALSE, TRUE))
  expect_true(open(rep(0:1, c(95, 5)) ~ 1))

  data <- data.frame(x = runif(3000))
  data$y <- rnorm(3000) * (1 + data$x)
  fit <- dp_rq(y ~ x, data, c(0.4, 0.6), draws = 500)
  gap <- tidy(fit$draws[, "x[0.6]"] - fit$draws[, "x[0.4]"])
  expect_digits(diff(limits(gap)), 2 * qnorm(0.975) * gap$std.error, 0.01)
  expect_equal(limits(predict(fit, data.frame(x = 0))), c(confint(fit)[c(1, 3), ]))
  expect_identical(predict(fit, data.frame(x = c(0, NA)))$prob, c(0.4, 0.4, 0.6, 0.6))
  expect_equal(fitted(fit) + residuals(fit), cbind(data$y, data$y), ignore_attr = TRUE)
})

test_that("bad probabilities are refused", {
  for (probs in list(0, 1, c(0.5, 0.5), 50, NA, "0.5", NULL)) {
    expect_refusal(dp_rq(dist ~ speed, cars, probs), "`probs`")
  }
  expect_refusal(dp_rq(Species ~ Petal.Width, iris), "Species")
})

# Student's limits for each row of `contrasts`, straight from Bell and McCaffrey's matrices.
cr2_limits <- function(model, cluster, contrasts = diag(length(coef(model))), degrees = NULL) {
  root <- sqrt(model$weights %||% 1)
  x <- model.matrix(model) * root
  rest <- diag(nrow(x)) - x %*% solve(crossprod(x), t(x))
  t(apply(contrasts, 1, function(contrast) {
    pull <- x %*% solve(crossprod(x), contrast)
    pulls <- sapply(split(seq_len(nrow(x)), cluster), function(rows) {
      block <- eigen(rest[rows, rows, drop = FALSE], TRUE)
      powers <- ifelse(block$values > 1e-9, abs(block$values)^-0.5, 0)
      replace(0 * pull, rows, block$vectors %*% (powers * crossprod(block$vectors, pull[rows])))
    })
    g <- crossprod(pulls, rest %*% pulls)
    error <- sqrt(sum(crossprod(pulls, model$residuals * root)^2))
    degrees <- degrees %||% (sum(diag(g))^2 / sum(g^2))
    sum(contrast * coef(model)) + qt(c(0.025, 0.975), degrees) * error
  }))
}

limits_of <- function(fit, ...) unname(confint(fit, ...))

test_that("limits are Student's, with the HC2 or CR2 error and its degrees of freedom", {
  model <- lm(mpg ~ wt + hp, mtcars, weights = gear)
  expect_equal(limits_of(dp_lm(mpg ~ wt + hp, mtcars, weights = gear)), cr2_limits(model, 1:32))
  fit <- dp_lm(mpg ~ wt + hp, mtcars, weights = gear, cluster = carb)
  expect_equal(limits_of(fit), cr2_limits(model, mtcars$carb))
  rows <- model.matrix(model)[1:2, ]
  expect_equal(limits(predict(fit, mtcars[1:2, ])), c(cr2_limits(model, mtcars$carb, rows)))
  counts <- glm(breaks ~ wool + tension, poisson, warpbreaks, epsilon = 1e-14)
  fit <- dp_glm(breaks ~ wool + tension, poisson, warpbreaks)
  expect_equal(limits_of(fit), cr2_limits(counts, 1:54), tolerance = 1e-6)
  expect_equal(limits(predict(fit, warpbreaks[1, ], "response")), exp(limits_of(fit)[1, ]))
  odds <- glm(am ~ wt, binomial, mtcars, epsilon = 1e-14)
  fit <- dp_glm(am ~ wt, binomial, mtcars)
  expect_equal(limits_of(fit), cr2_limits(odds, 1:32, degrees = 30), tolerance = 1e-5)
})

test_that("large data, whose degrees of freedom are bounded, get the same limits to 0.2%", {
  set.seed(1)
  data <- data.frame(x = rnorm(2400), rare = 1:2400 <= 4, y = rnorm(2400), pair = 1:1200)
  model <- lm(y ~ x + rare, data)
  expect_digits(
    diff(t(limits_of(dp_lm(y ~ x + rare, data, cluster = pair, draws = 16)))),
    diff(t(cr2_limits(model, data$pair))), 2e-3
  )
})

test_that("a term that rests on one row or one cluster has infinite limits, and the rest do not", {
  open <- function(fit) unname(which(confint(fit)[, 2] == Inf))
  lone <- dp_lm(mpg ~ wt + I(carb == 8), mtcars)
  expect_identical(open(lone), 3L)
  expect_match(printed(lone), "cannot determine I.carb == 8.TRUE")
  expect_identical(which(predict(lone)$conf.high == Inf), which(mtcars$carb == 8))
  expect_false(dr_breakdown(lone, below = 100, variable = "I(carb == 8)TRUE")$holds)
  expect_identical(open(dp_lm(mpg ~ I(carb == 2), mtcars, cluster = carb)), 2L)
  expect_identical(open(dp_lm(mpg ~ wt, mtcars, cluster = rep(1, 32))), 1:2)
  expect_identical(open(dp_lm(I(2 * wt) ~ wt, mtcars)), 1:2)
  within <- dp_lm(mpg ~ wt + factor(carb), mtcars, cluster = carb)
  expect_equal(
    limits_of(within, "wt")[1, ], cr2_limits(lm(mpg ~ wt + factor(carb), mtcars), mtcars$carb)[2, ]
  )
})

test_that("a group whose responses are all equal is not taken as known", {
  arms <- data.frame(y = c(1, 0, 0), g = c("a", "a", "b"), n = c(30, 170, 10))
  ends <- confint(dp_lm(y ~ g, arms, counts = n), "gb")
  expect_true(ends[1] < 0 && ends[2] > 0 && all(is.finite(ends)))
  tied <- data.frame(y = c(precip[1:30], 40, 40), g = rep(1:2, c(30, 2)))
  expect_identical(unname(is.finite(confint(dp_lm(y ~ factor(g), tied))[, 2])), c(TRUE, FALSE))
})

test_that("a predicted mean stays within the family's range", {
  set.seed(2)
  risks <- dp_glm(low ~ lwt + smoke + ht, binomial("log"), MASS::birthwt, draws = 400)
  high <- predict(risks, data.frame(lwt = 100, smoke = 1, ht = 1), "response")
  expect_true(high$conf.low < high$estimate && high$estimate <= 1 && high$conf.high == 1)
  ozone <- dp_glm(Ozone ~ Temp, Gamma, airquality, draws = 400)
  far <- predict(ozone, data.frame(Temp = c(97, 100, 105)), "response")
  expect_true(all(far$conf.low > 0 & far$conf.low <= far$estimate & far$estimate <= far$conf.high))
  expect_false(is.unsorted(far$estimate))
})

test_that("a difference among the stacked draws of several fits has limits from them all", {
  set.seed(1)
  rows <- data.frame(a = rnorm(200), b = rnorm(200), noise = rnorm(200))
  copies <- lapply(c(0, 10), function(slope) transform(rows, y = slope * a + noise))
  fits <- list(
    function(copy) posterior::as_draws(dp_lm(y ~ 0 + a + b, copy, draws = 1000)),
    function(copy) dp_draws(dp_posterior(with(copy, cbind(ay = a * y, b))), "mean", draws = 1000)
  )
  for (fit in fits) {
    each <- lapply(copies, fit)
    pooled <- do.call(rbind, each)
    found <- confint(pooled[, 1] - pooled[, 2])
    # The copies are far apart, so each tail of 2.5% is one of 5% in a single copy.
    own <- lapply(each, function(draws) summary(draws[, 1] - draws[, 2], level = 0.9))
    expect_lt(abs(found[1] - own[[1]]$conf.low), own[[1]]$std.error)
    expect_lt(abs(found[2] - own[[2]]$conf.high), own[[2]]$std.error)
  }
})

test_that("a difference among selected draws has the limits of the selection", {
  set.seed(2)
  draws <- posterior::as_draws(dp_lm(mpg ~ wt + qsec, mtcars))
  gap <- function(draws) draws[, "wt"] - draws[, "qsec"]
  high <- as.vector(gap(draws)) > mean(gap(draws))
  whole <- tidy(gap(draws))
  expect_within(confint(gap(draws[high, ])), confint(gap(draws)[high, ]), whole$std.error / 2)
  expect_equal(limits(tidy(gap(posterior::thin_draws(draws, 2)))), limits(whole))
})

test_that("rows of weight 0 add no degrees of freedom, and no clusters", {
  data <- transform(MASS::birthwt, w = as.double(age > 27))
  padded <- dp_glm(low ~ smoke + lwt, binomial, data, weights = w, draws = 16)
  alone <- update(padded, subset = w > 0)
  expect_equal(confint(padded), confint(alone))
  expect_equal(confint(dp_contrast(padded, "smoke")), confint(dp_contrast(alone, "smoke")))
  clustered <- dp_lm(bwt ~ lwt, data, weights = w, cluster = age, draws = 16)
  expect_identical(glance(clustered)$n.clusters, length(unique(data$age[data$w > 0])))
})

test_that("with one cluster, the conditional law is the conjugate regression's", {
  set.seed(1)
  data <- data.frame(y = rnorm(15), a = rnorm(15), b = rnorm(15))
  data$y <- data$y + data$a - data$b / 2
  fit <- dp_mixture(y ~ a + b, data, dp_kernel_normal(0, 1, 5, 2), 1e-50, draws = 250, thin = 1)
  centre <- colSums(data) / 16
  scale <- diag(2, 3) + crossprod(as.matrix(data)) - 16 * tcrossprod(centre)
  student <- function(x, df = 20 - (2 - length(x))) {
    given <- names(x)
    inverse <- solve(scale[given, given, drop = FALSE])
    gap <- x - centre[given]
    left <- scale[1, 1] - scale[1, given] %*% inverse %*% scale[given, 1]
    list(
      centre = drop(centre[[1]] + scale[1, given] %*% inverse %*% gap), df = df,
      spread = drop(sqrt(left * (1 + 1 / 16 + gap %*% inverse %*% gap) / df))
    )
  }
  new <- data.frame(y = 0.7, a = c(1, -1), b = c(0.5, NA))
  laws <- vctrs::vec_rbind(
    as.data.frame(student(c(a = 1, b = 0.5))), as.data.frame(student(c(a = -1)))
  )
  z <- (0.7 - laws$centre) / laws$spread
  exact <- list(
    density = dt(z, laws$df) / laws$spread, cdf = pt(z, laws$df), survival = pt(-z, laws$df),
    mean = laws$centre, quantile = laws$centre
  )
  for (type in names(exact)) {
    found <- predict(fit, new, type)
    expect_within(found$estimate, exact[[type]], 5 * found$std.error / sqrt(1000))
  }
})

test_that("in each draw, the quantile inverts the cdf, whose slope is the density", {
  set.seed(2)
  spending <- data.frame(x = runif(200), y = rlnorm(200) * rbinom(200, 1, 0.7))
  for (data in list(setNames(MASS::mcycle, c("x", "y")), spending)) {
    fit <- suppressWarnings(dp_mixture(y ~ x, data, chains = 1, draws = 1))
    new <- data.frame(x = seq(min(data$x), max(data$x), length.out = 21))
    for (p in c(0.001, 0.4, 0.5, 0.97)) {
      new$y <- predict(fit, new, "quantile", probs = p)$estimate
      cdf <- function(shift) predict(fit, transform(new, y = y + shift), "cdf")$estimate
      spread <- new$y != 0
      expect_true(all(cdf(0)[!spread] >= p))
      if (!any(spread)) next
      expect_within(cdf(0)[spread], p, 1e-5)
      step <- 1e-6 * abs(new$y)
      expect_digits(
        ((cdf(step) - cdf(-step)) / 2 / step)[spread], predict(fit, new)$estimate[spread], 1e-4
      )
    }
    each <- predict(fit, new[5, ], "quantile", probs = ppoints(4000))$estimate
    expect_within(predict(fit, new[5, ], "mean")$estimate, mean(each), 0.02 * sd(each))
  }
})

test_that("quantile curves and their bands follow a law that changes with a predictor", {
  skip_on_cran()
  set.seed(3)
  grid <- data.frame(x = c(-1, 0, 1))
  truth <- c(t(sin(2 * grid$x) + outer(exp(grid$x / 2) / 2, qnorm(c(0.1, 0.5, 0.9)))))
  covered <- replicate(30, {
    x <- rnorm(300)
    y <- rnorm(300, sin(2 * x), exp(x / 2) / 2)
    fit <- quick_mixture(y ~ x)
    found <- predict(fit, grid, "quantile", probs = c(0.1, 0.5, 0.9))
    mean(found$conf.low < truth & truth < found$conf.high)
  })
  expect_gt(mean(covered), 0.95 - 5 * sd(covered) / sqrt(30))
})

test_that("a censored response gives curves that may cross, and a factor's groups their own", {
  set.seed(4)
  arm <- gl(2, 400)
  time <- rlnorm(800, 1, c(0.3, 1.2)[arm])
  end <- rexp(800, 0.1)
  fit <- quick_mixture(survival::Surv(pmin(time, end), time < end) ~ arm)
  found <- predict(fit, data.frame(arm = gl(2, 1)), "survival", times = c(0, 1.5, 5))
  expect_identical(names(found)[1:3], c("row", "time", "estimate"))
  exact <- plnorm(found$time, 1, c(0.3, 1.2)[found$row], lower.tail = FALSE)
  expect_within(found$estimate, exact, 5 * found$std.error + 1e-12)
  expect_gt(min(simulate(fit, 500)[[1]]), 0)
  expect_identical(nlevels(factor(ggplot2::layer_data(plot(fit))$colour)), 2L)
  expect_refusal(dp_mixture(survival::Surv(time - 1) ~ arm), "positive")
})

test_that("a factor gives class probabilities, and a count its own law", {
  set.seed(5)
  fit <- quick_mixture(Species ~ log(Petal.Length) + Petal.Width, data = iris)
  found <- predict(fit, iris[c(1, 60, 145), 3:4])
  expect_equal(unname(c(tapply(found$estimate, found$row, sum))), rep(1, 3))
  expect_identical(as.character(found$category[found$estimate > 0.8]), levels(iris$Species))
  expect_equal(predict(fit, iris[60, ])$estimate, found$estimate[5])
  expect_equal(max(ggplot2::layer_data(plot(fit), 2)$x), log(6.9), tolerance = 0.02)

  fit <- quick_mixture(
    count ~ spray, data = InsectSprays, kernel = list(count = dp_kernel_poisson())
  )
  new <- data.frame(spray = "C")
  masses <- predict(fit, new, times = 0:400)$estimate
  expect_equal(predict(fit, new, "cdf", times = 0:5)$estimate, cumsum(masses)[1:6])
  expect_equal(predict(fit, new)$estimate, sum(masses * 0:400), tolerance = 1e-3)
  expect_within(predict(fit, new, "quantile")$estimate, sum(cumsum(masses) < 0.5), 0.6)
  expect_mean(simulate(fit, 4000, newdata = new)$count, sum(masses * 0:400))
})

test_that("the score of a formula is that of refits without each row", {
  skip_if_not_installed("loo")
  set.seed(6)
  data <- cars[seq(1, 50, 4), ]
  kernel <- dp_kernel_normal(c(40, 15), 1, 8, c(2000, 100))
  fit <- function(rows) dp_mixture(dist ~ speed, rows, kernel, 1)
  refits <- vapply(2:12, function(i) predict(fit(data[-i, ]), data[i, ], "log_density")$estimate, 0)
  found <- suppressWarnings(loo::loo(fit(data)))$pointwise
  expect_identical(rownames(found), rownames(data))
  expect_within(found[2:12, "elpd_loo"], refits, 5 * 2 * found[2:12, "mcse_elpd_loo"] + 0.02)
})

test_that("formulas are read as lm() reads them, and misuse is refused", {
  set.seed(7)
  fit <- quick_mixture(Ozone ~ . - Day - Month, data = airquality)
  expect_named(fit$data$frame, names(airquality)[1:4])
  expect_identical(nrow(predict(fit, type = "mean")), 153L)
  expect_identical(
    nrow(suppressWarnings(dp_mixture(dist ~ speed, cars, draws = 9, subset = speed > 9))$labels),
    44L
  )
  expect_refusal(predict(fit, airquality[2:3], "mean"), "Temp")
  expect_refusal(predict(fit, airquality[-1], "cdf"), "times.*Ozone")
  expect_refusal(predict(fit, type = "quantile", probs = 1), "probs")
  expect_refusal(predict(fit, probs = 0.9), "probs")
  expect_refusal(dp_mixture(dist ~ poly(speed, 2), cars), "single column")
  expect_refusal(dp_mixture(dist ~ speed + offset(speed), cars), "offset")
  expect_refusal(predict(quick_mixture(mpg ~ am, data = mtcars), data.frame(am = 0.5)), "am = 0.5")
})

test_that("a predictor of few values, or a factor of many, gives its groups' own means", {
  set.seed(8)
  nottingham <- data.frame(y = c(nottem), x = factor(cycle(nottem)))
  for (data in list(
    setNames(ToothGrowth[-2], c("y", "x")), setNames(ChickWeight[1:2], c("y", "x")), nottingham
  )) {
    found <- predict(quick_mixture(y ~ x, data = data), data.frame(x = sort(unique(data$x))))
    errors <- tapply(data$y, data$x, function(y) sd(y) / sqrt(length(y)))
    expect_within(found$estimate, c(tapply(data$y, data$x, mean)), 3 * errors)
    expect_lt(max(found$std.error / errors), 2.5)
  }
})

test_that("a response of two values follows a probit regression among irrelevant predictors", {
  set.seed(9)
  data <- data.frame(matrix(rnorm(3000), 500))
  data$y <- rbinom(500, 1, pnorm(data$X1))
  new <- data.frame(X1 = -2:2, X2 = 0, X3 = 0, X4 = 0, X5 = NA, X6 = 0)
  fit <- quick_mixture(y ~ ., data = data)
  expect_identical(nrow(ggplot2::layer_data(plot(fit), 2)), 200L)
  found <- predict(fit, new)
  expect_within(found$estimate, pnorm(-2:2), 3 * found$std.error)
  expect_lt(max(found$std.error), 0.06)
})

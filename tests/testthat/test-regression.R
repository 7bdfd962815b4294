# The weights that a regression on `n` rows draws from the same seed.
row_weights <- function(n, draws, seed = 1) {
  job <- new_job(new_host(1), dp_posterior(seq_len(n)), draws, 1e-8)
  below <- withr::with_seed(seed, draw_features(job, "at_most", 1L, threshold = 0:n))
  below[, -1] - below[, -(n + 1)]
}

test_that("for given weights each draw is the weighted fit, for every family and link", {
  set.seed(1)
  n <- 300
  data <- data.frame(x = runif(n), g = gl(3, 100), w = runif(n, 0.5, 2), o = runif(n) / 10)
  data <- transform(
    data, p = rbinom(n, 1, 0.25 + x / 4), k = rpois(n, 6 + 3 * x), z = rgamma(n, 8, 3 - x)
  )
  weights <- row_weights(n, 19)
  cases <- list(
    z = lapply(c("identity", "log", "inverse"), gaussian),
    z = lapply(c("inverse", "log", "identity"), Gamma),
    p = lapply(c("logit", "probit", "cloglog", "cauchit"), quasibinomial),
    k = lapply(c("log", "sqrt", "identity"), quasipoisson)
  )
  for (i in seq_along(cases)) {
    formula <- reformulate(c("poly(x, 2)", "g", "offset(o)"), names(cases)[i])
    for (family in cases[[i]]) {
      fit <- withr::with_seed(1, dp_glm(formula, family, data, weights = w, draws = 19))
      for (draw in c(1, 19)) {
        data$both <- data$w * weights[draw, ] * n
        expected <- glm(
          formula, family, data, weights = both, control = list(epsilon = 1e-15, maxit = 99)
        )
        expect_equal(numbers(fit$draws)[draw, ], unname(coef(expected)), tolerance = 1e-6)
      }
    }
  }
})

test_that("an ill-conditioned design is as accurate as lm()", {
  draws <- numbers(withr::with_seed(1, dp_lm(Employed ~ ., longley, draws = 20))$draws)
  x <- model.matrix(Employed ~ ., longley)
  expected <- each_draw(t(row_weights(16, 20)), function(w) coef(lm.wfit(x, longley$Employed, w)))
  expect_digits(draws, expected, 1e-9)
  for (unit in c(1e-9, 1e9)) {
    fit <- function(unit) {
      withr::with_seed(1, coef(dp_glm(I(unit * mpg) ~ wt, gaussian("log"), mtcars, draws = 20)))
    }
    expect_equal(fit(unit), fit(1) + c(log(unit), 0), tolerance = 1e-7)
  }
})

test_that("standard deviations approach the sandwich ones, with and without clusters", {
  set.seed(2)
  n <- 20000
  data <- data.frame(id = sample(2000, n, TRUE), x = runif(n))
  data$y <- data$x + rnorm(2000)[data$id] + rnorm(n) * data$x
  close_to <- function(fit, covariance) {
    expect_within(sqrt(diag(vcov(fit)) / diag(covariance)), 1, 5 / sqrt(2 * 4000))
  }
  close_to(dp_lm(y ~ x, data), sandwich::vcovHC(lm(y ~ x, data), "HC0"))
  close_to(
    dp_lm(y ~ x, data, cluster = id),
    sandwich::vcovCL(lm(y ~ x, data), data$id, "HC0", cadjust = FALSE)
  )
  logistic <- glm(y > 0 ~ x, binomial, data)
  close_to(
    dp_glm(y > 0 ~ x, "binomial", data, cluster = ~id),
    sandwich::vcovCL(logistic, data$id, "HC0", cadjust = FALSE)
  )
})

test_that("a prior adds its rows, and cures separation", {
  set.seed(3)
  prior <- dp_prior(3, function(n) data.frame(y = rnorm(n, 10)))
  means <- dp_lm(y ~ 1, data.frame(y = 1:5), prior, draws = 20000)$draws
  exact <- dp_mean(dp_posterior(1:5, dp_prior(3, dist_normal(10, 1))), 0.5)
  expect_rate(means < exact$conf.low, 0.25)
  expect_rate(means > exact$conf.high, 0.25)

  data <- data.frame(x = 1:10, y = factor(rep(c("no", "yes"), each = 5)))
  expect_refusal(dp_glm(y ~ x, binomial, data), "separated.*x")
  expect_refusal(
    dp_glm(k ~ g, poisson, data.frame(k = c(0, 0, 2, 3), g = c("b", "b", "a", "a"))),
    "separated.*gb"
  )
  coins <- dp_prior(5, function(n) {
    data.frame(x = runif(n, 1, 10), y = sample(c("yes", "no"), n, TRUE))
  })
  cured <- dp_glm(y ~ x, binomial, data, coins, draws = 500)
  expect_length(cured$failed, 0)
  expect_gt(coef(cured)[["x"]], 0)
})

test_that("formulas behave as in glm()", {
  data <- transform(esoph, n = ncases + ncontrols)
  columns <- withr::with_seed(1, dp_glm(cbind(ncases, ncontrols) ~ alcgp, binomial, data))
  shares <- withr::with_seed(1, dp_glm(ncases / n ~ alcgp, binomial, data, weights = n))
  expect_equal(coef(columns), coef(shares))
  summer <- dp_lm(
    Ozone ~ Wind * factor(Month), airquality, subset = Month > 6, na.action = na.exclude
  )
  expect_named(
    coef(summer), names(coef(lm(Ozone ~ Wind * factor(Month), airquality, subset = Month > 6)))
  )
  expect_match(printed(summer), "81 rows.*11 rows with missing")
  expect_identical(is.na(predict(summer)$estimate), is.na(airquality$Ozone[airquality$Month > 6]))

  aliased <- dp_lm(mpg ~ wt + I(2 * wt) + hp, mtcars)
  expect_identical(is.na(coef(aliased)), is.na(coef(lm(mpg ~ wt + I(2 * wt) + hp, mtcars))))
  expect_identical(which(is.na(tidy(aliased)$estimate)), 3L)
  twins <- dp_lm(mpg ~ wt + twin, transform(mtcars, twin = wt))
  expect_identical(
    is.na(predict(twins, data.frame(wt = 3, twin = c(3, 4, NA)))$estimate), c(FALSE, TRUE, TRUE)
  )
})

test_that("predictions, intervals and robustness come from the draws", {
  fit <- dp_glm(
    breaks ~ poly(as.integer(tension), 2) + wool, poisson, warpbreaks,
    offset = log(as.integer(wool))
  )
  new <- warpbreaks[c(1, 54), ]
  x <- model.matrix(~ poly(as.integer(tension), 2) + wool, warpbreaks)[54, ]
  means <- 2 * exp(numbers(posterior::as_draws(fit)) %*% x)
  expect_equal(
    unlist(predict(fit, new, "response", limits = "posterior")[2, ], use.names = FALSE),
    c(mean(means), sd(means), quantile(means, c(0.025, 0.975), names = FALSE))
  )
  expect_equal(as.vector(confint(fit, "woolB", 0.9)), limits(tidy(fit, conf.level = 0.9)[4, ]))
  expect_equal(dr_range(fit, 0)$estimate, unname(coef(fit)))
  expect_true(dr_breakdown(fit, below = 0, variable = "woolB")$holds)
  expect_equal(ggplot2::layer_data(plot(fit), 2)$x, unname(coef(fit)))
  expect_refusal(predict(fit, data.frame(tension = 1, wool = factor("C"))), "levels")
})

test_that("draws that do not converge are reported, and bad input is refused", {
  set.seed(4)
  edge <- data.frame(x = 0:11, y = c(0, 1, 3, 2, 5, 3, 2, 6, 4, 5, 7, 4))
  expect_warning(fit <- dp_glm(y ~ x, poisson("identity"), edge, draws = 400), "did not converge")
  expect_identical(nrow(fit$draws) + length(fit$failed), 400L)
  expect_match(printed(fit), "did not converge")
  expect_refusal(dp_lm(Species ~ ., iris), "Species.*setosa")
  expect_refusal(dp_lm(mpg ~ log(am), mtcars), "log.am.*Inf")
  expect_refusal(dp_lm(mpg ~ wt, mtcars, weights = -am), "negative")
  expect_refusal(dp_lm(mpg ~ wt, mtcars, weights = cbind(hp, am)), "`weights` must be a single")
  expect_refusal(dp_glm(mpg ~ wt, binomial, mtcars), "suit the family")
  expect_refusal(dp_glm(mpg ~ wt, inverse.gaussian, mtcars), "`family`")
  expect_refusal(dp_lm(mpg ~ wt, mtcars, dp_prior(1, dist_normal(0, 1))), "function giving rows")
})

test_that("the scale of the weights or of the counts decides nothing", {
  fit <- function(formula, family = gaussian, weight = 1) {
    data <- transform(mtcars, weight = weight)
    withr::with_seed(1, tidy(dp_glm(formula, family, data, weights = weight, draws = 50))[-1])
  }
  for (unit in c(1e-9, 1e9)) {
    expect_equal(fit(am ~ wt, binomial, unit), fit(am ~ wt, binomial), ignore_attr = TRUE)
    scaled <- fit(I(unit * carb) ~ wt, quasipoisson)
    expect_equal(scaled[2, ], fit(carb ~ wt, quasipoisson)[2, ], tolerance = 1e-6)
  }
  for (unit in c(1e-170, 1e170)) {
    expect_equal(fit(I(unit * mpg) ~ wt) / unit, fit(mpg ~ wt), ignore_attr = TRUE)
  }
})

test_that("a log-binomial fit needs no start, and stops at a probability of 1", {
  weights <- row_weights(32, 19)
  draws <- numbers(withr::with_seed(1, dp_glm(am ~ wt, binomial("log"), mtcars, draws = 19))$draws)
  x <- cbind(1, mtcars$wt)
  for (draw in c(1, 7, 19)) {
    loss <- function(b) -sum(weights[draw, ] * dbinom(mtcars$am, 1, exp(x %*% b), log = TRUE))
    # The best line through each intercept that keeps the lightest car's probability within 1.
    along <- function(top) optimize(function(b) loss(c(top - 1.513 * b, b)), c(-5, 0), tol = 1e-10)
    top <- optimize(function(top) along(top)$objective, c(-2, 0), tol = 1e-10)$minimum
    expect_within(draws[draw, ], c(top, 0) + c(-1.513, 1) * along(top)$minimum, 1e-5)
  }
  formula <- low ~ smoke + factor(race)
  inside <- dp_glm(formula, binomial("log"), MASS::birthwt)
  peer <- glm(formula, binomial("log"), MASS::birthwt, start = c(-1, 0, 0, 0), epsilon = 1e-14)
  expect_equal(rowMeans(confint(inside)), coef(peer), tolerance = 1e-5)
})

test_that("counts give what the individuals would", {
  set.seed(5)
  table <- as.data.frame(UCBAdmissions)
  people <- table[rep(1:24, table$Freq), ]
  formula <- Admit ~ Gender + Dept
  counted <- dp_glm(formula, binomial, table, counts = Freq)
  expanded <- dp_glm(formula, binomial, people, draws = 2000)
  expect_same_law(counted$draws[, 2], expanded$draws[, 2])
  expect_equal(confint(counted), confint(expanded), tolerance = 1e-4)
  expect_match(printed(counted), "24 rows of 4,526 observations")
  expect_match(printed(dp_glm(formula, binomial, table, weights = Freq)), "give them as `counts`")

  twice <- cars[rep(1:50, 1:50 %% 3), ]
  expect_equal(
    confint(dp_lm(dist ~ speed, cars, counts = 1:50 %% 3)), confint(dp_lm(dist ~ speed, twice))
  )
  expect_equal(
    confint(dp_lm(dist ~ speed, cars, counts = 1:50 %% 3, cluster = speed)),
    confint(dp_lm(dist ~ speed, twice, cluster = speed))
  )

  arms <- data.frame(yes = c(30, 36), no = c(70, 64), x = 0:1)
  fit <- function(...) withr::with_seed(1, dp_glm(..., binomial, arms))
  expect_match(printed(fit(cbind(yes, no) ~ x)), "cannot determine.*counts = \"trials\"")
  trials <- withr::with_seed(1, dp_glm(cbind(yes, no) ~ x, binomial, arms, counts = "trials"))
  expect_same_law(trials$draws[, 2], qlogis(rbeta(1e5, 36, 64)) - qlogis(rbeta(1e5, 30, 70)))
  shares <- withr::with_seed(1, dp_glm(yes / 100 ~ x, binomial, arms, counts = yes + no))
  expect_equal(tidy(shares), tidy(trials))
  expect_refusal(dp_glm(cbind(yes, no) ~ x, binomial, arms, counts = 1:2), "must be \"trials\"")
  expect_refusal(dp_glm(yes / 100 ~ x, binomial, arms, counts = 1:2), "whole number of successes")
  expect_refusal(dp_lm(dist ~ speed, cars, counts = speed / 2), "whole")
})

every_kind <- function() {
  set.seed(1)
  data <- replace(mtcars, "gear", list(factor(mtcars$gear)))
  list(
    lm = dp_lm(mpg ~ gear + log(hp), data, cluster = ~carb, draws = 200),
    glm = dp_glm(carb ~ gear + log(hp), poisson, data, draws = 200),
    cox = dp_coxph(Surv(qsec, carb != 3) ~ gear + log(hp) + strata(mpg > 18), data, draws = 200),
    rq = dp_rq(mpg ~ gear + log(hp), data, draws = 200)
  )
}

grid_of <- function() {
  data.frame(gear = factor(3:5), hp = mean(mtcars$hp), mpg = 20)
}

test_that("emmeans gives the robust limits of predict(), and the draws under a prior", {
  skip_if_not_installed("emmeans")
  fits <- every_kind()
  for (fit in fits) {
    means <- emmeans::emmeans(fit, "gear")
    ends <- function(table) unlist(as.data.frame(table)[, ncol(table) - 1:0], use.names = FALSE)
    expected <- limits(predict(fit, grid_of(), "response"))
    expect_equal(ends(confint(means, type = "response")), expected)
    gaps <- confint(emmeans::contrast(means, "trt.vs.ctrl"), adjust = "none")
    expect_equal(ends(gaps), c(confint(fit, c("gear4", "gear5"))))
  }
  several <- update(fits$rq, data = transform(mtcars, gear = factor(gear)), probs = c(0.4, 0.6))
  means <- emmeans::emmeans(several, ~ gear | prob)
  expect_equal(ends(confint(means)), limits(predict(several, grid_of())))

  prior <- dp_prior(5, dp_posterior(cars))
  for (means in list(
    emmeans::emmeans(fit <- dp_lm(dist ~ speed, cars, prior, draws = 99), ~1),
    emmeans::emmeans(fit <- dp_lm(dist ~ speed, cars, draws = 99), ~1, limits = "posterior")
  )) {
    expect_identical(dim(means@post.beta), c(99L, 2L))
  }
  expect_equal(summary(means)$emmean, median(numbers(fit$draws) %*% c(1, 15.4)))

  claims <- function(fitter) {
    fit <- fitter(Claims ~ Age, poisson, MASS::Insurance, offset = log(Holders))
    summary(emmeans::emmeans(fit, "Age"))$emmean
  }
  expect_equal(claims(dp_glm), claims(glm))
  logged <- emmeans::emmeans(dp_lm(log(dist) ~ speed, cars, draws = 5), ~1, type = "response")
  expect_equal(summary(logged)$response, exp(mean(log(cars$dist))))

  gaps <- dp_lm(mpg ~ factor(cyl) * factor(gear), mtcars, draws = 20)
  cells <- as.data.frame(confint(emmeans::emmeans(gaps, ~ cyl * gear)))
  counts <- c(table(mtcars$cyl, mtcars$gear))
  expect_identical(is.na(cells$emmean), counts == 0)
  expect_identical(which(cells$upper.CL == Inf), which(counts == 1))
})

test_that("linearHypothesis() rejects just where the limits do", {
  skip_if_not_installed("car")
  for (fit in every_kind()) {
    end <- confint(fit, "gear4")[2]
    rows <- rbind(as.double(names(coef(fit)) == "gear4"))
    expect_equal(car::linearHypothesis(fit, rows, end)[2, "Pr(>F)"], 0.05)
    expect_equal(car::linearHypothesis(fit, "gear4", end)[2, "Pr(>F)"], 0.05)
  }
  expect_identical(car::linearHypothesis(fit, c("gear4 = 0", "gear5 = 0"))$Df[2], 2)
  lone <- dp_lm(mpg ~ wt + I(carb == 8), mtcars, draws = 5)
  expect_refusal(car::linearHypothesis(lone, c(0, 0, 1)), "too few rows")
  fit <- dp_lm(dist ~ speed, cars, dp_prior(5, dp_posterior(cars)), draws = 99)
  expect_equal(car::linearHypothesis(fit, "speed")$Chisq[2], coef(fit)[[2]]^2 / vcov(fit)[2, 2])
})

test_that("marginaleffects has the centre and errors of the robust limits", {
  skip_if_not_installed("marginaleffects")
  fits <- every_kind()
  for (fit in fits) {
    found <- marginaleffects::avg_comparisons(fit, variables = "gear", type = "link")
    students <- lapply(allowances_of(fit$draws[, c("gear4", "gear5")]), `[[`, "student")
    expect_equal(found$estimate, sapply(students, `[[`, "centre"))
    expect_equal(found$std.error, sapply(students, `[[`, "error"), tolerance = 1e-4)
    tested <- marginaleffects::hypotheses(fit, "gear4 = 0")
    expect_equal(tested$std.error, students[[1]]$error, tolerance = 1e-4)
  }
  expect_equal(
    marginaleffects::avg_comparisons(fits$glm, variables = "gear")$estimate,
    unname(rowMeans(confint(dp_contrast(fits$glm, "gear")))), tolerance = 1e-6
  )
  expect_identical(marginaleffects::avg_slopes(fits$lm)$term, c("gear", "gear", "hp"))
  several <- dp_rq(dist ~ speed, cars, c(0.25, 0.75), draws = 50)
  expect_equal(
    marginaleffects::avg_slopes(several)$estimate, unname(coef(several)[c(2, 4)]), tolerance = 1e-6
  )
  lone <- dp_lm(mpg ~ wt + rare, transform(mtcars, rare = carb == 8), draws = 5)
  errors <- marginaleffects::avg_slopes(lone)$std.error
  expect_true(errors[1] > 1000 && errors[2] < 1)
})

test_that("modelsummary shows the robust limits and the number of rows", {
  skip_if_not_installed("modelsummary")
  fits <- every_kind()
  table <- modelsummary::modelsummary(fits, "data.frame", statistic = "conf.int")
  for (name in names(fits)) {
    ends <- confint(fits[[name]], "gear4")
    expect_true(sprintf("[%.3f, %.3f]", ends[1], ends[2]) %in% table[[name]])
    expect_identical(table[[name]][table$term == "Num.Obs."], "32")
  }
  several <- dp_rq(dist ~ speed, cars, c(0.25, 0.75), draws = 50)
  wide <- modelsummary::modelsummary(several, "data.frame", shape = term ~ model + prob)
  expect_identical(unlist(wide[3, 4:5], use.names = FALSE), sprintf("%.3f", coef(several)[c(2, 4)]))
})

test_that("marginaleffects takes a fit's weights and counts, and warns without them", {
  skip_if_not_installed("marginaleffects")
  skip_if_not_installed("survey")
  fits <- list(
    dp_lm(mpg ~ wt, survey::svydesign(~1, weights = ~hp, data = mtcars), draws = 5),
    dp_lm(mpg ~ wt, mtcars, weights = hp, draws = 5),
    dp_lm(mpg ~ wt, mtcars, counts = hp, draws = 5)
  )
  for (fit in fits) {
    for (wts in list(TRUE, "(weights)")) {
      expect_no_warning(found <- marginaleffects::avg_predictions(fit, wts = wts))
      expect_equal(found$estimate, weighted.mean(mtcars$mpg, mtcars$hp))
    }
    expect_warning(marginaleffects::avg_predictions(fit), "wts = TRUE")
    expect_identical(marginaleffects::avg_slopes(fit, wts = TRUE)$term, "wt")
    expect_no_warning(marginaleffects::predictions(fit, newdata = "mean"))
  }
  expect_no_warning(marginaleffects::avg_predictions(dp_lm(mpg ~ wt, mtcars, draws = 5)))
})

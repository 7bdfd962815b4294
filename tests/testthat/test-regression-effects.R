births <- function() {
  cbind(MASS::birthwt, w = 1 + MASS::birthwt$ftv / 2)
}

# The average of predict() over `data`, with `variable` at each of `values`.
standardised <- function(model, data, weights, variable, values) {
  vapply(values, function(value) {
    data[[variable]][] <- value
    stats::weighted.mean(predict(model, data, type = "response"), weights)
  }, double(1), USE.NAMES = FALSE)
}

test_that("each draw is the average of glm()'s predictions under the weights of that fit", {
  set.seed(1)
  data <- births()
  formula <- low ~ smoke * log(lwt) + factor(race) + I(age * smoke) + offset(ftv / 10)
  for (link in c("logit", "cloglog")) {
    fit <- dp_glm(formula, binomial(link), data, weights = w, draws = 19)
    means <- each_draw(data$w * multipliers_of(fit), function(w) {
      data$w <- w
      peer <- glm(formula, quasibinomial(link), data, weights = w, epsilon = 1e-15, maxit = 99)
      c(
        standardised(peer, data, w, "smoke", 0:1), standardised(peer, data, w, "race", 1:3),
        standardised(peer, data, w, "lwt", c(100, 150))
      )
    })
    odds <- means / (1 - means)
    expect_within(dp_contrast(fit, "smoke"), means[, 2] - means[, 1], 1e-6)
    expect_within(dp_contrast(fit, "smoke", "odds_ratio", 1), odds[, 1] / odds[, 2], 1e-6)
    pairs <- dp_contrast(fit, variable = "race", type = "ratio", reference = "all")
    expect_within(pairs, means[, c(4, 5, 5)] / means[, c(3, 3, 4)], 1e-6)
    expect_identical(colnames(pairs), c("mean[2 / 1]", "mean[3 / 1]", "mean[3 / 2]"))
    expect_within(dp_contrast(fit, "lwt", values = c(100, 150)), means[, 7] - means[, 6], 1e-6)
  }
})

test_that("the effect of smoking on birth weight has its reference value", {
  set.seed(2)
  effect <- dp_contrast(dp_lm(bwt ~ factor(race) * smoke, MASS::birthwt), "smoke")
  expect_within(mean(confint(effect)), -374.7248, 5e-5)
  expect_mean(effect, -374.7248)
  expect_true(dr_breakdown(effect, below = 0)$holds)
})

test_that("with no interaction a linear effect is its coefficient, limits and prior included", {
  set.seed(3)
  data <- transform(births(), age = replace(age, 1:5, NA), smoke = c("no", "yes")[smoke + 1])
  earlier <- dp_prior(20, dp_posterior(data[101:189, c("bwt", "smoke", "age")]))
  for (fit in list(
    dp_lm(bwt ~ smoke + poly(lwt, 2) + log(age), data, subset = ui == 0, cluster = ftv, draws = 50),
    dp_lm(bwt ~ smoke + age + I(2 * age), data, counts = ftv, draws = 50),
    dp_lm(bwt ~ smoke + log(age), data, earlier, draws = 50)
  )) {
    effect <- dp_contrast(fit, "smoke")
    expect_equal(numbers(effect), numbers(fit$draws[, 2]))
    expect_equal(confint(effect), confint(fit, 2), ignore_attr = TRUE, tolerance = 1e-6)
  }
  expect_identical(nrow(dp_contrast(fit, "smoke", draws = 7)), 7L)
  rates <- dp_glm(breaks ~ wool + tension, poisson, warpbreaks)
  expect_digits(confint(dp_contrast(rates, "wool", "ratio")), exp(confint(rates, 2)), 1e-3)
})

test_that("a saturated model gives the groups' own contrast, and counts are individuals", {
  set.seed(4)
  table <- as.data.frame(UCBAdmissions)
  fit <- dp_glm(Admit ~ Gender, binomial, table, counts = Freq)
  expect_same_law(dp_contrast(fit, "Gender"), rbeta(1e5, 1278, 557) - rbeta(1e5, 1493, 1198))
  ends <- function(...) {
    confint(dp_contrast(dp_glm(Admit ~ Gender * Dept, binomial, ..., draws = 20), "Gender"))
  }
  expect_equal(
    ends(table, counts = table$Freq), ends(table[rep(1:24, table$Freq), ]), tolerance = 1e-3
  )
})

cox_averages <- function(formula, data, weights, times) {
  peer <- weighted_coxph(formula, data, weights)
  unlist(lapply(1:2, function(sex) {
    data$sex <- sex
    curves <- summary(survival::survfit(peer, data, se.fit = FALSE), times, extend = TRUE)
    drop(matrix(curves$surv, length(times)) %*% weights) / sum(weights)
  }))
}

test_that("each draw of survival is the average of survfit()'s curves", {
  set.seed(5)
  data <- transform(lung_cases()[1:70, ], time = time %/% 30 + 1, w = runif(70), from = age / 100)
  data$from[data$time > 8 & data$age > 65] <- 4
  for (formula in c(
    Surv(time, status) ~ sex * age, Surv(from, time, status) ~ age + strata(sex)
  )) {
    fit <- dp_coxph(formula, data, weights = w, draws = 3)
    means <- each_draw(data$w * multipliers_of(fit), function(w) {
      cox_averages(formula, data, w, c(6, 12.5))
    })
    effect <- dp_contrast(fit, "sex", times = c(6, 12.5))
    expect_within(effect, means[, 3:4] - means[, 1:2], 1e-6)
  }
  expect_identical(colnames(effect), c("survival[2 - 1,6]", "survival[2 - 1,12.5]"))
})

test_that("the limits of an effect follow each row's influence, which numerical derivatives give", {
  set.seed(6)
  data <- transform(lung_cases()[1:25, ], time = time %/% 90 + 1, w = runif(25, 0.5, 2))
  data <- transform(data, from = (time > 3 & age > 60) * 2.5, old = age > 65)
  formula <- Surv(from, time, status) ~ sex + wt.loss + strata(old)
  fit <- dp_coxph(formula, data, weights = w, draws = 2)
  host <- new_host(1)
  influence_under <- function(weights) {
    fit$frame[["(weights)"]] <- weights
    problem <- pose_regression(host, fit, fit$prior, fit$key)
    scenario <- set_variable(host, problem, fit_inputs(fit), 1:25, "sex", 1:2)[[2]]
    found <- effect_measure(fit, 4, NULL)$influence(scenario, problem)[[1]]
    c(found$centre, found$extras + drop(found$gradient %*% problem$anchor$scores))
  }
  found <- influence_under(data$w)
  expect_equal(found[1], cox_averages(formula, data, data$w, 4)[2])
  slopes <- vapply(1:25, function(i) {
    (influence_under(data$w * (1 + 1e-6 * (1:25 == i)))[1] - found[1]) / 1e-6
  }, double(1))
  expect_within(found[-1], slopes, 1e-6)
})

test_that("in large samples the limits match the draws, which vary with the other predictors too", {
  set.seed(7)
  data <- data.frame(id = 1:1500, a = rbinom(3000, 1, 0.5), x = rnorm(1500), s = 1:5)
  data <- transform(data, y = 3 * a * x + rnorm(3000), t = rexp(3000, exp(x + a * x)))
  surveyed <- dp_glm(y > 0 ~ a * x, binomial, data, strata = s, fpc = 1000 + 0 * s, draws = 2000)
  for (effect in list(
    dp_contrast(dp_lm(y ~ a * x, data, cluster = id, draws = 2000), "a"),
    dp_contrast(surveyed, "a"),
    dp_contrast(dp_coxph(Surv(t, t < 3) ~ a * x, data, draws = 2000), "a", "ratio", times = 1)
  )) {
    found <- tidy(effect)
    expect_digits(diff(limits(found)), 2 * qnorm(0.975) * found$std.error, 5 / sqrt(2 * 2000))
  }
})

test_that("what cannot be averaged is refused by name", {
  data <- births()
  fit <- dp_lm(bwt ~ smoke + lwt + factor(race), data, draws = 5)
  expect_refusal(dp_contrast(fit), "`variable` must be one of \"smoke\", \"lwt\",? or \"race\"")
  expect_refusal(dp_contrast(fit, "bwt"), "`variable`")
  expect_refusal(dp_contrast(fit, "lwt"), "`values` must say")
  expect_refusal(dp_contrast(fit, "lwt", values = c(1, 1)), "different values")
  expect_refusal(dp_contrast(fit, "race", values = 3:4), "levels")
  expect_refusal(dp_contrast(fit, "smoke", reference = 2), "`reference`")
  expect_refusal(dp_contrast(fit, "smoke", "odds_ratio"), "probability")
  expect_refusal(dp_contrast(fit, "smoke", "superiority"), "`type`")
  expect_refusal(dp_contrast(fit, "smoke", times = 1), "`times`")
  expect_refusal(dp_contrast(fit, "smoke", tau = 1), "`tau`")
  expect_refusal(dp_contrast(dp_rq(bwt ~ smoke, data, draws = 5), "smoke"), "dp_rq")
  empty <- dp_lm(bwt ~ smoke * factor(race), data, subset = race < 3 | smoke == 0, draws = 5)
  expect_refusal(dp_contrast(empty, "smoke"), "undetermined")

  cox <- dp_coxph(Surv(time, status) ~ sex, lung_cases(), draws = 5)
  expect_refusal(dp_contrast(cox, "sex"), "`times`")
  expect_refusal(dp_contrast(cox, "sex", times = 2000), "at most 1022")
  expect_refusal(dp_contrast(cox, "sex", "odds_ratio", times = 1), "strictly between")
  expect_identical(c(confint(dp_contrast(cox, "sex", times = 1))), c(-1, 1))
  split <- dp_coxph(Surv(start, stop, event) ~ transplant, survival::heart, draws = 5)
  expect_refusal(dp_contrast(split, "transplant", times = 100), "whole person")
  expect_refusal(dp_contrast(update(split, cluster = id), "transplant", times = 9), "whole person")
  expect_length(dp_contrast(update(split, cluster = seq_along(id)), "transplant", times = 9), 5)
})

test_that("a ratio of a transformed response is refused", {
  logged <- dp_lm(log(mpg) ~ am + wt, mtcars, draws = 5)
  expect_refusal(dp_contrast(logged, "am", "ratio"), "untransformed")
  expect_refusal(dp_contrast(logged, "am", "odds_ratio"), "untransformed")
  expect_no_error(dp_contrast(logged, "am"))
  expect_no_error(dp_contrast(dp_lm(I(mpg / 2) ~ am, mtcars, draws = 5), "am", "ratio"))
  expect_no_error(dp_contrast(dp_lm(as.numeric(mpg > 20) ~ am, mtcars, draws = 5), "am", "ratio"))
})

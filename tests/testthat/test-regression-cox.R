expect_cox_draws <- function(fit, formula, data, weights = multipliers_of(fit)) {
  expected <- each_draw(weights, function(w) stats::na.omit(coef(weighted_coxph(formula, data, w))))
  expect_within((numbers(fit$draws) - expected) / rep(apply(expected, 2, sd), each = 19), 0, 1e-5)
}

test_that("each draw is coxph() under its weights, with ties, strata, offsets and case weights", {
  set.seed(1)
  data <- transform(lung_cases(), month = ceiling(time / 30), w = runif(length(time), 0.2, 3))
  for (formula in c(
    Surv(time, status) ~ age + factor(sex) + wt.loss,
    Surv(month, status) ~ poly(age, 4) + sex + offset(wt.loss / 100),
    Surv(month, status) ~ age + strata(sex) + strata(wt.loss > 5),
    Surv(time, status) ~ age * strata(sex) - 1,
    Surv(month, status) ~ I(age + 1e6) + sex + strata(inst)
  )) {
    fit <- dp_coxph(formula, data, weights = w, draws = 19)
    expect_named(coef(fit), names(coef(weighted_coxph(formula, data, data$w))))
    expect_cox_draws(fit, formula, data, data$w * multipliers_of(fit))
  }
})

test_that("delayed entry and clusters give coxph()'s draws, even where a risk set empties", {
  set.seed(2)
  heart <- survival::heart
  formula <- Surv(start, stop, event) ~ age + year + transplant + strata(surgery)
  fit <- dp_coxph(formula, heart, cluster = id, draws = 19)
  expect_cox_draws(fit, formula, heart, multipliers_of(fit, cluster = heart$id))

  data <- data.frame(x = rnorm(300), from = sample(c(0:3, 50:53), 300, TRUE), d = runif(300) < 0.7)
  data$to <- data$from + pmin(ceiling(rexp(300, exp(data$x) / 3)), 20)
  formula <- Surv(from, to, d) ~ x
  expect_cox_draws(dp_coxph(formula, data, draws = 19), formula, data)
})

test_that("counts are tied individuals, however many, and a weight of 0 is no row", {
  set.seed(3)
  table <- expand.grid(time = 1:3, status = 0:1, x = 0:1)
  table$n <- c(900, 300, 5, 0, 40, 700, 400, 350, 200, 1, 20, 90)
  people <- table[rep(1:12, table$n), ]
  formula <- Surv(time, status) ~ x
  fit <- dp_coxph(formula, table, counts = n, draws = 19)
  seen <- table$n[table$n > 0]
  expect_cox_draws(fit, formula, people, (multipliers_of(fit, seen) / seen)[rep(1:11, seen), ])
  expect_equal(confint(fit), confint(dp_coxph(formula, people, draws = 2)), tolerance = 1e-3)
  expect_equal(glance(fit)[1:2], data.frame(nobs = nrow(people), nevent = sum(people$status)))

  data <- transform(lung_cases(), time = time %/% 50, w = rep_len(0:2, length(time)))
  ends <- function(data) confint(dp_coxph(Surv(time, status) ~ age, data, weights = w, draws = 2))
  expect_equal(ends(data), ends(data[data$w > 0, ]))
})

test_that("large samples have coxph()'s robust errors, and surveys have svycoxph()'s", {
  set.seed(4)
  data <- data.frame(id = rep(1:1500, 2), x = rnorm(3000), z = rbinom(3000, 1, 0.3), s = 1:3)
  data$time <- ceiling(20 * rexp(3000, exp(data$x^2 / 4 + data$z + rnorm(1500))))
  data$status <- rbinom(3000, 1, 0.7)
  data$w <- c(1, 2, 4)[data$s]
  formula <- Surv(time, status) ~ x + z
  agrees <- function(fit, peer) {
    errors <- sqrt(diag(vcov(peer)))
    expect_digits(sqrt(diag(vcov(fit))), errors, 5 / sqrt(2 * 2000))
    expect_equal(rowMeans(confint(fit)), coef(peer), tolerance = 1e-7)
    # Leverage and the degrees of freedom widen the limits by under 2% at this size.
    expect_within(diff(t(confint(fit))) / (2 * qnorm(0.975) * errors), 1.01, 0.01)
  }
  agrees(
    dp_coxph(formula, data, weights = w, cluster = id, draws = 2000),
    survival::coxph(formula, data, weights = w, cluster = id)
  )
  skip_if_not_installed("survey")
  design <- survey::svydesign(~id, strata = ~s, weights = ~w, data = data)
  agrees(dp_coxph(formula, design, draws = 2000), survey::svycoxph(formula, design))
})

test_that("a prior's rows join the risk sets, and cure a level with no events", {
  set.seed(5)
  data <- data.frame(time = 1:30, status = rep(1:0, 15), x = rep(0:1, 15))
  formula <- Surv(time, status) ~ x
  expect_refusal(dp_coxph(formula, data), "separated.*\"x\"")
  expect_refusal(dp_coxph(Surv(time, status) ~ I(time^1.5), data), "separated")
  # A base with few rows makes the posterior a Dirichlet, as counts would.
  extra <- data.frame(time = c(4.5, 20.5), status = 1, x = 1)
  prior <- dp_prior(2, function(n) extra[sample(2, n, TRUE), ])
  expect_same_law(
    dp_coxph(formula, data, prior, draws = 2000)$draws,
    dp_coxph(formula, rbind(data, extra), draws = 2000)$draws
  )
  fit <- dp_coxph(Surv(time, status) ~ sex, lung_cases(), draws = 200)
  doubted <- summary(prior_sensitivity(fit, 200))
  expect_true(nrow(doubted) == 1 && doubted$tv > 0.3)
  expect_true(dr_breakdown(fit, below = 0)$holds)
})

test_that("aliased terms, predictions and residuals are as in coxph()", {
  set.seed(6)
  data <- transform(lung_cases(), time = time %/% 30 + 1)
  aliased <- Surv(time, status) ~ age + I(2 * age) + sex + I(0 * age + 3) + wt.loss + strata(sex)
  expect_identical(
    is.na(coef(dp_coxph(aliased, data, draws = 5))), is.na(coef(survival::coxph(aliased, data)))
  )
  formula <- Surv(time, status) ~ age + factor(sex)
  fit <- dp_coxph(formula, data, draws = 50)
  peer <- survival::coxph(formula, data, init = coef(fit), iter.max = 0)
  expect_equal(predict(fit, data[1:3, ])$estimate, unname(predict(peer, data[1:3, ])))
  expect_equal(unname(fitted(fit)), peer$linear.predictors)
  expect_equal(residuals(fit), residuals(peer))
  expect_equal(residuals(fit, "deviance"), residuals(peer, "deviance"))
  expect_equal(model.matrix(fit), model.matrix(peer))
  expect_equal(
    limits(predict(fit, data.frame(age = mean(data$age), sex = 2), "response")),
    exp(unname(confint(fit)[2, ]))
  )
  expect_match(printed(fit), "partial likelihood of 151 events")
})

test_that("times that differ by rounding are tied, and bad input is refused", {
  data <- data.frame(time = c(0.3, 0.1 + 0.2, 1, 2, 3), status = c(0, 1, 1, 1, 0))
  data$x <- c(2, 1, 3, 0, 2)
  ends <- function(data) confint(dp_coxph(Surv(time, status) ~ x, data, draws = 2))
  expect_identical(ends(data), ends(transform(data, time = round(time, 1))))
  expect_refusal(dp_coxph(time ~ x, data), "`time` must be a `Surv")
  expect_refusal(dp_coxph(Surv(time, factor(status)) ~ x, data), "mright")
  expect_refusal(dp_coxph(Surv(time, status, type = "left") ~ x, data), "\"left\"")
  expect_refusal(dp_coxph(Surv(time, 0 * status) ~ x, data), "must have an event")
  expect_refusal(dp_coxph(Surv(time, status) ~ 1, data), "coefficients")
  expect_refusal(dp_coxph(Surv(time, status) ~ strata(x), data), "coefficients")
  expect_refusal(dp_coxph(Surv(time, status) ~ x + tt(x), data), "tt")
  expect_refusal(dp_coxph(Surv(time, status) ~ x, data, counts = "trials"), "must be numbers")
  expect_refusal(dp_lm(Surv(time, status) ~ x, data), "dp_coxph")
  expect_refusal(dp_glm(Surv(time, status) ~ x, binomial, data), "dp_coxph")
})

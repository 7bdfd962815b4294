test_that("a refit has its own weights times the random ones, on the rows that it used", {
  model <- lm(Ozone ~ Wind + I(2 * Wind), airquality, Month > 5, weights = Temp)
  drawn <- withr::with_seed(1, dp_bootstrap(model, draws = 5))
  rows <- subset(airquality, Month > 5 & !is.na(Ozone))
  expected <- withr::with_seed(1, dp_draws(dp_posterior(seq_len(nrow(rows))), function(x, w) {
    lm.wfit(cbind(`(Intercept)` = 1, Wind = rows$Wind[x]), rows$Ozone[x], w * rows$Temp[x])$coef
  }, 5))
  expect_equal(tidy(drawn), tidy(expected))
  total <- function(fit, k) c(coef(fit)[1], k * sum(weights(fit)))
  expect_equal(numbers(dp_bootstrap(lm(dist ~ speed, cars), total, 3, k = 2))[, 2], rep(100, 3))
})

test_that("clusters, strata and counts give the posterior of the compiled regressions", {
  set.seed(2)
  chicks <- transform(ChickWeight, w = 1 + Time)[ChickWeight$Time > 15, ]
  model <- lm(weight ~ Time, chicks, weights = w)
  expect_same_law(
    dp_bootstrap(model, draws = 600, cluster = Chick, strata = Diet)[, 1],
    dp_lm(weight ~ Time, chicks, weights = w, cluster = Chick, strata = Diet)$draws[, 1]
  )
  table <- as.data.frame(UCBAdmissions)
  model <- glm(Admit ~ Gender, binomial, table, weights = Freq)
  expect_no_warning(drawn <- dp_bootstrap(model, draws = 200, counts = Freq))
  expect_same_law(drawn[, 2], dp_glm(Admit ~ Gender, binomial, table, counts = Freq)$draws[, 2])
  expect_refusal(dp_bootstrap(model, counts = Freq + 1), "must be the weights")
})

test_that("a term that rests on one row or cluster has open limits", {
  set.seed(3)
  data <- data.frame(y = rnorm(20), id = 1:5, row = 1:20)
  lone <- dp_bootstrap(lm(y ~ I(row == 1), data), draws = 20)
  expect_identical(unname(confint(lone)[2, ]), c(-Inf, Inf))
  lone <- dp_bootstrap(lm(y ~ I(id == 1), data), draws = 20, cluster = id)
  expect_identical(unname(is.finite(confint(lone)[, 1])), c(TRUE, FALSE))
})

test_that("models made in a function, without data, or that refuse a weight of 0 are refitted", {
  set.seed(4)
  fit_with <- function(formula, rows) lm(formula, rows)
  expect_refusal(dp_bootstrap(fit_with(dist ~ speed, cars)), "could not be found")
  local_fit <- function(x, y) nls(y ~ a * x^b, start = c(a = 1, b = 1))
  expect_identical(colnames(dp_bootstrap(local_fit(cars$speed, cars$dist), draws = 3)), c("a", "b"))
  skip_if_not_installed("survival")
  model <- survival::coxph(survival::Surv(futime, fustat) ~ age, survival::ovarian)
  expect_true(all(is.finite(confint(dp_bootstrap(model, draws = 20)))))
})

test_that("a model that cannot be refitted faithfully is refused", {
  data <- cars
  model <- lm(dist ~ speed, data)
  data$dist <- rev(data$dist)
  expect_refusal(dp_bootstrap(model), "same `statistic`")
  deaf <- function(formula, data, ...) replace(lm(formula, data), "call", list(match.call()))
  expect_refusal(dp_bootstrap(deaf(dist ~ speed, cars)), "respond to `weights`")
  expect_refusal(dp_bootstrap(model, clusters = speed), "Unknown argument")
  expect_refusal(dp_bootstrap(cars), "keeps its call")
  expect_refusal(dp_bootstrap(structure(model, class = "lme")), "each row's loss")
  expect_refusal(dp_bootstrap(lm(dist ~ speed, cars), summary), "return numbers")
  noisy <- function(fit) {
    if (any(weights(fit) != 1)) warning("slow")
    coef(fit)
  }
  expect_warning(dp_bootstrap(lm(dist ~ speed, cars), noisy, 4), "4 warnings")
})

test_that("a model's own clusters are kept, unless others are given", {
  skip_if_not_installed("survival")
  rows <- subset(survival::bladder, id %% 3 == 0)
  drawn <- function(model, ...) {
    numbers(withr::with_seed(1, dp_bootstrap(model, draws = 3, ...)))
  }
  cluster <- survival::cluster
  formula <- survival::Surv(stop, event) ~ rx
  plain <- survival::coxph(formula, rows)
  expected <- drawn(plain, cluster = ~id)
  expect_equal(drawn(survival::coxph(formula, rows, cluster = id)), expected)
  expect_equal(drawn(survival::coxph(formula, rows, id = id)), expected)
  in_formula <- survival::coxph(survival::Surv(stop, event) ~ rx + cluster(id), rows)
  expect_equal(drawn(in_formula), expected)
  expect_equal(drawn(in_formula, cluster = ~enum), drawn(plain, cluster = ~enum))
  expect_equal(
    drawn(survival::survreg(formula, rows, cluster = id)),
    drawn(survival::survreg(formula, rows), cluster = ~id)
  )
})

test_that("a statistic that averages over the rows must use the weights", {
  set.seed(5)
  rows <- data.frame(x = rnorm(200), z = rnorm(200), id = 1:20)
  rows <- transform(rows, y = x + rnorm(200), case = rbinom(200, 1, plogis(x + z)))
  linear <- lm(y ~ x, rows)
  logistic <- glm(case ~ x + z, binomial, rows)
  area <- function(p, y, w = 1 + 0 * p) {
    pairs <- outer(w[y == 1], w[y == 0])
    sum(pairs * outer(p[y == 1], p[y == 0], ">")) / sum(pairs)
  }
  refused <- function(model, statistic) {
    expect_refusal(dp_bootstrap(model, statistic, 2, cluster = rows$id), "weights\\(fit\\)")
  }
  refused(linear, function(fit) c(coef(fit), sd(resid(fit))))
  refused(with(rows, lm(y ~ poly(x, 2), subset = 1:150)), function(fit) sd(resid(fit)))
  refused(linear, function(fit) median(resid(fit)))
  refused(linear, function(fit) cor(rows$y, fitted(fit)))
  refused(logistic, function(fit) area(fitted(fit), fit$y))
  refused(logistic, function(fit) area(fitted(fit), rows$case))
  taken <- function(model, statistic) {
    expect_no_error(dp_bootstrap(model, statistic, 2, cluster = rows$id))
  }
  taken(logistic, function(fit) area(fitted(fit), fit$y, weights(fit)))
  taken(logistic, function(fit) area(fitted(fit), rows$case, weights(fit)))
  taken(linear, function(fit) weighted.mean(predict(fit, rows), weights(fit)))
  taken(linear, function(fit) c(sigma(fit), summary(fit)$r.squared, coef(summary(fit))[, 1:3]))
  taken(linear, function(fit) fitted(fit)[3])
  taken(linear, fitted)
  curved <- nls(y ~ a + b * x, rows, start = c(a = 0, b = 1))
  taken(curved, sigma)
  refused(curved, function(fit) sd(resid(fit)))
  expect_identical(environment(formula(curved)), environment())
  taken(lm(y ~ x, rows, z > 0), function(fit) c(nobs(fit), deviance(fit)))
  taken(lm(y ~ poly(x, 2), rows), function(fit) coef(fit)[-2])
  squares <- dp_bootstrap(linear, function(fit) weighted.mean(resid(fit)^2, weights(fit)), 400)
  expected <- dp_draws(dp_posterior(rows[c("x", "y")]), function(x, w) {
    sum(w * lm.wfit(cbind(1, x$x), x$y, w)$residuals^2)
  }, 400)
  expect_same_law(squares[, 1], expected[, 1])
})

# The same model from glm(), moved to the coefficients of `fit`.
glm_at <- function(fit, peer) {
  peer$linear.predictors[] <- model.matrix(peer) %*% coef(fit) + (peer$offset %||% 0)
  peer$fitted.values[] <- peer$family$linkinv(peer$linear.predictors)
  peer$residuals[] <- (peer$y - peer$fitted.values) / peer$family$mu.eta(peer$linear.predictors)
  peer
}

test_that("fitted values, residuals and the frame are glm()'s, with its rows and names", {
  set.seed(1)
  air <- `rownames<-`(airquality, paste0("day", 1:153))
  for (arguments in rlang::exprs(
    list(Ozone ~ log(Wind) + factor(Month), poisson, air, weights = Day, na.action = na.exclude),
    list(cbind(ncases, ncontrols) ~ alcgp, binomial, esoph, subset = agegp > "35-44"),
    list(Ozone ~ Temp, Gamma("log"), air, offset = Wind / 10)
  )) {
    fit <- rlang::inject(dp_glm(!!!as.list(arguments)[-1], draws = 20))
    peer <- glm_at(fit, rlang::inject(glm(!!!as.list(arguments)[-1])))
    expect_equal(fitted(fit), fitted(peer))
    expect_equal(residuals(fit), residuals(peer))
    for (type in c("pearson", "working", "response")) {
      expect_equal(residuals(fit, type), residuals(peer, type))
    }
    expect_identical(nobs(fit), nobs(peer))
    expect_identical(model.matrix(fit), model.matrix(peer))
    expect_equal(model.frame(fit), model.frame(peer), ignore_attr = "terms")
    expect_identical(formula(fit), formula(peer))
  }
  expect_refusal(residuals(fit, "partial"), "`type`")
  weighted <- dp_lm(mpg ~ wt + I(2 * wt), mtcars, weights = carb - 1, draws = 20)
  expect_equal(unname(fitted(weighted) + residuals(weighted)), mtcars$mpg)
  expect_identical(nobs(weighted), 25L)
  expect_identical(nobs(dp_lm(mpg ~ wt, mtcars, counts = carb, draws = 2)), 90L)
  expect_identical(dim(vcov(weighted, complete = FALSE)), c(2L, 2L))
})

test_that("update() refits every kind of model, in the caller's frame", {
  same <- function(a, b) {
    expect_identical(withr::with_seed(1, coef(a)), withr::with_seed(1, coef(b)))
  }
  local <- transform(mtcars, done = TRUE)
  fit <- dp_lm(mpg ~ wt, local, cluster = carb, draws = 9)
  same(update(fit, . ~ . + hp), dp_lm(mpg ~ wt + hp, local, cluster = carb, draws = 9))
  same(
    update(fit, subset = am == 1, cluster = NULL),
    dp_lm(mpg ~ wt, local, subset = am == 1, draws = 9)
  )
  fit <- dp_rq(mpg ~ wt, local, draws = 9)
  same(update(fit, probs = 0.3), dp_rq(mpg ~ wt, local, 0.3, draws = 9))
  fit <- dp_coxph(Surv(mpg, done) ~ wt, local, draws = 9)
  same(update(fit, ~ . + strata(am)), dp_coxph(Surv(mpg, done) ~ wt + strata(am), local, draws = 9))
})

test_that("glance() and augment() describe the fit and its rows", {
  set.seed(2)
  fit <- dp_lm(Ozone ~ Wind, airquality, cluster = Month, na.action = na.exclude)
  expect_identical(
    glance(fit, extra = 1)[-1],
    data.frame(nobs = 116L, n.clusters = 5L, concentration = 0, draws = 4000L)
  )
  spread <- 115 * var(airquality$Ozone, na.rm = TRUE)
  expect_equal(glance(fit)$r.squared, 1 - sum(residuals(fit)^2, na.rm = TRUE) / spread)
  rows <- augment(fit, airquality, interval = "confidence", se_fit = TRUE)
  expect_identical(rows[1:6], airquality[!is.na(airquality$Ozone), ])
  expect_equal(rows$.fitted + rows$.resid, rows$Ozone)
  expect_equal(
    unname(as.list(rows[c(".fitted", ".se.fit", ".lower", ".upper")])),
    unname(c(predict(fit, rows)))
  )
  expect_named(augment(fit, newdata = data.frame(Wind = 1)), c("Wind", ".fitted"))
  expect_refusal(augment(fit, cars), "116 rows")
  both <- augment(dp_rq(dist ~ speed, cars, c(0.2, 0.8), draws = 20))
  expect_identical(both$.prob, rep(c(0.2, 0.8), each = 50))
  expect_equal(both$.fitted + both$.resid, both$dist)
})

test_that("the dummies of a large factor are solved apart, to the same draws and limits", {
  set.seed(3)
  data <- data.frame(g = sample(gl(30, 15)), x = rnorm(450, 1e4), h = gl(3, 1, 450))
  data$k <- rpois(450, 5)
  for (formula in c(k ~ g, k ~ 0 + g, k ~ x + g + h + I(g == 2), k ~ h + g:log(x))) {
    for (family in list(gaussian(), quasipoisson())) {
      fit <- dp_glm(formula, family, data, draws = 3)
      expect_gte(pose_regression(new_host(1), fit, fit$prior, NULL)$data$dummies$count, 29)
      expected <- each_draw(multipliers_of(fit), function(w) {
        control <- list(epsilon = 1e-11)
        na.omit(coef(glm.fit(model.matrix(fit), data$k, w, family = family, control = control)))
      })
      expect_equal(numbers(fit$draws), expected, tolerance = 1e-6)
    }
  }
})

test_that("sigma() is a linear model's, and is refused for any other", {
  fit <- dp_lm(mpg ~ wt, mtcars, weights = hp, draws = 5)
  expect_equal(sigma(fit), sqrt(sum(mtcars$hp * residuals(fit)^2) / 30))
  expect_refusal(sigma(dp_glm(am ~ wt, binomial, mtcars, draws = 5)), "linear model")
  expect_refusal(sigma(dp_rq(mpg ~ wt, mtcars, draws = 5)), "linear model")
})

fit_with <- function(...) {
  caller <- parent.frame()
  fit <- rlang::call2(dp_lm, !!!rlang::enexprs(...), draws = 20)
  numbers(withr::with_seed(1, eval(fit, caller))$draws)
}

test_that("groups come from the terms of a formula", {
  groups <- function(formula, data = ToothGrowth) names(dp_posterior(formula, data)$processes)
  expect_identical(groups(len ~ . - dose), c("OJ", "VC"))
  for (formula in c(len ~ supp * dose, len ~ supp:dose, len ~ supp / dose, len ~ .)) {
    expect_identical(groups(formula), groups(len ~ supp + dose))
  }
  expect_identical(dp_posterior(len ~ supp - supp, ToothGrowth), dp_posterior(ToothGrowth$len))
  expect_length(groups(len ~ survival::strata(supp)), 2)
  expect_identical(groups(y ~ g, data.frame(y = 1:3, g = c(0.3, 0.1 + 0.2, 1))), c("0.3", "1"))
  expect_refusal(groups(len ~ supp + offset(dose)), "offset")
  expect_refusal(groups(len ~ supp + survival::cluster(dose)), "cluster.dose")
  expect_refusal(groups(len ~ poly(dose, 2)), "single column")
})

test_that("terms that other packages give a meaning are refused in a regression", {
  expect_refusal(dp_lm(mpg ~ wt + (1 | cyl), mtcars), "no random effects")
  expect_refusal(dp_lm(mpg ~ wt + cluster(cyl), mtcars), "cluster = ~id")
  expect_refusal(dp_lm(mpg ~ wt + stats::offset(hp), mtcars), "no package before")
})

test_that("a cluster formula gives combinations, and is never arithmetic", {
  cars <- transform(mtcars, both = paste(cyl, gear))
  combined <- fit_with(mpg ~ wt, cars, cluster = both)
  held <- ~ cyl:gear
  expect_identical(fit_with(mpg ~ wt, cars, cluster = held), combined)
  expect_identical(fit_with(mpg ~ wt, cars, cluster = cars["both"]), combined)
  expect_refusal(dp_lm(mpg ~ wt, cars, cluster = ~ cyl / gear), "outer\\s+unit")
  expect_refusal(dp_posterior(mpg ~ 1, cars, cluster = ~ cyl + gear), "outer\\s+unit")
  expect_refusal(dp_posterior(mpg ~ 1, cars, strata = ~ am / vs), "~a:b")
  expect_refusal(dp_lm(mpg ~ wt, cars, cluster = ~ cyl + gear), "one way of clustering")
  expect_refusal(dp_lm(mpg ~ wt, cars, cluster = ~ cyl * gear), "one way of clustering")
  expect_refusal(dp_lm(mpg ~ wt, cars, cluster = cyl + gear), "one way of clustering")
  expect_refusal(dp_lm(mpg ~ wt, cars, cluster = cyl / gear), "one way of clustering")
  expect_refusal(dp_lm(mpg ~ wt, cars, cluster = cyl / gear / am), "one way of clustering")
  expect_refusal(dp_lm(mpg ~ wt, cars, cluster = "cyl"), "formula such as")
  expect_refusal(dp_lm(mpg ~ wt, cars, cluster = cbind(cyl, gear)), "single column")
  cars$id <- bit64::as.integer64("9007199254740992") + as.integer(factor(cars$both))
  expect_identical(fit_with(mpg ~ wt, cars, cluster = id), combined)
  cars$both[1] <- NA
  expect_match(printed(dp_lm(mpg ~ wt, cars, cluster = ~both, draws = 5)), "1 row with missing")
})

test_that("classed numbers are read as numbers, in the data and in new data", {
  fit <- dp_lm(dist ~ sqrt(speed) + speed, cars, draws = 20)
  plain <- predict(fit, data.frame(speed = c(10, NA)))
  for (speed in list(bit64::as.integer64(c(10, NA)), spss_column(c(10, 99), 99))) {
    expect_identical(predict(fit, vctrs::data_frame(speed = speed)), plain)
  }
  long <- transform(cars, speed = bit64::as.integer64(speed), dist = bit64::as.integer64(dist))
  expect_identical(fit_with(dist ~ I(speed * 0.5), long), fit_with(dist ~ I(speed * 0.5), cars))
  expect_identical(
    fit_with(dist ~ speed, long, offset = speed), fit_with(dist ~ speed, cars, offset = speed)
  )
  coded <- vctrs::data_frame(dist = cars$dist, speed = spss_column(cars$speed, 4))
  expect_identical(fit_with(dist ~ speed, coded), fit_with(dist ~ speed, cars[cars$speed != 4, ]))
  odd <- replace(cars, "speed", list(structure(cars$speed, class = "bits")))
  expect_refusal(dp_lm(dist ~ speed, odd), "`speed` must hold numbers")

  scaled <- cars
  scaled$speed <- scale(cars$speed, FALSE, FALSE)
  fit <- withr::with_seed(1, dp_lm(dist ~ speed, scaled, draws = 20))
  expect_equal(
    predict(fit, data.frame(speed = 10))$estimate, mean(fit_with(dist ~ speed, cars) %*% c(1, 10))
  )
})

test_that("new data are put in the units of the fit", {
  days <- data.frame(y = cars$dist, wait = as.difftime(cars$speed, units = "days"))
  weeks <- data.frame(wait = as.difftime(2, units = "weeks"))
  for (formula in c(y ~ wait, y ~ log(as.numeric(wait)))) {
    fit <- dp_lm(formula, days, draws = 20)
    expect_identical(predict(fit, weeks), predict(fit, data.frame(wait = 14)))
  }
  expect_refusal(predict(dp_lm(y ~ wait, lapply(days, as.numeric)), weeks), "plain numbers")
  dated <- dp_lm(y ~ day, data.frame(y = cars$dist, day = .Date(cars$speed)), draws = 20)
  expect_equal(predict(dated, data.frame(day = .Date(10)))$estimate, sum(coef(dated) * c(1, 10)))
  expect_refusal(predict(dated, data.frame(day = .POSIXct(10))), "dates, not date-times")
})

test_that("the workspace never stands in for a column", {
  speed <- cars$speed
  degree <- 2
  fit <- dp_lm(dist ~ poly(speed, degree), cars, draws = 20)
  expect_identical(nrow(predict(fit, data.frame(speed = 1:2))), 2L)
  expect_refusal(predict(fit, data.frame(sped = 1:2)), "column \"speed\"")
  expect_refusal(predict(dp_lm(cars$dist ~ speed, draws = 5), data.frame(sped = 1)), "speed")
  exposed <- dp_lm(dist ~ 1, cars, offset = speed, draws = 5)
  expect_refusal(predict(exposed, data.frame(sped = 1:50)), "speed")
  forgetful <- dp_prior(1, function(n) data.frame(dist = rexp(n)))
  expect_refusal(dp_lm(dist ~ speed, cars, forgetful), "base.*\"speed\"")
})

test_that("a term means on new rows what it meant in the fit", {
  fitted <- function(formula, data, rows) {
    fit <- dp_lm(formula, data, draws = 20)
    expect_equal(predict(fit, droplevels(data[rows, ]))$estimate, predict(fit)$estimate[rows])
  }
  fitted(dist ~ I(speed - mean(speed)) + I(speed > median(speed)), cars, 49:50)
  fitted(dist ~ cut(speed, quantile(speed), include.lowest = TRUE) + poly(speed, 2), cars, 1:3)
  fitted(ncases ~ as.integer(alcgp), esoph, 88)
  ranked <- dp_lm(dist ~ rank(speed), cars, draws = 20)
  expect_refusal(predict(ranked, cars[1, ]), "rank.speed.*depends on the other rows")
})

test_that("a table reached with `$` is read as the data are", {
  coded <- vctrs::data_frame(y = spss_column(c(1, 4, 99), 99))
  expect_identical(dp_posterior(unclass(coded$y) + 0 ~ 1)$counts, c(1, 1))
  earlier <- dp_posterior(mpg ~ am, mtcars)
  expect_refusal(dp_posterior(mpg ~ vs, mtcars, earlier), "\"am\", not \"vs\"")
})

test_that("a status with a third code is refused, and not dropped as missing", {
  skip_if_not_installed("survival")
  model <- survival::Surv(time, status) ~ sex
  for (fit in list(dp_posterior, dp_coxph, dp_mixture)) {
    expect_error(fit(model, survival::pbc), "which code is the event", class = "bnprobust_error")
  }
})

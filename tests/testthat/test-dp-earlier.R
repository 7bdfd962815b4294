surv <- function(time, status) survival::Surv(time, status)

test_that("earlier data give the beta posterior of their discounted counts", {
  earlier <- dp_posterior(c(1, 2, 2, 7), dp_prior(4, dist_uniform(0, 10)))
  post <- dp_posterior(c(3, 5, 9), dp_prior(2, earlier))
  below <- (3 + 4 * 0.4) / 4 + 1
  expect_equal(limits(dp_cdf(post, 4)), qbeta(c(0.025, 0.975), below, 5 - below))
  expect_equal(dp_mean(post)$estimate, ((12 + 20) / 4 + 17) / 5)
  set.seed(1)
  expect_follows(dp_draws(post, "cdf", q = 4), pbeta, below, 5 - below)
  expect_follows(dp_draws(post, function(x, w) sum(w[x <= 4]), 1000), pbeta, below, 5 - below)
  expect_rate(dp_sample_urn(post, 1, 4000) == 2, 0.1)
  expect_mean(dp_draws(post, "rmst", tau = 4), dp_mean(post, tau = 4)$estimate)
  expect_match(printed(post), "earlier data \\(4 observations, 3 distinct\\) and their prior")
  expect_s3_class(plot(post), "ggplot")
})

test_that("censored earlier data give the weighted Kaplan-Meier curve, past their end too", {
  skip_if_not_installed("survival")
  old <- data.frame(time = c(1, 2, 2, 3, 4, 5), status = c(1, 1, 0, 0, 1, 0), weight = 0.5)
  new <- data.frame(time = c(1.5, 2, 4, 5, 6, 7, 8), status = c(1, 1, 0, 1, 1, 0, 1), weight = 1)
  earlier <- dp_posterior(surv(old$time, old$status))
  post <- dp_posterior(surv(new$time, new$status), dp_prior(3, earlier))
  curve <- survival::survfit(surv(time, status) ~ 1, rbind(old, new), weights = weight)
  set.seed(2)
  expect_equal(dp_survival(post, 1:8)$estimate, summary(curve, times = 1:8)$surv)
  area <- summary(curve, rmean = 7)$table[["rmean"]]
  expect_equal(dp_mean(post, tau = 7)$estimate, area)
  expect_mean(dp_draws(post, "rmst", tau = 7), area)

  # The prior alone, and new data that end sooner, leave the rest unknown.
  expect_equal(dp_survival(dp_prior(3, earlier), c(4, 6))$estimate, c(1 / 3, NA))
  short <- dp_posterior(surv(1:2, c(1, 1)), dp_prior(3, earlier))
  expect_identical(is.na(dp_survival(short, c(5, 6))$estimate), c(FALSE, TRUE))
  for (object in list(post, short, dp_prior(3, earlier))) {
    expect_identical(nrow(tidy(object)), 3L)
    expect_gt(nrow(ggplot2::layer_data(plot(object))), 10)
  }

  # At their own number they are pooled, and they can be passed on.
  pooled <- dp_posterior(surv(new$time, new$status), earlier)
  whole <- dp_posterior(surv(new$time, new$status), dp_prior(6, earlier))
  expect_equal(dp_survival(whole, 1:7)$std.error, dp_survival(pooled, 1:7)$std.error)
  expect_equal(dp_survival(dp_prior(10, post), 1:7)[2:3], dp_survival(post, 1:7)[2:3])
  expect_refusal(dp_posterior(1:3, dp_prior(3, earlier)), "Surv")
})

test_that("earlier groups, rows and units carry over", {
  teeth <- dp_posterior(len ~ supp, ToothGrowth)
  later <- data.frame(len = c(10, 20), supp = c("VC", "OJ"))
  means <- tapply(ToothGrowth$len, ToothGrowth$supp, mean)
  post <- dp_posterior(len ~ supp, later, dp_prior(3, teeth))
  expect_equal(dp_mean(post)$estimate, as.vector(3 * means + c(20, 10)) / 4)
  expect_match(printed(dp_prior(3, teeth)), "priors for 2 groups")

  set.seed(3)
  prior <- dp_prior(25, dp_posterior(cars[1:25, ]))
  rows <- dp_posterior(cars[26:50, 2:1], prior)
  expect_mean(dp_draws(rows, "mean", 1000, columns = "dist"), mean(cars$dist))
  expect_same_law(
    numbers(dp_lm(dist ~ speed, cars[26:50, ], prior, draws = 1000)$draws)[, 2],
    numbers(dp_lm(dist ~ speed, cars, draws = 1000)$draws)[, 2]
  )
  expect_refusal(dp_posterior(mtcars, prior), "columns")

  hours <- dp_prior(1, dp_posterior(as.difftime(48, units = "hours")))
  expect_equal(dp_mean(dp_posterior(as.difftime(1, units = "days"), hours))$estimate, 36)
  expect_refusal(dp_prior(1, dp_prior(1, dist_normal(0, 1))), "must have data")
})

test_that("a process of format 1 can be earlier data", {
  old <- small_posterior()
  old$format <- 1L
  expect_equal(dp_mean(dp_prior(6, old)), dp_mean(small_posterior()))
})

test_that("the print says which units the results are in", {
  earlier <- dp_posterior(as.difftime(1:2, units = "hours"))
  post <- dp_posterior(as.difftime(c(30, 60), units = "mins"), dp_prior(2, earlier))
  expect_equal(dp_mean(post)$estimate, mean(c(1, 2, 0.5, 1)))
  expect_match(printed(post), "Data:  2 observations in hours")
})

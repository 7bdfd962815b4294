weeks <- function(x) as.difftime(x, units = "weeks")

test_that("points are converted to the units of the data, or refused", {
  days <- as.difftime(survival::lung$time, units = "days")
  status <- survival::lung$status
  posteriors <- list(
    dp_posterior(days), dp_posterior(data.frame(days)), dp_posterior(days ~ status),
    dp_posterior(survival::Surv(days, status)), dp_posterior(survival::Surv(days, status) ~ 1)
  )
  for (post in posteriors) {
    ask <- function(at) {
      withr::with_seed(1, list(
        dp_survival(post, at), dp_mean(post, tau = at), dp_draws(post, "rmst", 9, tau = at),
        dp_sample_bins(post, at, 2)
      ))
    }
    expect_identical(ask(weeks(2)), ask(14))
  }
  columns <- dp_posterior(data.frame(days, status))
  expect_identical(colnames(dp_draws(columns, "cdf", 2, q = weeks(2), columns = "days")), "cdf[14]")
  expect_refusal(dp_draws(columns, "cdf", q = weeks(2)), "plain numbers")
  bare <- dp_posterior(survival::Surv(time, status) ~ 1, survival::lung)
  expect_refusal(dp_survival(bare, weeks(2)), "plain numbers, not time differences in weeks")
  later <- dp_posterior(survival::Surv(weeks(1000), 1), posteriors[[4]])
  expect_identical(max(later$atoms), 7000)

  fit <- quick_mixture(data.frame(days, status = jitter(status)))
  expect_identical(
    predict(fit, data.frame(days = weeks(2), status = 1)), predict(fit, cbind(14, 1))
  )
})

test_that("dates give dates", {
  start <- as.Date("2020-01-01")
  post <- dp_posterior(start + rivers)
  plain <- dp_posterior(rivers)
  expect_equal(limits(dp_mean(post)), start + limits(dp_mean(plain)))
  expect_identical(dp_quantile(post, 0.5)$estimate, start + 425)
  expect_identical(dp_cdf(post, start + 500)[-1], dp_cdf(plain, 500)[-1])
  grouped <- dp_posterior(y ~ g, list(y = start + 1:8, g = rep(1:2, 4)))
  expect_s3_class(dp_mean(grouped)$estimate, "Date")
  expect_s3_class(plot(post)$data$q, "Date")
  expect_refusal(dp_cdf(post, weeks(2)), "dates, not time differences")
  noon <- as.POSIXct("2020-01-01 12:00", "Asia/Tokyo")
  expect_identical(dp_mean(dp_posterior(noon + c(-60, 60)))$estimate, noon)
})

test_that("a statistic's value is read as a number, in one unit", {
  post <- dp_posterior(c(30, 90))
  draw <- function(statistic) withr::with_seed(1, numbers(dp_draws(post, statistic, 50)))
  seconds <- draw(function(x, w) round(sum(x * w)))
  expect_identical(draw(function(x, w) bit64::as.integer64(round(sum(x * w)))), seconds)
  lapse <- draw(function(x, w) difftime(.POSIXct(round(sum(x * w))), .POSIXct(0)))
  expect_equal(lapse / lapse[1], seconds / seconds[1])
})

test_that("times that differ by rounding are tied, as in survfit()", {
  y <- survival::Surv(c(0.3, 0.1 + 0.2, 1, 2), c(0, 1, 1, 1))
  expect_equal(dp_survival(dp_posterior(y), 0.5)$estimate, 0.75)
  expect_identical(dp_posterior(y[1], dp_posterior(y[2:4])), dp_posterior(y))
  tiny <- survival::Surv(1:4 * 1e-12, c(0, 1, 1, 1))
  expect_equal(dp_survival(dp_posterior(tiny), 2.5e-12)$estimate, 2 / 3)
})

test_that("a Surv column is a column like any other", {
  lung <- survival::lung
  data <- data.frame(y = survival::Surv(lung$time, lung$status), sex = lung$sex)
  post <- dp_posterior(data[-(1:100), ], dp_posterior(data[1:100, ]))
  apart <- dp_posterior(data.frame(lung$time, lung$status, lung$sex))
  expect_identical(post$counts, apart$counts)
  expect_identical(post$atoms$y[, "time"], apart$atoms[[1]])
  expect_identical(dp_posterior(data["y"]), dp_posterior(data$y))
  expect_identical(tidy(post)$term, "mean")
})

test_that("dates have a difference in days, and no ratio", {
  rows <- data.frame(day = as.Date("2020-01-01") + (1:20)^2, group = c("a", "b"))
  post <- dp_posterior(day ~ group, rows)
  difference <- dp_contrast(post, draws = 200)
  expect_output(print(difference), "Differences are in days")
  expect_no_match(toString(attr(summary(difference / 7), "notes")), "days")
  expect_refusal(dp_contrast(post, type = "ratio"), "`type` must be .difference. for dates")
  fit <- dp_lm(day ~ group, rows, draws = 200)
  expect_output(print(dp_contrast(fit, "group")), "Differences are in days")
  expect_refusal(dp_contrast(fit, "group", "ratio"), "`type` must be .difference. for dates")
  spreads <- summary(dp_contrast(post, "sd", "ratio", draws = 200))
  expect_no_match(toString(attr(spreads, "notes")), "days")
})

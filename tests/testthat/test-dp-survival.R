surv <- survival::Surv
lung <- survival::lung

test_that("censored data give the reference values", {
  set.seed(1)
  y <- surv(c(0.8, 3.1, 5.4, 9.2, 1, 2.7, 7, 12.1), rep(1:0, each = 4))
  post <- dp_posterior(y, dp_prior(8, dist_exponential(0.12)))
  curve <- dp_survival(post, c(2, 4, 6, 10))
  expect_within(curve$estimate, c(0.826985, 0.657932, 0.506777, 0.296592), 5e-7)
  draws <- numbers(dp_draws(post, "survival", 40000, times = c(4, 10)))
  expect_mean(draws[, 2], curve$estimate[4])
  expect_mean((draws[, 2] - curve$estimate[4])^2, curve$std.error[4]^2)
  expect_equal(dp_cdf(post, 4)$estimate, 1 - curve$estimate[2])

  area <- function(to) {
    ends <- c(0, sort(y[y[, 1] < to, 1]), to)
    sum(
      mapply(
        function(a, b) integrate(function(t) dp_survival(post, t, draws = 1)$estimate, a, b)$value,
        head(ends, -1), ends[-1]
      )
    )
  }
  expect_equal(dp_mean(post, tau = 10)$estimate, area(10), tolerance = 1e-7)
  expect_equal(dp_mean(post)$estimate, area(Inf), tolerance = 1e-5)
  expect_mean(dp_draws(post, "rmst", 40000, tau = 10), area(10))
  expect_same_law(dp_draws(post, "median", 40000) > 4, draws[, 1] > 0.5)
  expect_identical(
    dp_posterior(y[5:8], dp_posterior(y[1:4], dp_prior(8, dist_exponential(0.12)))), post
  )
})

test_that("at concentration 0 the curve and the restricted mean are Kaplan and Meier's", {
  set.seed(2)
  post <- dp_posterior(surv(time, status) ~ sex, lung)
  fit <- survival::survfit(surv(time, status) ~ sex, lung)
  times <- sort(unique(lung$time[lung$time < 900]))
  expect_equal(dp_survival(post, times, draws = 1)$estimate, summary(fit, times)$surv)
  table <- summary(fit, rmean = 730)$table
  expect_equal(dp_mean(post, tau = 730)$estimate, unname(table[, "rmean"]))
  expect_mean(dp_contrast(post, "rmst", tau = 730), diff(table[, "rmean"]))
  medians <- dp_quantile(post, 0.5)
  expect_true(all(medians$conf.low < table[, "median"] & table[, "median"] < medians$conf.high))
  expect_equal(ggplot2::layer_data(plot(post), 2)$y[1], 1)
  expect_match(printed(summary(post)), "26 censored.*median")
})

test_that("without censoring it is the ordinary posterior", {
  set.seed(3)
  prior <- dp_prior(3, dist_lognormal(6, 1))
  plain <- dp_posterior(rivers[1:15], prior)
  expect_identical(
    dp_survival(dp_posterior(surv(rivers[1:15]), prior), 500), dp_survival(plain, 500)
  )
  expect_equal(rev(limits(dp_survival(plain, 500))), 1 - limits(dp_cdf(plain, 500)))
  # Censoring at 0 says nothing, but takes the path of the hazards.
  hazards <- dp_posterior(surv(c(0, rivers[1:15]), c(0, rep(1, 15))), prior)
  statistics <- list(list("mean"), list("median"), list("rmst", tau = 600), list("cdf", q = 400))
  for (arguments in statistics) {
    draw <- function(object) do.call(dp_draws, c(list(object, draws = 20000), arguments))
    expect_same_law(draw(hazards), draw(plain))
  }
})

test_that("the simultaneous band holds whole curves", {
  set.seed(4)
  post <- dp_posterior(surv(time, status) ~ 1, lung)
  times <- seq(30, 800, by = 30)
  band <- dp_survival(post, times, 0.9, simultaneous = TRUE, draws = 20000, limits = "posterior")
  curves <- t(numbers(dp_draws(post, "survival", 20000, times = times)))
  expect_within(
    mean(colSums(curves < band$conf.low | curves > band$conf.high) == 0), 0.9,
    5 * sqrt(0.18 / 20000)
  )
})

test_that("what lies beyond a censored last time is missing, with the reason", {
  set.seed(5)
  post <- dp_posterior(surv(c(1, 2, 3, 3), c(1, 1, 0, 0)))
  curve <- dp_survival(post, c(0.5, 3, 3.1))
  expect_equal(curve$estimate, c(1, 0.5, NA))
  expect_equal(curve$conf.low[1], binom.test(4, 4)$conf.int[1])
  for (result in list(curve, dp_mean(post), dp_quantile(post, 0.9), dp_draws(post, "median"))) {
    expect_match(printed(result), "NA or Inf.*beyond the last time")
  }
  expect_identical(dp_survival(dp_posterior(surv(1:2, 0:1)), 9)$estimate, 0)
  expect_identical(dp_survival(dp_posterior(surv(1:2, c(0, 0))), 2:3)$estimate, c(1, NA))
  bounded <- dp_posterior(surv(c(1, 9), 1:0), dp_prior(1, dist_uniform(0, 5)))
  expect_identical(is.na(dp_survival(bounded, c(7, 10))$estimate), c(FALSE, TRUE))
})

test_that("other kinds of censoring, and statistics that it hides, are refused", {
  expect_refusal(dp_posterior(surv(1:2, 0:1, type = "left")), "right-censored.*left")
  expect_refusal(dp_posterior(surv(1:2, 0:1), dp_prior(1, rexp)), "distribution as its base")
  post <- dp_posterior(surv(time, status) ~ sex, lung)
  expect_refusal(dp_draws(post$processes[[1]], weighted.mean), "without censoring")
  expect_refusal(dp_contrast(post, "superiority"), "without censoring")
  expect_refusal(dp_variance(post), "without censoring")
})

test_that("a median that a draw does not reach lies beyond the last time", {
  post <- dp_posterior(surv(futime, fustat) ~ 1, survival::ovarian)
  drawn <- withr::with_seed(1, dp_draws(post, "median"))
  expect_rate(drawn == Inf, mean(dp_draws(post, "survival", 1e6, times = 1227) > 0.5))
  for (kind in c("robust", "posterior")) {
    expect_equal(
      unlist(tidy(drawn, limits = kind)[location_columns]),
      unlist(withr::with_seed(1, dp_quantile(post, 0.5, limits = kind))[location_columns])
    )
  }
  chance <- function(...) dr_breakdown(drawn, ..., limits = "posterior")$probability
  expect_equal(chance(above = 400), mean(numbers(drawn) > 400))
  # Past the last time, neither side of a claim gains from such a draw.
  expect_equal(c(chance(above = 2000), chance(below = 2000)), c(0, mean(numbers(drawn) < Inf)))
  expect_identical(dr_range(drawn, 0)$conf.low, tidy(drawn)$conf.low)

  set.seed(2)
  deaths <- survival::colon[survival::colon$etype == 2, ]
  arms <- dp_posterior(surv(time, status) ~ rx, deaths)
  expect_equal(tidy(dp_draws(arms, "median"))$estimate[1], 2083, tolerance = 0.02)
  expect_identical(dr_breakdown(dp_contrast(arms, "median"), above = 0)$holds, c(FALSE, TRUE))
})

test_that("merged cells keep the moments and the law of a long curve's mean", {
  set.seed(8)
  n <- 7000
  y <- survival::Surv(rweibull(n, 0.7), rbinom(n, 1, 0.7))
  # The mean, deviation and skewness of the area under the curve, from raw moments.
  moments <- function(cells, tau) {
    raw <- c(1, 0, 0, 0)
    widths <- diff(c(cells$position, tau))
    for (j in rev(seq_along(widths))) {
      kept <- cumprod((cells$beyond[j] + 0:2) / (cells$inside[j] + cells$beyond[j] + 0:2))
      w <- widths[j]
      raw <- c(1, kept * c(
        w + raw[2], w^2 + 2 * w * raw[2] + raw[3],
        w^3 + 3 * w^2 * raw[2] + 3 * w * raw[3] + raw[4]
      ))
    }
    sd <- sqrt(raw[3] - raw[2]^2)
    c(cells$position[1] + raw[2], sd, (raw[4] - 3 * raw[2] * sd^2 - raw[2]^3) / sd^3)
  }
  for (prior in list(dp_prior(0), dp_prior(5, dist_lognormal(0, 1)))) {
    post <- dp_posterior(y, prior)
    cells <- hazard_cells(post, 6, TRUE, NULL)
    used <- seq_len(findInterval(6, cells$end))
    merged <- merged_cells(cells, used, 6)
    expect_lt(length(merged$inside), length(used) / 4)
    exact <- moments(lapply(cells[c("inside", "beyond", "position")], `[`, used), 6)
    expect_within(moments(merged, 6), exact, 1e-4 * c(exact[2], exact[2], 1))
  }
  limit <- dp_mean(post, 0.5, tau = 6, draws = 2e5)$conf.high
  expect_rate(dp_draws(post, "rmst", 2000, tau = 6) > limit, 0.25)
})

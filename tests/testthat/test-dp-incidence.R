skip_if_not_installed("survival")

surv <- survival::Surv
followed <- withr::with_seed(1, data.frame(
  id = 1:80, start = sample(0:6, 80, TRUE, 7:1), length = sample(9, 80, TRUE), w = runif(80, 1, 3),
  end = factor(sample(0:2, 80, TRUE), 0:2, c("lost", "relapse", "death")), family = 1:20
))
followed <- transform(followed, stop = start + length, event = end != "lost")
times <- c(2, 4.5, 8)

by_survfit <- function(formula, weights = rep(1, 80)) {
  # Its errors, which are not used, can be NaN under weights.
  fit <- suppressWarnings(
    do.call(survival::survfit, list(formula, followed, weights = weights, id = followed$id))
  )
  found <- summary(fit, times)
  as.vector(if (is.null(found$pstate)) found$surv else found$pstate[, -1])
}

test_that("with delayed entry the posterior mean is survfit()'s", {
  set.seed(2)
  post <- dp_posterior(surv(start, stop, event) ~ 1, followed)
  expected <- by_survfit(surv(start, stop, event) ~ 1)
  found <- dp_survival(post, times)
  expect_equal(found$estimate, expected)
  drawn <- numbers(dp_draws(post, "survival", 2e4, times = times))
  for (j in 1:3) expect_mean(drawn[, j], expected[j])
  expect_mean((drawn[, 3] - expected[3])^2, found$std.error[3]^2)
  area <- summary(survival::survfit(surv(start, stop, event) ~ 1, followed), rmean = 8)$table
  expect_equal(dp_mean(post, tau = 8)$estimate, area[["rmean"]])
  rows <- with(followed, surv(start, stop, event))
  expect_equal(dp_posterior(rows[41:80], dp_posterior(rows[1:40])), post)
})

test_that("splitting a row's time changes nothing, with a prior or without", {
  whole <- with(followed, surv(stop + 1, event))
  split <- with(followed, surv(c(0 * stop, stop / 2), c(stop / 2, stop + 1), c(0 * stop, event)))
  expect_equal(dp_survival(dp_posterior(split), times), dp_survival(dp_posterior(whole), times))
  prior <- dp_prior(8, dist_exponential(0.1))
  expect_equal(
    dp_survival(dp_posterior(split, prior), times)[2:3],
    dp_survival(dp_posterior(whole, prior), times)[2:3]
  )
})

test_that("with competing risks the posterior mean is Aalen and Johansen's", {
  set.seed(3)
  for (formula in c(surv(stop, end) ~ 1, surv(start, stop, end) ~ 1)) {
    post <- dp_posterior(formula, followed)
    found <- dp_incidence(post, times)
    expect_equal(found$estimate, by_survfit(formula))
    expect_identical(as.character(found$cause), rep(c("relapse", "death"), each = 3))
    drawn <- numbers(dp_draws(post, "incidence", 1e4, times = times))
    for (j in 2:6) expect_mean(drawn[, j], found$estimate[j])
    expect_same_law(1 - drawn[, 3] - drawn[, 6], dp_draws(post, "survival", times = 8))
  }
  expect_identical(nrow(unique(ggplot2::layer_data(plot(post))["PANEL"])), 2L)
})

test_that("without censoring an incidence has the limits of a proportion", {
  set.seed(4)
  post <- dp_posterior(surv(stop, end) ~ 1, followed, subset = event)
  count <- with(followed, sum(end == "relapse" & stop <= 4.5))
  expected <- binom.test(count, sum(followed$event))$conf.int
  expect_within(limits(dp_incidence(post, 4.5, draws = 1e5)[1, ]), expected, 0.003)
})

test_that("weighted curves are survfit()'s under the same weights, draw for draw", {
  request <- quote(f(weights = w, cluster = family))
  frame <- read_frame(id ~ 1, followed, request, stats::na.omit, environment(), NULL)
  key <- withr::with_seed(5, new_key())
  scheme <- frame_scheme(frame, NULL)
  weights <- scheme_weights(new_host(1), scheme, key, 3)
  formulas <- c(
    surv(stop, event) ~ 1, surv(start, stop, event) ~ 1, surv(stop, end) ~ 1,
    surv(start, stop, end) ~ 1
  )
  for (k in 1:4) {
    post <- dp_posterior(formulas[[k]], followed, weights = w, cluster = family)
    estimate <- if (k > 2) dp_incidence else dp_survival
    expect_equal(estimate(post, times, draws = 50)$estimate, by_survfit(formulas[[k]], followed$w))
    post$design$scheme$key <- key
    drawn <- dp_draws(post, if (k > 2) "incidence" else "survival", 3, times = times)
    expect_equal(numbers(drawn), t(apply(weights, 2, by_survfit, formula = formulas[[k]])))
  }
})

test_that("gaps are noted, and what these data cannot give is refused", {
  gap <- dp_posterior(surv(c(0, 0, 5, 5), c(1, 2, 6, 7), c(1, 0, 1, 0)))
  expect_match(printed(dp_survival(gap, 6)), "Nobody is at risk just before time 5")
  expect_identical(dp_survival(gap, 3)$conf.low, 0)
  expect_refusal(dp_draws(gap, "var"), "without\\s+delayed entry")
  expect_refusal(dp_prior(1, gap), "delayed entry")
  expect_refusal(prior_sensitivity(gap, dp_prior(1, dist_exponential(1))), "delayed entry")
  expect_refusal(dp_incidence(gap, 1), "competing risks")
  causes <- with(followed, surv(stop, end))
  expect_refusal(dp_posterior(causes, dp_prior(1, dist_exponential(1))), "concentration 0")
  expect_refusal(dp_posterior(causes, gap), "causes of `prior`")
  expect_refusal(dp_tipping(dp_posterior(causes), above = 1), "competing risks")
  none <- dp_posterior(surv(1:3, factor(c(0, 0, 0), 0:2)))
  expect_identical(dp_incidence(none, c(2, 4))$estimate, c(0, NA, 0, NA))
})

test_that("limits with delayed entry start at the first entry, and hold the estimate", {
  moved <- function(by) dp_posterior(surv(start + by, stop + by, event) ~ 1, followed)
  found <- lapply(c(0, 700, -50), function(by) {
    withr::with_seed(1, limits(dp_mean(moved(by), tau = 8 + by))) - by
  })
  expect_equal(found[[2]], found[[1]])
  expect_equal(found[[3]], found[[1]])
  # The only one at risk dies at 702, and others enter afterwards.
  thin <- dp_posterior(surv(c(700, rep(703, 20)), c(702, 711:730), rep(1:0, c(11, 10))))
  expect_identical(dp_quantile(thin, 0.5)$conf.low, 700)
  curve <- dp_survival(thin, c(690, 700, 701, 715))
  expect_identical(curve$conf.low[-3], c(1, 1, 0))
  expect_true(all(curve$conf.low <= curve$estimate & curve$estimate <= curve$conf.high))
  expect_no_match(printed(curve), "do not reach")
  expect_match(printed(curve), "those who reach time 700")
  expect_no_match(printed(dp_draws(thin, "survival", times = 701)), "do not reach")
})

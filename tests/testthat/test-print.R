shown <- function(...) {
  unlist(format(new_estimates(list(...))), use.names = FALSE)
}

interval <- function(estimate, low, high) {
  shown(estimate = estimate, conf.low = low, conf.high = high)
}

test_that("an estimate and its limits print with few digits, and stay apart", {
  expect_identical(interval(3.487783, 3.349012, 3.623456), c("3.49", "3.35", "3.62"))
  expect_identical(interval(0.0012345, -5.1234, 4.9876), c("0.001", "-5.12", "4.99"))
  expect_identical(interval(2.34567, 0.51234, 1523.4), c("2.35", "0.51", "1523.40"))
  expect_identical(interval(1.5432, 1.0003, 2.3456), c("1.54", "1.0003", "2.35"))
  expect_identical(interval(NA_real_, 5.123, Inf), c("NA", "5.12", "Inf"))
  for (size in 10^c(-200, -9, -3, 0, 4, 12, 200)) {
    for (width in 10^c(-9, -4, -1)) {
      values <- size * (pi + width * c(0, -1, 2))
      read <- as.double(do.call(interval, as.list(values)))
      expect_lt(max(abs(read - values)), size * width / 10)
    }
  }
})

test_that("times are plain, and bounds are rounded to their safe side", {
  post <- dp_posterior(rivers * 1e4)
  found <- dp_survival(post, c(0.5, 1e5, 31536000))
  expect_identical(format(found)$time, c("0.5", "100000", "31536000"))
  expect_output(print(dp_cdf(dp_posterior(.Date(1:9)), .Date(0))), "reach q = 1970-01-01")
  expect_identical(
    shown(bound = 0.12301, guaranteed = 4.5699, tv = 0.12301), c("0.124", "4.56", "0.123")
  )
})

test_that("a table is still a data frame of full precision", {
  found <- dp_mean(dp_posterior(precip))
  expect_equal(found$estimate, mean(precip), tolerance = 1e-14)
  expect_output(print(found, digits = 7), "34.88571")
  expect_output(print(as.data.frame(found)), "34.88571")
  expect_output(print(found[0, ]), "0 rows")
  expect_output(print(found[rep(1, 9), ], max = 8), "7 more rows")
  expect_refusal(print(found, digits = 0), "`digits`")
  mixed <- rbind(found, dp_mean(dp_posterior(precip), level = 0.5))
  expect_no_match(capture_output(print(mixed)), "95%")
  expect_output(print(rbind(found, found)), "95%")
})

test_that("a contrast's probability is that of two beta laws, and follows its variable", {
  withr::local_seed(1)
  rows <- data.frame(y = c(1, 0, 1, 0), g = c("a", "a", "b", "b"), n = c(6, 14, 11, 9))
  post <- dp_posterior(y ~ g, rows, counts = n)
  exact <- stats::integrate(function(p) stats::pbeta(p, 6, 14) * stats::dbeta(p, 11, 9), 0, 1)$value
  for (type in c("difference", "ratio", "odds_ratio", "superiority")) {
    found <- summary(dp_contrast(post, type = type), limits = "posterior")$prob.above
    expect_lt(abs(found - exact), 4 * sqrt(exact * (1 - exact) / 4000))
  }
  difference <- dp_contrast(post)
  both <- summary(cbind(dp_draws(post, "mean"), gain = difference)[, 2:3])
  expect_equal(both$prob.above, c(NA, summary(difference)$prob.above))
  expect_null(summary(difference + 1)$prob.above)
  expect_named(tidy(difference), c("term", estimate_columns))
  expect_identical(dim(rbind(summary(difference + 1), summary(difference))), c(2L, 6L))
})

test_that("a contrast's probability agrees with its limits, in either direction", {
  withr::local_seed(1)
  post <- dp_posterior(len ~ supp, ToothGrowth)
  contrasts <- list(
    dp_contrast(post), dp_contrast(post, reference = "VC"),
    dp_contrast(dp_lm(extra ~ group, sleep), "group"),
    dp_contrast(dp_posterior(len ~ supp, ToothGrowth, dp_prior(2, dist_normal(19, 8))))
  )
  for (contrast in contrasts) {
    probability <- summary(contrast)$prob.above
    tail <- min(probability, 1 - probability)
    holds_zero <- function(alpha) prod(confint(contrast, level = 1 - 2 * alpha)) < 0
    # To within two draws.
    expect_true(holds_zero(tail - 2 / 4000))
    expect_false(holds_zero(tail + 2 / 4000))
  }
})

test_that("bound tables say which rows a note is for, and a small mean names Student's limits", {
  post <- dp_posterior(len ~ supp, ToothGrowth)
  difference <- summary(dp_contrast(post, draws = 200))
  both <- rbind(difference, summary(dp_contrast(post, type = "ratio", draws = 200)))
  expect_match(attr(both, "notes")[1], "^mean\\[VC - OJ\\]: prob.above .* exceeding 0")
  expect_match(attr(both, "notes")[2], "^mean\\[VC / OJ\\]: prob.above .* exceeding 1")
  expect_identical(attr(rbind(both, difference), "notes"), attr(both, "notes"))
  expect_identical(attr(rbind(difference, difference), "notes"), attr(difference, "notes"))

  expect_match(attr(dp_mean(dp_posterior(1:7)), "notes"), "Student's")
  expect_null(attr(dp_mean(dp_posterior(1:8)), "notes"))
})

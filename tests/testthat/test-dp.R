test_that("updating in steps equals updating at once", {
  prior <- dp_prior(5, dist_lognormal(6, 1))
  expect_identical(
    dp_posterior(rivers[-(1:50)], dp_posterior(rivers[1:50], prior)), dp_posterior(rivers, prior)
  )
  expect_identical(dp_posterior(iris[71:150, 5:1], dp_posterior(iris[1:70, ])), dp_posterior(iris))
  x <- as.matrix(cars)
  expect_identical(dp_posterior(x[-1, ], dp_posterior(x[1, , drop = FALSE])), dp_posterior(x))
  hours <- dp_posterior(as.difftime(1:2, units = "hours"))
  expect_identical(dp_posterior(as.difftime(180, units = "mins"), hours)$atoms, c(1, 2, 3))
})

test_that("counts stand for repeats, in any order, and zero counts for nothing", {
  counted <- dp_posterior(c(5, 1, 9, 5), counts = c(1, 2, 0, 2))
  expect_identical(counted, dp_posterior(c(1, 1, 5, 5, 5)))
  tab <- table(rivers)
  expect_identical(dp_posterior(as.numeric(names(tab)), counts = tab), dp_posterior(rivers))
  rows <- dp_posterior(data.frame(a = c(1, 2, 1, 3), b = "u"), counts = c(1, 4, 2, 0))
  expect_identical(rows$atoms$a, c(1, 2))
  expect_identical(rows$counts, c(3, 4))
})

test_that("large data are tallied right, tied or not", {
  set.seed(1)
  for (x in list(rnorm(3e5), round(rnorm(3e5), 1), pmax(0, rnorm(3e5)), as.double(3e5:1))) {
    runs <- rle(sort(x))
    post <- dp_posterior(x)
    expect_identical(post$atoms, runs$values)
    expect_identical(post$counts, as.double(runs$lengths))
    expect_identical(dp_posterior(x, counts = rep(2, 3e5))$counts, 2 * runs$lengths)
  }
})

test_that("numbers in any wrapping give the same answer", {
  x <- c(3, 1, 4, 1, 5, 9, 2, 6)
  wrapped <- list(
    as.integer(x), ts(x), scale(x, FALSE, FALSE), as.difftime(x, units = "days"),
    structure(x, labels = c(low = 1), class = c("haven_labelled", "vctrs_vctr", "double")),
    tibble::tibble(y = x), data.frame(y = scale(x, FALSE, FALSE)), data.frame(y = ts(x)), I(x)
  )
  answer <- function(x) {
    post <- dp_posterior(x)
    withr::with_seed(1, list(
      dp_mean(post), dp_draws(post, "sd", 9), dp_draws(post, "median", 9),
      dp_sample_urn(post, 3), dp_sample_bins(post, 3, 2)
    ))
  }
  for (each in wrapped) expect_identical(answer(each), answer(x))
  expect_identical(answer(x > 3), answer(as.double(x > 3)))
})

test_that("bad data are refused with their cause", {
  expect_refusal(dp_posterior(c(1, NA, NaN)), "2 observations with missing")
  expect_identical(dp_posterior(c(1, NA, 2), na.rm = TRUE), dp_posterior(1:2))
  expect_identical(sum(dp_posterior(airquality, na.rm = TRUE)$counts), 111)
  expect_refusal(dp_posterior(c(NA, NA), na.rm = TRUE), "All 2")
  expect_refusal(dp_posterior(double()), "empty")
  expect_refusal(dp_posterior(c(1, Inf)), "finite.*Inf")
  expect_refusal(dp_posterior(data.frame(u = 1, v = Inf)), "`v`.*Inf")
  expect_refusal(dp_mean(dp_posterior(factor(c("2", "1,5")))), "factor.*1,5")
  expect_refusal(dp_mean(dp_posterior(data.frame(`{y}` = "n/a", check.names = FALSE))), "y.*n/a")
  expect_refusal(dp_posterior(table(c(1, 1, 2))), "labels or its cells")
  expect_refusal(dp_posterior(1:2, counts = c(1, -1)), "negative.*-1")
  expect_refusal(dp_posterior(1:2, counts = c(0.5, 0.5)), "whole")
  expect_refusal(dp_posterior(1:2, counts = c(0, 0)), "all are 0")
  expect_refusal(dp_posterior(cars, dp_prior(1, dist_normal(0, 1))), "1 column")
  expect_refusal(dp_posterior(cars, dp_posterior(women)), "columns.*height")
})

test_that("bad priors are refused", {
  expect_refusal(dp_prior(-1, dist_normal(0, 1)), "`concentration`.*-1")
  expect_refusal(dp_prior(1), "`base`.*NULL")
  expect_refusal(dp_prior(1, dist_normal(0:1, 1)), "one distribution, not 2")
  expect_refusal(dp_prior(1, dist_normal(Inf, 1)), "finite parameters")
  expect_refusal(dp_mean(dp_prior(0)), "data or a positive concentration")
  expect_refusal(dp_mean(dp_prior(1, rnorm)), "dp_draws")
})

test_that("a process survives saving, and one of a later format is refused", {
  post <- small_posterior()
  path <- withr::local_tempfile()
  saveRDS(post, path)
  expect_identical(dp_mean(readRDS(path)), dp_mean(post))
  post$format <- 99L
  expect_refusal(dp_mean(post), "newer bnprobust")
})

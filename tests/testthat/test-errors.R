called <- function(expr) {
  rlang::call_name(tryCatch(expr, bnprobust_error = identity)$call)
}

test_that("a refusal names the export that was called, and the argument", {
  calls <- export_calls()
  for (name in setdiff(names(calls), "predict.dp_mixture")) {
    for (argument in setdiff(names(calls[[name]]$arguments), c("formula", "weights"))) {
      arguments <- replace(calls[[name]]$arguments, argument, list(expression(1)))
      error <- outcome(name, arguments)
      expect_identical(rlang::call_name(error$call), name)
      expect_match(conditionMessage(error), paste0("`", argument, "`"), fixed = TRUE)
    }
  }
})

test_that("an error names the user's call, and not one that it makes", {
  post <- dp_posterior(weight ~ group, PlantGrowth)
  expect_identical(called(dp_tipping(post, "mode", above = 1)), "dp_tipping")
  expect_identical(called(prior_sensitivity(post, statistic = "mode")), "prior_sensitivity")
  expect_identical(called(dp_mixture(dist ~ I(speed / 0), cars)), "dp_mixture")
  expect_identical(called(dp_mean(dp_posterior(NULL))), "dp_posterior")
  statistic <- rlang::set_env(function(x, w) bnprobust::dp_mean(x), globalenv())
  own <- tryCatch(dp_draws(post$processes[[1]], statistic), error = identity)
  expect_identical(rlang::call_name(own$parent$call), "dp_mean")
})

test_that("an error names the column, or what makes the work too large", {
  rows <- transform(cars, far = replace(dist, 2, Inf), gone = NA_real_, lone = "a")
  expect_refusal(dp_posterior(far ~ 1, rows), "`far` must be finite")
  expect_refusal(dp_posterior(dist ~ 1, rows, subset = speed > 99), "`subset` leaves none")
  expect_refusal(dp_lm(dist ~ gone, rows), "missing value in `dist` or `gone`")
  expect_refusal(dp_lm(dist ~ speed + lone, rows), "`lone` has only one level")
  expect_refusal(dp_lm(Ozone ~ Wind, airquality, na.action = na.pass), "left some in `Ozone`")
  expect_refusal(dp_sample_urn(dp_posterior(rivers), 2e9, 10), "grows with `size` and `draws`")
  expect_refusal(dp_sample_measure(dp_prior(1e10, dist_normal()), 1), "the concentration")
})

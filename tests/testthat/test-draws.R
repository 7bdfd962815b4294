test_that("draws are summarised, printed and plotted", {
  set.seed(1)
  draws <- dp_draws(dp_posterior(cars), "mean", 500)
  speed <- numbers(draws)[, 1]
  expect_equal(
    unlist(summary(draws, level = 0.8, limits = "posterior")[1, -1], use.names = FALSE),
    c(mean(speed), sd(speed), quantile(speed, c(0.1, 0.9), names = FALSE))
  )
  expect_equal(as.double(posterior::summarise_draws(draws)$mean), tidy(draws)$estimate)
  expect_match(printed(draws), "500 posterior draws.*mean.dist")
  expect_equal(ggplot2::layer_data(plot(draws), 2)$xmax, tidy(draws)$conf.high)
  expect_refusal(plot(draws, variable = "height"), "mean.speed.*height")
})

test_that("summaries honour weights", {
  draws <- posterior::weight_draws(new_draws(cbind(a = 1:4)), c(0, 1, 3, 0))
  expect_equal(unlist(summary(draws)[-1], use.names = FALSE), c(2.75, sqrt(3 / 16), 2, 3))
})

weighted_draws <- function() {
  set.seed(2)
  values <- cbind(mu = rnorm(1000), nu = rexp(1000))
  posterior::weight_draws(new_draws(values, independent = FALSE), exp(values[, "mu"]))
}

test_that("weights survive every operation", {
  k <- weighted_draws()
  mu <- posterior::extract_variable(k, "mu")
  average <- function(values, rows = TRUE) weighted.mean(values[rows], exp(mu)[rows])
  first <- function(draws) summary(draws)$estimate[1]
  kept <- list(
    k[, "mu"], k[, 1:2], k[, -2], rbind(k, k), pmax(k, -99), +k,
    posterior::subset_draws(k, "mu"), cbind(k[, 1], k[, 2]),
    posterior::rename_variables(k, a = mu), posterior::bind_draws(k[, 1], k[, 2]),
    posterior::bind_draws(k[, 1], k[, 1], along = "draw"), posterior::split_chains(k)
  )
  for (draws in kept) expect_equal(dr_range(draws, 0)$estimate[1], average(mu))
  converters <- c(
    posterior::as_draws_df, posterior::as_draws_array, posterior::as_draws_rvars, as.data.frame
  )
  for (convert in converters) {
    expect_equal(dr_range(convert(k[, "mu"]), 0)$estimate, average(mu))
  }
  expect_equal(first(k * 100), 100 * average(mu))
  expect_equal(weights(k * 100), weights(k))
  expect_equal(first(exp(k)), average(exp(mu)))
  expect_equal(first(plogis(k)), average(plogis(mu)))
  expect_equal(first(k[, 1] * k[, 1]), average(mu^2))
  expect_equal(first(k[1:10, "mu"]), average(mu, 1:10))
  expect_equal(first(posterior::thin_draws(k, 2)), average(mu, c(TRUE, FALSE)))
  expect_equal(summary(posterior::mutate_variables(k, twice = 2 * mu))$estimate[3], 2 * average(mu))
  expect_equal(c(mean(k[, "mu"] > 0), dr_breakdown(k > 0)$probability[1]), rep(average(mu > 0), 2))
  expect_identical(as.double(k[, "mu"]), mu)
  expect_identical(median(k[, "mu"]), sort(mu)[which.max(cumsum(weights(k)[order(mu)]) >= 0.5)])
  expect_equal(unname(rowSums(k)), mu + as.double(k[, "nu"]))
  resampled <- posterior::resample_draws(k)
  expect_null(weights(resampled))
  expect_mean(resampled[, "mu"], average(mu))
  expect_refusal(k + posterior::weight_draws(k, rep(1, 1000)), "same weights")
  shifted <- posterior::weight_draws(k, mu - 1000, log = TRUE)
  for (draws in list(shifted, posterior::as_draws_df(shifted))) {
    expect_equal(dr_range(draws, 0:1), dr_range(k, 0:1))
  }
})

test_that("repeated rows are not taken for independent draws", {
  set.seed(3)
  draws <- dp_draws(dp_posterior(rivers), "mean")
  least <- function(x) dr_breakdown(x, above = 0, prob = 0.5)$mc.low
  expect_gt(least(draws), 1000)
  repeated <- draws[rep(1:10, 400), ]
  for (x in list(repeated, posterior::repair_draws(repeated) * 2, as_ordinary_draws(repeated))) {
    # NA claims no confidence at all.
    expect_lte(max(least(x), 0, na.rm = TRUE), least(draws[1:10, ]) * (1 + 1e-9))
  }
})

test_that("standard errors and effective sizes keep their digits at any scale", {
  set.seed(4)
  chain <- normal_chain(c(5, 1), correlation = 0.9)
  for (unit in c(1e-170, 1e298)) {
    expect_equal(summary(new_draws(chain * unit))$std.error / unit, sd(chain))
    expect_equal(dr_range(chain * unit, 1)$mcse / unit, dr_range(chain, 1)$mcse)
  }
})

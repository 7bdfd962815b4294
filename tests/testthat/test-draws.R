test_that("draws are summarised, printed and plotted", {
  set.seed(1)
  draws <- dp_draws(dp_posterior(cars), "mean", 500)
  speed <- numbers(draws)[, 1]
  expect_equal(
    unlist(summary(draws, level = 0.8)[1, -1], use.names = FALSE),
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

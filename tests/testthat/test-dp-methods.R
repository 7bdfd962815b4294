test_that("print says how much the prior guess weighs", {
  expect_match(printed(small_posterior()), "4 observations, 3 distinct.*33.3% of the weight")
  expect_match(printed(dp_prior(2, rnorm)), "prior: concentration 2, base a function")
})

test_that("summaries hold the exact estimates and take broom's arguments", {
  post <- dp_posterior(rivers / 100)
  table <- tidy(post, conf.level = 0.8)
  expect_named(table, c("term", "estimate", "std.error", "conf.low", "conf.high"))
  expect_identical(limits(table[1, ]), limits(dp_mean(post, 0.8)))
  expect_identical(limits(table[3, ]), limits(dp_quantile(post, 0.5, 0.8)))
  expect_identical(tidy(post, exponentiate = TRUE)$estimate, exp(table$estimate))
  expect_named(tidy(post, conf.int = FALSE), c("term", "estimate", "std.error"))
  expect_match(printed(summary(post)), "141 observations.*median")
  expect_false("mean" %in% tidy(dp_prior(1, dist_cauchy(0, 1)))$term)
  expect_match(printed(summary(dp_posterior(iris))), "mean.Petal.Width.*from 4000 draws")
  expect_refusal(tidy(post, conf.lvl = 0.9), "conf.lvl")
})

test_that("the plot shows the band, the data and the guess", {
  post <- small_posterior()
  band <- ggplot2::layer_data(plot(post), 1)
  expect_equal(c(band$ymin, band$ymax), limits(dp_cdf(post, band$x)))
  lines <- split(ggplot2::layer_data(plot(post), 2), ~group)
  expect_equal(lines[[2]]$y, ecdf(c(0.1, 0.2, 0.2, 0.9))(band$x))
  expect_equal(lines[[3]]$y, punif(band$x))
  expect_identical(nlevels(ggplot2::layer_data(plot(dp_posterior(iris)))$PANEL), 4L)
  for (object in list(dp_prior(1, rnorm), dp_prior(1, dist_poisson(2)), dp_posterior(5))) {
    expect_false(anyNA(ggplot2::layer_data(plot(object), 2)$y))
  }
})

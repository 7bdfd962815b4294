test_that("each group is the posterior of its own rows", {
  control <- dp_prior(4, dist_normal(5, 1))
  priors <- list(trt2 = dp_prior(0), ctrl = control, trt1 = dp_prior(0))
  post <- dp_posterior(weight ~ group, PlantGrowth, priors)
  alone <- dp_posterior(PlantGrowth$weight[1:10], control)
  expect_identical(post$processes$ctrl, alone)
  expect_identical(dp_mean(post)$group, factor(c("ctrl", "trt1", "trt2")))
  expect_identical(unlist(dp_mean(post)[1, -1]), unlist(dp_mean(alone)))
  expect_identical(dp_cdf(post, 4:5)$estimate[1:2], dp_cdf(alone, 4:5)$estimate)
  expect_named(dp_quantile(post, 0.5), c("group", "prob", "estimate", "conf.low", "conf.high"))
  expect_identical(nrow(tidy(post)), 12L)
  expect_named(dp_sample_urn(post, 2), c("ctrl", "trt1", "trt2"))
  expect_identical(
    colnames(dp_draws(post, "cdf", 2, q = 4:5))[2:3], c("cdf[ctrl,5]", "cdf[trt1,4]")
  )
  expect_identical(dp_posterior(weight ~ 1, PlantGrowth), dp_posterior(PlantGrowth$weight))
  expect_length(unique(ggplot2::layer_data(plot(post), 2)$group), 3)
  expect_refusal(dp_posterior(weight ~ group, PlantGrowth, priors[1:2]), "lacks \"trt1\"")
  expect_refusal(
    dp_posterior(weight ~ group, PlantGrowth, c(priors, x = list(control))), "also has \"x\""
  )
  expect_refusal(dp_mean(dp_posterior(group ~ 1, PlantGrowth)), "factor.*ctrl")
  expect_refusal(dp_posterior(height ~ group, PlantGrowth), "could not be read")
})

test_that("formulas follow lm(), with any kind of group", {
  post <- dp_posterior(Ozone ~ Month, airquality, subset = Month > 6)
  expect_identical(dp_mean(post)$Month, 7:9)
  expect_match(printed(post), "3 groups of Month.*11 rows with missing values dropped")
  expect_refusal(dp_posterior(Ozone ~ 1, airquality, na.action = na.fail), "could not be read")
  expect_named(
    dp_posterior(Sepal.Width ~ Species, iris[51:150, ])$processes, c("versicolor", "virginica")
  )
  data <- data.frame(
    y = 1:4, `a b` = c("v", "u", "{v}", "u"), n = c(1, 2, 0, 5), check.names = FALSE
  )
  counted <- dp_posterior(y ~ `a b`, data, counts = n)
  expect_identical(
    counted$processes, list(u = dp_posterior(c(2, 4), counts = c(2, 5)), v = dp_posterior(1))
  )
  crossed <- dp_mean(dp_posterior(len ~ supp + dose, ToothGrowth))
  expect_equal(crossed$estimate, aggregate(len ~ dose + supp, ToothGrowth, mean)$len)
  steps <- dp_posterior(
    len ~ supp, ToothGrowth[41:60, ], dp_posterior(len ~ supp, ToothGrowth[1:40, ])
  )
  expect_identical(steps, dp_posterior(len ~ supp, ToothGrowth))
})

test_that("contrasts are the groups' draws against one draw of the reference", {
  post <- dp_posterior(weight ~ group, PlantGrowth)
  each <- withr::with_seed(1, numbers(dp_draws(post, "sd", 50)))
  ratios <- withr::with_seed(1, dp_contrast(post, "sd", "ratio", "trt1", 50))
  expect_identical(numbers(ratios), each[, c(1, 3)] / each[, 2])
  expect_identical(colnames(ratios), c("sd[ctrl / trt1]", "sd[trt2 / trt1]"))
  set.seed(1)
  expect_mean(dp_contrast(post, weighted.mean)[, 2], 5.526 - 5.032)
  expect_identical(
    limits(tidy(dp_contrast(post, "quantile", probs = 0.9))), rep(c(-Inf, Inf), each = 2)
  )
  unseen <- limits(tidy(dp_contrast(post, "cdf", q = 0)))
  expect_within(pbeta(unseen * c(-1, -1, 1, 1), 1, 10), 0.975, 4 / 4000)
  many <- dp_posterior(y ~ g, data.frame(y = 1:2000, g = rep(1:1000, 2)))
  expect_identical(dim(dp_contrast(many, draws = 10)), c(10L, 999L))
  expect_refusal(dp_contrast(post, reference = "none"), "ctrl, trt1, trt2")
  expect_refusal(dp_contrast(post, "cdf", "ratio", q = 0), "not be 0")
  expect_refusal(dp_contrast(dp_posterior(rivers)), "two or more groups")
})

test_that("superiority is the scaled Wilcoxon statistic, and follows its definition", {
  set.seed(2)
  post <- dp_posterior(mag ~ deep, transform(quakes, deep = depth > 300))
  wilcoxon <- wilcox.test(mag ~ I(depth <= 300), quakes)$statistic / prod(table(quakes$depth > 300))
  expect_mean(dp_contrast(post, "superiority", draws = 20000), wilcoxon)

  data <- data.frame(y = c(1, 2, 2, 3, 2, 5, 2, 5), g = rep(c("a", "b", "c"), c(4, 2, 2)))
  for (base in list(dist_poisson(2), function(n) rnorm(n, 3))) {
    post <- dp_posterior(y ~ g, data, dp_prior(2, base))
    measures <- lapply(
      post$processes, function(one) split(dp_sample_measure(one, 3000, 1e-5), ~.draw)
    )
    against <- function(y, x) {
      sum(
        outer(y$weight, x$weight) * (sign(outer(y$atom, x$atom, `-`)) + 1) / 2
      )
    }
    defined <- sapply(measures[-1], function(group) mapply(against, group, measures$a))
    drawn <- numbers(dp_contrast(post, "superiority"))
    expect_same_law(drawn[, 1], defined[, 1])
    expect_same_law(drawn[, 1] - drawn[, 2], defined[, 1] - defined[, 2])
  }
})

test_that("a weighted Cox model works as a statistic on rows with factors", {
  set.seed(3)
  data <- transform(
    survival::lung[c("time", "status", "sex")], sex = factor(sex, labels = c("m", "f"))
  )
  cox <- function(x, w) {
    coef(
      survival::coxph(survival::Surv(time, status) ~ sex, x, weights = w, robust = FALSE)
    )
  }
  draws <- dp_draws(dp_posterior(data), cox, 200)
  fit <- survival::coxph(survival::Surv(time, status) ~ sex, data, robust = TRUE)
  expect_identical(colnames(draws), "sexf")
  expect_mean(draws, coef(fit))
  expect_within(sd(draws) / sqrt(vcov(fit)), 1, 5 / sqrt(400))
})

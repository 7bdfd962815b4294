test_that("the area under the curve is the reference value", {
  skip_if_not_installed("MASS")
  set.seed(1)
  found <- dp_roc(dp_posterior(glu ~ type, MASS::Pima.te), 1:100 / 100 - 0.005)
  area <- attr(found, "area")
  error <- 0.0265096 / sqrt(4000)
  expect_within(c(area$estimate, mean(found$estimate)), 0.7970543, 5 * error)
  expect_within(area$std.error, 0.0265096, 5 * error / sqrt(2))
  expect_equal(ggplot2::layer_data(plot(found))$ymin, found$conf.low)
})

test_that("each draw is the weighted curve, with ties joined by lines", {
  data <- withr::with_seed(2, data.frame(y = rpois(40, c(3, 5)), g = 1:2, id = rep(1:10, each = 4)))
  post <- dp_posterior(y ~ g, data, cluster = id)
  key <- withr::with_seed(3, new_key())
  weights <- scheme_weights(new_host(1), new_scheme(rep(1, 40), cluster = data$id), key, 5)
  fpr <- c(0.05, 0.3, 0.8)
  expected <- apply(weights, 2, function(w) {
    above <- function(group) {
      own <- w * (data$g == group)
      vapply(max(data$y):-1, function(cut) sum(own[data$y > cut]), double(1)) / sum(own)
    }
    approx(above(1), above(2), fpr, ties = "ordered")$y
  })
  drawn <- withr::with_seed(3, draw_roc(new_host(1), post, list(base = 1, other = 2), fpr, 5))
  expect_equal(unname(drawn$values), t(expected))
})

test_that("separated groups leave the curve open where the negatives are too few", {
  set.seed(4)
  post <- dp_posterior(y ~ I(y > 20), data.frame(y = 1:40))
  found <- dp_roc(post, c(0.1, 0.5, 1))
  expect_equal(found$estimate, c(1, 1, 1))
  expect_within(found$conf.low, c(0, 0.025^(1 / 20), 1), 0.005)
  expect_equal(dp_roc(post, 0.5, reference = "TRUE")$estimate, 0)
  expect_refusal(dp_roc(dp_posterior(weight ~ group, PlantGrowth)), "two groups")
  expect_refusal(dp_roc(post, 2), "from 0 to 1")
})

test_that("all pairs share each group's draw", {
  set.seed(5)
  post <- dp_posterior(weight ~ group, PlantGrowth)
  drawn <- dp_contrast(post, reference = "all")
  expect_identical(
    colnames(drawn), c("mean[trt1 - ctrl]", "mean[trt2 - ctrl]", "mean[trt2 - trt1]")
  )
  expect_equal(numbers(drawn)[, 2] - numbers(drawn)[, 1], numbers(drawn)[, 3])
  pairs <- withr::with_seed(6, dp_contrast(post, "superiority", reference = "all"))
  first <- withr::with_seed(6, dp_contrast(post, "superiority"))
  expect_equal(numbers(pairs)[, 1:2], numbers(first))
  expect_same_law(pairs[, 3], dp_contrast(post, "superiority", reference = "trt1")[, 2])
  expect_refusal(dp_tipping(post, above = 0, contrast = TRUE, reference = "all"), "one group")
})

test_that("an odds ratio is that of the groups' draws, and one event leaves it open", {
  post <- dp_posterior(y ~ g, data.frame(y = 1:60 %in% c(1, 31:34), g = rep(1:2, each = 30)))
  odds <- exp(qlogis(numbers(withr::with_seed(7, dp_draws(post, "mean")))))
  drawn <- withr::with_seed(7, dp_contrast(post, type = "odds_ratio"))
  expect_equal(as.double(drawn), odds[, 2] / odds[, 1])
  expect_lt(confint(drawn)[1], confint(drawn, limits = "posterior")[1])
  expect_gt(confint(drawn)[1], 0)
  expect_refusal(dp_contrast(dp_posterior(len ~ supp, ToothGrowth), type = "odds_ratio"), "probab")
  expect_refusal(dp_tipping(post, above = 1, contrast = TRUE, type = "odds_ratio"), "odds ratio")
})

test_that("an ordered factor is compared by the order of its levels", {
  rows <- transform(mtcars, grade = ordered(gear, 2:5, c("none", "low", "mid", "high")))
  same <- function(compare, id = NULL) {
    expect_equal(
      withr::with_seed(1, compare(dp_posterior(grade ~ vs, rows, cluster = id))),
      withr::with_seed(1, compare(dp_posterior(gear ~ vs, rows, cluster = id)))
    )
  }
  same(function(post) dp_roc(post, draws = 50))
  same(function(post) dp_contrast(post, "superiority", draws = 50))
  same(function(post) dp_roc(post, draws = 50), rep(1:8, 4))
  expect_refusal(dp_roc(dp_posterior(factor(gear) ~ vs, rows)), "ordered")
})

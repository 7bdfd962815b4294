censored_arms <- function(prior = dp_prior(0)) {
  dp_posterior(survival::Surv(time, status) ~ sex, survival::lung, prior)
}

test_that("draws with common random numbers have the laws of the usual ones", {
  skip_if_not_installed("survival")
  set.seed(1)
  times <- survival::Surv(c(1, 2, 2, 3, 5, 6), c(1, 1, 0, 1, 0, 0))
  earlier <- dp_posterior(survival::Surv(c(1, 2, 4, 6, 7, 9), c(0, 1, 1, 0, 1, 1)))
  for (base in list(dist_exponential(0.2), dist_poisson(4), earlier)) {
    for (x in list(times, survival::Surv(1:4, rep(1, 4)))) {
      post <- dp_posterior(x, dp_prior(3, base))
      common <- with_common_keys(list(post))[[1]]
      for (request in list(list("survival", times = c(2, 6, 8)), list("rmst", tau = 8), "median")) {
        drawn <- lapply(list(post, common), function(one) {
          numbers(do.call(dp_draws, c(list(one), request)))
        })
        for (j in seq_len(ncol(drawn[[1]]))) expect_same_law(drawn[[1]][, j], drawn[[2]][, j])
      }
    }
  }
})

test_that("a prior that weighs nothing shifts nothing, whatever the statistic", {
  skip_if_not_installed("survival")
  set.seed(2)
  # With independent draws a shift would have the standard error 0.045.
  expect_still <- function(x, base, ...) {
    found <- tidy(prior_sensitivity(x, dp_prior(1e-6, base), ..., draws = 1000))
    expect_within(found$shift, 0, 1e-3)
  }
  teeth <- dp_posterior(len ~ supp, ToothGrowth)
  for (statistic in list("mean", "sd", "median", "superiority", function(x, w) sum(w * log(x)))) {
    expect_still(teeth, dist_gamma(4, 0.2), statistic = statistic, contrast = TRUE)
  }
  expect_still(teeth, dist_gamma(4, 0.2), statistic = "cdf", q = 20)
  expect_still(censored_arms(), dist_exponential(1 / 300), statistic = "median")
  expect_still(censored_arms(), dist_exponential(1 / 300), contrast = TRUE)
  expect_still(dp_posterior(cars), dp_posterior(cars), statistic = "cor")
  expect_still(dp_glm(dist ~ speed, poisson, cars, draws = 20), dp_posterior(cars))
})

test_that("shifts, distances and probabilities agree with the exact ones", {
  set.seed(3)
  post <- dp_posterior(rivers, dp_prior(5, dist_lognormal(6, 1)))
  other <- dp_prior(20, dist_exponential(1 / 300))
  found <- prior_sensitivity(post, other, statistic = "cdf", q = 400, above = 0.45, draws = 2e4)
  below <- sum(rivers <= 400) + c(5 * plnorm(400, 6, 1), 20 * pexp(400, 1 / 300))
  laws <- dist_beta(below, c(146, 161) - below)
  sds <- sqrt(distributional::variance(laws))
  expect_within(tidy(found)$shift, diff(mean(laws)) / sds[1], 5 / sqrt(2e4))
  expect_within(summary(found)$tv, tv_distance(laws[1], laws[2]), 5 * summary(found)$mcse)
  expect_within(tidy(found)$probability, 1 - pbeta(0.45, below[2], 161 - below[2]), 2.5 / sqrt(2e4))
  expect_identical(summary(found)$bound, NA_real_)
})

test_that("each kind of prior has its panel, and groups keep a prior that is not named", {
  skip_if_not_installed("survival")
  set.seed(4)
  panel <- function(x, ...) summary(prior_sensitivity(x, ..., draws = 200))$alternative
  arms <- censored_arms()
  expect_identical(panel(arms), paste0("pooled_", c(1, 4, 16)))
  expect_identical(panel(censored_arms(dp_prior(2, dist_exponential(0.01)))), names(panel_changes))
  borrowed <- censored_arms(list(`1` = dp_prior(30, arms$processes[[2]]), `2` = dp_prior(0)))
  expect_identical(panel(borrowed), c("narrower", "wider", "no_prior"))
  for (alternative in list(60, list(`1` = dp_prior(0)))) {
    shifts <- tidy(prior_sensitivity(borrowed, alternative, tau = 700))$shift
    expect_identical(shifts == 0, c(FALSE, TRUE))
  }
  # With no prior, the baseline has the robust limits.
  events <- dp_posterior(rep(1:0, c(1, 29)))
  found <- prior_sensitivity(events, dp_prior(1, dist_binomial(1, 0.5)), statistic = "mean")
  expect_within(pbeta(found$baseline$conf.high, 2, 29), 0.975, 5 * sqrt(0.025 / 4000))
  expect_match(toString(found$notes), "robust")

  expect_refusal(prior_sensitivity(arms, dp_prior(1, function(n) rexp(n))), "univariate")
  expect_refusal(prior_sensitivity(arms, breaks = 1), "left out")
  expect_refusal(prior_sensitivity(arms, statistic = "median", taus = 1), "taus")
  expect_refusal(prior_sensitivity(small_posterior(), tau = 1), "tau")
})

test_that("a regression's sceptical prior shrinks a difference of means by its weight", {
  set.seed(5)
  found <- prior_sensitivity(dp_lm(len ~ supp, ToothGrowth), 20, variable = "suppVC")
  # Each arm has 30 rows of its own, and a prior worth 10 at the pooled mean.
  expect_within(tidy(found)$estimate, -3.7 * 30 / 40, 5 * tidy(found)$std.error / sqrt(4000))
  admissions <- as.data.frame(UCBAdmissions)
  table <- dp_glm(Admit ~ Gender, binomial, admissions, counts = Freq, draws = 200)
  expect_identical(summary(prior_sensitivity(table))$alternative, paste0("no_effect_", c(1, 4, 16)))
  expect_refusal(prior_sensitivity(table, dp_prior(1, dist_normal(0, 1))), "giving rows")
  expect_refusal(prior_sensitivity(table, statistic = "mean"), "left out")
})

test_that("a seed fixes a comparison, whatever the threads", {
  skip_if_not_installed("survival")
  arms <- censored_arms(dp_prior(2, dist_exponential(0.01)))
  found <- lapply(1:2, function(threads) {
    withr::with_seed(6, tidy(prior_sensitivity(arms, 8, statistic = "median", threads = threads)))
  })
  expect_identical(found[[1]], found[[2]])
})

test_that("a misspelt group is refused, and not read as an alternative for every group", {
  plants <- dp_posterior(weight ~ group, PlantGrowth)
  prior <- dp_prior(3, dist_normal(5, 1))
  expect_refusal(prior_sensitivity(plants, list(trt1 = prior, trt3 = prior)), "has \"trt3\"")
  expect_refusal(prior_sensitivity(plants, list(Ctrl = prior)), "has \"Ctrl\"")
  expect_refusal(dp_tipping(plants, above = 4, base = list(Ctrl = prior$base)), "has \"Ctrl\"")
  several <- prior_sensitivity(plants, list(ctrl = list(ctrl = prior), all = prior), draws = 100)
  expect_identical(summary(several)$alternative, c("ctrl", "all"))
})

test_that("a mean under a base with no variance is not called reliable", {
  plants <- dp_posterior(weight ~ group, PlantGrowth)
  priors <- list(wild = dp_prior(2, dist_cauchy(5, 1)), tame = dp_prior(2, dist_student_t(5, 5)))
  means <- prior_sensitivity(plants, priors, draws = 100)
  expect_identical(summary(means)$reliable, c(FALSE, TRUE))
  expect_match(printed(means), "wild: a base has no finite")
  medians <- prior_sensitivity(plants, priors, statistic = "median", draws = 100)
  expect_identical(summary(medians)$reliable, c(TRUE, TRUE))
})

test_that("drawn statistics and regressions have densities", {
  set.seed(11)
  centres <- function(result, variable) {
    curves <- ggplot2::layer_data(plot(result, variable, type = "density"))
    vapply(split(curves, curves$group), function(one) weighted.mean(one$x, one$y), 1)
  }
  plants <- dp_posterior(weight ~ group, PlantGrowth)
  result <- prior_sensitivity(plants, dp_prior(10, dist_normal(7, 1)))
  own <- mean(PlantGrowth$weight[11:20])
  # Neither posterior has a standard deviation above 0.35.
  expect_within(centres(result, "mean[trt1]"), c(own, (own + 7) / 2), 5 * 0.35 / sqrt(4000))
  result <- prior_sensitivity(dp_lm(dist ~ speed, cars, draws = 1000), 16)
  means <- c(result$baseline$estimate[2], tidy(result)$estimate[2])
  expect_within(centres(result, "speed"), means, 5 * 0.6 / sqrt(1000))
})

test_that("a list gives one group its own part of earlier groups", {
  earlier <- dp_posterior(breaks ~ tension, warpbreaks, subset = wool == "A")
  later <- subset(warpbreaks, wool == "B")
  priors <- list(L = dp_prior(0), M = dp_prior(9, earlier), H = dp_prior(0))
  pooled <- mean(warpbreaks$breaks[warpbreaks$tension == "M"])
  expect_equal(dp_mean(dp_posterior(breaks ~ tension, later, priors))$estimate[2], pooled)
  alone <- dp_posterior(breaks ~ tension, later)
  moved <- tidy(prior_sensitivity(alone, priors["M"]))[2, ]
  expect_within(moved$estimate, pooled, 5 * moved$std.error / sqrt(4000))
  tipping <- function(base) dp_tipping(alone, above = 23, base = list(M = base))$concentration[2]
  expect_equal(tipping(earlier), tipping(earlier$processes$M))
})

test_that("draws of a process point to the process itself", {
  expect_refusal(prior_sensitivity(dp_draws(small_posterior(), "mean")), "the posterior itself")
})

test_that("a plotted density leaves out mass at infinity, and ties do not change its smoothing", {
  curve <- weighted_density(c(qnorm(ppoints(1000)), rep(Inf, 3000)), rep(1, 4000))
  expect_within(sum(curve$y) * diff(curve$x[1:2]), 0.25, 0.01)
  peak <- function(counts) max(weighted_density(rep(c(0, 9, 10, 11), counts), rep(1, 1000))$y)
  expect_within(peak(c(249, 251, 300, 200)) / peak(c(251, 249, 300, 200)), 1, 0.01)
})

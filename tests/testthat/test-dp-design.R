schools <- withr::with_seed(1, data.frame(
  y = round(rnorm(60), 1), z = rnorm(60), w = runif(60, 1, 4), id = rep(1:12, 5),
  h = rep(1:12 %% 3, 5)
)[sample(60), ])
schools$g <- rep_len(c("a", "b", "b"), 60)

# The weights that the rows of `schools` get in the first call after this seed.
weights_after <- function(seed, ..., draws = 20) {
  frame <- read_frame(y ~ 1, schools, match.call(), stats::na.omit, parent.frame(), NULL)
  scheme_weights(new_host(1), frame_scheme(frame, NULL), withr::with_seed(seed, new_key()), draws)
}

test_that("every compiled statistic of groups is that of the weighted rows, draw for draw", {
  post <- dp_posterior(y ~ g, schools, weights = w, cluster = id, strata = h)
  weights <- weights_after(2, weights = w, cluster = id, strata = h)
  expect_draws <- function(statistic, of, ...) {
    expected <- sapply(c("a", "b"), function(group) {
      rows <- schools$g == group
      apply(weights[rows, ], 2, function(w) of(schools$y[rows], w / sum(w)))
    })
    expect_equal(numbers(withr::with_seed(2, dp_draws(post, statistic, 20, ...))), unname(expected))
  }
  expect_draws("mean", weighted.mean)
  expect_draws("var", function(x, w) sum(w * (x - sum(w * x))^2))
  expect_draws("cdf", function(x, w) sum(w[x <= 0.3]), q = 0.3)
  expect_draws("rmst", function(x, w) sum(w * pmin(x, 0.3)), tau = 0.3)
  expect_draws("median", function(x, w) sort(x)[which(cumsum(w[order(x)]) >= 0.5)[1]])
  a <- schools$g == "a"
  wins <- (sign(outer(schools$y[!a], schools$y[a], "-")) + 1) / 2
  expect_equal(
    as.double(withr::with_seed(2, dp_contrast(post, "superiority", draws = 20))),
    apply(weights, 2, function(w) drop(w[!a] %*% wins %*% w[a]) / sum(w[a]) / sum(w[!a]))
  )
})

test_that("the other samplers follow the design too", {
  set.seed(3)
  post <- dp_posterior(y ~ 1, schools, weights = w, cluster = id)
  means <- dp_draws(post, "mean")
  expect_same_law(dp_draws(post, weighted.mean), means)
  measures <- dp_sample_measure(post, 4000)
  expect_same_law(rowsum(measures$atom * measures$weight, measures$.draw), means)
  expect_same_law(dp_sample_bins(post, 0, 4000)[, 1], dp_draws(post, "cdf", q = 0))
  both <- dp_posterior(cbind(y, z) ~ 1, schools, weights = w, cluster = id)
  expect_same_law(dp_draws(both, "median", columns = "y"), dp_draws(post, "median"))
  twins <- dp_posterior(y ~ copy, cbind(rbind(schools, schools), copy = rep(1:2, each = 60)),
                        cluster = id)
  expect_equal(as.double(dp_contrast(twins, weighted.mean, draws = 9)), double(9))
})

test_that("equal weights give the plain posterior, at any scale and under a prior", {
  set.seed(4)
  prior <- dp_prior(30, dist_normal(2, 1))
  weighted <- dp_posterior(y ~ 1, schools, prior, weights = rep(1e4, 60))
  expect_same_law(dp_draws(weighted, "mean"), dp_draws(dp_posterior(schools$y, prior), "mean"))
  expect_same_law(
    dp_draws(weighted, "cdf", q = 1), dp_draws(dp_posterior(schools$y, prior), "cdf", q = 1)
  )
  halves <- dp_posterior(y ~ g, schools, weights = 1 * (z > 0))
  kept <- dp_posterior(y ~ g, schools, subset = z > 0)
  expect_equal(dp_mean(halves)$estimate, dp_mean(kept)$estimate)
})

test_that("means, subgroups and proportions have survey's estimates and errors", {
  skip_if_not_installed("survey")
  data(api, nhanes, package = "survey", envir = environment())
  set.seed(5)
  found <- dp_mean(dp_posterior(api00 ~ 1, apistrat, weights = pw, strata = stype, fpc = fpc))
  expect_within(found[1:2], c(662.2874, 9.4089), 1e-4)
  cases <- list(
    list(api00 ~ awards, ~1, strata = ~stype, weights = ~pw, fpc = ~fpc, data = apistrat),
    list(api00 ~ stype, ~dnum, weights = ~pw, fpc = ~fpc, data = apiclus1),
    list(
      HI_CHOL ~ race, ~SDMVPSU, strata = ~SDMVSTRA, weights = ~WTMEC2YR, nest = TRUE, data = nhanes
    )
  )
  for (case in cases) {
    design <- do.call(survey::svydesign, case[-1])
    reference <- survey::svyby(case[[1]][-3], case[[1]][-2], design, survey::svymean, na.rm = TRUE)
    found <- dp_mean(dp_posterior(case[[1]], design))
    expect_equal(found$estimate, unname(coef(reference)))
    expect_equal(found$std.error, unname(survey::SE(reference)))
    expect_true(all(found$conf.high - found$estimate > 1.9 * found$std.error))
  }
  drawn <- dp_draws(dp_posterior(HI_CHOL ~ 1, design), "mean", 2e4)
  expect_digits(sd(numbers(drawn)), survey::SE(survey::svymean(~HI_CHOL, design, TRUE))[1], 0.05)
  expect_equal(
    dp_proportions(dp_posterior(agecat ~ 1, design))$std.error,
    unname(survey::SE(survey::svymean(~agecat, design)))
  )
})

test_that("equal clusters get Student's limits on their means, and so do their contrasts", {
  set.seed(6)
  id <- rep(1:5, each = 400)
  data <- data.frame(id, g = 1:2, y = 10 * rnorm(5)[id] + rnorm(5)[id] * 1:2 + rnorm(2000) / 100)
  post <- dp_posterior(y ~ g, data, cluster = id, strata = rep(1, 2000))
  means <- tapply(data$y, data[c("id", "g")], mean)
  drawn <- dp_draws(post, "mean", 2e4)
  expected <- t.test(means[, 1])
  expect_within(confint(drawn)[1, ], expected$conf.int, 0.1 * expected$stderr)
  paired <- t.test(means[, 2] - means[, 1])
  expect_within(confint(drawn[, 2] - drawn[, 1]), paired$conf.int, 0.1 * paired$stderr)
  contrast <- dp_contrast(post, draws = 2e4)
  expect_within(confint(contrast), paired$conf.int, 0.1 * paired$stderr)
  expect_within(dr_breakdown(contrast, above = confint(contrast)[1])$probability, 0.975, 1e-3)
})

test_that("what a design cannot show has open limits", {
  set.seed(7)
  lone <- dp_posterior(y ~ I(id == 1), schools, cluster = id)
  expect_identical(limits(dp_mean(lone)[2, ]), c(-Inf, Inf))
  expect_identical(as.vector(confint(dp_contrast(lone))), c(-Inf, Inf))
  expect_identical(limits(dp_cdf(lone, 0)[2, ]), c(0, 1))
  census <- dp_mean(dp_posterior(y ~ 1, schools, strata = h, fpc = rep(20, 60)))
  expect_equal(limits(census), rep(mean(schools$y), 2))
  expect_identical(limits(dp_cdf(dp_posterior(y ~ 1, schools, weights = w), Inf)), c(1, 1))
  none <- dp_mean(dp_posterior(y > 9 ~ 1, schools, cluster = id))
  expect_within(limits(none), binom.test(0, 60)$conf.int, 1e-3)
})

test_that("other priors keep the design, and what cannot is refused", {
  set.seed(8)
  post <- dp_posterior(id ~ 1, schools, dp_prior(1e-3, dist_normal(6, 1)), cluster = id)
  compared <- prior_sensitivity(post, 2e-3)
  expect_digits(compared$baseline$std.error, sqrt(var(1:12) * 11 / 12 / 13), 0.06)
  expect_lt(summary(compared)$tv, 0.01)
  expect_match(printed(post), "60 observations in 12 clusters")
  expect_s3_class(plot(post), "ggplot")
  expect_refusal(dp_sample_urn(post, 2), "without weights, clusters or strata")
  expect_refusal(dp_tipping(post, above = 0), "without weights")
  expect_refusal(dp_posterior(1, post), "To be updated")
  expect_refusal(dp_prior(1, post), "without weights")
  expect_refusal(dp_posterior(y ~ 1, schools, dp_posterior(1), weights = w), "no data of its own")
  expect_refusal(dp_posterior(y ~ 1, schools, weights = 0 * w), "all are 0")
  expect_refusal(dp_posterior(y ~ 1, schools, weights = -w), "not negative")
})

test_that("one number serves as fpc, and misplaced arguments are pointed to their place", {
  expected <- dp_posterior(mpg ~ 1, mtcars, fpc = rep(100, 32))
  expect_equal(dp_posterior(mpg ~ 1, mtcars, fpc = 100), expected)
  expect_equal(dp_posterior(mtcars$mpg ~ 1, fpc = 100), expected)
  expect_no_error(dp_posterior(mpg ~ 1, mtcars, strata = am, fpc = 0.1))
  expect_refusal(dp_posterior(mpg ~ 1, mtcars, strata = am, fpc = 100), "a\\s+fraction")
  expect_refusal(dp_posterior(mtcars$mpg, weights = mtcars$hp), "formula method")
  expect_refusal(dp_rq(mpg ~ wt, mtcars, tau = 0.9), "probs")
})

test_that("a regression on a census has points as its limits", {
  fit <- dp_lm(mpg ~ wt + I(carb == 8), mtcars, fpc = 32, draws = 20)
  expected <- coef(lm(mpg ~ wt + I(carb == 8), mtcars))
  expect_equal(unname(confint(fit)), unname(cbind(expected, expected)))
  logistic <- dp_glm(vs ~ am + wt, binomial, mtcars, fpc = 1, draws = 20)
  others <- list(
    logistic, dp_contrast(logistic, "am"), dp_contrast(logistic, "am", "ratio"),
    dp_lm(vs ~ am, mtcars, fpc = 1, draws = 20), dp_rq(mpg ~ wt, mtcars, fpc = 1, draws = 20)
  )
  for (one in others) expect_equal(confint(one)[, 1], confint(one)[, 2])
})

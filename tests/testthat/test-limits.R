# The posterior's own limits, after one more observation at each of two places.
limits_with <- function(x, places, estimate, ...) {
  after <- lapply(places, function(place) {
    estimate(dp_posterior(c(x, place)), ..., limits = "posterior")
  })
  c(after[[1]]$conf.low, after[[2]]$conf.high)
}

# Limits from 4000 draws lie at the 2.5% and 97.5% points of these samples, to five errors.
expect_limits_of <- function(estimates, low, high) {
  reached <- c(mean(low <= estimates$conf.low), mean(high <= estimates$conf.high))
  expect_within(reached, c(0.025, 0.975), 5 * sqrt(0.025 * (1 / 4000 + 1 / length(low))))
}

test_that("exact limits are the posterior's after one more observation", {
  post <- dp_posterior(rivers)
  expect_equal(limits(dp_mean(post)), limits_with(rivers, range(rivers), dp_mean))
  expect_equal(limits(dp_cdf(post, 500)), binom.test(sum(rivers <= 500), 141)$conf.int[1:2])
  for (p in c(0.1, 0.5, 0.9)) {
    ranks <- c(qbinom(0.025, 141, p), qbinom(0.975, 141, p) + 1)
    expect_identical(limits(dp_quantile(post, p)), sort(rivers)[ranks])
  }
  for (events in c(0, 1, 30)) {
    risk <- dp_mean(dp_posterior(seq_len(30) <= events))
    expect_equal(limits(risk), binom.test(events, 30)$conf.int[1:2])
  }
  expect_equal(limits(dp_mean(dp_posterior(c(4, 5, 9)))), t.test(c(4, 5, 9))$conf.int[1:2])
  expect_identical(dp_mean(post)[1:2], dp_mean(post, limits = "posterior")[1:2])
  expect_identical(withr::with_seed(1, dp_mean(post)), withr::with_seed(2, dp_mean(post)))
})

test_that("draws have the limits of the exact estimators, and of the rule itself", {
  set.seed(1)
  x <- rivers[1:25]
  post <- dp_posterior(x)
  after <- function(place, ...) numbers(dp_draws(dp_posterior(c(x, place)), ..., draws = 1e5))
  for (statistic in list("mean", weighted.mean)) {
    expect_limits_of(tidy(dp_draws(post, statistic)), after(min(x), "mean"), after(max(x), "mean"))
  }
  expect_limits_of(
    dp_mean(post, tau = 600), after(0, "rmst", tau = 600), after(600, "rmst", tau = 600)
  )
  expect_limits_of(
    tidy(dp_draws(post, "cdf", q = 400)), after(1e4, "cdf", q = 400), after(0, "cdf", q = 400)
  )
  variances <- numbers(dp_draws(dp_posterior(rivers), "var", 1e5))
  share <- rbeta(1e5, 1, 141)
  expect_limits_of(
    dp_variance(dp_posterior(rivers)), (1 - share) * variances,
    (1 - share) * variances + share * (3710 - mean(rivers) + sd(rivers) / sqrt(141))^2
  )
  few <- dp_variance(dp_posterior(1:10))
  expect_gte(few$conf.high, 9 * var(1:10) / qchisq(0.025 + 1 / 4000, 9))
  both <- withr::with_seed(1, tidy(dp_draws(post, "sd")))
  expect_equal(limits(both)^2, limits(withr::with_seed(1, dp_variance(post))), tolerance = 1e-5)
  expect_identical(limits(tidy(dp_draws(post, "median"))), limits(dp_quantile(post, 0.5)))
  columns <- tidy(dp_draws(dp_posterior(cars), "median"))
  expect_identical(limits(columns[2, ]), limits(dp_quantile(dp_posterior(cars$dist), 0.5)))

  # The compiled correlation has the pseudo-values of the same statistic in R.
  by_r <- function(x, w) cov.wt(x, w, cor = TRUE)$cor[1, 2]
  places <- lapply(list("cor", by_r), function(statistic) {
    allowances_of(dp_draws(dp_posterior(cars), statistic, 50))[[1]]$places
  })
  expect_equal(places[[1]], places[[2]])
})

test_that("censored limits are the posterior's with a survivor added, or an event just then", {
  set.seed(2)
  y <- with(survival::ovarian, survival::Surv(futime, fustat))
  after <- function(time, status, ...) {
    numbers(dp_draws(dp_posterior(c(y, survival::Surv(time, status))), ..., draws = 1e5))
  }
  low <- after(600, 1, "survival", times = 600)
  high <- after(2000, 0, "survival", times = 600)
  expect_limits_of(dp_survival(dp_posterior(y), 600), low, high)
  expect_limits_of(tidy(dp_draws(dp_posterior(y), "survival", times = 600)), low, high)
  expect_limits_of(tidy(dp_draws(dp_posterior(y), "cdf", q = 600)), 1 - high, 1 - low)
  restricted <- dp_mean(dp_posterior(y), tau = 700)
  expect_limits_of(restricted, after(0, 1, "rmst", tau = 700), after(700, 0, "rmst", tau = 700))
  entered <- dp_posterior(survival::Surv(rep(0, 9), 1:9, rep(1, 9)), dp_prior(1, dist_gamma(1, 1)))
  expect_no_warning(dp_draws(entered, "median", 20))
  # A time censored after all the events changes nothing before it.
  late <- dp_posterior(survival::Surv(1:40, 1:40 < 40))
  expect_equal(limits(dp_survival(late, c(0, 7))), limits(dp_survival(dp_posterior(1:40), c(0, 7))))
  expect_identical(limits(dp_quantile(late, 0.3)), limits(dp_quantile(dp_posterior(1:40), 0.3)))
})

test_that("a contrast shares one observation, and leaves a single event open", {
  set.seed(3)
  post <- dp_posterior(y ~ g, data.frame(y = seq_len(60) == 60, g = rep(1:2, each = 30)))
  difference <- dp_contrast(post)
  event <- rexp(1e5)
  rest <- rgamma(1e5, 29)
  one <- rexp(1e5)
  expect_limits_of(
    tidy(difference), event / (event + rest) - one / (one + rgamma(1e5, 30)),
    (event + one) / (event + one + rest)
  )
  expect_false(dr_breakdown(difference, above = 0)$holds)
  expect_true(dr_breakdown(difference, above = 0, limits = "posterior")$holds)
  each <- withr::with_seed(1, dp_draws(post, "mean"))
  expect_equal(
    limits(tidy(each[, 2] - each[, 1])), limits(withr::with_seed(1, tidy(dp_contrast(post))))
  )

  arms <- split(ToothGrowth$len, ToothGrowth$supp)
  whole <- rexp(1e5)
  moved <- function(x, place) {
    part <- whole * sd(x) / sum(sapply(arms, sd))
    total <- rgamma(1e5, length(x))
    (total * numbers(dp_draws(dp_posterior(x), "mean", 1e5)) + part * place(x)) / (total + part)
  }
  expect_limits_of(
    tidy(dp_contrast(dp_posterior(len ~ supp, ToothGrowth))),
    moved(arms$VC, min) - moved(arms$OJ, max), moved(arms$VC, max) - moved(arms$OJ, min)
  )

  apart <- dp_posterior(y ~ g, data.frame(y = 1:6, g = rep(1:2, each = 3)))
  expect_within(limits(tidy(dp_contrast(apart, "superiority")))^3, c(0.025, 1), 4 / 4000)
})

test_that("what the data cannot determine is infinite, and named", {
  expect_open <- function(table, pattern, rows = TRUE) {
    expect_identical(unique(table$conf.low[rows]), -Inf)
    expect_identical(unique(table$conf.high[rows]), Inf)
    expect_match(printed(table), pattern)
  }
  expect_open(dp_mean(dp_posterior(c(7, 7))), "cannot determine the mean")
  lone <- dp_posterior(y ~ g, data.frame(y = c(2:11, 1), g = rep(c("a", "b"), c(10, 1))))
  expect_open(dp_mean(lone), "b: The data cannot determine", 2)
  expect_open(summary(dp_contrast(lone)), "cannot determine mean.b - a")
  tail_share <- function(x, w) c(share = sum(w[x > 5000]))
  expect_open(summary(dp_draws(dp_posterior(rivers), tail_share, 50)), "cannot determine share")
  slopes <- function(x, w) coef(lm(mpg ~ wt + factor(carb > 6), x, weights = w))
  expect_open(summary(dp_draws(dp_posterior(mtcars), slopes, 20)), "carb > 6", 3)
})

test_that("the heading says which limits a table has, and a prior changes nothing", {
  set.seed(4)
  post <- dp_posterior(rivers)
  grouped <- dp_posterior(len ~ supp, ToothGrowth)
  fit <- dp_lm(dist ~ speed, cars)
  tables <- function(...) {
    list(
      dp_mean(post, ...), dp_cdf(grouped, 9, ...), dp_variance(post, ...), summary(post, ...),
      summary(dp_contrast(grouped), ...), summary(fit, ...), predict(fit, cars[1, ], ...)
    )
  }
  for (table in tables()) expect_match(printed(table), "robust 95% limits")
  for (table in tables(limits = "posterior")) expect_match(printed(table), "posterior's own 95%")
  many <- dp_draws(dp_posterior(1:1001), weighted.mean, 20)
  expect_match(printed(many), "posterior's own 95% limits.*over 1000 distinct rows")
  expect_refusal(dp_mean(post, limits = "wide"), "`limits`")

  guessed <- dp_posterior(rivers, dp_prior(1, dist_lognormal(6, 1)))
  drawn <- dp_draws(guessed, "sd")
  expect_identical(summary(guessed), summary(guessed, limits = "posterior"))
  expect_identical(summary(drawn), summary(drawn, limits = "posterior"))
  for (object in list(post, grouped, dp_draws(post, "mean"), fit)) {
    layer <- if (inherits(object, "dp")) 1 else 2
    bands <- lapply(c("robust", "posterior"), function(kind) {
      ggplot2::layer_data(plot(object, limits = kind), layer)
    })
    expect_false(isTRUE(all.equal(bands[[1]], bands[[2]])))
  }
})

test_that("limits follow the draws through arithmetic and posterior's verbs", {
  set.seed(5)
  draws <- dp_draws(dp_posterior(rivers), "quantile", probs = c(0.5, 0.99))
  ends <- limits(tidy(draws))
  same <- list(
    posterior::rename_variables(draws, top = "quantile[0.99]"), draws[4000:1, ],
    cbind(draws[, 1], draws[, 2]), posterior::bind_draws(draws, draws, along = "chain"),
    posterior::weight_draws(draws, rep(2, 4000)), posterior::split_chains(draws)
  )
  for (x in same) expect_equal(limits(tidy(x)), ends)
  expect_equal(limits(tidy(log(draws * 2))), log(2 * ends))
  expect_equal(limits(tidy(1 / draws[, 1])), 1 / ends[c(3, 1)])
  named <- posterior::rename_variables(draws[, 2], top = "quantile[0.99]")
  expect_identical(tidy(posterior::mutate_variables(named, km = 1.6 * top))$conf.high, c(Inf, Inf))
  for (convert in c(posterior::as_draws_df, posterior::as_draws_array, as.data.frame)) {
    expect_equal(limits(dr_range(convert(draws), 0)), ends)
  }
  expect_identical(as.vector(confint(draws)), ends)
  expect_match(printed(pnorm(draws, 400, 50)), "posterior's own, as a function changed")
})

test_that("dr_breakdown() and dr_range() agree with the printed limits", {
  set.seed(6)
  curves <- dp_posterior(survival::Surv(futime, fustat) ~ rx, survival::ovarian)
  sets <- list(
    dp_contrast(curves, "survival", times = 50), dp_contrast(curves, "rmst", tau = 700),
    dp_draws(dp_posterior(c(4, 5, 9)), "mean"), posterior::as_draws(dp_lm(mpg ~ wt, mtcars))[, 2]
  )
  for (draws in sets) {
    ends <- limits(tidy(draws))
    expect_equal(limits(dr_range(draws, 0)), ends)
    expect_equal(limits(dr_range(draws, 3)), limits(tidy(draws, conf.level = 1 - 2 / 157)))
    chances <- c(
      dr_breakdown(draws, above = ends[1])$probability, dr_breakdown(draws < ends[2])$probability
    )
    expect_within(chances, 0.975, 2 / 4000)
  }
  post <- dp_posterior(rivers[1:20])
  low <- dp_mean(post)$conf.low
  baseline <- prior_sensitivity(post, dp_prior(1, dist_normal(500, 100)), above = low)$baseline
  expect_equal(c(baseline$conf.low[1], baseline$probability[1]), c(low, 0.975))
})

test_that("the default limits cover in small samples", {
  skip_on_cran()
  set.seed(7)
  covers <- function(table, truth) table$conf.low <= truth & truth <= table$conf.high
  g <- rep(1:2, each = 10)
  covered <- replicate(500, c(
    covers(dp_mean(dp_posterior(rnorm(10))), 0),
    covers(tidy(dp_contrast(dp_posterior(rnorm(20) ~ g), draws = 500)), 0),
    covers(tidy(dp_contrast(dp_posterior(runif(20) < 0.04 ~ g), draws = 500)), 0),
    covers(tidy(dp_lm(rnorm(20) ~ I(1:20 < 3), draws = 16))[2, ], 0)
  ))
  expect_true(all(rowSums(covered) >= qbinom(1e-6, 500, 0.95)))
})

test_that("variables from one source move together", {
  set.seed(8)
  risk <- dp_draws(dp_posterior(1:30 == 1), "mean")
  ends <- limits(tidy(risk))
  expect_equal(limits(tidy(risk + risk)), 2 * ends)
  expect_equal(limits(tidy(risk / (1 - risk))), ends / (1 - ends), tolerance = 1e-5)
  expect_identical(limits(tidy(risk - risk)), c(0, 0))

  shoes <- as.data.frame(MASS::shoes)
  gain <- dp_posterior(shoes$B - shoes$A)
  after <- function(place) numbers(dp_draws(dp_posterior(place(gain$atoms), gain), "mean", 1e5))
  for (statistic in list("mean", function(x, w) colSums(x * w))) {
    means <- dp_draws(dp_posterior(shoes), statistic)
    expect_limits_of(tidy(means[, 2] - means[, 1]), after(min), after(max))
    expect_true(dr_breakdown(means[, 2] > means[, 1])$holds)
  }

  cars <- MASS::Cars93
  fit <- dp_lm(Price ~ Cylinders, transform(cars, Cylinders = relevel(Cylinders, "rotary")))
  b <- posterior::as_draws(fit)
  direct <- dp_lm(Price ~ Cylinders, transform(cars, Cylinders = relevel(Cylinders, "4")))
  difference <- b[, "Cylinders6"] - b[, "Cylinders4"]
  expect_equal(c(confint(difference)), c(confint(direct, "Cylinders6")))
  expect_identical(colnames(difference), "Cylinders6 - Cylinders4")
  expect_equal(
    limits(tidy(b[, 1] + 2 * b[, "Cylinders4"] / 2)),
    limits(predict(fit, data.frame(Cylinders = "4")))
  )
})

test_that("limits stay open at a pole, at the end of the data, and at a bound", {
  set.seed(9)
  ratio <- summary(dp_contrast(dp_posterior(extra ~ group, sleep), type = "ratio"))
  expect_identical(limits(ratio), c(-Inf, Inf))
  top <- function(x, w) x[which(cumsum(w) >= 0.95)[1]]
  expect_identical(tidy(dp_draws(dp_posterior(women$weight), top, 500))$conf.high, Inf)
  expect_gt(dp_variance(dp_posterior(rep(0:1, 20)))$conf.high, 0.25)
  few <- tidy(dp_draws(dp_posterior(cars[1:9, ]), "cor"))
  by_normal <- cor.test(~ speed + dist, cars[1:9, ], conf.level = 0.949)
  expect_lte(few$conf.low, by_normal$conf.int[1])
})

test_that("tabulated binomial quantiles are R's own", {
  shares <- rank_shares(1:101)
  for (size in c(1, 2, 30, 1e9)) {
    for (p in c(0, 0.01, 0.5, 1)) {
      expect_identical(binomial_quantiles(shares, size, p), qbinom(shares, size, p))
    }
  }
})

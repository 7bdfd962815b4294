schools <- data.frame(y = c(28, 8, -3, 7, -1, 1, 18, 12), s = c(15, 10, 16, 11, 9, 11, 10, 18))

# Of some studies that share an effect, for each base.
effect_evidence <- function(rows, mean, sd) {
  y <- schools$y[rows]
  w <- schools$s[rows]^-2
  pooled <- sum(w * y) / sum(w)
  prod(dnorm(y, pooled, w^-0.5)) * sqrt(2 * pi / sum(w)) * dnorm(
    pooled, mean, sqrt(sd^2 + 1 / sum(w))
  )
}

# The priors of the help page, on an even grid of the base's mean and its deviation.
base_grid <- function(rows) {
  grid <- expand.grid(mean = seq(-150, 150, 2), share = ppoints(100))
  unit <- max(sd(schools$y[rows]), median(schools$s[rows]))
  transform(grid, sd = 2 * unit * qnorm((1 + grid$share) / 2))
}

test_that("the eight schools have their reference values", {
  set.seed(1)
  fit <- dp_meta(y, s, schools, mean = 0, sd = 10, concentration = 1, draws = 5000)
  expect_chain_mean(fit$summaries[, "n_clusters"], 2.501810)
  expect_chain_mean(study_effects(fit)[, 1], 7.448093)
  expect_within(tidy(fit)$estimate[1], 7.448093, 0.1)
})

test_that("a learned base has its enumerated posterior, on both paths", {
  set.seed(2)
  partitions <- all_partitions(6)
  grid <- base_grid(1:6)
  exact <- partition_posterior(
    partitions, function(rows) effect_evidence(rows, grid$mean, grid$sd), 2
  )
  kernel <- new_kernel("effect", std.error = schools$s[1:6])
  for (moves in list(new_moves(split_merges = 2), new_moves(holding_rate = 0.5))) {
    expect_partitions(run_moves(schools$y[1:6], kernel, 2, moves)$labels, partitions, exact)
  }
})

test_that("the ends of the concentration are normal random effects, and a common effect", {
  set.seed(3)
  grid <- base_grid(1:8)
  weights <- Reduce(`*`, lapply(1:8, effect_evidence, grid$mean, grid$sd))
  average <- function(x) weighted.mean(x, weights)
  draws <- dp_meta(y, s, schools, concentration = 1e8, draws = 2500)$summaries
  expect_chain_mean(draws[, "mean_effect"], average(grid$mean))
  expect_chain_mean(draws[, "mean_effect"]^2, average(grid$mean^2))
  expect_chain_mean(draws[, "new_effect"]^2, average(grid$mean^2 + grid$sd^2))
  expect_chain_mean(draws[, "effect_sd"], average(grid$sd))

  common <- dp_meta(y, s, schools, sd = 1e4, concentration = 1e-30)$summaries
  w <- schools$s^-2
  expect_follows(common[, "new_effect"], pnorm, weighted.mean(schools$y, w), sum(w)^-0.5)
})

test_that("intervals cover the mean effect and a new study's, and an outlier stands apart", {
  skip_on_cran()
  set.seed(4)
  covered <- replicate(150, {
    errors <- runif(12, 0.1, 0.5)
    effects <- 0.5 * (rexp(13) - 1)
    fit <- suppressWarnings(
      dp_meta(rnorm(12, effects[-1], errors), errors, chains = 1, warmup = 50)
    )
    ends <- apply(fit$summaries[, population_variables[1:2]], 2, quantile, c(0.025, 0.975))
    ends[1, ] < c(0, effects[1]) & c(0, effects[1]) < ends[2, ]
  })
  for (j in 1:2) expect_rate(covered[j, ], 0.95)
  fit <- dp_meta(c(rnorm(19, 0, 0.2), 3), 0.2, labels = letters[1:20])
  expect_identical(tidy(fit)$study[tidy(fit)$apart > 0.5], "t")
  expect_match(printed(fit), "stand apart: t")
  expect_identical(nrow(ggplot2::layer_data(plot(fit), 3)), 42L)
})

test_that("the mean effect under another prior is that of a refit", {
  set.seed(5)
  fit <- dp_meta(y, s, schools, 0, 20, concentration = 2, draws = 2500)
  found <- tidy(prior_sensitivity(fit, 4))
  again <- dp_meta(y, s, schools, 0, 20, concentration = 4, draws = 2500)$summaries
  for (name in population_variables) {
    row <- found[found$variable == name, ]
    expect_within(
      c(row$estimate, row$std.error), c(mean(again[, name]), sd(again[, name])), 0.1 * row$std.error
    )
  }
})

test_that("escalc's columns are read, and a variance is not taken for an error", {
  table <- data.frame(yi = structure(c(schools$y, NA), slab = LETTERS[1:9]), vi = c(schools$s, 1)^2)
  fit <- function(...) withr::with_seed(6, dp_meta(...))
  expect_identical(fit(table)$summaries, fit(y, s, schools)$summaries)
  expect_identical(tidy(fit(yi, sqrt(vi), table))$study, LETTERS[1:8])
  expect_match(printed(fit(data = table)), "1 row with missing values dropped")
  expect_equal(
    fit(y * 1e-9, s * 1e-9, schools)$summaries[, "mean_effect"] * 1e9,
    fit(y, s, schools)$summaries[, "mean_effect"]
  )
  expect_refusal(dp_meta(yi, vi, table), "sqrt\\(vi\\)")
  expect_refusal(dp_meta(table$yi, table$vi), "variance")
  expect_refusal(dp_meta(1:3, c(1, 0, 1)), "positive")
  expect_refusal(dp_meta(1:3, 1:2), "length")
})

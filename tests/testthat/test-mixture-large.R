# The enumeration tests in test-mixture.R run these same moves on tiny data.

expect_same_means <- function(first, second) {
  for (j in colnames(first)) {
    errors <- vapply(list(first, second), function(draws) {
      posterior::mcse_mean(matrix(draws[, j], ncol = 2))
    }, double(1))
    testthat::expect_lte(abs(mean(first[, j]) - mean(second[, j])), 5 * sqrt(sum(errors^2)))
  }
}

test_that("the samplers for large and small data agree", {
  set.seed(1)
  draws_by <- function(moves, x) {
    fit <- run_moves(x, dp_kernel_normal(), dist_gamma(2, 2), moves, 3000, 2)
    cbind(fit$summaries, log_density_draws(fit, seq_len(6000), 2))
  }
  line <- c(rnorm(598, c(-2, 0, 3), c(1, 1, 0.3)), 9, 30)
  expect_same_means(draws_by(NULL, line), draws_by(new_moves(8), line))
  plane <- cbind(rnorm(1100, c(0, 4)), rt(1100, 8))
  expect_same_means(draws_by(NULL, plane), draws_by(new_moves(8), plane))
})

test_that("held atoms, heavy and light, keep the prior when the data say nothing", {
  set.seed(2)
  moves <- new_moves(split_merges = 10, holding_rate = 3)
  counts <- run_moves(double(3000), dp_kernel_binomial(0), 1, moves, 500, 8)$summaries[, 1]
  expect_within(
    mean(counts), sum(1 / 1:3000), 5 * posterior::mcse_mean(matrix(counts, ncol = 2))
  )
})

test_that("under a discount, light atoms keep the prior when few rows may open a cluster", {
  set.seed(9)
  moves <- new_moves(split_merges = 10, holding_rate = 1, open_share = 0.3)
  prior <- list(concentration = 1, discount = 0.2)
  counts <- run_moves(double(3000), dp_kernel_binomial(0), prior, moves, 500, 8)$summaries[, 1]
  expected <- 5 * (prod((1.2 + 0:2999) / (1 + 0:2999)) - 1)
  expect_within(mean(counts), expected, 5 * posterior::mcse_mean(matrix(counts, ncol = 2)))
})

test_that("the likelihood by interpolation is the likelihood to rounding", {
  set.seed(3)
  x <- sort(c(rnorm(2e5), rep(0.5, 2000), 12))
  atoms <- list(mass = c(5e4, 1e5, 3, 40), mean = c(-1, 0.5, 0.1, 2), sd = c(1, 0.6, 1e-4, 0.05))
  density <- Reduce(
    `+`, Map(function(mass, ...) mass * dnorm(x, ...), atoms$mass, atoms$mean, atoms$sd)
  )
  expect_digits(
    cpp_line_log_likelihood(x, atoms), sum(log(density * sqrt(2 * pi))), 1e-14
  )
})

test_that("neighbours that pick from common bounds have each atom's own chances", {
  set.seed(10)
  # Two overlap, one is narrow and within the rows' range, and one is too light for a sure part.
  atoms <- list(mass = c(60, 40, 0.05, 0.3), mean = c(0, 2, 1.02, 1), sd = c(1, 0.7, 0.01, 3))
  x <- seq(0.9, 1.1, length.out = 61)
  weights <- with(atoms, t(mass * sqrt(2 * pi) * dnorm(outer(mean, x, `-`) / sd) / sd))
  runs <- replicate(8000, cpp_narrow_picks(new_key(), x, atoms))
  expect_lte(runs[["log_least", 1]], min(log(rowSums(weights))))
  observed <- t(apply(do.call(cbind, runs["atom", ]), 1, tabulate, 4))
  expected <- 8000 * weights / rowSums(weights)
  counted <- expected > 10
  statistic <- sum(((observed - expected)^2 / expected)[counted])
  expect_lt(statistic, qchisq(1 - 1e-6, sum(counted) - length(x)))
  expect_within(colSums(observed), colSums(expected), 5 * sqrt(colSums(expected)))
  expect_null(cpp_narrow_picks(new_key(), c(-2, 3), atoms))
})

test_that("sorted rows give the posterior of unsorted ones, with their own labels and sums", {
  set.seed(11)
  x <- sample(c(rnorm(2997, c(0, 3, 3.5), c(1, 0.5, 2)), 12, 15, 40))
  fits <- lapply(c(0, 2), function(blocks) {
    moves <- new_moves(
      holding_rate = 0.5, line_steps = 100, line_bins = 24, small_split_merges = 2,
      small_size = 100, trajectory_share = 0.02, narrow_blocks = blocks
    )
    run_moves(x, dp_kernel_normal(0, 0.1, 4, 4), 1, moves, 1500, 2)
  })
  draws <- lapply(fits, function(fit) cbind(fit$summaries[, -3], log_density_draws(fit, 1:3000, 2)))
  expect_same_means(draws[[1]], draws[[2]])
  values <- core_rows(fits[[2]]$model, fits[[2]]$data, NULL)$values
  for (draw in c(1, 2000)) {
    groups <- split(values, fits[[2]]$labels[, draw])
    sums <- vapply(groups, function(z) c(length(z), mean(z), sum((z - mean(z))^2)), double(3))
    expect_equal(stored_draws(fits[[2]], draw)$clusters, unname(sums))
  }
})

test_that("predictions at very many rows are within a tenth of their Monte Carlo error", {
  set.seed(12)
  # The spike lies between two of the rows that are evaluated first.
  x <- c(rnorm(1500, c(0, 4)), rnorm(100, 2.03, 2e-3))
  fit <- suppressWarnings(
    dp_mixture(x, dp_kernel_normal(2, 1e-6, 1, 1e-5), draws = 250),
    classes = "bnprobust_slow_clusters"
  )
  grid <- sample(c(seq(-6, 10, length.out = 6e4), NA))
  some <- c(which(abs(grid - 2.03) < 0.01 | is.na(grid)), sample(6e4, 1500))
  for (type in c("density", "log_density", "cdf")) {
    exact <- predict(fit, grid[some], type)
    found <- predict(fit, grid, type)[some, ]
    expect_identical(is.na(found$estimate), is.na(exact$estimate))
    # For independent normal draws: of their mean, their deviation and their 2.5% quantile.
    errors <- outer(exact$std.error, c(1, 0.71, 2.67, 2.67) / sqrt(1000))
    gaps <- abs(as.matrix(found) - as.matrix(exact))
    shares <- stats::na.omit(gaps / (errors + 1e-15))
    expect_lt(max(shares[, 1:2]), 0.1)
    # Between evaluated rows, a limit can pass to the next draw and back.
    expect_lt(mean(shares[, 3:4] > 0.1), 1e-3)
    # Some rows were indeed interpolated.
    expect_gt(max(gaps, na.rm = TRUE), 0)
  }
})

test_that("large data in many dimensions start at their clusters, rare ones too", {
  skip_on_cran()
  set.seed(4)
  truth <- sample(5, 4e4, TRUE, c(0.5, 0.3, 0.15, 0.04, 0.01))
  x <- 4 * diag(10)[truth, ] + rnorm(4e5)
  fit <- suppressWarnings(dp_mixture(x, draws = 20, warmup = 0), classes = "bnprobust_convergence")
  expect_true(all(apply(fit$labels, 2, function(labels) sum(tabulate(labels) > 200)) == 5))
  found <- dp_clusters(fit)$cluster
  # Two centres are 5.7 deviations apart, so each other cluster takes 0.23% of a cluster's rows.
  expect_gt(mean(found == truth), 0.99)
  expect_gt(mean(max.col(predict(fit, x[1:1000, ], "cluster")) == truth[1:1000]), 0.98)
})

test_that("a large fit on the line finds the density, and its bands hold it", {
  skip_on_cran()
  set.seed(5)
  centres <- c(-3, -1, 1, 3)
  fit <- suppressWarnings(
    dp_mixture(rnorm(4e4, centres), draws = 250, warmup = 50), classes = "bnprobust_slow_clusters"
  )
  grid <- -5:5
  found <- predict(fit, grid)
  expect_within(found$estimate, rowMeans(dnorm(outer(grid, centres, `-`))), 5 * found$std.error)
  diagnostics <- mixture_diagnostics(fit)
  expect_lt(max(diagnostics$rhat[startsWith(diagnostics$variable, "log_dens")]), 1.05)
  # Past 5000 rows the search takes a sample, but each row's probability is still its definition.
  binder <- dp_clusters(fit, "binder")
  rows <- c(1, 20002, 39999)
  defined <- vapply(rows, function(i) {
    mean(apply(fit$labels[, summary_draws(fit)], 2, function(labels) {
      mean(binder$cluster[labels == labels[i]] == binder$cluster[i])
    }))
  }, double(1))
  expect_equal(binder$probability[rows], defined)
})

test_that("slow clusters are reported apart from a slow density", {
  set.seed(6)
  fit <- dp_mixture(rnorm(300, c(0, 5)))
  expect_null(check_chains(fit, 1)$problem)
  slow <- fit
  slow$summaries[, "entropy"] <- sin(1:4000 / 25)
  expect_warning(warn_of(check_chains(slow, 1)$problem, NULL), class = "bnprobust_slow_clusters")
  expect_match(printed(slow), "agree on the density, but")
  first_chain <- seq_len(sum(fit$summaries[1:1000, "n_clusters"]))
  fit$clusters[2, first_chain] <- fit$clusters[2, first_chain] + 0.3
  expect_warning(warn_of(check_chains(fit, 1)$problem, NULL), class = "bnprobust_slow_density")
})

test_that("chains in different modes are never said to agree", {
  set.seed(8)
  fit <- dp_mixture(c(rnorm(300), rnorm(5, 40)))
  stuck <- fit
  stuck$summaries[, "entropy"] <- rep(c(0, 0, 4.6, 1.4), each = 1000)
  expect_warning(warn_of(check_chains(stuck, 1)$problem, NULL), "different modes")
  shifted <- fit
  shifted$summaries[1:1000, "log_posterior"] <- fit$summaries[1:1000, "log_posterior"] - 500
  expect_match(printed(shifted), "different modes")
  expect_no_match(printed(shifted), "agree")
  # The rare cluster lies at no quartile.
  rare <- which(fit$clusters[2, seq_len(sum(fit$summaries[1:1000, "n_clusters"]))] > 20)
  fit$clusters[2, rare] <- fit$clusters[2, rare] + 5
  expect_warning(warn_of(check_chains(fit, 1)$problem, NULL), class = "bnprobust_slow_density")
  expect_warning(dp_mixture(rnorm(20), draws = 1), class = "bnprobust_unchecked")
})

test_that("a concentration far above the rows leaves each row by itself", {
  set.seed(7)
  fit <- quick_mixture(rnorm(200), concentration = 1e12, chains = 1)
  expect_true(all(fit$summaries[, "n_clusters"] == 200))
})

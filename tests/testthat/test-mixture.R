line <- c(-2, -1.5, 3, 0.2, 2.1, 0.5, -0.4)
plane <- cbind(line, c(1, 0.3, -1, 2, 0.4, 1.5, -0.7))
space <- cbind(plane, c(0, 1, 1.5, -1, 0.2, 0.9, 3))
wide <- cbind(space, space[7:1, ] / 2, space[c(2:7, 1), 1:2] / 3)
counts <- c(0, 1, 7, 3, 12, 3, 5)
trials <- c(4, 9, 9, 20, 12, 3, 15)
scale <- matrix(c(2, 0.8, 0, 0.8, 1, 0.3, 0, 0.3, 3), 3)

diagonal_evidence <- function(x, mean, weight, df, scale) {
  prod(vapply(seq_len(ncol(x)), function(j) {
    normal_evidence(x[, j, drop = FALSE], mean[j], weight, df, scale[j])
  }, double(1)))
}

poisson_evidence <- function(x, shape, rate) {
  exp(
    lgamma(shape + sum(x)) - lgamma(shape) + shape * log(rate) - (shape + sum(x)) * log(
      rate + length(x)
    )
  )
}

kernel_cases <- list(
  line = list(
    line, dp_kernel_normal(0, 0.5, 4, 2), function(i) normal_evidence(cbind(line[i]), 0, 0.5, 4, 2)
  ),
  diagonal = list(plane, dp_kernel_normal(0:1, 0.3, 3, 1:2, "diagonal"), function(i) {
    diagonal_evidence(plane[i, , drop = FALSE], 0:1, 0.3, 3, 1:2)
  }),
  plane = list(plane, dp_kernel_normal(0, 0.3, 3, scale[1:2, 1:2]), function(i) {
    normal_evidence(plane[i, , drop = FALSE], 0, 0.3, 3, scale[1:2, 1:2])
  }),
  space = list(space, dp_kernel_normal(1, 0.3, 5, scale), function(i) {
    normal_evidence(space[i, , drop = FALSE], 1, 0.3, 5, scale)
  }),
  # Seven columns and more share their logarithms in groups.
  wide = list(wide, dp_kernel_normal(0, 0.3, 3, 6, "diagonal"), function(i) {
    diagonal_evidence(wide[i, , drop = FALSE], double(8), 0.3, 3, rep(6, 8))
  }),
  poisson = list(
    counts, dp_kernel_poisson(2, 0.5), function(i) poisson_evidence(counts[i], 2, 0.5)
  ),
  binomial = list(counts, dp_kernel_binomial(trials, 0.5, 2), function(i) {
    beta(0.5 + sum(counts[i]), 2 + sum(trials[i] - counts[i])) / beta(0.5, 2)
  })
)

# The rates hold some clusters of these tiny data and not others. One bin condenses them badly, so
# the exact correction matters.
each_move <- function(x, kernel) {
  moves <- list(
    new_moves(), new_moves(split_merges = 8, gibbs = FALSE), new_moves(holding_rate = 0.4),
    new_moves(split_merges = 1, holding_rate = 20, open_share = if (NCOL(x) == 2) 0.7 else 1),
    new_moves(split_merges = 2, small_split_merges = 10, gibbs = FALSE)
  )
  on_line <- kernel$family == "normal" && NCOL(x) == 1
  c(moves, if (on_line) {
    lapply(c(1, 0.7), function(share) {
      new_moves(holding_rate = 0.5, line_steps = 6, line_bins = 1, open_share = share)
    })
  })
}

test_that("each move samples the enumerated posterior, for each kernel and concentration", {
  set.seed(1)
  partitions <- all_partitions(7)
  for (case in kernel_cases) {
    for (concentration in list(1.5, dist_gamma(2, 2))) {
      exact <- partition_posterior(partitions, case[[3]], concentration)
      for (moves in each_move(case[[1]], case[[2]])) {
        fit <- run_moves(case[[1]], case[[2]], concentration, moves)
        expect_partitions(fit$labels, partitions, exact)
      }
    }
  }
})

test_that("the moves without labels keep the enumerated posterior when they do all the work", {
  set.seed(7)
  partitions <- all_partitions(7)
  case <- kernel_cases$line
  for (rate in c(0.5, 50)) {
    moves <- new_moves(holding_rate = rate, line_steps = 60, line_bins = 7)
    fit <- run_moves(case[[1]], case[[2]], 1.5, moves, draws = 12000, thin = 3)
    expect_partitions(fit$labels, partitions, partition_posterior(partitions, case[[3]], 1.5))
  }
})

test_that("sorted rows keep the enumerated posterior", {
  set.seed(11)
  partitions <- all_partitions(7)
  # Atoms are often wide enough for these rows to pick from common bounds.
  evidence <- function(i) normal_evidence(cbind(line[i]), 0, 20, 4, 150)
  moves <- new_moves(holding_rate = 3, line_steps = 3, line_bins = 7, narrow_blocks = 1)
  for (prior in list(1.5, list(concentration = 0.7, discount = 0.4))) {
    fit <- run_moves(line, dp_kernel_normal(0, 20, 4, 150), prior, moves)
    expect_partitions(fit$labels, partitions, partition_posterior(partitions, evidence, prior))
  }
})

test_that("every move samples the enumerated posterior under the other priors for the partition", {
  set.seed(9)
  partitions <- all_partitions(7)
  priors <- list(
    list(concentration = 0.7, discount = 0.4),
    list(concentration = dist_gamma(2, 2), discount = dist_beta(2, 3)),
    list(concentration = 0.6, components = dist_poisson(3)),
    list(concentration = dist_gamma(2, 1), components = dist_binomial(5, 0.6)),
    list(concentration = 2, components = 3)
  )
  without_labels <- lapply(c(0.5, 50), function(rate) {
    new_moves(holding_rate = rate, line_steps = 30, line_bins = 7)
  })
  for (prior in priors) {
    for (case in kernel_cases[c("line", "plane")]) {
      exact <- partition_posterior(partitions, case[[3]], prior)
      for (moves in c(each_move(case[[1]], case[[2]]), if (NCOL(case[[1]]) == 1) without_labels)) {
        expect_partitions(run_moves(case[[1]], case[[2]], prior, moves)$labels, partitions, exact)
      }
    }
  }
})

test_that("learned hyperparameters are integrated out correctly", {
  set.seed(2)
  partitions <- all_partitions(6)
  check <- function(x, kernel, evidence, edit = identity) {
    exact <- partition_posterior(partitions, evidence, 1)
    for (moves in each_move(x, kernel)[-c(2, 5)]) {
      expect_partitions(run_moves(x, kernel, 1, moves, edit = edit)$labels, partitions, exact)
    }
  }
  hyper <- qgamma(even_points(400, 3), 0.5, 0.5)
  standard <- function(x) {
    scale(x, apply(x, 2, median), apply(x, 2, function(x) diff(quantile(x, c(0.1, 0.9))) / 2.56))
  }
  z <- standard(cbind(line[1:6]))
  check(line[1:6], dp_kernel_normal(), function(i) {
    apply(hyper, 1, function(h) normal_evidence(z[i, , drop = FALSE], 0, h[1], 4, h[2]))
  })
  z <- standard(plane[1:6, ])
  hyper <- full_hyperprior(2e5)
  check(plane[1:6, ], dp_kernel_normal(), function(i) plane_evidence(z[i, , drop = FALSE], hyper))
  hyper <- full_hyperprior(2e5, correlated = TRUE)
  table <- structure(as.data.frame(plane[1:6, ]), bnprobust_formula = list())
  check(table, dp_kernel_normal(), function(i) plane_evidence(z[i, , drop = FALSE], hyper))
  level <- factor(c(1, 1, 2, 2, 3, 1))
  check(data.frame(level, again = rev(level)), dp_kernel_normal(), function(i) {
    each <- function(x) {
      vapply(3^(-5:2), function(shape) categorical_evidence(x, shape)(i), double(1))
    }
    c(outer(each(level), each(rev(level))))
  }, function(model) replace(model, "shapes", list(c(NA_real_, NA_real_))))
  rates <- qexp(ppoints(400), mean(counts[1:6]))
  check(counts[1:6], dp_kernel_poisson(), function(i) poisson_evidence(counts[i], 1, rates))
})

test_that("beyond one block, the moves sample the prior when the data say nothing, and agree", {
  set.seed(3)
  prior <- dp_n_clusters(40, 2)
  for (moves in each_move(0, dp_kernel_binomial(0))) {
    fit <- run_moves(double(40), dp_kernel_binomial(0), 2, moves, 2000, 60)
    expect_same_law(fit$summaries[, 1], sample(prior$k, 1e5, TRUE, prior$probability))
  }
  x <- cbind(rnorm(60, c(0, 2)), rnorm(60))
  kernel <- dp_kernel_normal(0, 0.2, 4, 1)
  by_gibbs <- run_moves(x, kernel, 1, new_moves(), 2000, 60)$summaries
  by_both <- run_moves(x, kernel, 1, new_moves(20), 2000, 5)$summaries
  for (j in c(1, 2, 4)) expect_same_law(by_gibbs[, j], by_both[, j])
})

test_that("rows in two blocks have their enumerated posterior", {
  set.seed(8)
  # Rows of no trials say nothing, and leave the others with the posterior that they have alone.
  informative <- c(1, 2, 15, 16, 17, 18, 33)
  kernel <- dp_kernel_binomial(replace(double(33), informative, trials), 0.5, 2)
  partitions <- all_partitions(7)
  exact <- partition_posterior(partitions, kernel_cases$binomial[[3]], 1.5)
  for (moves in each_move(0, kernel)) {
    fit <- run_moves(replace(double(33), informative, counts), kernel, 1.5, moves, 3000, 60)
    labels <- apply(fit$labels[informative, ], 2, function(x) match(x, unique(x)))
    expect_partitions(labels, partitions, exact)
  }
})

test_that("three points give the reference values", {
  set.seed(4)
  fit <- dp_mixture(c(-2, -1.5, 3), dp_kernel_normal(0, 1, 4, 2), 1, draws = 10000)
  for (k in 1:3) expect_rate(fit$summaries[, 1] == k, c(0.1451697, 0.6494923, 0.2053380)[k])
  expect_within(predict(fit, c(0, 3))$estimate, c(0.2397898, 0.0430734), 5 * c(0.02, 0.006) / 200)
  together <- which(fit$summaries[, 1] == 1)[1]
  expect_equal(
    fit$summaries[[together, "log_lik"]], log(normal_evidence(cbind(c(-2, -1.5, 3)), 0, 1, 4, 2))
  )
  expect_within(predict(fit, 0, concentration = 5)$estimate, 0.3103, 5e-4)
})

test_that("units and threads change nothing, and a fit survives saving", {
  fit <- function(x, ...) withr::with_seed(5, quick_mixture(x, ...))
  plain <- fit(faithful)
  expect_identical(fit(faithful, threads = 1), plain)
  moved <- fit(data.frame(eruptions = faithful$eruptions * 1e-9, waiting = faithful$waiting + 1e9))
  expect_identical(moved$labels, plain$labels)
  expect_equal(predict(moved)$estimate * 1e-9, predict(plain)$estimate)
  path <- withr::local_tempfile()
  saveRDS(plain, path)
  expect_identical(predict(readRDS(path), faithful[1:2, 2:1]), predict(plain, faithful[1:2, ]))
  draws <- posterior::as_draws_df(plain)
  expect_identical(
    posterior::variables(draws),
    c("n_clusters", "entropy", "concentration", "log_lik", "log_posterior")
  )
  expect_identical(posterior::nchains(draws), 4L)
})

test_that("awkward data give a smooth fit or an error that names the cause", {
  set.seed(6)
  for (x in list(faithful$waiting, round(rnorm(3000), 0))) {
    density <- predict(quick_mixture(x), seq(min(x), max(x), by = 0.1))$estimate
    expect_lte(sum(diff(sign(diff(density))) < 0), 3)
  }
  wide <- quick_mixture(matrix(rnorm(50), 5))
  expect_true(all(is.finite(unlist(predict(wide)))))
  outlier <- quick_mixture(c(rnorm(200), 1e9))
  expect_within(predict(outlier, 0)$estimate, dnorm(0), 0.15)
  far <- tidy(quick_mixture(rbind(as.matrix(faithful), 1e9)))
  expect_within(far$mean_waiting[1:2], tidy(quick_mixture(faithful))$mean_waiting[1:2], 1)
  expect_identical(dp_clusters(quick_mixture(3, dp_kernel_normal(scale = 1)))$cluster, 1L)
  expect_refusal(dp_mixture(3), "constant")
  expect_refusal(dp_mixture(data.frame(a = 1:9, b = 2)), "`b`.*constant")
  expect_refusal(dp_mixture(transform(cars, both = speed + dist)), "`both`.*linear")
  expect_refusal(dp_mixture(1.5, dp_kernel_poisson()), "whole")
  expect_refusal(dp_mixture(7, dp_kernel_binomial(5)), "7 of 5")
  expect_refusal(dp_mixture(1:9, concentration = dist_normal(1, 1)), "below 0")
  expect_refusal(dp_mixture(cars, dp_kernel_normal(df = 1)), "above 1")
  expect_refusal(dp_kernel_normal(scale = matrix(c(1, 2, 2, 1), 2)), "positive definite")
})

test_that("labels keep to their budget, and short chains warn", {
  fit <- quick_mixture(faithful, label_bytes = 1e5)
  expect_lte(4 * length(fit$labels), 1e5)
  expect_identical(apply(fit$labels, 2, max), as.integer(fit$summaries[fit$labelled, 1]))
  expect_warning(dp_mixture(faithful, draws = 10, thin = 1), "Run them longer")
})

# Missing, censored and rounded cells, and columns of every kind, against enumeration.

lower <- cbind(c(-1.5, 1, -Inf, 0.2, -Inf, -0.5), c(-1, 0.5, 1.2, -Inf, -Inf, 0))
upper <- cbind(c(-1.5, Inf, Inf, 0.2, -0.5, 1), c(-1, 0.5, 1.2, Inf, 0, Inf))
censored <- data.frame(a = as_surv(lower[, 1], upper[, 1]), b = as_surv(lower[, 2], upper[, 2]))
steps <- cbind(a = c(-2, -2, 0, 0, 2, NA), b = c(-1, 0, 0, 1, NA, 2))
step_ends <- lapply(c(-1, 1), function(side) t(t(steps) + side * c(1, 0.5)) %|% (side * Inf))
step_ends <- lapply(step_ends, matrix, 6)
level <- factor(c("a", "a", NA, "b", "b", "c"), letters[1:4])
many <- factor(c(1, 1, 20, 20, NA, 7), 1:20)
count <- c(0, 1, NA, 6, 4, 2)
exposure <- c(1, 2, 1, 1.5, 0.5, 3)
normal <- dp_kernel_normal(0, 1, 5, 3)
diagonal <- dp_kernel_normal(0, 1, 5, 3, "diagonal")

ends_evidence <- function(lower, upper, columns = 1:2, ...) {
  interval_evidence(lower[, columns, drop = FALSE], upper[, columns, drop = FALSE], 1, 5, 3, ...)
}
product_of <- function(...) {
  function(rows) prod(vapply(list(...), function(evidence) evidence(rows), double(1)))
}
exposure_evidence <- function(rows) {
  rows <- setdiff(rows, 3)
  k <- count[rows]
  prod(exposure[rows]^k / factorial(k)) * gamma(2 + sum(k)) / (1 + sum(exposure[rows]))^(2 + sum(k))
}
trials_evidence <- function(rows) {
  k <- count[setdiff(rows, 3)]
  prod(choose(6, k)) * beta(1 + sum(k), 1 + sum(6 - k))
}

cell_cases <- function() {
  on_line <- ends_evidence(lower, upper, 1)
  on_plane <- ends_evidence(lower, upper)
  list(
    list(x = censored["a"], kernel = normal, evidence = on_line),
    list(x = censored, kernel = normal, evidence = on_plane),
    list(x = censored, kernel = diagonal, evidence = ends_evidence(lower, upper, full = FALSE)),
    list(
      x = steps[, 1], kernel = normal, resolution = 2,
      evidence = ends_evidence(step_ends[[1]], step_ends[[2]], 1)
    ),
    list(
      x = steps, kernel = normal, resolution = list(a = 2, b = 1),
      evidence = ends_evidence(step_ends[[1]], step_ends[[2]])
    ),
    list(
      x = data.frame(level, many), kernel = dp_kernel_categorical(0.3),
      evidence = product_of(categorical_evidence(level, 0.3), categorical_evidence(many, 0.3))
    ),
    list(
      x = cbind(censored, level), kernel = normal,
      evidence = product_of(on_plane, categorical_evidence(level, 1))
    ),
    list(
      x = data.frame(count, censored["a"], level, again = count),
      kernel = list(
        a = normal, count = dp_kernel_poisson(2, 1, exposure), again = dp_kernel_binomial(6)
      ),
      evidence = product_of(
        on_line, categorical_evidence(level, 1), exposure_evidence, trials_evidence
      )
    )
  )
}

test_that("every kind of cell and column has its enumerated posterior, on every path", {
  skip_on_cran()
  set.seed(1)
  partitions <- all_partitions(6)
  for (case in cell_cases()) {
    exact <- partition_posterior(partitions, case$evidence, 1.5)
    moves <- list(new_moves(split_merges = 2), new_moves(split_merges = 1, holding_rate = 0.5))
    if (NCOL(case$x) == 1) moves[[3]] <- new_moves(
      holding_rate = 0.5, line_steps = 6, line_bins = 2
    )
    for (move in moves) {
      fit <- run_moves(case$x, case$kernel, 1.5, move, 4000, resolution = case$resolution)
      expect_partitions(fit$labels, partitions, exact)
    }
    # The step that moves a row with its open cells is the only one that reads the discount.
    prior <- list(concentration = 0.5, discount = 0.6)
    fit <- run_moves(case$x, case$kernel, prior, moves[[1]], 4000, resolution = case$resolution)
    expect_partitions(fit$labels, partitions, partition_posterior(partitions, case$evidence, prior))
  }
})

test_that("incomplete rows have the enumerated density given the others, however it is asked for", {
  skip_on_cran()
  set.seed(2)
  for (case in cell_cases()[-(4:5)]) {
    total <- function(rows) {
      sum(apply(all_partitions(length(rows)), 2, function(p) {
        partition_prior(
          tabulate(p), list(concentration = 1)
        ) * prod(evidences[rowsum(2^(rows - 1), p)])
      }))
    }
    subsets <- lapply(1:63, function(code) which(bitwAnd(code, 2^(0:5)) > 0))
    evidences <- vapply(subsets, case$evidence, double(1))
    exact <- vapply(1:6, function(i) total(1:6) / total(setdiff(1:6, i)), double(1))
    fit <- dp_mixture(case$x, case$kernel, 1, draws = 2500)
    logs <- pointwise_logs(new_host(2), fit, 1:10000)
    scored <- which(!Reduce(`&`, lapply(case$x, is_missing_cell)))
    # The ratios of drawn atoms are heavy, so their error is understated.
    expect_within(-log(colMeans(exp(-logs))), log(exact[scored]), 0.15)
    if (length(Filter(length, fit$data$sizes)) > 0) next
    for (i in 3:6) {
      without <- dp_mixture(case$x[-i, , drop = FALSE], case$kernel, 1, draws = 1500)
      found <- predict(without, case$x[i, , drop = FALSE])
      # A hundredth is for the oracle's quadrature.
      expect_within(found$estimate, exact[i], 5 * found$std.error / sqrt(3000) + exact[i] / 100)
    }
  }
})

test_that("the reference values for categories and for leaving out hold", {
  set.seed(3)
  fit <- dp_mixture(
    MASS::survey[1:8, c("Sex", "Fold", "Smoke", "M.I")], concentration = 1, draws = 5000
  )
  expect_chain_mean(fit$summaries[, "n_clusters"], 2.837453)
  expect_chain_mean(fit$labels[1, ] == fit$labels[2, ], 0.380942)

  skip_if_not_installed("loo")
  x <- MASS::galaxies[seq(1, 78, 11)] / 1000 - 20
  fit <- dp_mixture(x, dp_kernel_normal(0, 0.1, 4, 2), 1, draws = 5000)
  ratios <- exp(-pointwise_logs(new_host(2), fit, 1:20000))
  error <- posterior::mcse_mean(matrix(ratios %*% (1 / colMeans(ratios)), ncol = 4))
  expect_within(loo::loo(fit)$estimates["elpd_loo", 1], -30.196633, 5 * error)
  expect_match(printed(fit), "Leave-one-out log density: -30.[123]")
  other <- dp_mixture(x, dp_kernel_normal(0, 10, 40, 2), 1)
  scores <- lapply(list(other, fit), loo::loo)
  worse <- scores[[1]]$estimates["elpd_loo", 1] - scores[[2]]$estimates["elpd_loo", 1]
  expect_equal(loo::loo_compare(scores)[[2, "elpd_diff"]], worse)
})

test_that("on large data, incomplete cells give back the law that they hide", {
  skip_on_cran()
  set.seed(4)
  group <- rep(0:1, 1500)
  x <- rnorm(3000, 6 * group)
  y <- rnorm(3000, x, 0.6)
  data <- data.frame(
    x = replace(round(x), runif(3000) < 0.3, NA), y = survival::Surv(pmin(y, 6.5), y < 6.5),
    g = factor(rbinom(3000, 1, 0.2 + 0.6 * group))
  )
  fit <- quick_mixture(data, resolution = list(x = 1))
  expect_identical(max(dp_clusters(fit)$cluster), 2L)
  new <- simulate(fit, 4000)
  # Both samples have their noise, and a third of the upper group's values of y are unseen.
  expect_same_law(new$x, round(rnorm(3000, 6 * group)))
  expect_same_law(new$y, y)
  filled <- dp_impute(fit, 1)[[1]]
  hidden <- is.na(data$x)
  expect_same_law(filled$x[hidden] - y[hidden], round(x[!hidden]) - y[!hidden])
  expect_identical(filled[!hidden, ], data[!hidden, ])
})

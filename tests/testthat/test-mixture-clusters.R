test_that("the search finds the least expected loss of all partitions", {
  set.seed(1)
  partitions <- all_partitions(6)
  sizes <- list(vi = function(n) sum(n * log(n)), binder = function(n) sum(n^2))
  for (i in 1:3) {
    fit <- quick_mixture(rnorm(6, sd = 2), dp_kernel_normal(0, 0.1, 4, 1))
    for (loss in names(sizes)) {
      f <- function(labels) sizes[[loss]](tabulate(match(labels, unique(labels))))
      risk <- function(p) f(p) - 2 * mean(apply(fit$labels + 10 * p, 2, f))
      expect_equal(risk(dp_clusters(fit, loss)$cluster), min(apply(partitions, 2, risk)))
    }
  }
})

test_that("clear clusters are recovered, described, and given to new rows", {
  set.seed(2)
  truth <- rep(1:3, c(150, 100, 50))
  x <- matrix(rnorm(3000), 300) + 4 * diag(10)[truth, ] + 4 * diag(10)[truth + 3, ]
  fit <- quick_mixture(x)
  clusters <- dp_clusters(fit)
  expect_identical(clusters$cluster, truth)
  shared <- apply(fit$labels, 2, function(labels) mean(truth[labels == labels[200]] == 2))
  expect_equal(clusters$probability[200], mean(shared))
  table <- tidy(fit, conf.int = TRUE)
  expect_identical(table$size, c(150L, 100L, 50L))
  expect_within(table$mean_x1, tapply(x[, 1], truth, mean), 0.05)
  expect_within(table$sd_x1, tapply(x[, 1], truth, sd), 0.15)
  members <- predict(fit, 4 * diag(10)[3:1, ] + 4 * diag(10)[6:4, ], "cluster")
  expect_within(members, diag(3)[3:1, ], 0.01)
  expect_identical(nlevels(ggplot2::layer_data(plot(fit))$PANEL), 25L)
})

test_that("similarity is the share of draws in which rows are together", {
  fit <- quick_mixture(faithful$waiting)
  together <- function(i, j) mean(fit$labels[i, ] == fit$labels[j, ])
  expect_equal(
    unname(dp_similarity(fit, c(3, 1, 24))), outer(c(3, 1, 24), c(3, 1, 24), Vectorize(together))
  )
  expect_refusal(dp_similarity(fit, 999), "index into 272")
})

test_that("fits print their diagnostics, and every plot draws", {
  set.seed(3)
  fit <- quick_mixture(faithful$eruptions)
  expect_match(printed(summary(fit)), "272 rows.*rhat ess_bulk.*Summary clustering")
  curve <- ggplot2::layer_data(plot(fit), 2)
  expect_equal(curve$ymax, predict(fit, curve$x)$conf.high)
  expect_identical(ggplot2::layer_data(plot(fit, "clusters"))$x, faithful$eruptions)
  expect_identical(nrow(ggplot2::layer_data(plot(fit, "trace"))), 2000L)
  expect_gt(nrow(ggplot2::layer_data(plot(quick_mixture(faithful), "density"), 2)), 0)
  counts <- quick_mixture(InsectSprays$count, dp_kernel_poisson())
  expect_equal(ggplot2::layer_data(plot(counts), 2)$x, 0:28)
})

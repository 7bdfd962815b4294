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
  expect_identical(dp_clusters(fit)$cluster, truth)
  clusters <- dp_clusters(fit, "vi")
  expect_identical(clusters$cluster, truth)
  shared <- apply(fit$labels, 2, function(labels) mean(truth[labels == labels[200]] == 2))
  expect_equal(clusters$probability[200], mean(shared))
  table <- tidy(fit, conf.int = TRUE)
  expect_identical(table$size, c(150L, 100L, 50L))
  expect_within(table$mean_x1, tapply(x[, 1], truth, mean), 0.05)
  expect_within(table$sd_x1, tapply(x[, 1], truth, sd), 0.15)
  members <- predict(fit, 4 * diag(10)[3:1, ] + 4 * diag(10)[6:4, ], "cluster")
  expect_within(members, cbind(diag(3)[3:1, ], 0), 0.01)
  expect_identical(nlevels(ggplot2::layer_data(plot(fit))$PANEL), 36L)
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

# From the pairs themselves.
rand_index <- function(first, second) {
  pairs <- function(...) sum(choose(table(...), 2))
  chance <- pairs(first) * pairs(second) / choose(length(first), 2)
  (pairs(first, second) - chance) / ((pairs(first) + pairs(second)) / 2 - chance)
}

test_that("components that overlap are reported, with the doubt about each row and the whole", {
  skip_on_cran()
  set.seed(4)
  truth <- rep(1:4, 5000)
  centres <- 2.5 / sqrt(2) * diag(5)[1:4, ]
  x <- centres[truth, ] + rnorm(1e5)
  fit <- quick_mixture(x, thin = 1)
  found <- dp_clusters(fit)
  scores <- x %*% t(centres)
  expect_identical(max(found$cluster), 4L)
  expect_within(rand_index(found$cluster, truth), rand_index(max.col(scores), truth), 0.02)
  chances <- exp(scores) / rowSums(exp(scores))
  # Those are the chances at the true parameters. Doubt about the parameters can only lower them.
  expect_gt(cor(found$probability, apply(chances, 1, max)), 0.95)
  expect_lt(mean(found$probability), mean(apply(chances, 1, max)) + 0.01)
  members <- predict(fit, x[1:50, ], "cluster")
  expect_equal(
    found$probability[1:50], members[cbind(1:50, found$cluster[1:50])] / (1 - members[, "new"])
  )
  indices <- apply(fit$labels[, summary_draws(fit)], 2, rand_index, found$cluster)
  expect_equal(attr(found, "agreement")$estimate, mean(indices))
  expect_match(printed(found[1, ]), sprintf("Rand index.*%.2f", mean(indices)))
})

test_that("many narrow clusters are found, on a line, on a grid and beside noise", {
  set.seed(5)
  for (centres in list(20 * 1:15, 20 * 1:50, 20 * expand.grid(1:10, 1:5), cbind(20 * 1:50, 0))) {
    truth <- rep(seq_len(NROW(centres)), each = 15)
    x <- as.matrix(centres)[truth, ] + rnorm(length(truth) * NCOL(centres))
    expect_identical(dp_clusters(quick_mixture(x, chains = 2))$cluster, truth)
  }
  outlier <- dp_clusters(quick_mixture(c(rnorm(100), 1000)))
  expect_identical(outlier$cluster, rep(1:2, c(100, 1)))
})

test_that("in 600 columns the clusters are found, and the log density is finite", {
  set.seed(6)
  truth <- rep(1:4, each = 25)
  centres <- matrix(rnorm(2400, 0, 0.35), 4)
  x <- centres[truth, ] + rnorm(6e4)
  fit <- quick_mixture(x, dp_kernel_normal(covariance = "diagonal"), chains = 2)
  expect_identical(dp_clusters(fit)$cluster, truth)
  new <- centres + rnorm(2400)
  logs <- predict(fit, new, "log_density")
  # Learning 1200 parameters from 25 rows costs about 24 nats.
  expect_within(logs$estimate, rowSums(dnorm(new - centres, log = TRUE)) - log(4) - 24, 35)
  expect_true(all(is.finite(unlist(logs))))
  expect_true(all(is.finite(mixture_diagnostics(fit)$estimate)))
})

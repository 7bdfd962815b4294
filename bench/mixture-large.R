# The default call on large data, on two threads: Rscript bench/mixture-large.R
# Numbers after the command choose rows of the table.

source("bench/common.R")

# Four equal clusters of unit variance, their centres `gap` apart.
measure <- function(n, columns, gap, prior) {
  set.seed(1)
  truth <- sample(4, n, TRUE)
  centres <- if (columns == 1) cbind(gap * 1:4) else gap / sqrt(2) * diag(columns)[1:4, ]
  x <- centres[truth, , drop = FALSE] + rnorm(n * columns)
  time <- function(expr) system.time(expr)[["elapsed"]]
  times <- c(
    time(fit <- suppressWarnings(do.call(dp_mixture, c(list(quote(x)), prior)))),
    time(found <- dp_clusters(fit)$cluster),
    # In many columns under a discount that takes minutes, as each draw has dozens of tiny clusters.
    if (is.null(prior$discount) || columns == 1) time(predict(fit)) else NA
  )
  rows <- summary(fit)$diagnostics
  density <- startsWith(rows$variable, "log_dens")
  nearest <- max.col(sweep(x %*% t(centres), 2, rowSums(centres^2) / 2))
  list(
    times = times, rhat = c(max(rows$rhat[density]), rows$rhat[1]), clusters = max(found),
    right = c(sum(apply(table(truth, found), 2, max)) / n, mean(nearest == truth))
  )
}

table_head(
  "Rows", "Columns", "Gap", "Prior", "Fit, s", "`dp_clusters()`, s", "`predict()`, s", "Peak, MB",
  "R-hat: density", "R-hat: `n_clusters`", "Clusters", "Rows right (best possible)"
)
priors <- list(
  default = list(), `discount 0.4` = list(discount = 0.4),
  `Poisson(3) components` = list(components = dist_poisson(3))
)
cases <- list(
  c(1e5, 1, 4, 1), c(1e5, 1, 2, 1), c(1e5, 10, 4, 1), c(1e6, 1, 4, 1), c(1e6, 1, 2, 1),
  c(1e5, 1, 4, 2), c(1e5, 10, 4, 2), c(1e5, 1, 4, 3), c(1e5, 10, 4, 3)
)
for (case in chosen(cases)) {
  run <- in_fresh_process(measure, case[1], case[2], case[3], priors[[case[4]]])
  table_row(
    format(case[1]), case[2:3], names(priors)[case[4]], sprintf("%.1f", run$value$times),
    round(run$peak / 1e6), sprintf("%.3f", run$value$rhat), run$value$clusters,
    sprintf("%.1f%% (%.1f%%)", 100 * run$value$right[1], 100 * run$value$right[2])
  )
}

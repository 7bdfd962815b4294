# Held-out log density of the default mixture beside mclust: Rscript bench/mixture-density.R

source("bench/common.R")

scores <- function(train, test) {
  ours <- suppressWarnings(dp_mixture(train))
  peer <- mclust::densityMclust(drop(train), plot = FALSE, verbose = FALSE)
  c(mean(log(predict(ours, test)$estimate)), mean(predict(peer, drop(test), logarithm = TRUE)))
}

five_folds <- function(x) {
  x <- as.matrix(x)
  fold <- sample(rep_len(1:5, nrow(x)))
  rowMeans(
    sapply(1:5, function(k) scores(x[fold != k, , drop = FALSE], x[fold == k, , drop = FALSE]))
  )
}

# The weights, means and standard deviations of the first ten densities of Marron and Wand (1992).
marron_wand <- list(
  Gaussian = cbind(1, 0, 1),
  skewed = cbind(c(1, 1, 3), c(0, 1 / 2, 13 / 12), c(1, 2 / 3, 5 / 9)),
  `strongly skewed` = cbind(1, 3 * ((2 / 3)^(0:7) - 1), (2 / 3)^(0:7)),
  kurtotic = cbind(2:1, 0, c(1, 0.1)),
  outlier = cbind(c(1, 9), 0, c(1, 0.1)),
  bimodal = cbind(1, c(-1, 1), 2 / 3),
  separated = cbind(1, c(-1.5, 1.5), 1 / 2),
  `skewed bimodal` = cbind(c(3, 1), c(0, 1.5), c(1, 1 / 3)),
  trimodal = cbind(c(9, 9, 2), c(-1.2, 1.2, 0), c(0.6, 0.6, 0.25)),
  claw = cbind(c(5, rep(1, 5)), c(0, -2:2 / 2), c(1, rep(0.1, 5)))
)

simulated <- function(parts) {
  draw <- function(n) {
    part <- sample(nrow(parts), n, TRUE, parts[, 1])
    cbind(rnorm(n, parts[part, 2], parts[part, 3]))
  }
  rowMeans(replicate(3, scores(draw(250), draw(2000))))
}

real <- list(
  galaxies = MASS::galaxies, `faithful$waiting` = faithful$waiting, faithful = faithful,
  rivers = rivers, precip = precip, acidity = mclust::acidity, iris = iris[1:4],
  geyser = MASS::geyser, crabs = MASS::crabs[4:8]
)
results <- rbind(t(sapply(real, five_folds)), t(sapply(marron_wand, simulated)))
results <- rbind(
  results,
  `mean, real` = colMeans(results[names(real), ]),
  `mean, Marron-Wand` = colMeans(results[names(marron_wand), ]), `mean, all` = colMeans(results)
)
table_head("Data", "Ours", "mclust", "Difference")
for (name in rownames(results)) {
  table_row(name, sprintf("%.3f", c(results[name, ], results[name, 1] - results[name, 2])))
}

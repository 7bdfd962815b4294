# The default mixture of a million values beside mclust, and its predictions:
# Rscript bench/mixture-million.R

source("bench/common.R")
# Mclust() looks for its helpers on the search path.
suppressMessages(library(mclust))

n <- 1e6
elapsed <- function(expr) system.time(expr)[["elapsed"]]
cases <- list(
  `four normals, 4 sd apart` = rnorm(n, 4 * sample(4, n, TRUE)),
  `lognormal, to two decimals` = round(rlnorm(n, 2, 0.4), 2)
)
table_head(
  "Data", "`Mclust()`, s", "Fit, s", "Reached", "`predict()`, s", "Over every row evaluated",
  "Worst error: estimate", "Limits", "Limits past a tenth, %"
)
for (name in chosen(names(cases))) {
  x <- cases[[name]]
  peer <- elapsed(Mclust(x, modelNames = "V", verbose = FALSE))
  ours <- elapsed(fit <- dp_mixture(x))
  predicting <- elapsed(found <- predict(fit))
  # Under 4000 distinct rows, each is evaluated.
  some <- split(sample(n, 30000), 1:10)
  each <- elapsed(exact <- do.call(rbind, lapply(some, function(i) predict(fit, x[i]))))
  evaluated <- sum(lengths(lapply(some, function(i) unique(x[i]))))
  # In Monte Carlo errors of 4000 independent normal draws.
  errors <- abs(as.matrix(found[unlist(some), ]) - as.matrix(exact)) /
    outer(exact$std.error, c(1, 0.71, 2.67, 2.67) / sqrt(4000))
  table_row(
    name, sprintf("%.1f", c(peer, ours)), times_faster(peer, ours), sprintf("%.1f", predicting),
    times_faster(each / evaluated * length(unique(x)), predicting),
    sprintf("%.3f", c(max(errors[, 1:2]), max(errors[, 3:4]), 100 * mean(errors[, 3:4] > 0.1)))
  )
}

# dp_meta() on 50 studies beside NIMBLE's dCRP: Rscript bench/meta.R

source("bench/common.R")

errors <- stats::runif(50, 0.1, 0.4)
estimates <- stats::rnorm(50, sample(c(-0.5, 0, 0.6), 50, TRUE), errors)

# The same model in both: a standard normal base, and a concentration of 1.
code <- "{
  label[1:50] ~ dCRP(1, size = 50)
  for (i in 1:50) {
    atom[i] ~ dnorm(0, sd = 1)
    effect[i] <- atom[label[i]]
    y[i] ~ dnorm(effect[i], sd = s[i])
  }
}"
theirs <- run_nimble(
  code, list(s = errors), list(y = estimates), list(label = rep(1, 50), atom = double(50)),
  "effect", 44000
)
time <- seconds(
  fit <- dp_meta(estimates, errors, mean = 0, sd = 1, concentration = 1, draws = 10000)
)

sizes <- function(effects, chains) {
  series <- list(rowMeans(effects), apply(effects, 1, function(x) length(unique(x))))
  vapply(series, function(x) posterior::ess_bulk(matrix(x, ncol = chains)), double(1))
}
rates <- cbind(
  sizes(theirs$draws, 1) / theirs$time, sizes(bnprobust:::study_effects(fit), 4) / time
)
table_head("Effective draws a second of", "NIMBLE", "bnprobust", "Target", "Reached")
for (j in 1:2) {
  table_row(
    c("the studies' average effect", "the number of clusters")[j], round(rates[j, ]), "10x",
    times_faster(rates[j, 2], rates[j, 1])
  )
}
cat("The default call takes", milliseconds(seconds(dp_meta(estimates, errors))), "ms.\n")

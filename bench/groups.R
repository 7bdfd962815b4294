# Survival draws and contrasts: Rscript bench/groups.R

source("bench/common.R")

table_head("Work", "Beside", "Peer, ms", "Ours, ms", "Target", "Reached")
for (n in c(200, 1e5)) {
  y <- survival::Surv(rexp(n), rbinom(n, 1, 0.7))
  times <- 1:20 / 10
  one_fit <- seconds(summary(survival::survfit(y ~ 1, weights = rexp(n), se.fit = FALSE), times))
  compare_times(
    paste("4000 curves at 20 times, n =", format(n)), "4000 weighted `survfit()`", "100x",
    4000 * one_fit, seconds(dp_draws(dp_posterior(y), "survival", times = times))
  )
}
for (groups in c(2, 1000)) {
  post <- dp_posterior(y ~ g, data.frame(y = rnorm(2e4), g = seq_len(groups)))
  apart <- seconds(lapply(post$processes, dp_draws, "mean"))
  compare_times(
    paste("contrast of means,", groups, "groups, n = 2e4"), "each group's draws", "1x", apart,
    seconds(dp_contrast(post))
  )
  compare_times(
    "the same, superiority", "each group's mean draws", "none", apart,
    seconds(dp_contrast(post, "superiority"))
  )
}

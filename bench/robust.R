# The tightness of the bound from draws, and the speed of dr_range(): Rscript bench/robust.R

source("bench/common.R")
source("tests/testthat/helper-conjugate.R")

table_head(
  "Observations", "True distance", "Median bound", "Median ratio", "Worst of 100", "Target"
)
for (n in 10^(1:4)) {
  old <- normal_mean_posterior(0, 10, n)
  truth <- normal_distance(old, normal_mean_posterior(0, 1, n))
  bounds <- replicate(100, {
    summary(prior_sensitivity(normal_chain(old), prior_on_mu(0, 1), prior_on_mu(0, 10)))$bound
  })
  table_row(
    n, signif(c(truth, median(bounds)), 3), times_faster(median(bounds), truth),
    times_faster(max(bounds), truth), "5x"
  )
}

draws <- posterior::as_draws_matrix(matrix(rnorm(4000 * 1000), 4000))
peer <- seconds(posterior::summarise_draws(draws), least = 1)
ours <- seconds(dr_range(draws, 2^seq(-4, 5.5, by = 0.5)))
table_head("Work", "Beside", "Peer, ms", "Ours, ms", "Target", "Reached")
table_row(
  "`dr_range()`, 4000 draws, 1000 variables, 20 separations", "`summarise_draws()`",
  milliseconds(peer), milliseconds(ours), "2x", times_faster(peer, ours)
)

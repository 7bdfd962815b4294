# How the time and memory of Dirichlet-process inference grow: Rscript bench/dp-scaling.R

source("bench/common.R")

time_all <- function(label, x, concentration = 0) {
  prior <- dp_prior(concentration, dist_lognormal(0, 1))
  post <- dp_posterior(x, prior)
  quick <- function(expr) milliseconds(eval.parent(substitute(seconds(expr, 0.2, 1))))
  table_row(
    label, concentration, quick(dp_posterior(x, prior)), quick(dp_mean(post)),
    quick(dp_quantile(post, 0.5)), quick(dp_draws(post, "median")), quick(dp_draws(post, "mean"))
  )
}

table_head(
  "Data", "Concentration", "`dp_posterior()`", "`dp_mean()`", "`dp_quantile()`", "4000 medians",
  "4000 means"
)
for (concentration in c(0, 0.1, 10, 1000)) time_all("n = 20", rlnorm(20), concentration)
for (concentration in c(0, 0.1, 10, 1000)) time_all("n = 1e4", rlnorm(1e4), concentration)
for (ties in c(2, 10, 20, 100)) {
  time_all(paste("n = 1e4, each seen", ties, "times"), rep(rlnorm(1e4 / ties), ties))
}
time_all("n = 1e6", rlnorm(1e6))
time_all("n = 1e7", rlnorm(1e7))
time_all("n = 1e7, rounded to 0.1", round(rlnorm(1e7), 1))

peak <- peak_bytes(function() {
  x <- stats::rlnorm(1e7)
  post <- dp_posterior(x, dp_prior(5, dist_lognormal(0, 1)))
  list(dp_mean(post), dp_quantile(post, 0.5), dp_draws(post, "median"), dp_draws(post, "sd", 64))
})
cat("\nPeak memory at n = 1e7, the data included:", signif(peak / 8e7, 2), "times the data.\n")

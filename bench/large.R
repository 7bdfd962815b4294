# Large inputs, beside a peer or an earlier release: Rscript bench/large.R
# BNPROBUST_EARLIER names a library that holds the release. Numbers choose rows of its table.

source("bench/common.R")

table_head("Work", "Beside", "Peer, ms", "Ours, ms", "Target", "Reached")
one_mean <- function(x) {
  w <- dqrng::dqrexp(length(x))
  sum(w * x) / sum(w)
}
samples <- list(normal = rnorm(1e6), lognormal = rlnorm(1e6))
loop <- 4000 * seconds(one_mean(samples$normal))
beside_loop <- function(work, ours) compare_times(work, "a dqrng loop", "1000x", loop, ours)
for (name in names(samples)) {
  post <- dp_posterior(samples[[name]])
  groups <- dp_posterior(y ~ g, data.frame(y = samples[[name]], g = 1:2))
  beside_loop(paste("4000 means, n = 1e6,", name), seconds(dp_draws(post, "mean")))
  beside_loop("the same, a contrast of two halves", seconds(dp_contrast(groups)))
}
for (concentration in c(10, 1e4, 1e7)) {
  post <- dp_posterior(samples$lognormal, dp_prior(concentration, dist_lognormal(0, 1)))
  beside_loop(paste("the same mean, concentration", concentration), seconds(dp_draws(post, "mean")))
}

# Each makes its input, and returns the work as a function.
cases <- list(
  "`dp_cdf()` at 1e6 points, n = 1e4" = function() {
    post <- dp_posterior(rlnorm(1e4))
    function() dp_cdf(post, seq(0, 10, length.out = 1e6))
  },
  "`dp_cdf()` at each of 1e6 values, with a prior" = function() {
    x <- rlnorm(1e6)
    post <- dp_posterior(x, dp_prior(5, dist_gamma(2, 1)))
    function() dp_cdf(post, x)
  },
  "censored `dp_mean()`, 1e5 rows" = function() {
    post <- dp_posterior(survival::Surv(rexp(1e5), rbinom(1e5, 1, 0.7)))
    function() dp_mean(post, tau = 3)
  },
  "the same, with a prior" = function() {
    times <- survival::Surv(rexp(1e5), rbinom(1e5, 1, 0.7))
    post <- dp_posterior(times, dp_prior(5, dist_gamma(2, 1)))
    function() dp_mean(post)
  },
  "`tv_distance()`, 100 normal coordinates" = function() {
    sides <- lapply(c(0, 0.1), function(mean) lapply(runif(100, 1, 2), dist_normal, mu = mean))
    function() tv_distance(sides[[1]], sides[[2]])
  },
  "the same, 100 betas" = function() {
    shapes <- runif(100, 5, 6)
    sides <- list(lapply(shapes, dist_beta, 2), lapply(shapes + 0.2, dist_beta, 2.1))
    function() tv_distance(sides[[1]], sides[[2]])
  },
  "`tv_distance()`, two rescaled betas" = function() {
    sides <- list(dist_beta(2, 3) * 2 + 1, dist_beta(3, 2) * 3 + 1)
    function() tv_distance(sides[[1]], sides[[2]])
  },
  "4000 medians of 500 columns, 1000 rows" = function() {
    post <- dp_posterior(matrix(rnorm(5e5), 1000))
    function() dp_draws(post, "median")
  },
  "the same, with a normal base" = function() {
    base <- dist_multivariate_normal(list(double(500)), list(diag(500)))
    post <- dp_posterior(matrix(rnorm(5e5), 1000), dp_prior(1, base))
    function() dp_draws(post, "median")
  }
)

time_in <- function(libraries, case) {
  callr::r(function(case, seconds) {
    library(bnprobust)
    options(cli.progress_show_after = Inf)
    set.seed(1)
    work <- case()
    first <- system.time(work())[["elapsed"]]
    if (first > 2) first else seconds(work(), 0.5)
  }, list(case, seconds), libpath = libraries)
}

earlier <- Sys.getenv("BNPROBUST_EARLIER")
for (work in names(chosen(cases))) {
  before <- if (nzchar(earlier)) time_in(c(earlier, .libPaths()), cases[[work]]) else NA
  compare_times(work, "the earlier release", "10x", before, time_in(.libPaths(), cases[[work]]))
}

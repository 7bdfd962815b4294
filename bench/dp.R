# Dirichlet-process inference beside its peers, on every vector path: Rscript bench/dp.R

source("bench/common.R")

# `ours` is a function, so that it can be timed once on each path.
compare <- function(work, beside, target, peer, ours) {
  force(peer)
  cells <- vapply(paths(), function(path) {
    use_path(path)
    time <- seconds(ours(), budget = 0.5)
    paste0(milliseconds(time), " (", times_faster(peer, time), ")")
  }, character(1))
  use_path("")
  table_row(work, beside, milliseconds(peer), target, cells)
}

table_head("Work", "Beside", "Peer, ms", "Target", paste0(paths(), ", ms"))
x <- rnorm(1e4)
post <- dp_posterior(x)
dqrng_loop <- function() {
  vapply(seq_len(4000), function(draw) {
    w <- dqrng::dqrexp(length(x))
    sum(w * x) / sum(w)
  }, double(1))
}
loop_time <- seconds(dqrng_loop())
compare("4000 mean draws, n = 1e4", "dqrng loop", "20x", loop_time, function() {
  dp_draws(post, "mean")
})
# A finer `tol` than inversion offers makes a weight for every row of every draw.
for (threads in 2:1) {
  compare(
    paste("the same from weights, threads =", threads), "dqrng loop", "20x; baseline 12x",
    loop_time, function() dp_draws(post, "mean", tol = 1e-9, threads = threads)
  )
}
bayesboot_time <- seconds(bayesboot::bayesboot(x, weighted.mean, R = 4000, use.weights = TRUE))
compare(
  "the same, `weighted.mean`", "bayesboot", "5x", bayesboot_time,
  function() dp_draws(post, weighted.mean)
)
compare(
  "`dp_mean(dp_posterior(x))`, normal", "bayesboot", "1000x", bayesboot_time,
  function() dp_mean(dp_posterior(x))
)
skewed <- rlnorm(1e4, sdlog = 2)
compare(
  "the same, lognormal", "bayesboot", "1000x", bayesboot_time,
  function() dp_mean(dp_posterior(skewed))
)
large <- rnorm(1e6)
compare(
  "posterior and 4000 medians, n = 1e6", "`sort(x)`", "0.5x", seconds(sort(large)),
  function() dp_draws(dp_posterior(large), "median")
)
for (k in c(3, 1000)) {
  for (shape in c(0.3, 1, 4)) {
    alpha <- rep(shape, k)
    n <- round(1e6 / k)
    compare(
      paste0("`rdirichlet()`, k = ", k, ", shape ", shape), "extraDistr", "8x",
      seconds(extraDistr::rdirichlet(n, alpha)), function() rdirichlet(n, alpha)
    )
  }
}
for (k in c(3, 1000)) {
  alpha <- runif(k, 0.5, 4)
  points <- rdirichlet(round(1e6 / k), alpha)
  compare(
    paste0("`ddirichlet()`, k = ", k), "extraDistr", "8x",
    seconds(extraDistr::ddirichlet(points, alpha, log = TRUE)),
    function() ddirichlet(points, alpha, log = TRUE)
  )
}

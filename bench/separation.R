# Separation and total variation beside their peers: Rscript bench/separation.R

source("bench/common.R")

# `ours` and `theirs` make distributions from two positive parameters.
compare_distances <- function(family, ours, theirs) {
  p <- matrix(exp(runif(4e4, 0, 1.5)), ncol = 4)
  f <- ours(p[, 1], p[, 2])
  g <- ours(p[, 3], p[, 4])
  peer_f <- Map(theirs, p[1:50, 1], p[1:50, 2])
  peer_g <- Map(theirs, p[1:50, 3], p[1:50, 4])
  peer <- seconds(Map(distrEx::TotalVarDist, peer_f, peer_g)) / 50
  work <- paste("`tv_distance()`, a pair among 1e4:", family)
  compare_times(work, "distrEx", "20x", peer, seconds(tv_distance(f, g)) / 1e4)
  one <- list(f[1], g[1])
  compare_times(
    "the same, one pair alone", "distrEx", "1x", peer, seconds(tv_distance(one[[1]], one[[2]]))
  )
}

table_head("Work", "Beside", "Peer, ms", "Ours, ms", "Target", "Reached")
compare_distances("normal", dist_normal, distr::Norm)
compare_distances("gamma", dist_gamma, function(shape, rate) distr::Gammad(shape, 1 / rate))
compare_distances("beta", dist_beta, distr::Beta)
compare_distances("Cauchy", dist_cauchy, distr::Cauchy)

f <- runif(1e7)
g <- runif(1e7)
compare_times(
  "`dr_separation()`, 1e7 masses", "`range(log(g) - log(f))`", "3x",
  seconds(range(log(g) - log(f))),
  seconds(dr_separation(masses(f), masses(g)))
)

# Effective draws a second beside BNPmix, on one model and one thread: Rscript bench/mixture.R
# Numbers after the command choose rows of the table.

source("bench/common.R")

# Of the worse of the two quantities. Each has a column for each chain.
effective_size <- function(n_clusters, entropy) {
  min(posterior::ess_bulk(n_clusters), posterior::ess_bulk(entropy))
}

# Both keep every sweep, after a tenth as many of warm-up.
# On standardised data: mean 0, mean weight 0.1, d + 3 degrees of freedom, scale I, concentration 1.
run_peer <- function(x, method, sweeps, discount = 0) {
  d <- ncol(x)
  prior <- if (d == 1) {
    list(m0 = 0, k0 = 0.1, a0 = 2, b0 = 0.5)
  } else {
    list(m0 = double(d), k0 = 0.1, n0 = d + 3, Sigma0 = diag(d))
  }
  settings <- list(
    niter = sweeps, nburn = sweeps %/% 10, method = method, model = "LS", hyper = FALSE,
    print_message = FALSE
  )
  time <- system.time(fit <- BNPmix::PYdensity(
    if (d == 1) as.vector(x) else x, settings, c(prior, strength = 1, discount = discount),
    list(grid = if (d == 1) 0 else matrix(0, 1, d), out_type = "CLUST")
  ))[["elapsed"]]
  counts <- apply(fit$clust, 1, function(labels) length(unique(labels)))
  c(
    size = effective_size(counts, apply(fit$clust, 1, function(k) entropy(tabulate(k + 1)))),
    time = time,
    clusters = mean(counts)
  )
}

run_ours <- function(x, draws, threads = 1, ...) {
  kernel <- dp_kernel_normal(0, 0.1, ncol(x) + 3, 1)
  time <- system.time(
    fit <- dp_mixture(
      x, kernel, 1, draws = draws, warmup = draws %/% 10, thin = 1, threads = threads, ...
    )
  )[["elapsed"]]
  series <- lapply(
    c("n_clusters", "entropy"), posterior::extract_variable_matrix, x = posterior::as_draws(fit)
  )
  c(size = effective_size(series[[1]], series[[2]]), time = time, clusters = mean(series[[1]]))
}

centres <- 3 * diag(5)[1:4, ]
pitman_yor <- list(discount = 0.4)
# BNPmix has no such prior, so this is set beside its Pitman-Yor.
finite <- list(components = dist_poisson(3))
cases <- list(
  list("`MASS::galaxies`", MASS::galaxies, "50x", 60000, 50000),
  list("`faithful`", faithful, "50x", 20000, 10000),
  list("four overlapping normals, n = 1e3", rnorm(1000, c(-3, -1, 1, 3)), "100x", 40000, 20000),
  list(
    "four clusters, n = 2e3, 5 dimensions", centres[rep(1:4, 500), ] + rnorm(1e4), "50x", 3000,
    10000
  ),
  list("four overlapping normals, n = 1e4", rnorm(1e4, c(-3, -1, 1, 3)), "200x", 10000, 4000),
  list("`MASS::galaxies`, discount 0.4", MASS::galaxies, "50x", 30000, 30000, pitman_yor),
  list("`MASS::galaxies`, Poisson(3) components", MASS::galaxies, "50x", 30000, 30000, finite),
  list("n = 1e3, discount 0.4", rnorm(1000, c(-3, -1, 1, 3)), "50x", 3000, 5000, pitman_yor),
  list("n = 1e3, Poisson(3) components", rnorm(1000, c(-3, -1, 1, 3)), "50x", 3000, 5000, finite)
)

describe_run <- function(run) {
  sprintf("%.3g (%.0f; %.2f)", run[["size"]] / run[["time"]], run[["size"]], run[["clusters"]])
}

cat("Effective draws a second (effective size; mean number of clusters)\n")
table_head("Data", "MAR", "SLI", "Ours", "Target", "Reached", "Second thread")
for (case in chosen(cases)) {
  x <- scale(as.matrix(case[[2]]))
  prior <- if (length(case) > 5) case[[6]]
  # At n = 1e4, MAR does not finish 4000 sweeps in ten minutes. The other priors have MAR as their
  # target.
  methods <- c(MAR = nrow(x) < 1e4, SLI = is.null(prior))
  peers <- lapply(
    names(which(methods)), run_peer, x = x, sweeps = case[[4]], discount = 0.4 * !is.null(prior)
  )
  ours <- withr::with_seed(2, rlang::inject(run_ours(x, case[[5]], !!!prior)))
  both <- withr::with_seed(2, rlang::inject(run_ours(x, case[[5]], threads = 2, !!!prior)))
  best <- max(vapply(peers, function(run) run[["size"]] / run[["time"]], double(1)))
  table_row(
    case[[1]], replace(rep("not run", 2), methods, vapply(peers, describe_run, character(1))),
    describe_run(ours), case[[3]],
    times_faster(ours[["size"]] / ours[["time"]], best),
    times_faster(ours[["time"]], both[["time"]])
  )
}

# Effective draws a second beside BNPmix and NIMBLE, on one model and one thread:
# Rscript bench/mixture.R
# Numbers after the command choose rows of the table.

source("bench/common.R")

# The effective size is that of the worse of the two quantities, which have a column for each chain.
describe_chains <- function(n_clusters, entropy, time) {
  size <- min(posterior::ess_bulk(n_clusters), posterior::ess_bulk(entropy))
  c(rate = size / time, size = size, time = time, clusters = mean(n_clusters))
}

# The `labels` count from 1, with a row for each draw.
describe_labels <- function(labels, time) {
  sizes <- apply(labels, 1, tabulate, simplify = FALSE)
  counts <- vapply(sizes, function(x) sum(x > 0), double(1))
  describe_chains(counts, vapply(sizes, entropy, double(1)), time)
}

# A tenth of every sampler's sweeps are warm-up, and the peers keep all the rest.
# On standardised data: mean 0, mean weight 0.1, d + 3 degrees of freedom, scale I, concentration 1.
run_bnpmix <- function(x, method, sweeps, discount) {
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
  describe_labels(fit$clust + 1, time)
}

# With 30 atoms, which these data never fill, it is faster than with one for each row.
run_dcrp <- function(x, sweeps) {
  code <- "{
    label[1:n] ~ dCRP(1, size = n)
    for (k in 1:30) {
      variance[k] ~ dinvgamma(2, scale = 0.5)
      centre[k] ~ dnorm(0, var = variance[k] / 0.1)
    }
    for (i in 1:n) y[i] ~ dnorm(centre[label[i]], var = variance[label[i]])
  }"
  inits <- list(label = rep(1, nrow(x)), variance = rep(1, 30), centre = double(30))
  run <- run_nimble(code, list(n = nrow(x)), list(y = as.vector(x)), inits, "label", sweeps)
  describe_labels(run$draws, run$time)
}

run_ours <- function(x, draws, threads, ...) {
  kernel <- dp_kernel_normal(0, 0.1, ncol(x) + 3, 1)
  time <- system.time(
    fit <- dp_mixture(x, kernel, 1, draws = draws, warmup = draws %/% 10, threads = threads, ...)
  )[["elapsed"]]
  series <- function(name) posterior::extract_variable_matrix(posterior::as_draws(fit), name)
  describe_chains(series("n_clusters"), series("entropy"), time)
}

new_case <- function(name, x, target, sweeps, draws, prior = NULL) {
  list(
    name = name, x = scale(as.matrix(x)), target = target, sweeps = sweeps, draws = draws,
    prior = prior
  )
}

overlapping <- function(n) rnorm(n, c(-3, -1, 1, 3))
centres <- 3 * diag(5)[1:4, ]
galaxies <- MASS::galaxies
pitman_yor <- list(discount = 0.4)
# BNPmix has no such prior, so this is set beside its Pitman-Yor.
finite <- list(components = dist_poisson(3))
cases <- list(
  new_case("`galaxies`, n = 82", galaxies, "100x", 60000, 25000),
  new_case("`acidity`, n = 155", mclust::acidity, "100x", 40000, 25000),
  new_case("four overlapping normals, n = 200", overlapping(200), "100x", 40000, 25000),
  new_case("the same, n = 1e3", overlapping(1000), "100x", 15000, 10000),
  new_case("the same, n = 1e4", overlapping(1e4), "200x", 5000, 3000),
  new_case("`faithful`, 2 columns", faithful, "50x", 20000, 5000),
  new_case(
    "four clusters, n = 2e3, 5 columns", centres[rep(1:4, 500), ] + rnorm(1e4), "50x", 2000, 5000
  ),
  new_case("`galaxies`, discount 0.4", galaxies, "50x", 30000, 15000, pitman_yor),
  new_case("`galaxies`, Poisson(3) components", galaxies, "50x", 30000, 15000, finite),
  new_case("n = 1e3, discount 0.4", overlapping(1000), "50x", 2000, 5000, pitman_yor),
  new_case("n = 1e3, Poisson(3) components", overlapping(1000), "50x", 2000, 5000, finite)
)

describe_run <- function(run) {
  if (is.null(run)) {
    return("not run")
  }
  rate <- format(signif(run[["rate"]], 3), big.mark = ",")
  sprintf("%s (%.0f; %.2f)", rate, run[["size"]], run[["clusters"]])
}

cat("Effective draws a second (effective size; mean number of clusters)\n")
table_head(
  "Data", "MAR", "SLI", "ICS", "NIMBLE", "Ours", "Target", "Over BNPmix", "Over NIMBLE",
  "Second thread"
)
for (case in chosen(cases)) {
  x <- case$x
  plain <- is.null(case$prior)
  bnpmix <- function(method) run_bnpmix(x, method, case$sweeps, 0.4 * !plain)
  # At n = 1e4, MAR does not finish 4000 sweeps in ten minutes, and under a discount the slices of
  # SLI need very many atoms.
  peers <- list(if (nrow(x) < 1e4) bnpmix("MAR"), if (plain) bnpmix("SLI"), bnpmix("ICS"))
  nimble <- if (plain && ncol(x) == 1 && nrow(x) < 1e4) run_dcrp(x, case$sweeps %/% 2)
  ours <- lapply(1:2, function(threads) {
    withr::with_seed(2, rlang::inject(run_ours(x, case$draws, threads, !!!case$prior)))
  })
  over <- function(runs) {
    rates <- unlist(lapply(runs, `[[`, "rate"))
    if (length(rates) > 0) times_faster(ours[[1]][["rate"]], max(rates)) else ""
  }
  table_row(
    case$name, vapply(c(peers, list(nimble), ours[1]), describe_run, character(1)), case$target,
    over(peers), over(list(nimble)), times_faster(ours[[1]][["time"]], ours[[2]][["time"]])
  )
}

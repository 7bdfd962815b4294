# The exact posterior of a small mixture, by enumeration.

# One in each column, with clusters numbered by first appearance.
all_partitions <- function(n) {
  partitions <- list(1L)
  for (i in seq_len(n - 1)) {
    extend <- function(p) lapply(seq_len(max(p) + 1), function(k) c(p, k))
    partitions <- unlist(lapply(partitions, extend), recursive = FALSE)
  }
  do.call(cbind, partitions)
}

# The probability of the rows under one normal and inverse Wishart cluster.
normal_evidence <- function(x, mean, weight, df, scale) {
  n <- nrow(x)
  d <- ncol(x)
  centre <- colMeans(x)
  updated <- scale + crossprod(
    sweep(x, 2, centre)
  ) + weight * n / (weight + n) * tcrossprod(centre - mean)
  gammas <- sum(lgamma((df + n + 1 - 1:d) / 2) - lgamma((df + 1 - 1:d) / 2))
  exp(gammas) * pi^(-n * d / 2) * (weight / (weight + n))^(d / 2) * det(as.matrix(scale))^(df / 2) /
    det(updated)^((df + n) / 2)
}

# A concentration stands for a Dirichlet process.
as_prior <- function(prior) {
  if (rlang::is_bare_list(prior)) prior else list(concentration = prior)
}

# The probability of a partition with clusters of these `sizes`, from the formulas of each prior.
partition_prior <- function(sizes, prior) {
  n <- sum(sizes)
  k <- length(sizes)
  rising <- function(x, count) exp(lgamma(x + count) - lgamma(x))
  given <- function(c, d) {
    if (is.null(prior$components)) {
      return(prod(c + d * seq_len(k - 1)) * prod(rising(1 - d, sizes - 1)) / rising(c + 1, n - 1))
    }
    m <- k:60
    mass <- function(m) {
      if (is.numeric(prior$components)) m == prior$components else unlist(
        density(prior$components, m)
      )
    }
    sum(mass(m) * rising(m - k + 1, k) / rising(c * m, n)) * prod(rising(c, sizes)) / (1 - mass(0))
  }
  # `f` takes one value.
  average <- function(f, over) {
    if (is.numeric(over)) {
      return(f(over))
    }
    values <- unlist(stats::quantile(over, (1 - cospi(stats::ppoints(100, 0.5))) / 2))
    stats::weighted.mean(vapply(values, f, double(1)), sinpi(stats::ppoints(100, 0.5)))
  }
  average(function(d) average(function(c) given(c, d), prior$concentration), prior$discount %||% 0)
}

# `evidence` takes the members of a cluster, and may give a value for each of a grid of
# hyperparameters of equal prior mass.
partition_posterior <- function(partitions, evidence, prior) {
  n <- nrow(partitions)
  sizes <- lapply(seq_len(ncol(partitions)), function(j) sort(tabulate(partitions[, j])))
  priors <- vapply(unique(sizes), partition_prior, double(1), as_prior(prior))
  subsets <- lapply(
    seq_len(2^n - 1), function(code) evidence(which(bitwAnd(code, 2^(1:n - 1)) > 0))
  )
  weights <- apply(partitions, 2, function(p) {
    codes <- rowsum(2^(1:n - 1), p)
    mean(Reduce(`*`, subsets[codes]))
  })
  weights <- weights * priors[match(sizes, unique(sizes))]
  weights / sum(weights)
}

# Pearson's test on the partitions. The draws are many sweeps apart, so nearly independent.
expect_partitions <- function(labels, partitions, probabilities) {
  code <- function(x) colSums(x * 10^(seq_len(nrow(x)) - 1))
  observed <- tabulate(match(code(labels), code(partitions)), ncol(partitions))
  expected <- ncol(labels) * probabilities
  testthat::expect_identical(sum(observed[expected == 0]), 0L)
  observed <- observed[expected > 0]
  expected <- expected[expected > 0]
  cell <- ifelse(expected < 20, 0, seq_along(expected))
  expected <- rowsum(expected, cell)
  statistic <- sum((rowsum(observed, cell) - expected)^2 / expected)
  testthat::expect_lt(statistic, stats::qchisq(1 - 1e-6, length(expected) - 1))
  # A wrong balance of splits and merges shows here first.
  expect_mean(apply(labels, 2, max), sum(probabilities * apply(partitions, 2, max)))
}

# As Moves in src/core/mixture/plan.h. NULL is for the default ones.
new_moves <- function(split_merges = 0, holding_rate = 0, line_steps = 0, line_bins = 0,
                      gibbs = TRUE, small_split_merges = 0, small_size = 4, line_budget = Inf,
                      open_share = 1, trajectory_share = 0.4, narrow_blocks = 0) {
  as.list(environment())
}

run_moves <- function(x, kernel, prior, moves, draws = 5000, thin = 10, resolution = NULL,
                      edit = identity) {
  data <- read_mixture_data(x, kernel, FALSE, NULL)
  model <- edit(mixture_model(data, kernel, NULL, resolution, NULL))
  plan <- list(chains = 2L, draws = draws, warmup = 50, thin = thin, label_bytes = Inf)
  plan$moves <- moves %||% default_moves(model, as_prior(prior), NULL)
  sample_mixture(new_host(2), data, kernel, model, as_prior(prior), plan)
}

quick_mixture <- function(x, ...) {
  suppressWarnings(dp_mixture(x, ..., draws = 100, warmup = 100), classes = "bnprobust_convergence")
}

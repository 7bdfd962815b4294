# Oracles for columns of every kind. Each gives the probability of some of the rows under one
# cluster.

# `lower` and `upper` have a row for each observation, and one or two columns. This integrates over
# evenly spread draws from the normal and inverse Wishart prior, with a mean of 0 and a scale of
# `scale` times the identity. Its `df` is that of the marginal for a diagonal kernel.
interval_evidence <- function(lower, upper, weight, df, scale, full = TRUE) {
  u <- even_points(60000, 5)
  d <- ncol(lower)
  linked <- full && d == 2
  # The first column's variance, then the second's given the first, and the slope between them.
  sd <- sqrt(scale / cbind(qchisq(u[, 1], df - linked), qchisq(u[, 2], df)))
  slope <- linked * qnorm(u[, 3]) * sd[, 2] / sqrt(scale)
  first <- qnorm(u[, 4]) * sd[, 1] / sqrt(weight)
  second <- qnorm(u[, 5]) * sd[, 2] / sqrt(weight)
  cell <- function(i, j, mean, sd) {
    if (lower[i, j] == upper[i, j]) {
      return(dnorm(lower[i, j], mean, sd))
    }
    pnorm(upper[i, j], mean, sd) - pnorm(lower[i, j], mean, sd)
  }
  likelihoods <- vapply(seq_len(nrow(lower)), function(i) {
    own <- cell(i, 1, first, sd[, 1])
    if (d == 1) {
      return(own)
    }
    given <- function(x) cell(i, 2, second + slope * x, sd[, 2])
    if (lower[i, 1] == upper[i, 1]) {
      return(own * given(lower[i, 1]))
    }
    if (all(is.infinite(c(lower[i, 1], upper[i, 1])))) {
      return(cell(i, 2, second + slope * first, sqrt(sd[, 2]^2 + (slope * sd[, 1])^2)))
    }
    below <- pnorm(lower[i, 1], first, sd[, 1])
    within <- function(p) given(pmin(pmax(qnorm(below + p * own, first, sd[, 1]), -1e3), 1e3))
    own * rowMeans(vapply(ppoints(12, 0.5), within, own))
  }, first)
  function(rows) {
    mean(Reduce(`*`, lapply(rows, function(i) likelihoods[, i])))
  }
}

categorical_evidence <- function(x, shape) {
  function(rows) {
    counts <- table(x[rows])
    exp(
      sum(lgamma(shape + counts) - lgamma(shape)) + lgamma(shape * length(counts)) -
        lgamma(sum(shape + counts))
    )
  }
}

as_surv <- function(lower, upper) {
  finite <- function(x) replace(x, is.infinite(x), NA)
  survival::Surv(finite(lower), finite(upper), type = "interval2")
}

# The mean of a fit's draws, within five standard errors.
expect_chain_mean <- function(draws, expected, chains = 4) {
  error <- posterior::mcse_mean(matrix(as.double(draws), ncol = chains))
  testthat::expect_lte(abs(mean(draws) - expected), 5 * error)
}

# Evenly spread values of what a full kernel learns in two columns, in the order that a fit keeps
# them: the weight of the mean, the scale's diagonal, the degrees of freedom, the mean, and any
# covariance. The means are drawn narrowly, and the attribute `weights` corrects that.
full_hyperprior <- function(size, correlated = FALSE) {
  u <- even_points(size, 7)
  df <- 5 + findInterval(u[, 4], cumsum(prop.table(1 / (0:256 + 2))))
  scales <- qgamma(u[, 2:3], 0.5, 0.5) * df
  means <- qt(u[, 5:6], 2)
  ratios <- dnorm(means, 0, 10) / dt(means, 2)
  covariance <- if (correlated) (2 * u[, 7] - 1) * sqrt(scales[, 1] * scales[, 2])
  structure(
    cbind(qgamma(u[, 1], 0.5, 0.5), scales, df, means, covariance),
    weights = ratios[, 1] * ratios[, 2]
  )
}

# Of standardised rows, at each row of such hyperparameters. Each row takes a share of any weight,
# so that the `rows` of a whole partition carry it once.
plane_evidence <- function(z, hyper, rows = 6) {
  n <- nrow(z)
  weight <- hyper[, 1]
  df <- hyper[, 4]
  prior <- list(hyper[, 2], if (ncol(hyper) > 6) hyper[, 7] else 0, hyper[, 3])
  shift <- function(j) mean(z[, j]) - hyper[, 4 + j]
  scatter <- crossprod(scale(z, scale = FALSE))
  entry <- function(j, k) {
    prior[[j + k - 1]] + scatter[j, k] + weight * n / (weight + n) * shift(j) * shift(k)
  }
  gammas <- lgamma((df + n) / 2) + lgamma((df + n - 1) / 2) - lgamma(df / 2) - lgamma((df - 1) / 2)
  unname((attr(hyper, "weights") %||% 1)^(n / rows) * weight / (weight + n) / pi^n * exp(
    gammas + df / 2 * log(prior[[1]] * prior[[3]] - prior[[2]]^2) -
      (df + n) / 2 * log(entry(1, 1) * entry(2, 2) - entry(1, 2)^2)
  ))
}

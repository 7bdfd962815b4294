# What every kernel must do with the hyperparameters that it learns by default. Each oracle gives
# the marginal probability of some rows at every point of a grid of equal prior masses. It takes its
# scaling from the help page. So many of the rows are `new` ones.

normal_oracle <- function(x, full) {
  d <- ncol(x)
  unit <- apply(x, 2, function(column) diff(quantile(column, c(0.1, 0.9))) / 2.56)
  centre <- apply(x, 2, median)
  grid <- if (full) full_hyperprior(60000) else qgamma(even_points(20000, 1 + d), 0.5, 0.5)
  function(rows, hyper = grid, new = 0) {
    z <- scale(rows, centre, unit)
    n <- nrow(z)
    if (full) {
      return(plane_evidence(z, hyper, 5) / (attr(hyper, "weights") %||% 1)^(new / 5) / prod(unit)^n)
    }
    weight <- hyper[, 1]
    Reduce(`*`, lapply(seq_len(d), function(j) {
      updated <- hyper[, 1 + j] + sum(z[, j]^2) - sum(z[, j])^2 / (weight + n)
      gamma(2 + n / 2) * sqrt(weight / (weight + n) / pi^n) * hyper[, 1 + j]^2 / updated^(2 + n / 2)
    })) / prod(unit)^n
  }
}

poisson_oracle <- function(x) {
  function(rows, hyper = cbind(1, qexp(ppoints(20000), mean(x))), new = 0) {
    rate <- hyper[, 2]
    ways <- lfactorial(sum(rows)) - sum(lfactorial(rows))
    exp(ways + log(rate) - (1 + sum(rows)) * log(rate + nrow(rows)))
  }
}

binomial_oracle <- function(rows, hyper = NULL, new = 0) {
  prod(choose(9, rows)) * beta(1 + sum(rows), 1 + sum(9 - rows))
}

line <- cbind(c(-2, -1.5, 3, 2.6, -1.1))
plane <- cbind(line, c(1, 0.3, -1, -2, 1.4))
skewed <- cbind(c(0, 0, 1, 0, 40))
contract_cases <- list(
  list(line, dp_kernel_normal(), normal_oracle(line, FALSE), cbind(c(-1.4, 1, 6))),
  list(plane, dp_kernel_normal(), normal_oracle(plane, TRUE), rbind(c(-1, 1), c(1, -1))),
  list(
    plane, dp_kernel_normal(covariance = "diagonal"), normal_oracle(plane, FALSE),
    rbind(c(-1, 1), c(1, -1))
  ),
  list(skewed, dp_kernel_poisson(), poisson_oracle(skewed), cbind(c(5, 12, 60))),
  list(cbind(c(0, 1, 9, 8, 1)), dp_kernel_binomial(9), binomial_oracle, cbind(c(0, 4, 7)))
)
contract_cases <- lapply(contract_cases, stats::setNames, c("x", "kernel", "evidence", "new"))

# Averages `of(clusters, ratios)` over the partitions and hyperparameters, at concentration 1. Each
# ratio is a cluster's size times its predictive of `row`, and the last is a new cluster's.
enumerate_with <- function(case, row, of) {
  rows <- function(members) case$x[members, , drop = FALSE]
  sums <- apply(all_partitions(5), 2, function(partition) {
    clusters <- split(1:5, partition)
    alone <- lapply(clusters, function(members) case$evidence(rows(members)))
    weight <- Reduce(`*`, alone) * prod(factorial(lengths(clusters) - 1))
    ratios <- Map(function(members, evidence) {
      length(members) * case$evidence(rbind(rows(members), row), new = 1) / evidence
    }, clusters, alone)
    ratios <- do.call(cbind, c(ratios, list(case$evidence(rbind(row), new = 1))))
    # Extreme hyperparameters underflow, and then have no weight.
    c(
      sum(weight),
      colSums((weight * cbind(of(clusters, ratios)))[weight > 0, , drop = FALSE], na.rm = TRUE)
    )
  })
  rowSums(sums)[-1] / sum(sums[1, ])
}

exact_density <- function(case, row) {
  enumerate_with(case, row, function(clusters, ratios) rowSums(ratios) / 6)
}

test_that("each stored draw predicts by the ratio of marginals, at its own hyperparameters", {
  set.seed(1)
  for (case in contract_cases) {
    fit <- quick_mixture(case$x, case$kernel, 1)
    rows <- core_rows(fit$model, read_new_data(fit, case$new, NULL, NULL), NULL)
    for (s in c(1, 150, 400)) {
      hyper <- rbind(fit$hyperparameters[, s])
      evidence <- function(members, row = NULL) {
        case$evidence(rbind(case$x[members, , drop = FALSE], row), hyper)
      }
      clusters <- split(1:5, fit$labels[, s])
      expect_equal(fit$summaries[[s, "log_lik"]], sum(log(vapply(clusters, evidence, double(1)))))
      expected <- apply(case$new, 1, function(row) {
        joined <- vapply(
          clusters, function(k) length(k) * evidence(k, row) / evidence(k), double(1)
        )
        (sum(joined) + evidence(integer(), row)) / 6
      })
      stored <- stored_draws(fit, s)
      found <- cpp_mixture_densities(
        new_host(1), fit$key, fit$model, stored, rows, NULL, FALSE, rows$log_jacobians, 0.025
      )
      expect_digits(found$estimate, expected, 1e-9)
    }
    path <- withr::local_tempfile()
    saveRDS(fit, path)
    expect_identical(predict(readRDS(path), case$new), predict(fit, case$new))
  }
})

test_that("the default density, distribution function and memberships match enumeration", {
  skip_on_cran()
  set.seed(2)
  for (case in contract_cases) {
    fit <- dp_mixture(case$x, case$kernel, 1, draws = 5000, thin = 20)
    density <- predict(fit, case$new)
    exact <- apply(case$new, 1, exact_density, case = case)
    expect_within(density$estimate, exact, 5 * density$std.error / sqrt(20000))

    summary <- dp_clusters(fit, "vi")$cluster
    shares <- enumerate_with(case, case$new[2, ], function(clusters, ratios) {
      held <- ratios[, seq_along(clusters), drop = FALSE]
      split <- do.call(
        rbind, lapply(clusters, function(k) tabulate(summary[k], max(summary)) / length(k))
      )
      cbind(held %*% split, ratios[, ncol(ratios)]) / rowSums(ratios)
    })
    # Memberships use 400 draws, each a share between 0 and 1.
    found <- predict(fit, case$new, "cluster", loss = "vi")[2, ]
    expect_within(found, shares, 5 * 0.5 / sqrt(400))
    if (ncol(case$x) > 1) next

    at <- case$new[1:2, ]
    between <- if (case$kernel$family == "normal") {
      integrate(Vectorize(function(x) exact_density(case, x)), at[1], at[2], rel.tol = 1e-3)$value
    } else {
      sum(vapply(seq(at[1] + 1, at[2]), exact_density, double(1), case = case))
    }
    cdf <- predict(fit, at, "cdf")
    expect_within(diff(cdf$estimate), between, 5 * sum(cdf$std.error) / sqrt(20000))
  }
})

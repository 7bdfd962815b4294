test_that("on a given region the certificate holds the formulas", {
  f <- dist_cauchy(0, 1)
  g <- dist_cauchy(0.2, 1)
  certificate <- tv_certificate(f, g, c(-0.5, 9))
  global <- separation_of(f, g)
  local <- separation_of(f, g, c(-0.5, 9))
  mass <- diff(pcauchy(c(-0.5, 9)))
  table <- tidy(certificate)
  for (i in 1:7) {
    arguments <- if (table$scope[i] == "global") list(global) else list(global, local, mass)
    expect_equal(table$bound[i], do.call(tv_bound, c(arguments, method = table$method[i])))
  }
  expect_equal(
    table$bound[10], tv_bound(local = local, mass = mass, mass_g = diff(pcauchy(c(-0.5, 9), 0.2)))
  )
  expect_identical(certificate$bound, min(table$bound))
  expect_identical(certificate$region, c(-0.5, 9))
  expect_identical(tv_certificate(f, g, c(-0.5, 9), "l1")$bound, 2 * certificate$bound)
})

test_that("no bound falls below the distance where the outside has no mass, or nearly none", {
  expect_gte(tv_certificate(dist_uniform(0, 1), dist_uniform(0, 100), c(0, 1))$bound, 0.99)
  expect_gte(tv_certificate(masses(c(1, 1e-17)), masses(c(0.5, 0.5)), 1)$bound, 0.5)
  expect_gte(tv_certificate(masses(c(0, -2000), TRUE), masses(c(0, 0), TRUE), 1)$bound, 0.5)
  expect_identical(tv_certificate(dist_poisson(3), dist_normal(3, 1))$bound, 1)
  expect_identical(tv_certificate(dist_normal(0, 1), dist_normal(0, 1))$bound, 0)
  vague <- c(dist_inverse_gamma(0.0034, 1.4e-5), dist_gamma(0.0015, 7e4))
  expect_gte(tv_certificate(vague[1], vague[2])$bound, tv_distance(vague[1], vague[2]))
  expect_identical(tv_certificate(dist_student_t(9, 0, 1e-12), dist_normal(1e14, 1e-13))$bound, 1)
  remote <- list(masses(c(1, 0, -9), TRUE), masses(c(-1e20, -9, 0), TRUE))
  expect_gte(tv_certificate(remote[[1]], remote[[2]], 2:3)$bound, do.call(tv_distance, remote))
  # The ratio turns at exp(-5000), which no double reaches.
  f <- dist_lognormal(0, 1.0001)
  expect_identical(
    cpp_family_extremes(base_law(f), base_law(dist_lognormal(-1, 1)), 0, Inf)[2], Inf
  )
})

test_that("every bound covers the distance, for every pair of families and any region", {
  set.seed(1)
  pairs <- family_pairs()
  for (i in rep(seq_len(nrow(pairs)), 2)) {
    pair <- random_pair(pairs[i, ])
    f <- pair[[1]]$distribution
    g <- pair[[2]]$distribution
    best <- tv_certificate(f, g)
    chosen <- tv_certificate(f, g, pair[[1]]$quantile(sort(runif(2))))
    expect_gte(best$bound + 1e-13, tv_distance(f, g))
    expect_gte(chosen$bound + 1e-13, tv_distance(f, g))
    expect_lte(best$bound, chosen$bound * 1.001)
    expect_true(best$exact)
  }
  for (i in 1:300) {
    size <- sample(c(1:6, 500), 1)
    f <- masses(c(1, rexp(size)^4 * rbinom(size, 1, 0.95)))
    g <- masses(f$p * exp(rnorm(size + 1, sd = rexp(1))) + c(0, rbinom(size, 1, 0.02) / 100))
    bounds <- c(tv_certificate(f, g)$bound, tv_certificate(f, g, runif(size + 1) < 0.7)$bound)
    expect_gte(min(bounds) + 1e-15, tv_distance(f, g))
  }
})

test_that("pairs of infinite separation get a useful bound", {
  normal <- function(mean, covariance) dist_multivariate_normal(list(mean), list(covariance))
  pairs <- list(
    list(dist_normal(0, 1), dist_normal(0.1, 1.1)),
    list(list(dist_normal(0, 1), dist_poisson(9)), list(dist_normal(0.1, 1), dist_poisson(9.2))),
    list(normal(c(0, 0), diag(2)), normal(c(0.1, 0), diag(2) + 0.03)),
    list(dist_dirichlet(list(c(30, 40, 50))), dist_dirichlet(list(c(31, 40, 51)))),
    as.list(distributional::dist_negative_binomial(3, c(0.2, 0.21))),
    list(log_density(function(x) -x^2 / 2), dist_normal(0.1, 1.1)),
    list(log_density(function(x) -rowSums(x^2) / 2, c(-Inf, -Inf)), normal(c(0.1, 0), diag(2)))
  )
  for (i in seq_along(pairs)) {
    certificate <- tv_certificate(pairs[[i]][[1]], pairs[[i]][[2]])
    expect_identical(certificate$separation, Inf)
    expect_gte(certificate$bound, tv_distance(pairs[[i]][[1]], pairs[[i]][[2]]))
    expect_lt(certificate$bound, 0.5)
    expect_identical(certificate$exact, i <= 4)
    expect_identical(grepl("not exact", printed(certificate)), i > 4)
    expect_equal(
      tv_certificate(pairs[[i]][[1]], pairs[[i]][[2]], certificate$region)$bound, certificate$bound
    )
    expect_gt(nrow(ggplot2::layer_data(plot(certificate), 1)), 0)
  }
})

test_that("the plot shows both densities, the log ratio and the region", {
  picture <- plot(tv_certificate(dist_normal(0, 1), dist_normal(1, 2), c(-1, 2)))
  expect_identical(
    unlist(ggplot2::layer_data(picture, 1)[1, c("xmin", "xmax")], use.names = FALSE), c(-1, 2)
  )
  curves <- split(ggplot2::layer_data(picture, 2), ~group)
  x <- curves[[1]]$x
  expect_equal(
    lapply(unname(curves), `[[`, "y"),
    list(dnorm(x), dnorm(x, 1, 2), log(dnorm(x, 1, 2) / dnorm(x)))
  )
})

test_that("certificates are vectorised, and print a bound rounded up", {
  several <- tv_certificate(dist_normal(0, 1), dist_normal(1:2 / 10, 1))
  expect_identical(several$bound[2], tv_certificate(dist_normal(0, 1), dist_normal(0.2, 1))$bound)
  expect_identical(tidy(several)$pair, rep(1:2, each = 10))
  expect_match(printed(tv_certificate(masses(2:1), masses(1:2))), "at most 0.3334")
})

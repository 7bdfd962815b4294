normal_law <- function(mean, covariance) dist_multivariate_normal(list(mean), list(covariance))

test_that("log ranges add over independent coordinates", {
  f <- list(a = dist_cauchy(0, 1), b = dist_binomial(3, 0.5))
  g <- list(b = dist_binomial(3, 0.75), a = dist_cauchy(1, 1))
  expect_equal(log_range_of(f, g), log(6.854101966) + 3 * log(3))
  expect_equal(log_range_of(f, g, rbind(c(0, 1), c(1, 2))), 2 * log(2) + log(3))
  expect_identical(separation_of(f, g, rbind(c(0, 1), c(7, 9))), 0)
  expect_refusal(dr_separation(f, g, c(0, 1)), "2 by 2")
})

test_that("the distance of a product matches closed forms", {
  for (shift in list(c(1, 0), c(1, 0.5), c(0.01, 0.02, 0.03), c(1, 0.5, 2, 0.1, 0.3))) {
    found <- tv_distance(lapply(0 * shift, dist_normal, 1), lapply(shift, dist_normal, 1))
    expect_within(found, 2 * pnorm(sqrt(sum(shift^2)) / 2) - 1, 1e-6)
  }
  joint <- function(a, b) outer(dpois(0:60, a), dbinom(0:4, 4, b))
  expect_equal(
    tv_distance(
      list(dist_poisson(3), dist_binomial(4, 0.2)), list(dist_poisson(4), dist_binomial(4, 0.5))
    ),
    sum(abs(joint(3, 0.2) - joint(4, 0.5))) / 2
  )
})

test_that("multivariate normals match a grid on a box, and closed forms for the distance", {
  set.seed(1)
  box <- rbind(c(-1, 2), c(-1.5, 1))
  grid <- as.matrix(expand.grid(seq(-1, 2, length.out = 401), seq(-1.5, 1, length.out = 401)))
  for (i in 1:20) {
    means <- list(rnorm(2), rnorm(2))
    covariances <- asplit(rWishart(2, 5, diag(2) / 4), 3)
    ratio <- do.call(`-`, Map(mahalanobis, list(grid), means, covariances)) / 2
    found <- dr_separation(
      normal_law(means[[1]], covariances[[1]]), normal_law(means[[2]], covariances[[2]]), box
    )
    expect_true(found$exact)
    expect_gte(found$log_ratio_range + 1e-10, diff(range(ratio)))
    expect_equal(found$log_ratio_range, diff(range(ratio)), tolerance = 1e-4)
  }
  sigma <- covariances[[1]]
  f <- normal_law(c(0, 0), sigma)
  expect_identical(separation_of(f, c(f, normal_law(c(0, 1e-9), sigma))), c(0, Inf))
  expect_equal(
    tv_distance(f, normal_law(1:2, sigma)), 2 * pnorm(sqrt(mahalanobis(1:2, 0:0, sigma)) / 2) - 1
  )
  # Under a common rescaling the squared radius, which is exponential, is sufficient.
  expect_within(tv_distance(f, normal_law(c(0, 0), 2 * sigma)), 0.25, 1e-6)
  expect_equal(
    log_range_of(
      normal_law(double(50), diag(50)), normal_law(rep(1, 50), diag(50)), cbind(double(50), 1)
    ),
    50
  )
})

test_that("Dirichlets match a grid on the simplex, and the beta in two coordinates", {
  set.seed(2)
  box <- rbind(c(0.1, 0.6), c(0.2, 0.5), c(0.1, 0.55))
  grid <- as.matrix(expand.grid(100:600, 200:500))
  grid <- cbind(grid, 1000 - rowSums(grid))
  grid <- grid[grid[, 3] >= 100 & grid[, 3] <= 550, ] / 1000
  for (i in 1:20) {
    f <- runif(3, 1, 5)
    g <- f + runif(3, -0.5, 2) * c(1, i %% 3 > 0, 1)
    ratio <- log(grid) %*% (g - f)
    found <- log_range_of(dist_dirichlet(list(f)), dist_dirichlet(list(g)), box)
    expect_gte(found + 1e-12, diff(range(ratio)))
    expect_equal(found, diff(range(ratio)), tolerance = 1e-4)
  }
  f <- dist_dirichlet(list(c(2, 3, 4)))
  expect_identical(separation_of(f, dist_dirichlet(list(c(2, 3, 4), c(2, 3, 5)))), c(0, Inf))
  # Where one parameter differs, its coordinate is sufficient.
  expect_within(
    tv_distance(f, dist_dirichlet(list(c(2, 3, 6)))),
    tv_distance(dist_beta(4, 5), dist_beta(6, 5)), 1e-6
  )
})

test_that("many coordinates keep their accuracy, with atoms and skewed ratios too", {
  copies <- function(law, count) rep(list(law), count)
  for (shift in c(1e-3, 0.1, 0.6)) {
    found <- tv_distance(copies(dist_normal(0, 1), 60), copies(dist_normal(shift, 1), 60))
    expect_within(found, 2 * pnorm(shift * sqrt(60) / 2) - 1, 1e-6)
  }
  # The sum is sufficient in each of these.
  expect_within(
    tv_distance(copies(dist_gamma(0.1, 1), 25), copies(dist_gamma(0.1, 2), 25)),
    tv_distance(dist_gamma(2.5, 1), dist_gamma(2.5, 2)), 1e-6
  )
  expect_within(
    tv_distance(copies(dist_binomial(1, 0.45), 40), copies(dist_binomial(1, 0.55), 40)),
    tv_distance(dist_binomial(40, 0.45), dist_binomial(40, 0.55)), 1e-9
  )
  expect_within(
    tv_distance(copies(dist_uniform(0, 1), 20), copies(dist_uniform(0, 1.01), 20)),
    1 - 1.01^-20, 1e-9
  )
})

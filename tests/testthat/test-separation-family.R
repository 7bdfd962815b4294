test_that("named families give the reference values", {
  expect_within(separation_of(dist_cauchy(0, 1), dist_cauchy(1, 1)), 5.854101966, 1e-9)
  expect_identical(
    dr_separation(dist_normal(0, 1), dist_normal(1, 2)),
    new_estimates(list(separation = Inf, log_ratio_range = Inf, exact = TRUE))
  )
  expect_within(separation_of(dist_normal(0, 1), dist_normal(1, 2), c(-1, 2)), 6.703437568, 1e-9)
  f <- c(dist_cauchy(0, 1), dist_normal(c(0, 0), 1), dist_poisson(c(3, 3)), dist_uniform(0, 1))
  g <- c(
    dist_cauchy(1, 1), dist_normal(1:0, c(2, 1e4)), dist_poisson(5), dist_normal(0, 1),
    dist_uniform(0, 100)
  )
  expected <- c(0.2951672353, 0.3900656601, 0.9996398409, 0.3822059735, 1, 0.99)
  expect_within(tv_distance(f, g), expected, 1e-10)
  expect_identical(tv_distance(f, g, scale = "l1"), 2 * tv_distance(f, g))
  expect_identical(separation_of(dist_poisson(3), dist_normal(0, 1)), Inf)
})

test_that("every pair of families has its oracle's distance and local separation", {
  set.seed(1)
  pairs <- family_pairs()
  for (i in rep(seq_len(nrow(pairs)), 4)) {
    discrete <- pairs[i, 1] %in% discrete_families
    pair <- random_pair(pairs[i, ])
    f <- pair[[1]]
    g <- pair[[2]]
    expect_within(
      tv_distance(f$distribution, g$distribution), oracle_distance(f, g, discrete), 1e-9
    )

    on <- f$quantile(c(0.2, 0.85))
    x <- if (discrete) seq(on[1], on[2]) else c(on, f$quantile(seq(0.2, 0.85, length.out = 20000)))
    if (!discrete) x <- c(x, seq(on[1], on[2], length.out = 20000))
    grid <- width_of(g$log_density(x) - f$log_density(x))
    found <- log_range_of(f$distribution, g$distribution, on)
    expect_gte(found * (1 + 1e-10) + 1e-12, grid)
    expect_equal(found, grid, tolerance = 1e-5)
    expect_equal(log_range_of(g$distribution, f$distribution, on), found, tolerance = 1e-13)
  }
})

test_that("tails of equal order give a finite limit, and any other an infinite one", {
  expect_equal(separation_of(dist_student_t(3, 0, 1), dist_student_t(3, 0, 2)), 2^4 - 1)
  expect_identical(separation_of(dist_student_t(3), dist_student_t(3 + 1e-15)), Inf)
  expect_identical(separation_of(dist_gamma(1, 2), dist_exponential(2)), 0)
  expect_identical(separation_of(dist_beta(1, 1), dist_uniform(0, 1)), 0)
  expect_equal(log_range_of(dist_gamma(2, 1), dist_gamma(2, 3), c(-5, 4)), 8)
  expect_identical(separation_of(dist_gamma(2, 1), dist_gamma(2.1, 1), c(0, 4)), Inf)
  expect_equal(
    log_range_of(dist_inverse_gamma(2, scale = 1), dist_inverse_gamma(2, scale = 4), c(1, Inf)), 3
  )
  expect_equal(log_range_of(dist_binomial(10, 0.5), dist_binomial(10, 0.75)), 10 * log(3))
  expect_identical(separation_of(dist_binomial(10, 0.5), dist_binomial(11, 0.5)), Inf)
  expect_identical(separation_of(dist_poisson(2), dist_poisson(2.5)), Inf)
  expect_identical(separation_of(dist_exponential(1), dist_exponential(2), c(-3, -1)), 0)
  expect_identical(separation_of(dist_uniform(0, 1), dist_uniform(0, 2), c(0.5, 1 + 1e-9)), Inf)
})

test_that("tiny separations keep their digits, and huge ones their logarithm", {
  tiny <- 2^-40
  expect_digits(separation_of(dist_cauchy(0, 1), dist_cauchy(tiny, 1)), 2 * tiny, 1e-9)
  expect_digits(separation_of(dist_normal(5, 1), dist_normal(5 + tiny, 1), c(4, 7)), 3 * tiny, 1e-9)
  expect_digits(
    separation_of(dist_gamma(9, 1), dist_gamma(9 + tiny, 1), c(1, 8)), log(8) * tiny, 1e-9
  )
  expect_digits(separation_of(dist_normal(0, 1), dist_student_t(1e12), c(0, 1)), 0.25e-12, 1e-9)
  expect_digits(separation_of(dist_poisson(1), dist_poisson(1 + tiny), c(0, 5)), 5 * tiny, 1e-9)
  expect_digits(
    separation_of(dist_normal(0, 1), dist_exponential(3), c(1, 1 + tiny)), 2 * tiny, 1e-9
  )
  huge <- dr_separation(dist_normal(0, 1), dist_normal(100, 1), c(0, 100))
  expect_identical(c(huge$separation, huge$log_ratio_range), c(Inf, 1e4))
})

test_that("location and scale change nothing, even beyond the reach of a double", {
  for (place in list(c(1e15, 1), c(0, 1e-200), c(0, 1e200), c(-2^30, 2^-20))) {
    f <- dist_student_t(4, place[1], place[2])
    g <- dist_student_t(4, place[1] + place[2], 2 * place[2])
    expect_within(tv_distance(f, g), tv_distance(dist_student_t(4), dist_student_t(4, 1, 2)), 1e-12)
    expect_equal(separation_of(f, g), separation_of(dist_student_t(4), dist_student_t(4, 1, 2)))
  }
  expect_equal(log_range_of(dist_cauchy(0, 1), dist_student_t(1, 1e15, 1e-3)), 2 * log(1e30 / 1e-3))
  # Each of these is x^a against x^(2 a), to within its small parameter.
  expect_within(tv_distance(dist_beta(1, 1e-4), dist_beta(1, 2e-4)), 0.25, 1e-12)
  expect_within(tv_distance(dist_gamma(1e-10, 1), dist_gamma(2e-10, 1)), 0.25, 1e-9)
  expect_within(tv_distance(dist_inverse_gamma(1e-10, 1), dist_inverse_gamma(2e-10, 1)), 0.25, 1e-9)
  expect_within(tv_distance(dist_lognormal(0, 1e3), dist_lognormal(1e3, 2e3)), 0.3900656601, 1e-10)
  far <- tv_distance(
    dist_truncated(dist_exponential(1), 900), dist_truncated(dist_exponential(2), 900)
  )
  expect_within(far, 0.25, 1e-9)
})

test_that("a pole at the end of the support keeps its mass apart from the other law's", {
  # Half the beta's mass lies within rounding of 1.
  overlap <- integrate(function(x) pmin(dbeta(x, 1, 0.02), 0.5), 0, 1, rel.tol = 1e-12)$value
  expect_within(tv_distance(dist_beta(1, 0.02), dist_uniform(0, 2)), 1 - overlap, 1e-9)
  lesser <- function(x) pmin(dbeta(x, 0.4, 0.3), dcauchy(x, 0, 0.1))
  overlap <- integrate(lesser, 0, 1, rel.tol = 1e-12, subdivisions = 1000)$value
  expect_within(tv_distance(dist_beta(0.4, 0.3), dist_cauchy(0, 0.1)), 1 - overlap, 1e-9)
  expect_within(tv_distance(dist_cauchy(0, 1), dist_uniform(0, 1e-8)), 1 - 1e-8 / pi, 1e-15)
})

test_that("the log of 1 + separation obeys the triangle inequality", {
  set.seed(2)
  members <- function() {
    families <- sample(setdiff(continuous_families, "uniform"), 1000, TRUE)
    do.call(c, lapply(families, function(family) random_member(family)$distribution))
  }
  f <- members()
  g <- members()
  h <- members()
  on <- c(0.1, 0.8)
  direct <- log_range_of(f, h, on)
  expect_true(all(is.finite(direct)))
  expect_true(all(direct <= (log_range_of(f, g, on) + log_range_of(g, h, on)) * (1 + 1e-13)))
})

test_that("posteriors have the separation of their priors", {
  expect_equal(
    log_range_of(
      dist_beta(2 + c(0, 7, 900), 3 + c(0, 1, 40)), dist_beta(c(1, 8, 901), c(5, 6, 45)),
      c(0.1, 0.6)
    ),
    rep(log(6) + 2 * log(9 / 4), 3)
  )
  n <- c(1, 50, 1e4)
  expect_equal(
    log_range_of(dist_gamma(2 + 3 * n, 1 + n), dist_gamma(5 + 3 * n, 2 + n), c(1, 4)),
    rep(log_range_of(dist_gamma(2, 1), dist_gamma(5, 2), c(1, 4)), 3)
  )
  posterior <- function(mean, sd) {
    dist_normal(
      (mean / sd^2 + n) / (1 / sd^2 + n), (1 / sd^2 + n)^-0.5
    )
  }
  expect_within(separation_of(posterior(0, 1), posterior(1, 2), c(-1, 2)), 6.703437568, 1e-8)
})

test_that("long vectors of one family give what their elements give", {
  a <- 1 + 1:20 / 4
  vectors <- list(dist_cauchy(a, 2), dist_student_t(a, 1, rev(a)), dist_inverse_gamma(2, a))
  for (f in vectors) {
    expect_identical(
      tv_distance(f, dist_gamma(a, 2)), mapply(tv_distance, as.list(f), as.list(dist_gamma(a, 2)))
    )
  }
})

test_that("bad pairs are refused", {
  normal <- dist_normal(0, 1)
  expect_refusal(dr_separation(1:3, 1:3), "`f`.*masses.*log_density")
  expect_refusal(tv_distance(normal, dnorm), "`g`.*masses.*log_density")
  expect_refusal(tv_distance(normal, masses(1:2)), "both")
  expect_refusal(tv_distance(dist_normal(1:2, 1), dist_normal(1:3, 1)), "one length")
  expect_refusal(dr_separation(normal, normal, c(2, 1)), "lower <= upper")
  expect_refusal(dr_separation(normal, normal, 1:3), "`on`")
  expect_refusal(dr_separation(normal, dist_normal(NA, 1)), "`g`.*finite")
  expect_refusal(tv_distance(normal, distributional::dist_inflated(normal, 0.5)), "mix of both")
})

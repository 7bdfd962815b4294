test_that("masses have the separation and distance of their definition", {
  set.seed(1)
  f <- rexp(1e5)
  g <- rexp(1e5)
  expect_equal(log_range_of(masses(f), masses(g)), diff(range(log(g / f))))
  expect_equal(log_range_of(masses(f), masses(g), 5:9), diff(range(log(g / f)[5:9])))
  expect_equal(tv_distance(masses(f), masses(g)), sum(abs(f / sum(f) - g / sum(g))) / 2)
  for (other in list(masses(1e300 * g), masses(log(g) - 1000, log = TRUE))) {
    expect_equal(log_range_of(masses(1e-200 * f), other), diff(range(log(g / f))))
    expect_equal(tv_distance(masses(log(f) + 1000, TRUE), other), tv_distance(masses(f), masses(g)))
  }
})

test_that("zeros count only where they are alone", {
  expect_equal(separation_of(masses(c(1, 0, 2)), masses(c(2, 0, 2))), 1)
  expect_identical(separation_of(masses(c(1, 0, 2)), masses(c(2, 1, 2))), Inf)
  expect_identical(separation_of(masses(c(0, -Inf), TRUE), masses(c(0, 0), TRUE)), Inf)
  expect_identical(separation_of(masses(c(1, 0)), masses(c(1, 1)), 2), Inf)
  expect_identical(separation_of(masses(c(1, 0)), masses(c(1, 0)), c(FALSE, TRUE)), 0)
  expect_identical(
    expect_no_warning(separation_of(masses(rep(1000, 3), TRUE), masses(rep(3, 3)))), 0
  )
})

test_that("tiny separations keep their digits, and huge ones their logarithm", {
  f <- c(7, 11, 13)
  expect_digits(separation_of(masses(f), masses(f / 3 * 3 * 5 + c(0, 2^-36, 0))), 2^-36 / 55, 1e-9)
  expect_digits(separation_of(masses(c(0, 1e-12), TRUE), masses(c(900, 900), TRUE)), 1e-12, 1e-9)
  expect_equal(log_range_of(masses(c(1e-300, 1e300)), masses(c(1e300, 1e-300))), 1200 * log(10))
})

test_that("a likelihood cancels", {
  set.seed(2)
  f <- rexp(50)
  g <- rexp(50)
  for (likelihood in list(dbinom(3, 9, 1:50 / 51), dpois(40, 1:50), dcauchy(1:50, 20))) {
    expect_equal(
      separation_of(masses(f * likelihood), masses(g * likelihood)),
      separation_of(masses(f), masses(g))
    )
  }
})

test_that("names are matched", {
  expect_identical(separation_of(masses(c(a = 1, b = 2)), masses(c(b = 4, a = 2))), 0)
  expect_equal(tv_distance(masses(table(c("a", "b"))), masses(table(c("b", "c")))), 0.5)
  expect_equal(separation_of(masses(c(a = 1, b = 2, c = 9)), masses(c(1, 1, 1)), c("a", "b")), 1)
  expect_refusal(tv_distance(masses(c(a = 1)), masses(c(b = 1))), "overlap")
})

test_that("bad masses are refused", {
  expect_refusal(masses(c(1, -1)), "negative.*-1")
  expect_refusal(masses(c(1, NA)), "missing")
  expect_refusal(masses(c(0, 0)), "some mass")
  expect_refusal(tv_distance(masses(1:2), masses(1:3)), "2 masses")
  expect_refusal(dr_separation(masses(1:2), masses(1:2), 3), "index into 2")
})

test_that("other discrete laws are compared by their masses", {
  finite <- dr_separation(
    distributional::dist_categorical(list(c(0.2, 0.8)), list(0:1)), dist_binomial(1, 0.5)
  )
  expect_equal(finite$separation, 3)
  expect_true(finite$exact)
  expect_identical(separation_of(dist_poisson(0), dist_poisson(1)), Inf)
  counts <- distributional::dist_negative_binomial(3, c(0.2, 0.3))
  expect_identical(separation_of(counts[1], counts), c(0, Inf))
  expect_false(any(dr_separation(counts[1], counts)$exact))
  expect_equal(log_range_of(counts[1], counts[2], c(0, 500)), 500 * log(8 / 7))
  expect_equal(
    tv_distance(counts[1], counts[2]), sum(abs(dnbinom(0:999, 3, 0.2) - dnbinom(0:999, 3, 0.3))) / 2
  )
  inflated <- distributional::dist_inflated(dist_poisson(3), 0.1)
  expect_equal(separation_of(inflated, dist_poisson(3)), exp(3) / 9)
})

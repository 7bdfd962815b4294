test_that("the global bounds are their formulas", {
  d <- c(0, 1e-12, 3, Inf)
  expect_digits(tv_bound(d), c(0, 0.25e-12, 1 / 3, 1), 1e-11)
  expect_identical(tv_bound(d, method = "kobayashi"), tv_bound(d))
  expect_identical(tv_bound(d, method = "smith_rigat", scale = "l1"), d)
  expect_identical(tv_bound(d, method = "linear"), d / 4)
  expect_refusal(tv_bound(-1), "`separation`.*-1")
  expect_refusal(tv_bound(1, method = "best"), "`method`.*best")
})

local_bounds <- function(...) {
  sapply(c("smith_rigat", "kobayashi", "sharp"), function(method) tv_bound(..., method = method))
}

# The greatest distance over step ratios with the given tops and bottoms, by brute force.
greatest_gain <- function(local, mass, low, high) {
  gain <- function(x, y) {
    top <- x * (1 + local) + y * high
    top / (top + (mass - x) + (1 - mass - y) * low) - x - y
  }
  steps <- seq(0, 1, length.out = 1001)
  max(outer(mass * steps, (1 - mass) * steps, gain))
}

test_that("the local bounds give the reference values", {
  expect_within(local_bounds(3, 0.5, 0.9), c(0.525, 0.3216876938, 0.2084973779), 1e-10)
  expect_within(local_bounds(99, 0.1, 0.999), c(0.14895, 0.1138811062, 0.0899918107), 1e-10)
  expect_within(tv_bound(local = 0.1, mass = 0.999, outside = c(0, 5)), 0.0256708968, 1e-10)
  expect_within(tv_bound(local = 0.5, mass = 0.99, mass_g = 0.9), 0.1557163, 1e-7)
})

test_that("they are valid at the extremes", {
  expect_equal(unname(local_bounds(0, 0, c(0, 0.5, 1))), matrix(0, 3, 3))
  expect_equal(unname(local_bounds(Inf, 3, c(0, 1))), cbind(Inf, c(1, 4 / 3), c(1, 1)))
  expect_equal(unname(local_bounds(Inf, Inf, 1)), c(Inf, 2, 1))
  expect_equal(tv_bound(8, 3, c(0, 1)), c(1 / 2, 1 / 3))
  expect_identical(
    tv_bound(local = 0, mass = c(1, 0), outside = rbind(c(1, Inf), c(0, 2))), c(1, 1)
  )
  expect_equal(tv_bound(local = c(0, Inf, 1), mass = c(1, 1, 0), mass_g = 0.01), c(0.99, 1, 1))
  expect_digits(tv_bound(1e-12, 1e-12, 0.9), 0.25e-12, 1e-10)
  expect_digits(tv_bound(local = 1e-12, mass = 1, mass_g = 1), 0.25e-12, 1e-10)
})

test_that("the step density attains the global bound", {
  for (a in c(1.01, 2, 30)) {
    f <- masses(c(a / (a + 1), 1 / (a + 1)))
    g <- masses(c(1, a))
    expect_equal(separation_of(f, g), a^2 - 1)
    expect_equal(tv_distance(f, g, "l1"), 2 * (a - 1) / (a + 1))
    expect_equal(tv_bound(a^2 - 1), tv_distance(f, g))
  }
})

test_that("constructed pairs attain the range, sharp and two-mass bounds", {
  set.seed(1)
  for (i in 1:40) {
    local <- rexp(1)
    mass <- runif(1)^0.3
    global <- local + rexp(1, 0.1)
    low <- runif(1)
    expect_attained <- function(bound, gain) {
      expect_gte(bound + 1e-14, gain)
      expect_equal(bound, gain, tolerance = 1e-4)
    }
    expect_attained(
      tv_bound(local = local, mass = mass, outside = c(low, 1 + global)),
      greatest_gain(local, mass, low, 1 + global)
    )
    expect_attained(tv_bound(global, local, mass), max(
      greatest_gain(local, mass, 1, 1 + global),
      greatest_gain(local, mass, (1 + local) / (1 + global), 1 + local)
    ))
    mass_g <- runif(1)^0.3
    # Off the region the two are apart. On it, the ratio is at its top on the share x.
    x <- seq(0, 1, length.out = 2001)
    share <- x * (1 + local) / (1 + x * local)
    overlap <- pmin(mass * x, mass_g * share) + pmin(mass * (1 - x), mass_g * (1 - share))
    expect_attained(tv_bound(local = local, mass = mass, mass_g = mass_g), 1 - min(overlap))
  }
})

test_that("distance <= sharp <= Kobayashi <= Smith-Rigat on random pairs", {
  set.seed(2)
  facts <- t(replicate(5000, {
    f <- rexp(6)^3
    g <- f * exp(rnorm(6, sd = rexp(6)))
    f <- f / sum(f)
    g <- g / sum(g)
    ratio <- g / f / min((g / f)[1:4])
    c(
      sum(abs(f - g)) / 2, max(ratio) / min(ratio) - 1, max(ratio[1:4]) - 1, sum(f[1:4]),
      sum(g[1:4]), range(ratio[5:6])
    )
  }))
  local <- pmin(facts[, 2], facts[, 3])
  mass <- pmin(1, facts[, 4])
  bounds <- local_bounds(facts[, 2], local, mass)
  ranged <- tv_bound(local = local, mass = mass, outside = facts[, 6:7])
  chain <- cbind(facts[, 1], ranged, bounds[, 3:1])
  expect_gte(min(chain[, -1] - chain[, -5]), -1e-9)
  expect_gte(min(tv_bound(facts[, 2]) - bounds[, "sharp"]), -1e-14)
  expect_gte(
    min(tv_bound(local = local, mass = mass, mass_g = pmin(1, facts[, 5])) - facts[, 1]), -1e-9
  )
})

test_that("inconsistent arguments are refused", {
  expect_refusal(tv_bound(1, 2, 0.5), "2 > 1")
  expect_refusal(tv_bound(1, 0.5), "both")
  expect_refusal(tv_bound(1, 0.5, 0.5, method = "linear"), "local form")
  expect_refusal(tv_bound(1, 0.5, 0.5, mass_g = 1), "Exactly one")
  expect_refusal(tv_bound(1, 0.5, 2), "`mass`.*2")
  expect_refusal(tv_bound(local = 1, mass = 1, outside = 2:1), "lo <= hi")
})

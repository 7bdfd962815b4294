standard <- function() log_density(function(x) -x^2 / 2)

test_that("the search agrees with the exact path on every pair of families", {
  skip_on_cran()
  set.seed(1)
  pairs <- family_pairs()
  for (i in which(pairs[, 1] %in% continuous_families)) {
    pair <- random_pair(pairs[i, ], c(FALSE, FALSE))
    exact <- lapply(pair, `[[`, "distribution")
    searched <- lapply(pair, function(member) {
      ends <- member$quantile(0:1)
      log_density(function(x) member$log_density(x) - 17, ends[1], ends[2])
    })
    for (on in list(NULL, pair[[1]]$quantile(c(0.1, 0.8)))) {
      found <- dr_separation(searched[[1]], searched[[2]], on)
      expect_false(found$exact)
      expect_equal(
        found$log_ratio_range, log_range_of(exact[[1]], exact[[2]], on), tolerance = 1e-8
      )
    }
    expect_within(
      tv_distance(searched[[1]], searched[[2]]), tv_distance(exact[[1]], exact[[2]]), 1e-6
    )
  }
})

test_that("it finds spikes, jumps, and suprema at the ends", {
  plus <- function(extra) log_density(function(x) -x^2 / 2 + extra(x))
  expect_equal(log_range_of(standard(), plus(function(x) 3 * exp(-((x - 0.7312) / 1e-4)^2))), 3)
  on_slope <- plus(function(x) x + 3 * exp(-((x - 0.3) / 2e-5)^2))
  expect_equal(log_range_of(standard(), on_slope, c(0, 1)), 3.3, tolerance = 1e-8)
  expect_equal(log_range_of(standard(), plus(function(x) x %% 1), c(0.3, 1.6)), 1)
  flat <- log_density(function(x) 0)
  expect_equal(log_range_of(flat, log_density(function(x) atan(x) - 2)), pi)
  expect_equal(log_range_of(flat, log_density(function(x) if (x > 1e6) -1 else -2)), 1)
  narrow <- dist_mixture(dist_normal(0, 1), dist_normal(5, 1e-6), weights = c(0.99, 0.01))
  expect_equal(separation_of(narrow, dist_normal(0, 1)), 1e4 * exp(12.5) / 0.99)
  expect_equal(tv_distance(narrow, dist_normal(0, 1)), 0.01)
  step <- plus(function(x) 3 * (abs(x - 0.7) < 1e-3))
  p <- diff(pnorm(0.7 + c(-1e-3, 1e-3)))
  expect_within(tv_distance(step, standard()), exp(3) * p / (1 + expm1(3) * p) - p, 1e-8)
})

test_that("it reports a ratio that runs away, however slowly", {
  flat <- log_density(function(x) 0)
  expect_identical(separation_of(flat, log_density(function(x) -log(log(3 + abs(x))))), Inf)
  expect_identical(
    separation_of(flat, log_density(function(x) 0.01 * log(abs(x - 1 / 3))), 0:1), Inf
  )
  expect_identical(separation_of(standard(), dist_normal(1e-3, 1)), Inf)
  expect_identical(separation_of(standard(), dist_truncated(dist_normal(0, 1), -50)), Inf)
  expect_identical(
    separation_of(standard(), log_density(function(x) ifelse(x > 6, -Inf, -x^2 / 2))), Inf
  )
})

test_that("constants, underflow and location make no difference", {
  for (same in list(function(x) 1000 - x^2 / 2, function(x) log(dnorm(x)))) {
    expect_identical(expect_no_warning(separation_of(standard(), log_density(same))), 0)
  }
  far <- function(shift) log_density(function(x) -1000 - log1p(((x - 1e6) * 100 - shift)^2))
  expect_equal(separation_of(far(0), far(1)), 5.854101966, tolerance = 1e-7)
  expect_within(tv_distance(far(0), far(1)), 0.2951672353, 1e-7)
  logistic <- distributional::dist_logistic(0:1, 1)
  expect_equal(log_range_of(logistic[1], logistic[2]), 2)
})

test_that("it works in up to five dimensions, on points or on matrices", {
  for (d in c(2, 5)) {
    f <- log_density(function(x) -rowSums(x^2) / 2, rep(-Inf, d))
    g <- log_density(function(x) -rowSums((x - 0.2)^2) / 2, rep(-Inf, d))
    expect_identical(separation_of(f, g), Inf)
    expect_equal(log_range_of(f, g, cbind(rep(-1, d), 2)), 0.6 * d)
    expect_within(tv_distance(f, g), 2 * pnorm(0.1 * sqrt(d)) - 1, 1e-3)
    bump <- log_density(function(x) -sum(x^2) / 2 + 2 * exp(-sum((x - 0.5)^2) / 0.02), rep(-Inf, d))
    expect_equal(log_range_of(f, bump), 2)
  }
  heavy <- log_density(function(x) -rowSums(log1p(x^2)), c(-Inf, -Inf, -Inf))
  expect_equal(log_range_of(heavy, rep(list(dist_cauchy(1, 1)), 3)), 3 * log(6.854101966))
})

test_that("results of a search say so, and bad functions are refused", {
  expect_match(printed(dr_separation(standard(), dist_normal(0, 1))), "search")
  expect_refusal(log_density(dnorm), "log = TRUE")
  expect_refusal(log_density(function(x) dgamma(x, 2), 0), "log = TRUE")
  expect_refusal(log_density(function(x) dbeta(x, 2, 3), 0, 1), "log = TRUE")
  expect_refusal(log_density(identity, 1, 0), "less than")
  expect_refusal(dr_separation(standard(), log_density(function(x) stop("no"))), "`g`.*failed")
  expect_refusal(dr_separation(standard(), log_density(function(x) -sqrt(x))), "`g`.*NaN")
  expect_refusal(tv_distance(standard(), log_density(function(x) 0)), "`g`.*finite integral")
  expect_refusal(tv_distance(standard(), dist_poisson(1)), "continuous")
})

test_that("the distance of rescaled betas needs no search, and agrees with one", {
  expect_within(tv_distance(dist_beta(2, 3) * 2 + 1, 3 - dist_beta(2, 3) / 0.5), 0.375, 1e-12)
  expect_within(tv_distance(dist_beta(1, 1) * 4, dist_uniform(1, 3)), 0.5, 1e-12)
  expect_identical(tv_distance(dist_beta(2, 2) + 1, dist_beta(2, 2)), 1)
  set.seed(7)
  for (ends in list(c(0, 2, 0, 3), c(0, 2, 1, 2), c(-1, 2, 0, 1), c(0, 2, 0.1, 2.1))) {
    for (i in 1:3) {
      p <- exp(runif(4, -1, 3))
      width <- ends[c(2, 4)] - ends[c(1, 3)]
      x <- sort(c(
        ends[1] + width[1] * qbeta(0:2e4 / 2e4, p[1], p[2]),
        ends[3] + width[2] * qbeta(0:2e4 / 2e4, p[3], p[4])
      ))
      gap <- pbeta((x - ends[1]) / width[1], p[1], p[2]) -
        pbeta((x - ends[3]) / width[2], p[3], p[4])
      found <- tv_distance(
        dist_beta(p[1], p[2]) * width[1] + ends[1], dist_beta(p[3], p[4]) * width[2] + ends[3]
      )
      # A partition can only miss, and by no more than the mass of a cell at each crossing.
      expect_within(found - sum(abs(diff(gap))) / 2, 5e-5, 5e-5 + 1e-9)
    }
  }
  f <- dist_beta(2, 3) * 2 + 1
  g <- dist_beta(0.6, 2) * 3 + 1.2
  sides <- read_sides(f, g, NULL)
  searched <- search_pair(new_host(1), sides$f[[1]], sides$g[[1]])$distance()
  expect_within(tv_distance(f, g), searched, 1e-9)
  for (bent in list(dist_beta(2, 3)^2 * 2, 1 / (dist_beta(2, 3) + 1), exp(dist_beta(2, 3) * 2))) {
    expect_null(read_side(bent, "f", NULL)[[1]]$rescaled)
  }
})

test_that("one rescaling, written in two ways, is the same", {
  f <- dist_beta(0.01, 0.01)
  g <- dist_beta(0.02, 0.015)
  expect_equal(tv_distance((f + 2) / 10, g * 0.1 + 0.2), tv_distance(f, g))
  expect_equal(tv_distance((f + 2) / 10, f * 0.1 + 0.2), 0)
})

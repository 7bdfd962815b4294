test_that("margins are beta for shapes below, at and above 1", {
  set.seed(1)
  for (alpha in list(c(0.2, 0.7, 0.4), c(1, 1, 1), c(1, 2.5, 40), c(0.5, 1, 1e4), c(1e12, 3e12))) {
    x <- rdirichlet(2e5 + 3, alpha)
    expect_within(rowSums(x), 1, 1e-15)
    for (j in seq_along(alpha)) expect_follows(x[, j], pbeta, alpha[j], sum(alpha[-j]))
  }
})

test_that("far tails have their mass, and rows are independent", {
  set.seed(2)
  for (shape in c(0.4, 1, 1.1, 6)) {
    x <- rdirichlet(2e6, c(shape, 50))[, 1]
    expect_rate(x < qbeta(1e-4, shape, 50), 1e-4)
    expect_rate(x > qbeta(1 - 1e-4, shape, 50), 1e-4)
    u <- pbeta(x[1:2e5], shape, 50) - 0.5
    for (lag in c(1, 8, 16, 32768 / 2)) expect_mean(head(u, -lag) * tail(u, -lag), 0)
  }
})

test_that("tiny, zero and huge parameters are right", {
  set.seed(3)
  for (size in c(1e-5, 1e-310)) {
    x <- rdirichlet(1e4 + 1, c(1, 3) * size)
    expect_within(rowSums(x), 1, 1e-15)
    expect_rate(x[, 1] > 0.5, 0.25)
  }
  logs <- rdirichlet(1e4, rep(1e-3, 50), log = TRUE)
  expect_mean(rowMeans(logs), digamma(1e-3) - digamma(0.05))
  expect_identical(rdirichlet(19, c(2, -0, 6))[, 2], double(19))
  expect_identical(rdirichlet(19, c(2, 0, 6), log = TRUE)[, 2], rep(-Inf, 19))
  expect_equal(rdirichlet(19, c(1e308, 1e308)), matrix(0.5, 19, 2))
})

test_that("log = TRUE gives the logs of the same draws", {
  alpha <- c(0.5, 2, 7)
  expect_equal(
    withr::with_seed(1, rdirichlet(99, alpha, log = TRUE)),
    log(withr::with_seed(1, rdirichlet(99, alpha)))
  )
})

test_that("results keep their shape and names, and rows of alpha are recycled", {
  expect_identical(rdirichlet(1, c(a = 3)), cbind(a = 1))
  expect_identical(dim(rdirichlet(0, 1:3)), c(0L, 3L))
  expect_identical(dim(rdirichlet(c(7, 7), 1:3)), 2:3)
  expect_identical(colnames(rdirichlet(1, table(c("u", "v", "v")))), c("u", "v"))
  corners <- data.frame(a = c(1, 0, 0), b = c(0, 1, 1))
  expect_identical(rdirichlet(40000, corners)[, "a"], rep_len(c(1, 0, 0), 40000))
})

test_that("densities match the reference values and the beta density", {
  edge <- c(0, 0.25, 0.75)
  expect_equal(ddirichlet(edge, rbind(c(1, 2, 2), c(2, 2, 2), c(0.3, 2, 2))), c(4.5, 0, Inf))
  expect_equal(ddirichlet(edge, c(0, 2, 2)), dbeta(0.25, 2, 2))
  expect_identical(ddirichlet(rbind(c(0.5, 0.6), c(-0.5, 1.5), c(Inf, 0)), c(2, 2)), double(3))
  expect_equal(ddirichlet(c(0.3, 0.7) * (1 + 1e-9), c(2e3, 5e3)), dbeta(0.3, 2e3, 5e3))
  x <- seq_len(63) / 64
  for (alpha in list(c(0.01, 3), c(1, 1), c(1e-200, 1e-200), c(300, 900), c(1e15, 3e15))) {
    expected <- dbeta(x, alpha[1], alpha[2], log = TRUE)
    for (shapes in list(alpha, matrix(alpha, 63, 2, byrow = TRUE))) {
      found <- ddirichlet(cbind(x, 1 - x), shapes, log = TRUE)
      expect_within(found, expected, 1e-11 * (1 + abs(expected)))
    }
  }
})

test_that("bad arguments are named", {
  expect_refusal(rdirichlet(2, c(0, 0)), "`alpha`.*sum")
  expect_refusal(rdirichlet(2, rbind(1:2, 0)), "row 2")
  expect_refusal(rdirichlet(2, c(1, -1)), "negative.*-1")
  expect_refusal(rdirichlet(2, c(1, NA)), "missing values, but has 1")
  expect_refusal(rdirichlet(2, factor(c("1", "n/a"))), "n/a")
  expect_refusal(rdirichlet(1.5, 1:2), "`n`.*1.5")
  expect_refusal(rdirichlet(2), "`alpha`.*missing")
  expect_refusal(rdirichlet(1e9, 1:3), "24 GB")
  expect_refusal(ddirichlet(c(0.5, 0.5), 1:3), "3 coordinates")
  withr::local_options(bnprobust.max_bytes = 100)
  expect_refusal(rdirichlet(10, 1:3), "max_bytes")
})

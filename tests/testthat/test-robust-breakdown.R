test_that("the breakdown separation is a ratio of odds", {
  draws <- new_draws(cbind(a = 1:1000))
  margin <- dr_breakdown(draws, above = 10)
  expect_identical(margin$probability, 0.99)
  expect_equal(margin$separation, 99 / 19 - 1)
  least <- binom.test(990, 1000, alternative = "greater")$conf.int[1]
  expect_equal(margin$mc.low, least / (1 - least) / 19 - 1)
  # The worst prior of the class brings the claim down to exactly what it needs.
  worst <- ifelse(1:1000 > 10, 1, 1 + margin$separation)
  expect_equal(weighted.mean(1:1000 > 10, worst), 0.95)
  expect_identical(dr_breakdown(draws > 10)$separation, margin$separation)
  expect_identical(dr_breakdown(draws, above = 5, below = 996)$separation, margin$separation)
  expect_match(printed(margin), "a > 10.*4.21.*margin of evidence")
})

test_that("a claim that fails has no margin, and one that never fails prints a finite one", {
  draws <- new_draws(cbind(a = 1:1000))
  failed <- dr_breakdown(draws, below = 900)
  expect_identical(list(failed$holds, failed$separation, failed$mc.low), list(FALSE, 0, 0))
  certain <- dr_breakdown(draws, above = 0)
  expect_identical(certain$separation, Inf)
  expect_match(printed(certain), "at least 16.5")
  expect_no_match(printed(certain), "Inf")
})

test_that("bad claims are refused", {
  expect_refusal(dr_breakdown(1:9), "state a claim")
  expect_refusal(dr_breakdown(1:9, above = 5, below = 2), "less than")
  expect_refusal(dr_breakdown(c(1, NA), above = 0), "missing values, but has 1")
  expect_refusal(dr_breakdown(list(a = factor("n/a")), above = 0), "n/a")
  expect_refusal(dr_breakdown(data.frame(a = factor("n/a")), above = 0), "`a`.*n/a")
})

test_that("the global bounds are their formulas", {
  d <- c(0, 1e-12, 3, Inf)
  expect_digits(tv_bound(d), c(0, 0.25e-12, 1 / 3, 1), 1e-11)
  expect_identical(tv_bound(d, method = "kobayashi"), tv_bound(d))
  expect_identical(tv_bound(d, method = "smith_rigat", scale = "l1"), d)
  expect_identical(tv_bound(d, method = "linear"), d / 4)
  expect_refusal(tv_bound(-1), "`separation`.*-1")
  expect_refusal(tv_bound(1, method = "best"), "`method`.*best")
})

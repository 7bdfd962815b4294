means_of <- function(x, ...) {
  ranges <- dr_range(x, 0, ...)
  stats::setNames(ranges$estimate, ranges$variable)
}

test_that("a list is chains or variables, and is otherwise refused", {
  a <- c(1, 2, 6, 3)
  expected <- c(a = 3, b = -3)
  chain <- cbind(a, b = -a)
  lists <- list(
    list(a = a, b = -a), list(a = matrix(a), b = matrix(-a)), list(chain + 1, chain - 1),
    list(first = chain, second = chain), list(data.frame(chain), data.frame(chain)),
    list(a = bit64::as.integer64(a), b = -a), list(list(a = a, b = -a)), list(chain, chain[, 2:1]),
    list(a = array(a, 4, list(iterations = NULL)), b = -a)
  )
  for (x in lists) expect_equal(means_of(x), expected)
  expect_identical(read_draws(lists[[3]])$chains, 2L)
  for (x in list(list(a, -a), list(a = a, b = 1), list(a = unname(chain), b = a))) {
    expect_refusal(dr_range(x, 0), "is a list, and must be")
  }
  expect_equal(means_of(coda::mcmc.list(coda::mcmc(a), coda::mcmc(a))), c(var1 = 3))
  turned <- array(0, c(4, 2, 3), list(iteration = NULL, parameter = NULL, chain = NULL))
  expect_refusal(dr_range(turned, 0), "in that order")
  expect_refusal(dr_range(lm(dist ~ speed, cars), 0), "not a <lm>")
})

test_that("an unrelated column blocks nothing", {
  set.seed(1)
  b <- rnorm(500)
  sensitivity <- function(x) {
    tidy(
      prior_sensitivity(x, list(b = dist_normal(0, 2)), list(b = dist_normal(0, 5)), variable = "b")
    )
  }
  tables <- list(
    cbind(a = c(NA, b[-1]), b), cbind(b, -b), data.frame(label = "x", b),
    stats::setNames(data.frame(1, b), c("", "b"))
  )
  for (x in tables) {
    expect_identical(sensitivity(x), sensitivity(cbind(b)))
    expect_equal(means_of(x, variable = "b"), c(b = mean(b)))
  }
  expect_named(means_of(tables[[2]]), c("b", "...2"))
  expect_refusal(dr_range(tables[[1]], 0), "missing")
  expect_refusal(dr_range(tables[[3]], 0), "`label`.*text")
})

test_that("a fit from rstanarm or brms gives its draws", {
  # Older ones warn about ggplot2 as they load.
  for (package in c("rstanarm", "brms")) suppressWarnings(skip_if_not_installed(package))
  fit <- suppressWarnings(
    rstanarm::stan_glm(mpg ~ wt, data = mtcars, chains = 2, iter = 400, refresh = 0, seed = 1)
  )
  expect_equal(means_of(fit), colMeans(as.matrix(fit)))
  expect_identical(read_draws(fit)$chains, 2L)
  expect_equal(means_of(fit$stanfit)[["wt"]], mean(as.matrix(fit)[, "wt"]))
  example <- brms::rename_pars(utils::getFromNamespace("brmsfit_example1", "brms"))
  expect_equal(
    means_of(example, variable = "b_Age"), colMeans(as.matrix(example, variable = "b_Age"))
  )
})

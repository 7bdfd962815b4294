make_fits <- function() {
  post <- dp_posterior(rivers, dp_prior(5, dist_lognormal(6, 1)))
  list(
    post = post, draws = dp_draws(post, "quantile", 50, probs = 0.99),
    curves = dp_posterior(survival::Surv(time, status) ~ sex, survival::lung),
    regression = dp_glm(am ~ wt, stats::binomial, mtcars, draws = 50),
    mixture = suppressWarnings(dp_mixture(faithful$waiting, chains = 2, draws = 15, warmup = 50)),
    certificate = tv_certificate(dist_normal(0, 1), dist_normal(0.1, 1)),
    sensitivity = prior_sensitivity(post, 20)
  )
}

use_fits <- function(fits) {
  set.seed(1)
  list(
    lapply(fits, bnprobust::tidy), lengths(lapply(fits, function(x) utils::capture.output(x))) > 0,
    stats::predict(fits$regression, data.frame(wt = 3)), stats::predict(fits$mixture, c(55, 80)),
    bnprobust::dp_clusters(fits$mixture), bnprobust::dp_posterior(1000, fits$post)$counts,
    bnprobust::dp_contrast(fits$curves, "rmst", tau = 365)
  )
}

test_that("saved fits give the same results in a new process", {
  skip_on_cran()
  set.seed(1)
  fits <- make_fits()
  path <- withr::local_tempfile()
  saveRDS(fits, path)
  elsewhere <- callr::r(function(use, path) {
    library(bnprobust)
    use(readRDS(path))
  }, list(`environment<-`(use_fits, globalenv()), path))
  expect_identical(elsewhere, use_fits(fits))
})

test_that("fits of format 1 still open whole", {
  # These are make_fits() after set.seed(1), and what use_fits() then gave, from version 0.1.0.
  saved <- readRDS(test_path("format-1.rds"))
  now <- use_fits(saved$fits)
  # The mixture's error was once about another centre, which moves it a little.
  saved$results[[4]]$std.error <- now[[4]]$std.error <- NULL
  expect_equal(now, saved$results, tolerance = 1e-7)
})

test_that("fitting and using fits works in forked processes, after threads have run", {
  skip_on_os("windows")
  run <- function(seed) use_fits(withr::with_seed(seed, make_fits()))
  here <- lapply(1:2, run)
  expect_identical(parallel::mclapply(1:2, run, mc.cores = 2), here)
})

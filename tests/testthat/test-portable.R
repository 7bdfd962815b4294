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

use_fits <- function(fits, ...) {
  set.seed(1)
  takes_limits <- names(fits) %in% c("post", "draws", "curves", "regression")
  tidy <- function(fit, takes) {
    loss <- if (inherits(fit, "dp_mixture")) list(loss = "vi")
    do.call(bnprobust::tidy, c(list(fit), loss, if (takes) list(...)))
  }
  list(
    Map(tidy, fits, takes_limits), lengths(lapply(fits, function(x) utils::capture.output(x))) > 0,
    stats::predict(fits$regression, data.frame(wt = 3), ...),
    stats::predict(fits$mixture, c(55, 80)), bnprobust::dp_clusters(fits$mixture, "vi"),
    bnprobust::dp_posterior(1000, fits$post)$counts,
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

test_that("a saved mixture of censored times opens without the survival package", {
  skip_on_cran()
  set.seed(2)
  fit <- quick_mixture(survival::Surv(time, status) ~ age, data = survival::lung)
  use <- function(fit) {
    list(stats::predict(fit)[1:5, ], grep("Leave", utils::capture.output(fit), value = TRUE))
  }
  path <- withr::local_tempfile()
  saveRDS(fit, path)
  elsewhere <- callr::r(function(use, path) {
    loadNamespace("bnprobust")
    use(readRDS(path))
  }, list(`environment<-`(use, globalenv()), path))
  expect_identical(elsewhere, use(fit))
})

test_that("fits of format 1 still open whole", {
  # These are make_fits() after set.seed(1), and what use_fits() then gave, from version 0.1.0.
  saved <- readRDS(test_path("format-1.rds"))
  now <- use_fits(saved$fits, limits = "posterior")
  # The mixture's error was once about another centre, which moves it a little.
  saved$results[[4]]$std.error <- now[[4]]$std.error <- NULL
  added <- c(
    "class", "heading", "rule", "alpha", "allowances", "marks", "sources", "notes", "agreement"
  )
  expect_equal(now, saved$results, tolerance = 1e-7, ignore_attr = added)
  expect_equal(confint(saved$fits$regression), confint(make_fits()$regression))
  expect_refusal(predict(saved$fits$regression, data.frame(weight = 3)), "wt")
})

test_that("draws saved by version 0.2 keep their limits beyond the data", {
  # The contrast of the 0.9 quantile, and of the cdf at 0, between PlantGrowth's groups.
  saved <- readRDS(test_path("draws-0.2.rds"))
  expect_identical(limits(tidy(saved$quantile)), rep(c(-Inf, Inf), each = 2))
  expect_within(pbeta(abs(limits(tidy(saved$cdf))), 1, 10), 0.975, 4 / 400)
})

test_that("fitting and using fits works in forked processes, after threads have run", {
  skip_on_os("windows")
  run <- function(seed) use_fits(withr::with_seed(seed, make_fits()))
  here <- lapply(1:2, run)
  expect_identical(parallel::mclapply(1:2, run, mc.cores = 2), here)
})

test_that("mixtures of format 1 open whole under every kernel, and their kernels fit again", {
  # Made by version 0.3.0, with what tidy() and predict() then gave.
  for (saved in readRDS(test_path("mixtures-format-1.rds"))) {
    expect_equal(c(tidy(saved$fit, TRUE, loss = "vi")), c(saved$tidy), tolerance = 1e-7)
    expect_equal(as.data.frame(predict(saved$fit)), saved$density, tolerance = 1e-7)
    expect_match(printed(summary(saved$fit)), "Summary clustering")
    expect_s3_class(ggplot2::layer_data(plot(saved$fit)), "data.frame")
    expect_identical(nrow(summary(prior_sensitivity(saved$fit))), 4L)
    again <- quick_mixture(saved$fit$data$values, saved$fit$kernel)
    expect_identical(names(tidy(again)), names(tidy(saved$fit)))
  }
})

test_that("regressions of format 2 open whole, and say what they lack", {
  saved <- readRDS(test_path("regressions-format-2.rds"))
  for (one in saved) {
    expect_equal(as.data.frame(tidy(one$fit)), as.data.frame(one$tidy))
    predicted <- predict(one$fit, mtcars[1:3, ], "response")
    expect_equal(as.data.frame(predicted), as.data.frame(one$predicted))
    expect_identical(c(nobs(one$fit), nrow(augment(one$fit))), c(32L, 32L))
    expect_refusal(update(one$fit, . ~ wt), "must have its call")
  }
  now <- dp_lm(mpg ~ am * wt, mtcars, cluster = carb, draws = 30)
  expect_equal(confint(dp_contrast(saved$linear$fit, "am")), confint(dp_contrast(now, "am")))
  expect_refusal(dp_contrast(saved$logistic$fit, "vs"), "lacks \"vs\"")
  expect_refusal(fitted(replace(now, "format", 99L)), "newer bnprobust")
})

test_that("a table saved by 0.4.0 prints with its heading and notes", {
  for (class in list("bnprobust_noted", c("bnprobust_summary", "bnprobust_noted"))) {
    saved <- vctrs::new_data_frame(list(mean = pi), heading = "Top", notes = "End", class = class)
    expect_match(printed(saved), "^Top.*3\\.14.*End")
  }
})

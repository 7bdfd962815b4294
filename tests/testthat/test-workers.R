local_workers <- function(frame = parent.frame()) {
  before <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(before), frame)
}

# The result, and the state in which it leaves R's generator.
seeded <- function(expr) {
  withr::with_seed(1, list(expr, stats::runif(1)))
}

test_that("two workers give a sequential run's results", {
  skip_on_cran()
  skip_if_not_installed("future.apply")
  # The names of these globals are ones that the package uses too.
  rlang::local_bindings(tol = 10, job = function(x) x + tol, .env = globalenv())
  statistic <- function(x, w, pause) {
    Sys.sleep(pause)
    c(value = job(sum(x * w)) + stats::rnorm(1), pid = Sys.getpid())
  }
  environment(statistic) <- globalenv()
  post <- dp_posterior(rivers, dp_prior(2, function(n) stats::rexp(n, 1 / 500)))
  run <- function() {
    list(
      draws = seeded(numbers(dp_draws(post, statistic, 130, pause = 0.01))),
      fits = seeded(list(
        quick_mixture(faithful),
        quick_mixture(
          faithful$waiting, concentration = distributional::dist_weibull(2, 1), chains = 3
        )
      ))
    )
  }
  alone <- run()
  local_workers()
  shared <- run()
  expect_identical(shared$fits, alone$fits)
  expect_identical(shared$draws[[1]][, 1], alone$draws[[1]][, 1])
  expect_identical(shared$draws[[2]], alone$draws[[2]])
  expect_length(setdiff(shared$draws[[1]][, 2], Sys.getpid()), 2)
  expect_identical(anyDuplicated(alone$draws[[1]][, 1]), 0L)

  hosts <- on_workers(new_host(2), 1:2, function(host, piece) host$threads)
  expect_identical(hosts, list(1L, 1L))
  home <- Sys.getpid()
  fails_away <- function(x, w) if (Sys.getpid() == home) sum(Sys.sleep(0.03), 1) else stop("away")
  suppressWarnings(expect_refusal(dp_draws(post, fails_away, 64), "failed on draw"))
})

test_that("workers have the session's options, its methods, and the globals of its formulas", {
  skip_on_cran()
  skip_if_not_installed("future.apply")
  withr::local_options(contrasts = c("contr.sum", "contr.poly"))
  rlang::local_bindings(
    degree = 2, model = stats::as.formula("mpg ~ factor(cyl) + poly(wt, degree)", globalenv()),
    shift = 3, coef.shifted = function(object, ...) object$coefficients + 1, .env = globalenv()
  )
  statistic <- function(x, w) {
    Sys.sleep(0.02)
    x$w <- w
    own <- `class<-`(stats::lm(mpg ~ I(wt - shift), x, weights = w), "shifted")
    c(stats::coef(stats::lm(model, x, weights = w)), coef(own), pid = Sys.getpid())
  }
  environment(statistic) <- globalenv()
  post <- dp_posterior(mtcars[1:12, ])
  alone <- seeded(numbers(dp_draws(post, statistic, 81)))[[1]]
  local_workers()
  shared <- seeded(numbers(dp_draws(post, statistic, 81)))[[1]]
  expect_identical(shared[, -8], alone[, -8])
  expect_length(setdiff(shared[, 8], Sys.getpid()), 2)
})

# Work in a process of its own, whose memory Linux can cap and whose work can be interrupted.

# The value of each call, or "refused", with 1.5 GB of address space in all.
under_cap <- function(calls) {
  files <- replicate(3, tempfile())
  on.exit(unlink(files))
  saveRDS(calls, files[1])
  writeLines(con = files[2], c(
    "library(bnprobust); set.seed(1); files <- commandArgs(TRUE)",
    "run <- function(call) tryCatch(eval(call), bnprobust_error = conditionMessage)",
    "saveRDS(suppressWarnings(lapply(readRDS(files[1]), run)), files[2])"
  ))
  command <- paste(
    shQuote(c(file.path(R.home("bin"), "Rscript"), files[c(2, 1, 3)])), collapse = " "
  )
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = ":"), OPENBLAS_NUM_THREADS = 1)
  system2("sh", c("-c", shQuote(paste("ulimit -v 1500000 &&", command))), stdout = FALSE)
  readRDS(files[3])
}

test_that("large work keeps to bounded memory, or is refused before it takes any", {
  skip_on_cran()
  skip_on_os(c("windows", "mac", "solaris"))
  skip_if(nzchar(Sys.getenv("ASAN_OPTIONS")), "The sanitizers reserve terabytes.")
  found <- under_cap(rlang::exprs(
    predict(dp_mixture(c(-1, 1), dp_kernel_normal(0, 1, 4, 2), 5000, draws = 150), 0)$estimate,
    dp_concentration(1e9, 5e8),
    predict(dp_mixture(1:3, concentration = 1e9, draws = 5), 0),
    dp_draws(dp_posterior(matrix(rnorm(5e4), 100)), "cor"),
    dp_lm(y ~ id, data.frame(y = rnorm(6e4), id = factor(1:30000))),
    withr::with_options(list(bnprobust.max_bytes = 8e8), {
      narrow <- dp_kernel_normal(0, 1e-4, 50, 5e-3, "diagonal")
      dp_mixture(matrix(rnorm(2e5), 100), narrow, 50, warmup = 5)
    })
  ))
  expect_within(found[[1]], dt(0, 4), 1e-3)
  expect_digits(found[[2]] * log1p(1e9 / found[[2]]), 5e8, 1e-8)
  for (message in found[-(1:2)]) expect_match(message, "the limit")
})

test_that("long work stops within a second of an interrupt, at any stage", {
  skip_on_cran()
  skip_on_os("windows")
  skip_if(nzchar(Sys.getenv("ASAN_OPTIONS")), "The sanitizers slow every step.")
  session <- callr::r_session$new(wait_timeout = 60000)
  withr::defer(session$close())
  session$run(function() loadNamespace("bnprobust") |> is.null())
  # callr would send each drawn progress bar down a pipe, and an interrupt could land in that write.
  session$run(function() options(cli.progress_show_after = Inf))
  jobs <- rlang::exprs(
    bnprobust::dp_lm(y ~ id, data.frame(y = stats::rnorm(5000), id = factor(1:1000)), draws = 4e4),
    bnprobust::dp_n_clusters(1e8, bnprobust::dist_gamma(2, 2))
  )
  # The process's own clock, so that a busy machine cannot fail this.
  used <- function() sum(session$get_cpu_times()[c("user", "system")])
  for (job in jobs) {
    for (delay in c(0.3, 1.5, 4)) {
      start <- used()
      session$call(function(job) tryCatch(eval(job), interrupt = function(e) "stopped"), list(job))
      while (used() < start + delay) Sys.sleep(0.02)
      asked <- used()
      session$interrupt()
      repeat {
        reply <- if (session$poll_process(60000) == "ready") session$read()
        if (!identical(reply$code, 301)) break
      }
      expect_identical(reply$result, "stopped", info = format(reply$error))
      expect_lt(used() - asked, 1)
    }
  }
})

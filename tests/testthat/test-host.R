test_that("long work reports its progress, and an interrupt stops it", {
  skip_on_cran()
  skip_on_os("windows")
  session <- callr::r_session$new(wait_timeout = 60000)
  withr::defer(session$close())
  for (statistic in list("mean", stats::weighted.mean)) {
    started <- withr::local_tempfile()
    # The job would take hours. Its first progress report says that it is under way.
    session$call(function(statistic, started) {
      options(cli.progress_show_after = 0)
      post <- bnprobust::dp_posterior(as.double(1:1e6))
      tryCatch(
        withCallingHandlers(
          bnprobust::dp_draws(post, statistic, 1e7),
          cliMessage = function(message) file.create(started)
        ),
        interrupt = function(condition) "interrupted"
      )
    }, list(statistic, started))
    for (wait in 1:600) if (!file.exists(started)) Sys.sleep(0.1)
    expect_true(file.exists(started))
    session$interrupt()
    repeat {
      reply <- if (session$poll_process(60000) == "ready") session$read()
      if (!identical(reply$code, 301)) break
    }
    expect_identical(reply$result, "interrupted")
  }
})

# Runs the installed package's tests, with a line for each file: Rscript tools/run-tests.R
# The environment variable BNPROBUST_TESTS chooses among the files.

Sys.setenv(NOT_CRAN = "true")
results <- as.data.frame(testthat::test_dir(
  "tests/testthat", Sys.getenv("BNPROBUST_TESTS", "."),
  reporter = testthat::SummaryReporter$new(show_praise = FALSE, max_reports = 100),
  package = "bnprobust", load_package = "installed", stop_on_failure = FALSE
))
failed <- results$failed > 0 | results$error | results$warning > 0
skipped <- results$skipped & !failed
cat(sum(!failed & !skipped), "passed,", sum(failed), "failed,", sum(skipped), "skipped\n")
quit(status = as.integer(any(failed)))

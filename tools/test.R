# Installs what is needed, builds the package and runs its tests: Rscript tools/test.R

source("tools/setup.R")
set_up(c("Imports", "LinkingTo", "Suggests"))

Sys.setenv(NOT_CRAN = "true")
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  package = "bnprobust", load_package = "installed", reporter = "check", stop_on_failure = FALSE
))
failed <- results$failed > 0 | results$error | results$warning > 0
skipped <- results$skipped & !failed
cat(sum(!failed & !skipped), "passed,", sum(failed), "failed,", sum(skipped), "skipped\n")
quit(status = as.integer(any(failed)))

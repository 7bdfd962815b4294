knit_report <- function(...) {
  folder <- withr::local_tempdir()
  source <- rmarkdown::draft(file.path(folder, "report.Rmd"), "analysis", "bnprobust", edit = FALSE)
  # Any progress would show at once.
  withr::local_options(cli.progress_show_after = 0)
  output <- rmarkdown::render(
    source, "md_document", params = list(...), envir = new.env(), quiet = TRUE
  )
  paste(readLines(output), collapse = "\n")
}

test_that("the template knits a whole analysis, with no progress in it", {
  skip_on_cran()
  skip_if_not(rmarkdown::pandoc_available())
  plain <- knit_report()
  expect_match(plain, "## Robustness", fixed = TRUE)
  expect_match(plain, format(mean(faithful$eruptions), digits = 3), fixed = TRUE)
  expect_no_match(plain, "ETA|Sampling|Warning|Error")

  awkward <- stats::setNames(airquality[c("Ozone", "Month")], c("stop('parsed') | x", "a b"))
  grouped <- knit_report(
    data = awkward, group = "a b", prior = dp_prior(3, dist_lognormal(3.5, 1)), above = 10
  )
  expect_match(grouped, "37 had\\s+missing")
  expect_match(grouped, "superiority.*narrower.*keeps")
})

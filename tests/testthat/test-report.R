knit_report <- function(...) {
  folder <- withr::local_tempdir()
  source <- rmarkdown::draft(file.path(folder, "report.Rmd"), "analysis", "bnprobust", edit = FALSE)
  # Any progress would show at once.
  withr::local_options(cli.progress_show_after = 0)
  output <- rmarkdown::render(
    source, "md_document", params = list(...), envir = new.env(), quiet = TRUE
  )
  text <- gsub("\\s+", " ", paste(readLines(output), collapse = " "))
  # No console text, progress, or R's words for what is unknown.
  testthat::expect_no_match(text, "```|ETA|Sampling|Warning|Error|\\b(NA|Inf|NaN)\\b|conf\\.low")
  gsub("<[a-z/][^>]*>|\\\\|\\*\\*", "", text)
}

skip_without_report <- function() {
  testthat::skip_on_cran()
  testthat::skip_if_not_installed("rmarkdown")
  testthat::skip_if_not(rmarkdown::pandoc_available())
}

test_that("the report gives one value for a mean, and names the priors that it tried", {
  skip_without_report()
  text <- knit_report()
  stated <- do.call(sprintf, c("%.2f +%.2f to %.2f", dp_mean(dp_posterior(faithful[1]))[-2]))
  expect_match(text, paste0("272 +", stated, ".*As reported +", stated))
  expect_match(text, sprintf("The estimate is %.2f ", mean(faithful$eruptions)))
  expect_match(text, "one standard deviation lower, worth 4 observations")
})

test_that("the report keeps odd names as text, with missing values and a prior of one's own", {
  skip_without_report()
  awkward <- stats::setNames(airquality[c("Ozone", "Month")], c("stop('parsed') | *x*", "a b"))
  text <- knit_report(
    data = awkward, group = "a b", prior = dp_prior(3, dist_lognormal(3.5, 1)), above = 10,
    draws = 500
  )
  expect_match(text, "mean of stop('parsed') | *x*, from 116 rows", fixed = TRUE)
  expect_match(text, "37 had missing")
  expect_match(text, "Lognormal(4.5, 1) as the guess, worth 3 observations", fixed = TRUE)
  expect_match(text, "a b 9 is above 10")
})

test_that("the report tests a difference of proportions against a sceptic's priors", {
  skip_without_report()
  text <- knit_report(data = mtcars, variable = "am", group = "vs", draws = 4000)
  expect_match(text, sprintf("vs 1 minus vs 0, is %.3f ", 7 / 14 - 6 / 18))
  found <- regmatches(text, regexec("worth 16 observations +([0-9.]+) ", text))[[1]][2]
  pooled <- 16 * 13 / 32
  # The change from the prior has a standard deviation under 0.2 in each draw.
  expect_lt(abs(as.double(found) - ((7 + pooled) / 30 - (6 + pooled) / 34)), 4 * 0.2 / sqrt(4000))
})

test_that("the report takes categories, and censored times whose median is not reached", {
  skip_without_report()
  skip_if_not_installed("survival")
  text <- knit_report(data = iris, variable = "Species", draws = 500)
  expect_match(text, "setosa +50 +0.333.*Equal shares, worth 16")

  deaths <- subset(survival::colon, etype == 2)
  deaths$end <- survival::Surv(deaths$time, deaths$status)
  text <- knit_report(data = deaths, variable = "end", group = "rx", tau = 2000, draws = 500)
  curves <- summary(survival::survfit(end ~ rx, deaths), rmean = 2000)$table
  means <- curves[, grep("^\\*?rmean", colnames(curves))]
  expect_match(text, sprintf("Lev\\+5FU minus Obs, is %.0f ", means[3] - means[1]))
  expect_match(text, "not reached.*No difference, worth 16.*Lev\\+5FU is above Obs")

  text <- knit_report(
    data = survival::pbc, variable = "time", status = "status", event = 2, competing = 1,
    draws = 500
  )
  expect_match(text, "418 rows. The event is status equal to 2. It competes with 1, .*Rows with 0")
  expect_match(text, "probability of each cause.*Other priors cannot be tried")
})

test_that("the report never guesses which status is the event", {
  skip_without_report()
  skip_if_not_installed("survival")
  patients <- transform(survival::pbc, end = factor(ifelse(status == 2, "Dead", "Living")))
  report <- function(...) knit_report(data = patients, variable = "time", draws = 500, ...)
  refused <- function(message, ...) expect_error(suppressMessages(report(...)), message)
  refused("`event` must say which values of status \\(0, 1, 2\\)", status = "status")
  refused("`event` must say which values of end \\(Dead, Living\\)", status = "end")
  refused("unlike: dead", status = "end", event = "dead")
  text <- report(status = "end", event = "Dead", tau = 3000)
  curve <- summary(survival::survfit(survival::Surv(time, status == 2) ~ 1, patients), rmean = 3000)
  expect_match(text, sprintf(
    "up to 3000, .*equal to Dead. Rows with Living are censored. The estimate is %.0f .*repeated",
    curve$table[grep("^\\*?rmean", names(curve$table))]
  ))
})

test_that("the report reads blanks as missing and two codes as binary, and qualifies a chance", {
  skip_without_report()
  rows <- data.frame(y = rep(1:2, c(16, 7)), sex = rep(c("F", "M", "", " "), c(11, 10, 1, 1)))
  text <- knit_report(data = rows, group = "sex", above = 0.02, draws = 4000)
  expect_match(text, "proportion with y equal to 2, from 21 rows in 2 groups.*M minus F")
  expect_match(text, "F is above 0.02 +fails with no prior")
  # With no events in 11, one more observation gives at most the tail of a Beta(1, 11).
  most <- regmatches(text, regexec("0.500 +(&lt;|<)0.001 to ([0-9.]+)", text))[[1]][3]
  expect_lt(abs(as.double(most) - 0.98^11), 4 * 0.4 / sqrt(4000))
})

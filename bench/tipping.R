# A tipping point beside one set of draws, on 10,000 rows: Rscript bench/tipping.R
# Numbers after the command choose rows of the table.

source("bench/common.R")

n <- 1e4
rows <- data.frame(g = rep(c("a", "b"), n / 2), y = rgamma(n, 3) + c(0, 0.2), end = rexp(n, 0.1))
one <- dp_posterior(rows$y)
two <- dp_posterior(y ~ g, rows)
censored <- dp_posterior(survival::Surv(pmin(y, end), y < end) ~ 1, rows)
trial <- dp_posterior(survival::Surv(pmin(y, end), y < end) ~ g, rows)
guess <- dist_exponential(1)

case <- function(label, object, statistic, ..., base = NULL) {
  list(label = label, object = object, statistic = statistic, extra = list(...), base = base)
}
cases <- list(
  case("mean", one, "mean"),
  case("mean, named base", one, "mean", base = guess),
  case("median", one, "median"),
  case("probability", one, "survival", times = 3),
  case("contrast of means", two, "mean"),
  case("contrast of means, named base", two, "mean", base = list(b = guess)),
  case("contrast of medians", two, "median"),
  case("contrast of probabilities", two, "survival", times = 3),
  case("superiority", two, "superiority"),
  case("censored median", censored, "median"),
  case("censored restricted mean", censored, "rmst", tau = 6),
  case("censored contrast of survival", trial, "survival", times = 3),
  case("censored contrast of restricted means", trial, "rmst", tau = 6),
  case("the same, named base", trial, "rmst", tau = 6, base = list(b = guess)),
  case("standard deviation, by search", one, "sd")
)

table_head("Claim", "Tips at", "Draws, ms", "Tipping, ms", "Ratio (target 10)")
for (one_case in chosen(cases)) {
  contrast <- inherits(one_case$object, "dp_groups")
  arguments <- c(list(one_case$object, one_case$statistic), one_case$extra)
  draw <- function() do.call(if (contrast) dp_contrast else dp_draws, arguments)
  # The claim has four standard deviations to spare.
  drawn <- as.numeric(draw())
  claim <- list(above = mean(drawn) - 4 * sd(drawn), base = one_case$base, contrast = contrast)
  tip <- function() do.call(dp_tipping, c(arguments, claim))
  times <- c(seconds(draw(), 0.2), seconds(tip(), 0.3, 2))
  table_row(
    one_case$label, signif(tip()$concentration, 3), vapply(times, milliseconds, character(1)),
    signif(times[2] / times[1], 2)
  )
}

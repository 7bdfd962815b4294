layers_of <- function(picture, geom) {
  found <- which(vapply(picture$layers, function(layer) inherits(layer$geom, geom), logical(1)))
  lapply(unname(found), ggplot2::layer_data, plot = picture)
}

axis_of <- function(picture, axis, panel = 1) {
  ggplot2::ggplot_build(picture)$layout$panel_params[[panel]][[axis]]
}

test_that("a survival plot has survfit()'s censor marks and numbers at risk", {
  skip_if_not_installed("survival")
  for (model in list(
    list(survival::Surv(time, status) ~ sex, survival::lung),
    list(survival::Surv(start, stop, event) ~ surgery, survival::heart)
  )) {
    curves <- survival::survfit(model[[1]], model[[2]])
    # survfit() counts at the next exit, which is the same after the last entry.
    times <- c(342, 365, 750)
    picture <- plot(dp_posterior(model[[1]], model[[2]]), at_risk = times)
    marks <- layers_of(picture, "GeomPoint")[[1]]
    expect_equal(marks$x, curves$time[curves$n.censor > 0])
    expect_equal(marks$y, curves$surv[curves$n.censor > 0])
    counts <- layers_of(picture, "GeomText")[[1]]$label
    expect_equal(as.double(counts), summary(curves, times = times)$n.risk)
  }
  expect_refusal(plot(dp_posterior(rivers), at_risk = TRUE), "`at_risk`.*Surv")
  expect_refusal(plot(dp_posterior(model[[1]], model[[2]]), at_risk = -1), "`at_risk`")
})

test_that("a survival plot starts from 0, and shows the prior guess", {
  skip_if_not_installed("survival")
  prior <- dp_prior(5, dist_exponential(1 / 5000))
  picture <- plot(dp_posterior(survival::Surv(futime, fustat) ~ 1, survival::ovarian, prior))
  guess <- layers_of(picture, "GeomLine")[[2]]
  expect_equal(guess$y, exp(-guess$x / 5000))
  expect_identical(axis_of(picture, "y")$limits, c(0, 1))
  expect_identical(axis_of(picture, "x")$limits[1], 0)
  expect_identical(picture$labels$x, "futime")
})

test_that("axes have the variable's name, and dates as dates", {
  title <- function(object) plot(object)$labels$x
  expect_identical(title(dp_posterior(cars$speed)), "speed")
  expect_identical(title(dp_posterior(log(len) ~ supp, ToothGrowth)), "log(len)")
  expect_identical(title(do.call(dp_posterior, list(precip))), "Value")
  expect_identical(title(suppressWarnings(dp_mixture(precip, draws = 20, warmup = 5))), "precip")

  expect_true(all.equal(dp_posterior(precip[-1], dp_posterior(precip[1])), dp_posterior(precip)))
  expect_false(isTRUE(all.equal(dp_posterior(precip[-1]), dp_posterior(precip))))

  days <- data.frame(day = as.Date("1973-05-01") + 0:152, airquality[c("Temp", "Wind")])
  pairs <- plot(quick_mixture(days))
  for (picture in list(plot(quick_mixture(days["day"])), pairs, plot(dp_posterior(days)))) {
    axis <- axis_of(picture, "x")
    shown <- !is.na(axis$breaks)
    expect_identical(axis$get_labels()[shown], format(.Date(unname(axis$breaks[shown])), "%b"))
  }
  expect_match(axis_of(pairs, "x", 2)$get_labels(), "^[0-9]+$")
  filled <- c(layers_of(pairs, "GeomPoint")[[1]]$PANEL, layers_of(pairs, "GeomRect")[[1]]$PANEL)
  expect_setequal(as.integer(filled), 1:9)
})

test_that("nobody is at risk before entry, and the counts of small panels have room", {
  skip_if_not_installed("survival")
  rows <- data.frame(start = c(5, 5, 6, 8), stop = c(7, 9, 10, 12), status = c(1, 0, 1, 1))
  times <- c(0, 4, 5, 5.5, 6, 7, 8.5)
  picture <- plot(dp_posterior(survival::Surv(start, stop, status) ~ 1, rows), at_risk = times)
  expect_equal(
    as.double(layers_of(picture, "GeomText")[[1]]$label),
    vapply(times, function(t) sum(rows$start < t & t <= rows$stop), double(1))
  )

  rows <- data.frame(time = 1:5 * 1000, group = rep(1:9, each = 5))
  post <- dp_posterior(survival::Surv(time) ~ group, rows, counts = rep(3000, 45))
  axis <- axis_of(plot(post, at_risk = TRUE), "x")
  # At 7 inches each of three panels is 2 wide, and five digits take 0.35.
  places <- 2 * axis$break_positions()
  expect_gt(min(places[1], 2 - max(places)), 0.35 / 2)
  expect_gt(min(diff(places)), 0.35)
})

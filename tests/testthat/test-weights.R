weights_for <- function(data, ..., draws = 4000) {
  formula <- rlang::new_formula(quote(y), 1, parent.frame())
  frame <- read_frame(formula, data, match.call(), stats::na.omit, parent.frame(), NULL)
  scheme_weights(new_host(2), frame_scheme(frame, NULL), new_key(), draws)
}

sampled <- data.frame(
  y = c(3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 12, 7), h = rep(c("a", "b", "c"), c(4, 5, 3)),
  id = c(1, 2, 1, 2, 1, 2, 3, 4, 4, 1, 2, 3), w = 1:12, size = rep(c(Inf, 10, 3), c(4, 5, 3))
)

test_that("counts, weights and clusters give gamma multipliers times the weights", {
  set.seed(1)
  drawn <- weights_for(sampled, counts = c(0, 1, 40, 2:10), weights = w)
  expect_true(all(drawn[1, ] == 0))
  expect_follows(drawn[3, ] / 3, pgamma, 40)
  expect_follows(drawn[5, ] / 5, pgamma, 3)
  drawn <- weights_for(sampled, cluster = id, counts = w)
  expect_follows(drawn[2, ] / 2, pexp)
  expect_equal(drawn[11, ] / 11, drawn[2, ] / 2)
})

test_that("a survey's total has its design variance, and a subgroup keeps the design", {
  set.seed(2)
  for (least in c(0, 4)) {
    drawn <- weights_for(
      sampled, weights = ~w, strata = h, cluster = id, fpc = size, subset = y > least, draws = 2e4
    )
    kept <- sampled$y > least
    z <- sampled$y * sampled$w / mean(sampled$w[kept]) * kept
    variance <- sum(vapply(split(cbind(sampled, z), sampled$h), function(part) {
      totals <- rowsum(part$z, part$id)[, 1]
      (1 - length(totals) / part$size[1]) * length(totals) * var(totals)
    }, double(1)))
    totals <- colSums(drawn * sampled$y[kept])
    expect_mean(totals, sum(z))
    expect_mean((totals - sum(z))^2, variance)
  }
})

test_that("counted rows of a survey are so many units", {
  set.seed(3)
  totals <- colSums(sampled$y * weights_for(sampled, strata = h, counts = ~w, draws = 2e4))
  each <- split(rep(sampled$y, sampled$w), rep(sampled$h, sampled$w))
  expect_mean((totals - sum(unlist(each)))^2, sum(lengths(each) * vapply(each, var, double(1))))
})

test_that("a regression meets the scheme's weights, draw for draw", {
  set.seed(4)
  fit <- dp_lm(y ~ w, sampled, weights = w, strata = h, draws = 20)
  scheme <- frame_scheme(fit$frame, NULL)
  drawn <- scheme_weights(new_host(1), scheme, fit$key, 20)
  expected <- apply(drawn, 2, function(w) lm.wfit(cbind(1, sampled$w), sampled$y, w)$coefficients)
  expect_equal(numbers(fit$draws), unname(t(expected)))
  expect_identical(scheme_weights(new_host(1), scheme, fit$key, 4, 15), drawn[, 15:18])
})

test_that("a survey regression has the errors of svyglm()", {
  skip_if_not_installed("survey")
  data(api, nhanes, package = "survey", envir = environment())
  set.seed(5)
  design <- survey::svydesign(~1, strata = ~stype, weights = ~pw, fpc = ~fpc, data = apistrat)
  fit <- dp_lm(api00 ~ ell + meals, design, draws = 2e4)
  reference <- survey::svyglm(api00 ~ ell + meals, design)
  expect_digits(tidy(fit$draws)$std.error, survey::SE(reference), 0.05)
  expect_equal(rowMeans(confint(fit)), coef(reference))
  spelt_out <- update(fit, data = apistrat, weights = pw, strata = stype, fpc = fpc, draws = 2)
  expect_equal(confint(fit), confint(spelt_out))
  clustered <- survey::svydesign(~dnum, weights = ~pw, fpc = ~fpc, data = apiclus1)
  national <- survey::svydesign(
    ~SDMVPSU, strata = ~SDMVSTRA, weights = ~WTMEC2YR, nest = TRUE, data = nhanes
  )
  cases <- list(
    list(api00 ~ ell + meals, gaussian(), design), list(api00 ~ stype + ell, gaussian(), clustered),
    list(HI_CHOL ~ RIAGENDR + agecat, quasibinomial(), subset(national, race == 2))
  )
  for (case in cases) {
    fit <- dp_glm(case[[1]], case[[2]], case[[3]], draws = 50)
    reference <- survey::svyglm(case[[1]], case[[3]], family = case[[2]], epsilon = 1e-13)
    expect_equal(coef(fit), coef(reference), tolerance = 1e-6)
    expect_equal(vcov(fit), vcov(reference), tolerance = 1e-5)
    expect_equal(tidy(fit)$std.error, unname(survey::SE(reference)), tolerance = 1e-5)
    rows <- case[[3]]$variables[1:2, ]
    expect_equal(
      unlist(predict(fit, rows, "response")[1:2], use.names = FALSE),
      unlist(as.data.frame(predict(reference, rows, type = "response")), use.names = FALSE),
      tolerance = 1e-5
    )
  }
})

test_that("a design that is not understood is refused by name", {
  expect_refusal(dp_lm(y ~ 1, sampled[1:10, ], strata = h), "but c has 1")
  expect_refusal(dp_lm(y ~ 1, sampled, strata = h, fpc = w), "varies in \"a\"")
  expect_refusal(dp_lm(y ~ 1, sampled, fpc = rep(5, 12)), "at least the 12 units")
  expect_refusal(dp_lm(y ~ 1, sampled, strata = h, fpc = c(100, 200)), "`fpc` must have length 12")
  expect_refusal(dp_lm(y ~ 1, sampled, strata = ~ h + id), "one way")
  skip_if_not_installed("survey")
  data(api, package = "survey", envir = environment())
  design <- survey::svydesign(~dnum, weights = ~pw, data = apiclus1)
  expect_refusal(dp_lm(api00 ~ 1, design, weights = pw), "`weights` must be left out")
  expect_refusal(dp_lm(api00 ~ 1, survey::as.svrepdesign(design)), "replicate")
  expect_refusal(dp_lm(api00 ~ 1, survey::calibrate(design, ~1, 6194)), "calibrated")
  stages <- survey::svydesign(~ dnum + snum, fpc = ~ fpc1 + fpc2, data = apiclus2)
  expect_refusal(dp_lm(api00 ~ 1, stages), "several stages")
})

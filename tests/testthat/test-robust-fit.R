# tools/fixtures.R makes the records, from the models in tools/fit-models.R.
records <- readRDS(test_path("fit-records.rds"))

priors_of <- function(record, alternative = NULL, under = "original") {
  priors <- prior_sensitivity(record, alternative %||% list(Intercept = "normal(0, 500)"))$priors
  with(priors[priors$alternative == under, ], stats::setNames(prior, variable))
}

# Plain importance sampling differs from the package's only by the smoothing of its weights.
expect_reweighted <- function(record, alternative, log_ratio) {
  result <- prior_sensitivity(record, alternative)
  weights <- exp(log_ratio - max(log_ratio))
  means <- colSums(record$values[, result$baseline$variable] * weights) / sum(weights)
  expect_within(tidy(result)$estimate, means, 0.02 * result$baseline$std.error)
  testthat::expect_gt(max(abs(tidy(result)$shift)), 0.1)
}

test_that("rstanarm's priors are read after autoscaling, on the centred intercept", {
  scale <- 2.5 * sd(mtcars$mpg)
  normal <- function(mean, sd) sprintf("normal(%.4g, %.4g)", mean, sd)
  expect_identical(priors_of(records$rstanarm$linear), c(
    Intercept = normal(mean(mtcars$mpg), scale), wt = normal(0, scale / sd(mtcars$wt)),
    am = normal(0, scale / sd(mtcars$am)), sigma = sprintf("gamma(1, %.4g)", 1 / sd(mtcars$mpg))
  ))
  x <- records$rstanarm$linear$values
  centred <- x[, "(Intercept)"] + x[, "wt"] * mean(mtcars$wt) + x[, "am"] * mean(mtcars$am)
  expect_reweighted(
    records$rstanarm$linear, list(`(Intercept)` = dist_normal(18, 1)),
    dnorm(centred, 18, 1, log = TRUE) - dnorm(centred, mean(mtcars$mpg), scale, log = TRUE)
  )
  expect_identical(priors_of(records$rstanarm$flat), c(
    Intercept = "flat", speed = "flat", sigma = "student_t(1, 0, 5) on [0, Inf]"
  ))
  expect_identical(
    priors_of(records$rstanarm$slopes)[c("tau_Subject", "det_cor_Subject")],
    c(tau_Subject = "gamma(2, 2)", det_cor_Subject = "lkj(2)")
  )
})

test_that("brms's priors are inherited, bounded, and given their named constants", {
  expect_identical(
    priors_of(records$brms$linear)[c("b_am", "b_wt", "sigma")],
    c(b_am = "flat", b_wt = "normal(0, 4)", sigma = "student_t(3, 0, 5.4) on [0, Inf]")
  )
  slopes <- priors_of(records$brms$slopes)
  expect_identical(slopes[["sd_Subject__Days"]], "gamma(1, 0.1)")
  expect_match(slopes[["sd_Subject__Intercept"]], "^student_t.3, 0, .* on .0, Inf.")
  expect_identical(
    priors_of(records$brms$counts)[c("b_woolB", "b_shape_woolB")],
    c(b_woolB = "normal(0, 1) on [-Inf, 0.5]", b_shape_woolB = "logistic(0, 1)")
  )
})

test_that("a fit whose priors do not add up to its log density is refused", {
  misread <- function(record, path, value) {
    record$priors[[path]] <- value
    expect_refusal(prior_sensitivity(record), "do not add up")
  }
  misread(records$rstanarm$linear, c("prior", "adjusted_scale"), c(15, 30))
  misread(records$rstanarm$logistic, c("prior", "df"), c(2, 7))
  misread(records$rstanarm$herds, c("prior_covariance", "shape"), 1.1)
  misread(records$rstanarm$slopes, c("prior_covariance", "shape"), 4)
  misread(records$rstanarm$slopes, c("prior_covariance", "regularization"), 4)
  text <- records$brms$slopes$priors$prior
  misread(records$brms$slopes, "prior", sub("(2)", "(2.1)", text, fixed = TRUE))
  uncentred <- records$brms$linear
  uncentred$values <- uncentred$values[, colnames(uncentred$values) != "Intercept"]
  uncentred$means$X[] <- 0
  expect_refusal(prior_sensitivity(uncentred), "do not add up")
  rounded <- records$brms$slopes
  rounded$values <- signif(rounded$values, 6)
  expect_identical(priors_of(rounded), priors_of(records$brms$slopes))
})

test_that("a prior that cannot be read is named and left alone, and its text is never run", {
  expect_match(printed(prior_sensitivity(records$rstanarm$horseshoe)), "^Priors that.*: wt, am")
  expect_refusal(
    prior_sensitivity(records$rstanarm$horseshoe, list(b = dist_normal(0, 1))), "were read"
  )
  record <- records$brms$linear
  for (text in c("normal(0, stop('ran'))", "normal(0, 8 / 2)", "normal(0, unknown)", "mine(4)")) {
    record$priors$prior[record$priors$coef == "wt"] <- text
    expect_match(prior_sensitivity(record)$caveat, "unchanged: b_wt. Without them")
    expect_refusal(prior_sensitivity(records$brms$linear, list(b = text)), "Stan's distributions")
  }
})

test_that("an alternative names variables or classes, and is truncated as its prior is", {
  record <- records$brms$slopes
  scales <- list(sd_Subject__Days = "gamma(2, 1)", sd = dist_normal(0, 9))
  expect_identical(
    priors_of(record, scales, "alternative"),
    c(sd_Subject__Days = "gamma(2, 1)", sd_Subject__Intercept = "normal(0, 9) on [0, Inf]")
  )
  expect_true(summary(prior_sensitivity(record, list(sigma = dist_normal(0, 40))))$reliable)
  expect_reweighted(
    record, list(cor = "lkj(6)"), 4 * log1p(-record$values[, "cor_Subject__Intercept__Days"]^2)
  )
  expect_named(priors_of(records$brms$counts, list(b = "normal(0, 2)"), "alternative"), c(
    "b_tensionH", "b_tensionM", "b_woolB"
  ))
  rows <- data.frame(prior = c("normal(0, 9)", "std_normal()"), class = "b", coef = c("", "am"))
  class(rows) <- c("brmsprior", class(rows))
  expect_identical(
    priors_of(records$rstanarm$linear, rows, "alternative"),
    c(wt = "normal(0, 9)", am = "normal(0, 1)")
  )
  expect_refusal(prior_sensitivity(record, rows), "not on \"b_am\"")
  expect_refusal(prior_sensitivity(record, list(cor = dist_normal(0, 1))), "LKJ")
  expect_refusal(prior_sensitivity(record, list(sd = dist_uniform(-2, -1))), "mass between")
  expect_refusal(prior_sensitivity(record, list(Dais = dist_normal(0, 1))), "not \"Dais\"")
})

test_that("rstanarm's standard deviations take an alternative on their own scale", {
  record <- records$rstanarm$herds
  deviation <- sqrt(record$values[, "Sigma[herd:(Intercept),(Intercept)]"])
  expect_reweighted(record, list(sd = dist_exponential(3)), -2 * deviation)
  record <- records$rstanarm$intercepts
  sigma <- record$values[, "sigma"]
  deviation <- sqrt(record$values[, "Sigma[Subject:(Intercept),(Intercept)]"])
  expect_reweighted(
    record, list(sd = dist_normal(0, 25)),
    dnorm(deviation, 0, 25, log = TRUE) - dexp(deviation, 1 / sigma, log = TRUE)
  )
})

test_that("the determinant carries an LKJ prior on three variables", {
  r <- matrix(runif(300, -0.45, 0.45), 100)
  colnames(r) <- paste0("cor_g__", c("a__b", "a__c", "b__c"))
  entry <- brms_correlations(list(class = "L", group = "g"), lkj_law(2), r)
  expect_equal(entry$values, 1 - rowSums(r^2) + 2 * r[, 1] * r[, 2] * r[, 3])
  expect_equal(entry$jacobian, log(1 - r[, 1]^2) / 2)
})

test_that("the panel changes one prior at a time", {
  each <- prior_sensitivity(records$brms$linear, panel = "each")
  expect_identical(
    summary(each)$alternative[1:3], c("b_am narrower", "b_wt narrower", "b_wt wider")
  )
  alone <- prior_sensitivity(records$brms$linear, list(b_wt = dist_normal(0, 2)))
  expect_equal(summary(each)$tv[2], summary(alone)$tv)
  expect_match(printed(each), "1 more in summary")
  expect_refusal(
    prior_sensitivity(records$brms$linear, list(b = "std_normal()"), panel = "each"), "left out"
  )
})

# Older ones warn about ggplot2 as they load.
skip_without <- function(package) suppressWarnings(testthat::skip_if_not_installed(package))

test_that("a whole fit from brms is read, and its update is written", {
  skip_without("brms")
  fit <- readRDS(test_path("fit-brms.rds"))
  alternative <- brms::prior(normal(0, 3), class = b)
  expect_equal(
    prior_sensitivity(fit, alternative), prior_sensitivity(records$brms$linear, alternative)
  )
  model <- read_fit(fit, NULL)
  laws <- read_fit_alternatives(list(b_am = "cauchy(0, 2)", sigma = "normal(0, 3)"), model, NULL)
  prior <- update_arguments(fit, model, laws[[1]])$prior
  code <- brms::make_stancode(mpg ~ wt + am, mtcars, prior = prior, stanvars = fit$stanvars)
  expect_match(code, "student_t_lpdf(b[2] | 1, 0, 2)", fixed = TRUE)
  expect_match(code, "normal_lpdf(sigma | 0, 3)", fixed = TRUE)
})

test_that("a live fit from rstanarm is refitted where reweighting fails", {
  skip_without("rstanarm")
  set.seed(1)
  fit <- local({
    gone <- mtcars
    on.exit(rm(gone))
    rstanarm::stan_glm(mpg ~ wt, data = gone, chains = 2, refresh = 0)
  })
  alternatives <- list(
    mild = list(b = dist_normal(0, 3)), harsh = list(b = dist_normal(0, 0.7)),
    odd = list(b = dist_uniform(-1, 1))
  )
  expect_identical(summary(prior_sensitivity(fit, alternatives))$reliable, c(TRUE, FALSE, FALSE))
  result <- prior_sensitivity(fit, alternatives, refit = TRUE)
  expect_identical(summary(result)$reliable, c(TRUE, TRUE, FALSE))
  expect_match(printed(result), "odd: it was not refitted")
  # The exact posterior, on a grid. The centred intercept is independent of the slope.
  exact <- function(slope_sd) {
    grid <- expand.grid(slope = seq(-10, 4, 0.02), sigma = seq(1.5, 12, 0.05))
    y <- mtcars$mpg - mean(mtcars$mpg)
    x <- mtcars$wt - mean(mtcars$wt)
    logs <- with(grid, {
      -31 * log(sigma) - colSums((y - outer(x, slope))^2) / (2 * sigma^2) - sigma / sd(y) -
        slope^2 / (2 * slope_sd^2) - log((2.5 * sd(y))^2 + sigma^2 / 32) / 2
    })
    weighted.mean(grid$slope, exp(logs - max(logs)))
  }
  slopes <- tidy(result)[tidy(result)$variable == "wt", ][1:2, ]
  expect_within(slopes$estimate, c(exact(3), exact(0.7)), 5 * slopes$std.error / sqrt(600))
  typed <- prior_sensitivity(fit, prior = list(wt = dist_normal(0, 2.5)))
  expect_match(printed(typed), "^The priors are taken as you gave them")
})

test_that("a weighted normal model from rstanarm passes the check", {
  skip_without("rstanarm")
  fit <- suppressWarnings(rstanarm::stan_glm(
    mpg ~ wt, gaussian("log"), mtcars, weights = qsec / 10, chains = 1, iter = 600, refresh = 0,
    seed = 1
  ))
  expect_named(priors_of(fit), c("Intercept", "wt", "sigma"))
})

test_that("the likelihood with group effects integrated out is recovered from the draws", {
  set.seed(2)
  prior <- read_prior(
    list(mu = dist_normal(0, 1), tau = dist_exponential(1)), c("mu", "tau"), "prior", NULL
  )
  effects <- function(values, logs) {
    weights <- rep(1 / nrow(values), nrow(values))
    power_effect(logs, apply(values, 2, normal_scores, weights), weights, 1)
  }
  # The likelihood is N(5; mu, 1) times a gamma kernel in tau.
  values <- cbind(mu = rnorm(2e4, 2.5, sqrt(0.5)), tau = rgamma(2e4, 4, 2))
  exact <- dnorm(5, values[, 1], log = TRUE) + 3 * log(values[, 2]) - values[, 2]
  # Smoothing adds 2% to a variance, and the effect of a log density is about 0.35.
  expect_within(effects(values, marginal_log_lik(values, prior)), effects(values, exact), 0.05)
  no_data <- cbind(mu = rnorm(2e4), tau = rexp(2e4))
  expect_within(effects(no_data, marginal_log_lik(no_data, prior)), 0, 0.05)
})

test_that("group effects do not hide a conflict", {
  skip_without("rstanarm")
  set.seed(3)
  data <- data.frame(g = gl(24, 4), x = rep(0:1, each = 48))
  data$y <- rnorm(24)[data$g] + rnorm(96, 0, 0.5)
  verdict <- function(prior) {
    fit <- suppressWarnings(rstanarm::stan_glmer(
      y ~ x + (1 | g), data, prior = prior, chains = 2, refresh = 0, seed = 1
    ))
    prior_sensitivity(fit, list(sigma = "normal(0, 9)"), variable = "x")$diagnosis$diagnosis
  }
  # The data give x the standard error 0.4.
  expect_identical(verdict(rstanarm::normal(3, 0.4)), "conflict")
  expect_identical(verdict(rstanarm::normal(0, 0.03)), "weak data")
})

test_that("a fit given as a refit must have the alternative's priors", {
  skip_without("rstanarm")
  data <- stats::setNames(cars, c("the speed", "dist"))
  fit_under <- function(sd) {
    prior <- rstanarm::normal(0, sd)
    rstanarm::stan_glm(dist ~ `the speed`, data = data, prior = prior, refresh = 0, seed = 1)
  }
  fit <- fit_under(10)
  # Too far from the fit for the draws to tell one tight prior from another.
  tight <- fit_under(0.1)
  under <- function(sd, refit = tight) {
    alternative <- list(`the speed` = dist_normal(0, sd))
    prior_sensitivity(fit, alternative, refit = refit, variable = "the speed")
  }
  expect_equal(tidy(under(0.1001))$estimate, mean(as.matrix(tight)[, 2]), tolerance = 1e-3)
  expect_refusal(under(0.2), "normal.0, 0.2.*but has normal.0, 0.1")
  expect_refusal(under(0.2, list(alternative = tight)), "but has normal.0, 0.1")
  for (alternative in list(rstanarm::normal(), list(b = rstanarm::normal()))) {
    expect_refusal(prior_sensitivity(fit, alternative), "rstanarm's priors")
  }
})

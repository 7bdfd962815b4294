test_that("reweighting gives the reference values", {
  draws <- cbind(mu = qnorm(ppoints(40000), 1, sqrt(0.5))[order(even_points(40000, 1))])
  result <- prior_sensitivity(
    draws, prior_on_mu(1, 1), prior_on_mu(0, 1), above = 1, keep_draws = TRUE
  )
  expect_within(summary(result)$tv, 0.2763264, 1e-3)
  expect_true(summary(result)$reliable)
  table <- tidy(result)
  expect_within(
    table[c("estimate", "shift", "probability")], c(1.5, sqrt(0.5), pnorm(sqrt(0.5))), 2e-3
  )
  expect_within(limits(table), qnorm(c(0.025, 0.975), 1.5, sqrt(0.5)), 5e-3)
  expect_equal(tidy(result$draws$alternative)$estimate, table$estimate)
  expect_identical(summary(result)$bound, 1)
  expect_match(printed(result), "cannot certify.*refit")
})

test_that("a refit certifies a wider or a shifted prior", {
  set.seed(3)
  old <- normal_mean_posterior(0, 1, 100)
  for (prior in list(c(0, 10), c(1, 1))) {
    new <- normal_mean_posterior(prior[1], prior[2], 100)
    result <- summary(prior_sensitivity(
      normal_chain(old), prior_on_mu(prior[1], prior[2]), prior_on_mu(0, 1),
      refit = normal_chain(new)
    ))
    expect_gte(result$bound, normal_distance(old, new))
    expect_lt(result$bound, 0.25)
    expect_within(result$tv, normal_distance(old, new), 0.005)
  }
})

test_that("heavier tails, new support and distant priors are unreliable", {
  set.seed(4)
  for (observation in c(0, 1, 5)) {
    draws <- normal_chain(normal_mean_posterior(0, 1, 1, observation))
    result <- prior_sensitivity(draws, list(mu = dist_cauchy(0, 1)), prior_on_mu(0, 1))
    expect_false(summary(result)$reliable)
    expect_match(printed(result), "so refit")
  }
  draws <- normal_chain(c(0.5, 0.01))
  unit <- list(mu = dist_uniform(0, 1))
  alternatives <- list(
    wide = list(mu = dist_uniform(0, 2)),
    far = list(mu = dist_truncated(dist_normal(0.9, 0.01), 0, 1)),
    apart = list(mu = dist_uniform(0.9, 1))
  )
  result <- summary(prior_sensitivity(draws, alternatives, unit))
  expect_identical(result$reliable, logical(3))
  expect_identical(result$bound[c(1, 3)], c(1, 1))
  expect_identical(result$tv[3], 1)
})

test_that("truncation gives zero weights and a number for the diagnostic", {
  set.seed(5)
  draws <- normal_chain(c(0.5, 0.5))
  result <- expect_no_warning(
    prior_sensitivity(draws, dist_truncated(dist_normal(0, 1), 0), dist_normal(0, 1))
  )
  expect_equal(tidy(result)$estimate, mean(draws[draws > 0]))
  expect_equal(summary(result)$tv, mean(draws < 0))
  expect_identical(summary(result)$pareto_k, 0)
  expect_within(summary(result)$bound, pnorm(-1) + 0.03, 0.03)
})

test_that("log densities agree with distributions, whatever their constants", {
  set.seed(6)
  draws <- cbind(normal_chain(c(1, 0.1)), tau = rgamma(4000, 50, 50))
  named <- prior_sensitivity(draws, prior_on_mu(0, 1), prior_on_mu(0, 10))
  density <- function(sd, shift) {
    log_density(
      function(x) dnorm(x[["mu"]], 0, sd, log = TRUE) + shift
    )
  }
  joint <- prior_sensitivity(draws, density(1, 1000), density(10, -1000))
  expect_equal(summary(joint)[2:7], summary(named)[2:7], ignore_attr = TRUE, tolerance = 1e-6)
  expect_equal(tidy(joint)$estimate, tidy(named)$estimate)
  expect_identical(c(summary(named)$exact, summary(joint)$exact), c(TRUE, FALSE))
  for (same in list(
    expect_no_warning(prior_sensitivity(draws, density(1, 1000), density(1, 0))),
    expect_no_warning(prior_sensitivity(draws, prior_on_mu(0, 1), prior_on_mu(0, 1)))
  )) {
    expect_identical(c(summary(same)$tv, tidy(same)$shift), double(3))
    expect_lt(summary(same)$bound, 1e-10)
  }
})

test_that("weighted draws keep their weights", {
  set.seed(7)
  x <- rnorm(40000, 1, 0.4)
  draws <- posterior::weight_draws(
    posterior::draws_matrix(mu = x), dnorm(x, 1, 0.2) / dnorm(x, 1, 0.4)
  )
  result <- prior_sensitivity(draws, prior_on_mu(0, 1), prior_on_mu(0, 1e3))
  expect_within(
    tidy(result)[c("estimate", "std.error")], normal_mean_posterior(0, 1, 25), 5 * 0.2 / sqrt(20000)
  )
  expect_within(dr_breakdown(draws, above = 0.6)$probability, pnorm(2), 5 * sqrt(0.023 / 20000))
})

test_that("on real draws, reweighting matches a refit and the panel flags a tight prior", {
  skip_on_cran()
  set.seed(8)
  fit <- function(sd) logistic_draws(low ~ scale(lwt) + smoke, MASS::birthwt, sd)
  prior <- function(sd) list(b = dist_normal(0, sd))
  wide <- fit(10)
  refit <- posterior::summarise_draws(fit(0.7), "mean", "mcse_mean")
  result <- prior_sensitivity(wide, prior(0.7), prior(10))
  expect_within(
    tidy(result)$estimate, as.double(refit$mean), 5 * sqrt(3) * as.double(refit$mcse_mean)
  )
  expect_gt(max(abs(tidy(result)$shift)), 0.3)
  expect_identical(result$contributions$prior[which.max(result$contributions$tv)], "b[1]")
  expect_match(printed(result), "most at work")

  panel <- prior_sensitivity(wide, prior = prior(10))
  expect_identical(summary(panel)$alternative, c("narrower", "wider", "shifted_down", "shifted_up"))
  expect_false(any(summary(panel)$sensitive))
  expect_true(all(summary(prior_sensitivity(fit(0.1), prior = prior(0.1)))$sensitive))
  expect_identical(nrow(ggplot2::layer_data(plot(panel))), 15L)
})

test_that("the standard panel moves every family the way that it says", {
  for (family in c(continuous_families, discrete_families)) {
    law <- base_law(random_member(family)$distribution, NULL)
    medians <- vapply(-1:1, function(shift) {
      mean(cpp_law_quantiles(change_law(law, 1, shift, NULL), ppoints(99)))
    }, double(1))
    expect_false(is.unsorted(medians, strictly = TRUE))
  }
})

test_that("bad priors are refused", {
  draws <- cbind(mu = 1:9, tau = 9:1)
  expect_refusal(prior_sensitivity(draws, prior_on_mu(0, 1)), "`prior`.*named by variable")
  expect_refusal(
    prior_sensitivity(draws, list(nu = dist_normal(0, 1)), prior_on_mu(0, 1)), "among mu, tau.*nu"
  )
  expect_refusal(
    prior_sensitivity(draws, list(tau = dist_normal(0, 1)), prior_on_mu(0, 1)), "must name \"tau\""
  )
  expect_refusal(
    prior_sensitivity(draws, prior_on_mu(0, 1), list(mu = dist_uniform(0, 5))), "draw 6"
  )
  expect_refusal(prior_sensitivity(draws, prior = prior_on_mu(0, 1), refit = draws), "named among")
  expect_refusal(
    prior_sensitivity(draws, prior_on_mu(0, 2), prior_on_mu(0, 1), cbind(mu = 1:9)), "lacks tau"
  )
})

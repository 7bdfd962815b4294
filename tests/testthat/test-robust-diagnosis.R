# A normal mean under the prior N(0, `prior_sd`^2), with one observation `y` of error 1.
normal_mean <- function(y, prior_sd, size = 20000) {
  precision <- 1 + 1 / prior_sd^2
  draws <- cbind(mu = rnorm(size, y / precision, 1 / sqrt(precision)))
  list(
    draws = draws, prior = list(mu = dist_normal(0, prior_sd)),
    log_lik = dnorm(y, draws[, 1], log = TRUE)
  )
}

diagnosis_of <- function(case, log_lik = case$log_lik) {
  prior_sensitivity(case$draws, prior = case$prior, log_lik = log_lik)$diagnosis
}

test_that("the effects are the derivatives of a normal posterior", {
  set.seed(1)
  cases <- list(none = c(1, 10), conflict = c(5, 1), `weak data` = c(1, 0.1))
  for (verdict in names(cases)) {
    y <- cases[[verdict]][1]
    shares <- c(1, cases[[verdict]][2]^2) / (1 + cases[[verdict]][2]^2)
    expected <- log(2) * sqrt(y^2 * shares[1]^2 * shares[2] + shares^2 / 4)
    found <- diagnosis_of(normal_mean(y, cases[[verdict]][2]))
    expect_identical(found$diagnosis, verdict)
    # Each is a mean of products, whose standard deviation is under six times their own mean.
    expect_digits(c(found$prior_effect, found$likelihood_effect), expected, 5 * 6 / sqrt(20000))
  }
})

test_that("a log likelihood may be pointwise, and must fit the draws", {
  set.seed(2)
  case <- normal_mean(5, 1, 2000)
  pointwise <- case$log_lik %o% c(0.3, 0.7)
  expect_equal(diagnosis_of(case, pointwise), diagnosis_of(case))
  expect_equal(diagnosis_of(case, array(pointwise, c(500, 4, 2))), diagnosis_of(case))
  expect_null(diagnosis_of(case, NULL))
  expect_refusal(diagnosis_of(case, t(pointwise)), "`log_lik`.*2000 draws, not 2")
  expect_refusal(diagnosis_of(case, replace(case$log_lik, 3, -Inf)), "`log_lik`.*finite")
  result <- prior_sensitivity(case$draws, prior = case$prior, log_lik = case$log_lik)
  expect_match(printed(result), "^The prior moves 1 of 1 .* pull against each other on mu.*bound")
})

test_that("a flat prior is the limit of wide ones", {
  set.seed(3)
  draws <- cbind(mu = rnorm(4000, 1), sigma = rgamma(4000, 20, 10))
  flat <- list(mu = dist_uniform(-Inf, Inf), sigma = dist_uniform(0, Inf))
  wide <- list(mu = dist_uniform(-1e4, 1e4), sigma = dist_uniform(0, 1e4))
  cut <- function(distribution, prior) dist_truncated(distribution, quantile(prior, 0), 1e4)
  for (other in list(dist_normal(0, 2), dist_student_t(3, 1, 1), dist_gamma(3, 1))) {
    found <- summary(prior_sensitivity(draws, list(sigma = cut(other, wide$sigma)), flat))
    limit <- summary(prior_sensitivity(draws, list(sigma = cut(other, wide$sigma)), wide))
    columns <- c("tv", "bound", "exact")
    expect_equal(found[columns], limit[columns], tolerance = 1e-6)
  }
  # Under N(0, 4), the posterior N(1, 1) becomes N(0.8, 0.8).
  truth <- integrate(function(x) abs(dnorm(x, 1) - dnorm(x, 0.8, sqrt(0.8))) / 2, -9, 9)$value
  found <- summary(prior_sensitivity(draws, list(mu = dist_normal(0, 2)), flat))
  expect_within(found$tv, truth, 5 * found$mcse)
  expect_true(truth <= found$bound_concave && found$bound < 2 * truth && found$exact)
  narrow <- cbind(mu = rnorm(4000, 0.8, sqrt(0.8)))
  back <- summary(prior_sensitivity(narrow, flat["mu"], list(mu = dist_normal(0, 2))))
  expect_within(back$tv, truth, 5 * back$mcse)
  expect_true(back$bound == 1 && back$bound_concave >= truth && back$bound_concave < 1)
  expect_false(summary(prior_sensitivity(draws, list(sigma = dist_normal(2, 1)), flat))$reliable)
  expect_match(printed(prior_sensitivity(draws, prior = flat)), "only narrows a flat prior")
})

test_that("a log density that names its variables gets just those", {
  set.seed(4)
  tau <- rgamma(2000, 30, 30)
  theta <- matrix(rnorm(2e4, 0, tau), 2000, dimnames = list(NULL, paste0("theta[", 1:10, "]")))
  draws <- cbind(other = rnorm(2000), theta[, 10:1], tau)
  layer <- function(rate) {
    log_density(function(x) {
      stopifnot(identical(names(x), c("tau", colnames(theta))))
      sum(dnorm(x[-1], 0, x[1], log = TRUE)) - rate * x[1]
    }, lower = c(tau = 0), variables = c("tau", "theta"))
  }
  listed <- list(tau = dist_exponential(1), other = dist_normal(0, 1))
  expected <- tidy(prior_sensitivity(draws, list(tau = dist_exponential(3)), listed))$estimate
  expect_equal(tidy(prior_sensitivity(draws, layer(3), layer(1)))$estimate, expected)
  on_tau <- log_density(function(x) -3 * x, lower = 0, variables = "tau")
  expect_equal(tidy(prior_sensitivity(draws, on_tau, listed))$estimate, expected)
  expect_refusal(prior_sensitivity(draws, on_tau, layer(1)), "same variables")
  expect_refusal(prior_sensitivity(draws[, 1:3], on_tau, listed[2]), "`variables`.*not \"tau\"")
  expect_refusal(log_density(sum, lower = c(b = 0), variables = "a"), "`lower`")
})

test_that("densities are drawn under each prior", {
  set.seed(5)
  case <- normal_mean(2, 10, 4000)
  result <- prior_sensitivity(case$draws, dist_normal(0, 2), case$prior)
  curves <- ggplot2::layer_data(plot(result, type = "density"))
  means <- vapply(split(curves, curves$group), function(one) weighted.mean(one$x, one$y), 1)
  expect_within(means, c(2 / 1.01, 2 / 1.25), 5 / sqrt(3000))
  refit <- cbind(mu = rnorm(4000, 2 / 17, sqrt(1 / 17)))
  pooled <- prior_sensitivity(case$draws, dist_normal(0, 0.25), case$prior, refit)
  curve <- subset(ggplot2::layer_data(plot(pooled, type = "density")), group == 2)
  expect_within(weighted.mean(curve$x, curve$y), 2 / 17, 5 / sqrt(17 * 2000))
  mixture <- prior_sensitivity(dp_mixture(faithful$waiting, draws = 300, warmup = 100))
  expect_length(unique(ggplot2::layer_data(plot(mixture, type = "density"))$colour), 5)
  expect_refusal(plot(result, type = "densty"), "`type`")
})

test_that("arguments that do not apply are refused by name", {
  case <- normal_mean(1, 1, 200)
  expect_refusal(prior_sensitivity(case$draws, prior = case$prior, loglik = 1), "`loglik`")
  expect_refusal(prior_sensitivity(case$draws, prior = case$prior, statistic = "sd"), "`statistic`")
  expect_refusal(prior_sensitivity(case$draws, prior = case$prior, contrast = TRUE), "`contrast`")
  expect_refusal(prior_sensitivity(case$draws, prior = case$prior, refit = TRUE), "`refit`")
  expect_refusal(prior_sensitivity(small_posterior(), log_lik = 1), "`log_lik`")
})

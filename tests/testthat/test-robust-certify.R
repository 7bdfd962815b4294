bounds_of <- function(...) summary(prior_sensitivity(...))
wide_prior <- list(b = dist_normal(0, 2.5))

test_that("the layered bound is the greatest distance that its band allows", {
  set.seed(1)
  # Among 3 draws, each order statistic has two limits of its own.
  draws <- list(log_ratio = log(c(1, 2, 5)), weights = rep(1 / 3, 3), effective = 3)
  found <- cpp_certify_draws(draws, NULL, log(c(0.5, 9)), 0.6, matrix(0, 0, 3))
  u <- ppoints(1e5, 0.5)
  low <- c(0.5, 1, 2, 5)[1 + findInterval(u, qbeta(0.9, 1:3, 3:1))]
  high <- c(1, 2, 5, 9)[1 + findInterval(u, qbeta(0.1, 1:3, 3:1))]
  attained <- vapply(seq(1e4, 9e4, by = 100), function(cut) {
    tv_distance(masses(1 + 0 * u), masses(ifelse(seq_along(u) > cut, high, low)))
  }, double(1))
  expect_within(found$bound, max(attained), 1e-4)

  missed <- replicate(3000, {
    x <- sort(runif(50))
    c(x[1], 1 - x[46]) > cpp_mass_limits(c(0, 4 / 50), 50, 0.1)
  })
  expect_rate(missed[1, ], 0.1)
  expect_rate(missed[2, ], 0.1)
})

test_that("both bounds hold and are tight for independent draws", {
  set.seed(2)
  for (n in c(10, 1e4)) {
    old <- normal_mean_posterior(0, 10, n)
    truth <- normal_distance(old, normal_mean_posterior(0, 1, n))
    found <- bounds_of(normal_chain(old), prior_on_mu(0, 1), prior_on_mu(0, 10))
    expect_true(truth < found$bound && found$bound < 1.3 * truth + 0.005)
    expect_within(found$tv, truth, 5 * found$mcse)
  }
  for (size in c(1, 30)) {
    case <- normal_coefficients(rnorm(size), rep(0.1, size))
    truth <- case$truth()
    found <- bounds_of(case$draws, prior = wide_prior)
    expect_identical(found$bound[-1], c(1, 1, 1))
    expect_true(all(truth < found$bound_concave & found$bound_concave < 2 * truth + 0.02))
  }
})

test_that("the error of the estimate is its spread over runs", {
  set.seed(3)
  runs <- replicate(100, {
    draws <- normal_chain(c(1, 0.3), 1000)
    unlist(bounds_of(draws, prior_on_mu(0, 1), prior_on_mu(0, 10))[c("tv", "mcse")])
  })
  expect_within(sd(runs[1, ]) / mean(runs[2, ]), 1, 5 / sqrt(200))
})

test_that("the cap on the ratio is above it everywhere in the body, and near its greatest value", {
  set.seed(4)
  pairs <- list(
    list(dist_normal(0, 2), dist_normal(1, 5)), list(dist_student_t(3, 0, 1), dist_normal(0, 4)),
    list(dist_exponential(2), dist_gamma(2, 1)), list(dist_beta(2, 2), dist_beta(1, 3)),
    list(dist_lognormal(0, 1), dist_lognormal(1, 2))
  )
  laws <- lapply(1:2, function(side) lapply(pairs, function(pair) base_law(pair[[side]], NULL)))
  frame <- cbind(t(sapply(laws[[1]], law_ends)), 0.3, 0.15, c(0.1, 0, -0.05, 0.02, 0))
  remainder <- function(z) {
    x <- cpp_standardise(rbind(4 * z / max(1, sqrt(sum(z^2)))), frame, TRUE)
    logs <- mapply(
      function(f, g, x) law_log_density(g, x) - law_log_density(f, x), laws[[1]], laws[[2]], x
    )
    sum(logs - frame[, 5] * cpp_standardise(x, frame))
  }
  searched <- max(replicate(5, optim(rnorm(5), remainder, control = list(fnscale = -1))$value))
  cap <- cpp_remainder_caps(new_host(1), laws[[1]], laws[[2]], frame, 4)
  expect_gte(cap, searched)
  # The cells and the one price for all coordinates cost a little.
  expect_lt(cap, searched + 0.2)
})

test_that("a second, distant peak breaks the concave bound and not the plain one", {
  set.seed(5)
  # The likelihood has equal peaks of deviation 0.1 at 0 and at 8, which N(0, 1) hides.
  posterior <- function(sd) {
    masses <- dnorm(c(0, 8), 0, sqrt(sd^2 + 0.01))
    peaks <- dist_normal(c(0, 8) / (1 + 0.01 / sd^2), (100 + 1 / sd^2)^-0.5)
    dist_mixture(peaks[1], peaks[2], weights = masses / sum(masses))
  }
  draw <- function(sd) cbind(mu = draw_base(new_host(1), dp_prior(1, posterior(sd)), 4000))
  truth <- tv_distance(posterior(1), posterior(10))
  found <- bounds_of(draw(1), prior_on_mu(0, 10), prior_on_mu(0, 1))
  expect_true(found$bound_concave < truth && truth < found$bound)
  expect_gt(bounds_of(draw(1), prior_on_mu(0, 10), prior_on_mu(0, 1), draw(10))$bound, truth)
  seen <- prior_sensitivity(draw(10), prior_on_mu(0, 20), prior_on_mu(0, 10))
  expect_identical(summary(seen)$bound_concave, NA_real_)
  expect_match(printed(seen), "two peaks in mu")
  counts <- prior_sensitivity(rpois(4000, 3), dist_poisson(2), dist_poisson(3))
  expect_match(printed(counts), "no bound_concave, as a variable is discrete")
  expect_match(printed(prior_sensitivity(draw(1), prior = prior_on_mu(0, 1))), "assumes.*one peak")
})

test_that("the confidence is real for chains, weights and rare events, or is not given", {
  skip_on_cran()
  set.seed(6)
  cut <- list(mu = dist_truncated(dist_normal(0, 2), qnorm(0.02)))
  expect_confident <- function(valid, given) {
    expect_gte(sum(valid | is.na(valid)), qbinom(1e-6, length(valid), 0.95))
    expect_within(mean(!is.na(valid)), given, 0.2)
  }
  chains <- list(
    function() normal_chain(0:1, correlation = 0.9), weighted_normal,
    function() normal_chain(0:1, correlation = 0.99)
  )
  for (k in 1:3) {
    found <- replicate(150, {
      draws <- chains[[k]]()
      c(
        bounds_of(draws, cut, prior_on_mu(0, 2))$bound >= 0.02,
        dr_breakdown(draws, above = qnorm(0.005))$mc.low <= 199 / 19 - 1
      )
    })
    for (row in 1:2) expect_confident(found[row, ], k < 3)
  }
  odds <- distributional::dist_bernoulli(c(20 / 21, 0.5))
  sticky <- replicate(150, bounds_of(sticky_chain(0.02, 50), odds[1], odds[2])$bound)
  expect_confident(sticky >= 0.4 / 1.38 - 0.02, 0)
})

test_that("mixing is judged by the worst variable, in any order", {
  set.seed(7)
  cut <- list(mu = dist_truncated(dist_normal(0, 2), -9))
  draws <- cbind(normal_chain(0:1, correlation = 0.9), other = rnorm(4000))
  expect_identical(
    bounds_of(draws, cut, prior_on_mu(0, 2))$bound, bounds_of(
      draws[, 2:1], cut, prior_on_mu(0, 2)
    )$bound
  )
  share <- judge_mixing(new_host(1), read_draws(draws))$share
  expect_equal(4000 * share, posterior::ess_basic(rank(draws[, 1])), tolerance = 0.02)

  slow <- cbind(mu = rnorm(4000), other = c(normal_chain(0:1, correlation = 0.999)))
  stuck <- array(
    rnorm(4000, rep(c(-3, -1, 1, 3), each = 1000)), c(1000, 4, 1), list(NULL, NULL, "mu")
  )
  for (x in list(slow, stuck)) {
    result <- prior_sensitivity(x, prior_on_mu(0, 3), prior_on_mu(0, 5), variable = "mu")
    expect_identical(c(summary(result)$bound, summary(result)$reliable), c(NA, 0))
    expect_match(printed(result), "no bound has the stated confidence")
    expect_identical(dr_breakdown(x, above = -9, variable = "mu")$mc.low, NA_real_)
  }
  expect_match(printed(dr_breakdown(stuck, above = -9)), "disagree on mu .R-hat")
  constant <- printed(dr_breakdown(rep(1, 10), above = 0))
  expect_match(constant, "too few to be sure.*independence is assumed")
  expect_no_match(constant, "Monte Carlo confidence")
})

test_that("a refit that the priors cannot explain is refused, and a distant one is not", {
  set.seed(8)
  x <- cbind(mu = rnorm(4000, 1, 0.2))
  for (refit in list(x + 2, x + 0.1, 1 + 1.5 * (x - 1))) {
    expect_refusal(
      prior_sensitivity(x, prior_on_mu(0, 20), prior_on_mu(0, 10), refit), "cannot cause"
    )
  }
  noise <- function() matrix(rnorm(4000 * 50), 4000, dimnames = list(NULL, paste0("u", 1:50)))
  with_noise <- function(mean, sd) {
    mu <- normal_chain(normal_mean_posterior(mean, sd, 25))
    cbind(mu, noise(), lp__ = -(c(mu) - mean)^2, lprior = -c(mu)^2)
  }
  results <- list(
    prior_sensitivity(
      with_noise(0, 10), prior_on_mu(-3, 0.1), prior_on_mu(0, 10), with_noise(-3, 0.1)
    ),
    prior_sensitivity(with_noise(0, 10), prior_on_mu(0, 0.3), prior_on_mu(0, 10))
  )
  for (result in results) {
    expect_identical(tidy(result)$variable[tidy(result)$tv > 0], "mu")
    expect_identical(nrow(tidy(result)), 51L)
    expect_match(printed(result), "mu -[0-9.]+ sd")
  }
  unaffected <- prior_sensitivity(
    with_noise(0, 10), prior_on_mu(0, 0.3), prior_on_mu(0, 10), variable = "u1"
  )
  expect_false(summary(unaffected)$sensitive)
})

test_that("a log density is searched in the variables that it reads", {
  set.seed(9)
  draws <- cbind(normal_chain(c(1, 0.1)), matrix(rnorm(32000), 4000))
  density <- function(sd) log_density(function(x) -x[["mu"]]^2 / 2 / sd^2)
  for (sds in list(c(1, 10), c(10, 1))) {
    named <- bounds_of(draws, prior_on_mu(0, sds[1]), prior_on_mu(0, sds[2]))
    joint <- bounds_of(draws, density(sds[1]), density(sds[2]))
    expect_equal(joint$bound, named$bound, tolerance = 1e-6)
    expect_equal(joint$bound_concave, named$bound_concave, tolerance = 0.02)
    expect_false(joint$exact)
  }
})

test_that("the panel narrows a scale, keeps shifts from cancelling, and shows its priors", {
  set.seed(10)
  scale <- prior_sensitivity(cbind(sigma = rgamma(1000, 50, 50)), prior = dist_exponential(1))
  expect_identical(scale$priors$prior[1:3], c("gamma(1, 1)", "gamma(1, 2)", "gamma(1, 0.5)"))
  expect_match(printed(scale), "narrower +sigma ~ gamma.1, 2.")
  peaked <- change_law(base_law(dist_gamma(2, 2), NULL), 0.5, 0, NULL)
  expect_equal(cpp_law_quantiles(peaked, 0.5), qgamma(0.5, 2, 2))

  # The data fix only the sum of these two.
  gap <- rnorm(4000, 0, 2.5 / sqrt(2))
  draws <- cbind(`b[1]` = gap + rnorm(4000, 0, 0.05), `b[2]` = -gap)
  collinear <- prior_sensitivity(draws, prior = wide_prior)
  expect_true(all(summary(collinear)$sensitive))
  expect_identical(tail(collinear$priors$prior, 2), c("normal(2.5, 2.5)", "normal(-2.5, 2.5)"))
})

test_that("a searched cap is never below what the draws have seen", {
  set.seed(11)
  x <- cbind(mu = rnorm(4000, 0.8, sqrt(0.8)))
  spiked <- dist_mixture(dist_normal(0, 3), dist_normal(0, 0.02), weights = c(0.5, 0.5))
  found <- bounds_of(x, list(mu = spiked), prior_on_mu(0, 2))
  expect_false(isTRUE(found$bound_concave < found$tv))
  far <- prior_sensitivity(x, prior_on_mu(0, 10), prior_on_mu(0, 2), x + 30)
  expect_match(printed(far), "estimate contradicts")
})

test_that("a refit is checked in variables whose prior stays, and an idle alternative says so", {
  set.seed(12)
  draw <- function() cbind(mu = rnorm(4000), other = rnorm(4000))
  same <- prior_on_mu(0, 5)
  expect_refusal(prior_sensitivity(draw(), same, same, draw() + cbind(0, rep(3, 4000))), "other")
  expect_match(printed(prior_sensitivity(draw(), same, same, draw())), "tests nothing")
})

# The tightness, coverage and speed of the bounds from draws: Rscript bench/robust.R
# Numbers after the command choose among its five tables.

source("bench/common.R")
source("tests/testthat/helper-conjugate.R")
source("bench/robust-models.R")
panel_prior <- list(b = dist_normal(0, 2.5))

tightness <- function() {
  table_head("Observations", "True distance", "Median `bound`", "Worst of 100", "Target")
  for (n in 10^(1:4)) {
    old <- normal_mean_posterior(0, 10, n)
    truth <- normal_distance(old, normal_mean_posterior(0, 1, n))
    bounds <- replicate(100, {
      summary(prior_sensitivity(normal_chain(old), prior_on_mu(0, 1), prior_on_mu(0, 10)))$bound
    })
    table_row(n, signif(c(truth, median(bounds), max(bounds), 1.3 * truth + 0.005), 3))
  }
}

# Each cell is the worst `bound_concave` of 20 runs, with the truth in brackets.
concave_panel <- function() {
  table_head("Coefficients", "Posterior sd", "Narrower", "Wider", "Down", "Up", "Worst over target")
  for (size in c(1, 3, 10, 30)) {
    for (sd in c(0.01, 0.1)) {
      means <- rnorm(size)
      truth <- normal_coefficients(means, rep(sd, size))$truth()
      worst <- apply(replicate(20, {
        draws <- normal_coefficients(means, rep(sd, size))$draws
        summary(prior_sensitivity(draws, prior = panel_prior))$bound_concave
      }), 1, max)
      cells <- paste0(signif(worst, 2), " (", signif(truth, 2), ")")
      table_row(size, sd, cells, signif(max(worst / (2 * truth + 0.02)), 2))
    }
  }
}

real_panel <- function() {
  table_head("Model", "Variables", "Narrower", "Wider", "Down", "Up")
  for (name in names(real_models)) {
    model <- real_models[[name]]()
    result <- prior_sensitivity(model$draws(4000), prior = model$prior)
    truth <- true_distances(model, result$priors)
    cells <- paste0(signif(summary(result)$bound_concave, 2), " (", signif(truth, 2), ")")
    table_row(name, nrow(result$baseline), cells)
  }
}

coverage <- function(runs = as.integer(Sys.getenv("BNPROBUST_SAMPLES", "1000"))) {
  table_head("Draws", "Quantity", "Valid or `NA`, %", "`NA`, %", "Independence assumed, %")
  report <- function(label, quantity, valid, assumed = FALSE) {
    shares <- c(mean(valid | is.na(valid)), mean(is.na(valid)), mean(assumed))
    table_row(label, quantity, round(100 * shares, 1))
  }
  standard <- c(0, 1)
  chains <- list(
    independent = function() normal_chain(standard),
    `AR(0.9)` = function() normal_chain(standard, correlation = 0.9),
    `AR(0.96)` = function() normal_chain(standard, correlation = 0.96),
    `AR(0.99)` = function() normal_chain(standard, correlation = 0.99), weighted = weighted_normal
  )
  # Under the prior N(0, 2), this posterior has the data precision 3/4.
  others <- list(
    cut = list(mu = dist_truncated(dist_normal(0, 2), qnorm(0.02))), moved = prior_on_mu(0.4, 2)
  )
  truth <- c(0.02, normal_distance(standard, c(0.1, 1)))
  # A valid `mc.low` is at most the true separation.
  most <- 199 / 19 - 1
  for (label in names(chains)) {
    found <- replicate(runs, {
      draws <- chains[[label]]()
      bounds <- summary(prior_sensitivity(draws, others, prior_on_mu(0, 2)))
      claim <- posterior::as_draws_matrix(draws)
      claim[, "mu"] <- claim[, "mu"] > qnorm(0.005)
      logical <- dr_breakdown(claim, above = 0.5)
      c(
        bounds$bound[1] >= truth[1], bounds$bound_concave[2] >= truth[2],
        dr_breakdown(draws, above = qnorm(0.005))$mc.low <= most, logical$mc.low <= most,
        attr(logical, "mixing")$assumed
      )
    })
    for (k in 1:3) report(label, c("`bound`", "`bound_concave`", "`mc.low`")[k], found[k, ])
    report(label, "`mc.low` of a 0/1 claim alone", found[4, ], found[5, ])
  }
  odds <- list(z = distributional::dist_bernoulli(20 / 21))
  for (stay in c(1, 50)) {
    bounds <- replicate(runs, {
      z <- if (stay == 1) rbinom(4000, 1, 0.02) else sticky_chain(0.02, stay)
      summary(
        prior_sensitivity(cbind(z), odds, list(z = distributional::dist_bernoulli(0.5)))
      )$bound
    })
    report(paste("0/1, staying", stay), "`bound`", bounds >= 0.4 / 1.38 - 0.02)
  }
}

speed <- function() {
  table_head("Work", "Beside", "Peer, ms", "Ours, ms", "Target", "Reached")
  for (size in c(20, 1000)) {
    draws <- normal_coefficients(rnorm(size), rep(0.1, size))$draws
    logs <- list(
      lprior = rowSums(dnorm(draws, 0, 2.5, log = TRUE)),
      log_lik = -rowSums(scale(draws)^2) / 2
    )
    with_logs <- posterior::as_draws_df(cbind(draws, do.call(cbind, logs)))
    peer <- seconds(
      suppressWarnings(priorsense::powerscale_sensitivity(with_logs)), least = 1
    )
    compare_times(
      paste("the standard panel,", size, "variables"), "priorsense",
      if (size == 20) "1x" else "2,300 ms", peer, seconds(
        prior_sensitivity(draws, prior = panel_prior)
      )
    )
  }
  draws <- posterior::as_draws_matrix(draws)
  compare_times(
    "`dr_range()`, 1000 variables, 20 separations", "`summarise_draws()`", "2x",
    seconds(posterior::summarise_draws(draws), least = 1),
    seconds(dr_range(draws, 2^seq(-4, 5.5, by = 0.5)))
  )
}

for (run in chosen(list(tightness, concave_panel, real_panel, coverage, speed))) run()

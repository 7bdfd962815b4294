# Fits from rstanarm and brms: the diagnosis beside priorsense's, and reweighted means beside real
# refits. `Rscript bench/fits.R 1 2` leaves out brms, which compiles a model for each refit.

source("bench/common.R")
source("tools/fit-models.R")
quietly <- function(expr) suppressWarnings(suppressMessages(expr))

# Each has what `prior_sensitivity()` gives, and draws with `lprior` and `log_lik` for priorsense.
regression_case <- function(formula, data, family, location, scale) {
  fit <- rstanarm::stan_glm(
    formula, family, data, prior = rstanarm::normal(location, scale), prior_intercept = NULL,
    prior_aux = NULL, refresh = 0, seed = 1
  )
  draws <- as.matrix(fit)
  slopes <- draws[, names(coef(fit))[-1], drop = FALSE]
  list(ours = prior_sensitivity(fit), draws = cbind(
    draws, lprior = rowSums(dnorm(slopes, location, scale, log = TRUE)),
    log_lik = rowSums(rstanarm::log_lik(fit))
  ))
}

# Rubin's (1981) coaching data, with mu ~ N(0, 5) and tau ~ half-Cauchy(0, 5), drawn exactly.
schools_case <- function(size = 4000) {
  y <- c(28, 8, -3, 7, -1, 1, 18, 12)
  error <- c(15, 10, 16, 11, 9, 11, 10, 18)
  tau <- 5 * tan(pi / 2 * ppoints(20000))
  precisions <- 1 / outer(tau^2, error^2, "+")
  total <- rowSums(precisions) + 1 / 25
  centre <- drop(precisions %*% y) / total
  logs <- rowSums(log(precisions)) - log(total) - drop(precisions %*% y^2) + centre^2 * total
  at <- sample(length(tau), size, TRUE, exp((logs - max(logs)) / 2))
  tau <- tau[at]
  mu <- rnorm(size, centre[at], 1 / sqrt(total[at]))
  precision <- outer(1 / tau^2, 1 / error^2, "+")
  theta <- outer(mu / tau^2, y / error^2, "+") / precision + rnorm(8 * size) / sqrt(precision)
  draws <- cbind(mu, tau, `colnames<-`(theta, paste0("theta[", 1:8, "]")))
  log_lik <- colSums(dnorm(y, t(theta), error, log = TRUE))
  prior <- list(mu = dist_normal(0, 5), tau = dist_truncated(dist_cauchy(0, 5), 0))
  lprior <- dnorm(mu, 0, 5, log = TRUE) + dcauchy(tau, 0, 5, log = TRUE)
  list(
    ours = prior_sensitivity(draws, prior = prior, log_lik = log_lik),
    draws = cbind(draws, lprior, log_lik)
  )
}

compare_verdicts <- function() {
  twins <- cbind(mtcars, copy = mtcars$wt + rnorm(32, 0, 1e-3))
  cases <- quietly(list(
    conflict = regression_case(mpg ~ wt, mtcars, gaussian, 0, 1),
    unidentified = regression_case(mpg ~ wt + copy, twins, gaussian, 0, 10),
    `eight schools` = schools_case(),
    `linear, benign` = regression_case(mpg ~ wt + am, mtcars, gaussian, 0, 10),
    `logistic, benign` = regression_case(case ~ spontaneous + induced, infert, binomial, 0, 2.5)
  ))
  table_head("Case", "Variable", "Effects", "Diagnosis", "priorsense's numbers", "Its verdict")
  for (name in names(cases)) {
    ours <- cases[[name]]$ours$diagnosis
    peer <- priorsense::powerscale_sensitivity(posterior::as_draws_df(cases[[name]]$draws))
    peer <- as.data.frame(peer)[match(ours$variable, peer$variable), ]
    verdict <- ifelse(grepl("conflict", peer$diagnosis), "conflict", "weak data")
    verdict[peer$diagnosis == "-"] <- "none"
    for (i in seq_len(nrow(ours))) {
      table_row(
        name, ours$variable[i], sprintf("%.2f, %.2f", ours[i, 2], ours[i, 3]), ours$diagnosis[i],
        sprintf("%.3f, %.3f", peer$prior[i], peer$likelihood[i]), verdict[i]
      )
    }
  }
}

# The greatest gap between a reweighted mean and a refit's, in the original standard deviations.
compare_refits <- function(name, fit, alternative = NULL) {
  model <- bnprobust:::read_fit(fit, NULL)
  result <- prior_sensitivity(fit, alternative)
  settings <- list(host = bnprobust:::new_host(1), level = 0.95, mc_level = 0.95, panel = "all",
                   keep_draws = FALSE)
  laws <- bnprobust:::compare_fit(fit, alternative, NULL, settings)$alternatives
  for (each in names(laws)) {
    changed <- laws[[each]][bnprobust:::changed_priors(model$prior, laws[[each]])]
    arguments <- bnprobust:::update_arguments(fit, model, changed)
    if (is.null(arguments)) next
    refit <- quietly(bnprobust:::update_fit(fit, c(arguments, iter = 3000, warmup = 1000), each))
    rows <- tidy(result)[tidy(result)$alternative == each, ]
    means <- colMeans(as.matrix(refit))[rows$variable]
    gaps <- abs(rows$estimate - means) / result$baseline$std.error
    reliable <- summary(result)$reliable[summary(result)$alternative == each]
    table_row(name, each, reliable, sprintf("%.3f", c(max(abs(rows$shift)), max(gaps))))
  }
}

refits_head <- function() {
  table_head("Model", "Alternative", "Reliable", "Largest shift, sd", "Largest error, sd")
}

slopes_of <- function(...) lapply(c(...), function(sd) list(b = dist_normal(0, sd)))

rstanarm_refits <- function(models) {
  refits_head()
  harder <- list(
    linear = slopes_of(sd_4 = 4, sd_2 = 2, sd_1.5 = 1.5, sd_1 = 1),
    logistic = slopes_of(sd_1 = 1, sd_0.5 = 0.5, sd_0.3 = 0.3),
    flat = slopes_of(sd_2 = 2, sd_1 = 1),
    herds = c(slopes_of(sd_1 = 1, sd_0.5 = 0.5), list(gamma = list(sd = dist_gamma(4, 4)))),
    slopes = c(slopes_of(sd_5 = 5), list(lkj_1 = list(cor = "lkj(1)")))
  )
  for (name in names(harder)) {
    fit <- quietly(models[[name]](refresh = 0, seed = 1))
    compare_refits(name, fit)
    compare_refits(name, fit, harder[[name]])
  }
}

brms_refits <- function(models) {
  refits_head()
  fit <- function(name) quietly(models[[name]](refresh = 0, seed = 1))
  compare_refits("linear", fit("linear"), slopes_of(sd_2 = 2, sd_10 = 10))
  compare_refits("slopes", fit("slopes"), list(
    scales = list(sd = dist_normal(0, 15), sigma = dist_exponential(0.1)),
    lkj_6 = brms::set_prior("lkj(6)", "cor")
  ))
}

parts <- chosen(1:3)
if (1 %in% parts) compare_verdicts()
if (2 %in% parts) rstanarm_refits(rstanarm_models)
if (3 %in% parts) brms_refits(brms_models)

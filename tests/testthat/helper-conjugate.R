# A normal mean with unit variance, `n` observations that average `average`, and a normal prior.
normal_mean_posterior <- function(mean, sd, n, average = 1) {
  precision <- 1 / sd^2 + n
  c(mean = (mean / sd^2 + n * average) / precision, sd = precision^-0.5)
}

# A stationary autoregressive chain with that posterior as its law.
normal_chain <- function(posterior, size = 4000, correlation = 0) {
  shocks <- stats::rnorm(size) * c(1, rep(sqrt(1 - correlation^2), size - 1))
  cbind(mu = posterior[[1]] + posterior[[2]] * c(stats::filter(shocks, correlation, "recursive")))
}

normal_distance <- function(first, second) {
  tv_distance(dist_normal(first[[1]], first[[2]]), dist_normal(second[[1]], second[[2]]))
}

prior_on_mu <- function(...) {
  list(mu = dist_normal(...))
}

# A logistic regression with independent normal priors, sampled by the mcmc package.
logistic_draws <- function(formula, data, sd, size = 6000) {
  fit <- stats::glm(formula, stats::binomial, data)
  x <- stats::model.matrix(fit)
  log_posterior <- function(b) {
    sum(stats::plogis((2 * fit$y - 1) * x %*% b, log.p = TRUE)) - sum(b^2) / (2 * sd^2)
  }
  step <- 1.3 * t(chol(solve(solve(stats::vcov(fit)) + diag(ncol(x)) / sd^2)))
  chain <- function() {
    warm <- mcmc::metrop(log_posterior, double(ncol(x)), 500, scale = step)
    draws <- mcmc::metrop(warm, nbatch = size)$batch
    coda::mcmc(`colnames<-`(draws, paste0("b[", seq_len(ncol(x)), "]")))
  }
  coda::mcmc.list(chain(), chain())
}

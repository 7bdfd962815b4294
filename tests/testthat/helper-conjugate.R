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

# A 0/1 chain with the share `p` of ones, which come `stay` at a time on average.
sticky_chain <- function(p, stay, size = 4000) {
  runs <- 1 + stats::rgeom(size, c(p / (1 - p), 1) / stay)
  start <- as.double(stats::runif(1) < p)
  ends <- cumsum(if (start == 1) runs[-1] else runs)
  (start + findInterval(seq_len(size) - 1, ends)) %% 2
}

# Draws from N(1, 1), weighted to N(0, 1).
weighted_normal <- function(size = 4000) {
  mu <- stats::rnorm(size, 1)
  posterior::weight_draws(posterior::draws_matrix(mu = mu), -mu, log = TRUE)
}

# Independent normal coefficients under N(0, 2.5), and the true distance to each of the panel.
normal_coefficients <- function(means, sds, size = 4000) {
  data_precision <- 1 / sds^2 - 1 / 2.5^2
  after <- function(mean, sd) {
    precision <- data_precision + 1 / sd^2
    as.list(dist_normal((means / sds^2 + mean / sd^2) / precision, precision^-0.5))
  }
  draws <- matrix(stats::rnorm(size * length(sds), means, sds), size, byrow = TRUE)
  list(
    draws = `colnames<-`(draws, paste0("b[", seq_along(sds), "]")),
    truth = function() {
      mapply(
        function(mean, sd) tv_distance(after(0, 2.5), after(mean, sd)), c(0, 0, -2.5, 2.5),
        c(1.25, 5, 2.5, 2.5)
      )
    }
  )
}

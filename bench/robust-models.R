# Regressions of real data for robust.R. Each has its `prior`, and gives independent posterior
# draws.

# By resampling 200,000 draws from a t law about the mode, whose weights are nearly even.
posterior_sampler <- function(log_posterior, start) {
  mode <- optim(
    start, function(b) -log_posterior(rbind(b)), method = "BFGS", hessian = TRUE,
    control = list(maxit = 1000)
  )
  z <- matrix(rnorm(2e5 * length(start)), 2e5) / sqrt(rchisq(2e5, 10) / 10)
  proposed <- t(mode$par + backsolve(chol(mode$hessian), t(z)))
  pieces <- split(seq_len(2e5), rep(1:20, each = 1e4))
  logs <- unlist(
    lapply(pieces, function(rows) log_posterior(proposed[rows, ])), use.names = FALSE
  ) +
    (10 + length(start)) / 2 * log1p(rowSums(z^2) / 10)
  function(size) proposed[sample(2e5, size, TRUE, exp(logs - max(logs))), ]
}

logistic_model <- function(formula, data) {
  fit <- glm(formula, binomial, data)
  x <- model.matrix(fit)
  signed <- (2 * fit$y - 1) * x
  sampler <- posterior_sampler(function(b) {
    rowSums(plogis(tcrossprod(b, signed), log.p = TRUE)) - rowSums(b^2) / (2 * 2.5^2)
  }, coef(fit))
  list(prior = list(b = dist_normal(0, 2.5)), draws = function(size) {
    `colnames<-`(sampler(size), paste0("b[", seq_len(ncol(x)), "]"))
  })
}

linear_model <- function(formula, data) {
  fit <- lm(formula, data)
  x <- model.matrix(fit)
  last <- ncol(x) + 1
  sampler <- posterior_sampler(function(p) {
    b <- p[, -last, drop = FALSE]
    squares <- colSums((c(fit$model[[1]]) - tcrossprod(x, b))^2)
    (1 - nrow(x)) * p[, last] - squares / 2 / exp(2 * p[, last]) - exp(p[, last]) -
      rowSums(b^2) / (2 * 2.5^2)
  }, c(coef(fit), log(sigma(fit))))
  list(prior = list(b = dist_normal(0, 2.5), sigma = dist_exponential(1)), draws = function(size) {
    p <- sampler(size)
    p[, last] <- exp(p[, last])
    `colnames<-`(p, c(paste0("b[", seq_len(ncol(x)), "]"), "sigma"))
  })
}

standardised <- function(data, columns) replace(data, columns, lapply(data[columns], scale))

real_models <- list(
  `birthwt, logistic` = function() {
    logistic_model(low ~ age + lwt + smoke + ht + ui, standardised(MASS::birthwt, c("age", "lwt")))
  },
  `Pima, logistic` = function() logistic_model(type ~ ., standardised(MASS::Pima.te, 1:7)),
  `Pima, not centred` = function() logistic_model(type ~ I(glu / 30) + I(bmi / 7), MASS::Pima.te),
  `infert, logistic` = function() logistic_model(case ~ spontaneous + induced + parity, infert),
  `swiss, linear` = function() linear_model(Fertility ~ ., standardised(swiss, 1:6))
)

# From 200,000 further draws, under the `priors` that a result lists.
true_distances <- function(model, priors) {
  draws <- model$draws(2e5)
  log_prior <- function(name) {
    rows <- priors[priors$alternative == name, ]
    Reduce(`+`, Map(function(variable, text) {
      p <- as.double(strsplit(gsub(".*[(]|[)]", "", text), ",")[[1]])
      (if (startsWith(text, "gamma")) dgamma else dnorm)(draws[, variable], p[1], p[2], log = TRUE)
    }, rows$variable, rows$prior))
  }
  vapply(unique(priors$alternative)[-1], function(name) {
    ratio <- exp(log_prior(name) - log_prior("original"))
    mean(abs(ratio / mean(ratio) - 1)) / 2
  }, double(1))
}

# A small, valid call of every export, as its arguments. `numbers` names those that take a vector of
# numbers; they hold whole numbers wherever they may, so that every type can stand for them.
export_calls <- function() {
  x <- c(3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 12, 7)
  rows <- data.frame(y = x, z = rev(x), g = c("a", "b"))
  post <- dp_posterior(x, dp_prior(2, dist_exponential(0.2)))
  fit <- quick_mixture(x)
  call <- function(.numbers, ...) list(numbers = .numbers, arguments = list(...))
  f <- dist_normal(0, 1)
  g <- dist_cauchy(1, 2)
  list(
    rdirichlet = call("alpha", n = 3, alpha = c(1, 2, 5)),
    ddirichlet = call(c("x", "alpha"), x = c(0, 1, 0), alpha = c(1, 2, 1)),
    dp_prior = call(NULL, concentration = 2, base = f),
    dp_posterior = call(c("x", "counts"), x = x, prior = post, counts = rev(x)),
    dp_cdf = call("q", object = post, q = c(2, 5)),
    dp_survival = call("times", object = post, times = c(2, 5)),
    dp_mean = call(NULL, object = post),
    dp_variance = call(NULL, object = post, draws = 50),
    dp_quantile = call("probs", object = post, probs = c(0, 1)),
    dp_sample_measure = call(NULL, object = post, draws = 2),
    dp_sample_bins = call("breaks", object = post, breaks = c(2, 5), draws = 2),
    dp_sample_urn = call(NULL, object = post, size = 3),
    dp_draws = call("q", object = post, statistic = "cdf", draws = 20, q = c(2, 5)),
    dp_contrast = call(
      "tau", object = dp_posterior(y ~ g, rows), statistic = "rmst", draws = 20, tau = c(4, 8)
    ),
    dp_proportions = call(NULL, object = dp_posterior(rows$g)),
    dp_incidence = call(
      "times", object = dp_posterior(survival::Surv(x, factor(x %% 3))), times = c(2, 5), draws = 20
    ),
    dp_roc = call("fpr", object = dp_posterior(y ~ g, rows), fpr = c(0, 1), draws = 20),
    dp_bootstrap = call(NULL, model = stats::lm(y ~ z, rows), draws = 5),
    dp_tipping = call(NULL, object = post, statistic = "mean", above = 3),
    dp_lm = call("weights", formula = y ~ z, data = rows, weights = x, draws = 20),
    dp_glm = call(
      "weights", formula = y ~ z, family = "poisson", data = rows, weights = x, draws = 20
    ),
    dp_coxph = call(
      "weights", formula = survival::Surv(y) ~ z, data = rows, weights = x, draws = 20
    ),
    dp_rq = call("weights", formula = y ~ z, data = rows, weights = x, draws = 20),
    masses = call("p", p = x),
    log_density = call(
      c("lower", "upper"), fn = function(x) -sum(x^2), lower = c(0, 1), upper = c(4, 5)
    ),
    dr_separation = call("on", f = f, g = g, on = c(1, 3)),
    tv_distance = call(NULL, f = f, g = g),
    tv_certificate = call("on", f = f, g = g, on = c(0, 3)),
    tv_bound = call(
      c("separation", "local", "mass"), separation = c(3, 9), local = c(1, 2), mass = c(1, 0)
    ),
    prior_sensitivity = call("x", x = rep(x, 5), alternative = f, prior = g),
    dr_range = call(c("x", "separation"), x = x, separation = c(1, 3)),
    dr_breakdown = call("x", x = x, above = 0),
    dp_mixture = call("x", x = x, draws = 20, warmup = 5),
    dp_kernel_normal = call(c("mean", "scale"), mean = c(1, 2), scale = c(3, 4)),
    dp_kernel_poisson = call(NULL, shape = 2),
    dp_kernel_binomial = call("size", size = c(3, 4)),
    dp_kernel_categorical = call(NULL, shape = 2),
    dp_impute = call(NULL, fit = fit),
    dp_meta = call(c("estimate", "std.error"), estimate = x, std.error = x, draws = 20, warmup = 5),
    dp_clusters = call(NULL, fit = fit),
    dp_similarity = call(NULL, fit = fit, rows = 1:3),
    dp_n_clusters = call(NULL, n = 10, concentration = 1),
    dp_concentration = call("clusters", n = 10, clusters = c(2, 5)),
    predict.dp_mixture = call("newdata", object = fit, newdata = c(2, 5))
  )
}

# The result or the refusal. Any other error, and any warning but the package's own, fails the test.
outcome <- function(name, arguments, ...) {
  changes <- list(...)
  arguments[names(changes)] <- changes
  tryCatch(
    withr::with_seed(
      1, suppressWarnings(do.call(name, arguments), classes = "bnprobust_convergence")
    ),
    bnprobust_error = identity
  )
}

is_refusal <- function(x) {
  inherits(x, "bnprobust_error")
}

# Every number that a result shows to its user.
shown_numbers <- function(result) {
  if (is_refusal(result)) {
    stop(result)
  }
  if (inherits(result, c("dp", "dp_glm", "dp_mixture", "prior_sensitivity")) &&
        !identical(result$counts, double())) {
    result <- tidy(result)
  }
  unname(
    rapply(list(unclass(result)), as.double, c("numeric", "integer", "matrix"), how = "unlist")
  )
}

# As haven reads a column of an SPSS file, without haven.
spss_column <- function(x, missing_codes) {
  class <- c("haven_labelled_spss", "haven_labelled", "vctrs_vctr", "double")
  structure(x, na_values = missing_codes, class = class)
}

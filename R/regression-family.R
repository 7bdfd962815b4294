# The families of dp_glm(): their variances and links, and the means that they allow.

family_variances <- c(
  gaussian = "constant", binomial = "binomial", quasibinomial = "binomial", poisson = "mean",
  quasipoisson = "mean", Gamma = "square"
)
general_links <- c("identity", "log", "inverse", "sqrt")
probability_links <- c("logit", "probit", "cloglog", "cauchit")

variance_of <- function(family) {
  unname(family_variances[family$family])
}

# As src/r_regression.h reads it.
deviance_of <- function(family) {
  list(variance = variance_of(family), link = family$link)
}

read_family <- function(family, call) {
  found <- if (rlang::is_string(family, names(family_variances))) {
    getExportedValue("stats", family)
  } else {
    family
  }
  if (is.function(found)) found <- tryCatch(found(), error = function(error) NULL)
  variance <- if (inherits(found, "family")) variance_of(found) else NA
  known <- !is.na(variance) &&
    found$link %in% c(general_links, if (variance == "binomial") probability_links)
  check_that(
    family, known, "`gaussian`, `binomial`, `poisson` or `Gamma`, with a usual link", "family", call
  )
  found
}

is_linear <- function(model) {
  identical(deviance_of(model$family), list(variance = "constant", link = "identity"))
}

# As in src/core/regression/loss.h.
has_wall <- function(family) {
  identical(deviance_of(family), list(variance = "binomial", link = "log"))
}

valid_means <- function(predictors, family) {
  cpp_valid_means(predictors, deviance_of(family))
}

# Limits of the linear predictor, as limits of the mean.
mean_limits <- function(limits, centre, family) {
  if (family$link == "inverse" && variance_of(family) == "constant") {
    # The mean may have either sign, and the link is monotone only on one side of 0.
    side <- ifelse(centre < 0, -1, 1)
    limits <- lapply(limits, function(limit) side * pmax(side * limit, 0))
  }
  means <- lapply(limits, valid_means, family)
  list(low = pmin(means$low, means$high), high = pmax(means$low, means$high))
}

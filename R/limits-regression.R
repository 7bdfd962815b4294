# Student's limits for a regression with no prior. src/core/limits/sandwich.h has their parts.

with_sandwich <- function(host, fit, anchor, data) {
  unit <- max(abs(cpp_range(anchor$residuals)), 1e-300)
  size <- length(anchor$kept)
  strata <- sandwich_strata(data$scheme)
  parts <- in_core(
    cpp_sandwich(
      host, data, size, anchor$information[data$order], anchor$residuals[data$order] / unit, strata
    ),
    host$call
  )
  # The mean of a single 0/1 outcome fixes its variance, so few degrees are lost in estimating it.
  binary <- deviance_codes(fit$family)[1] == 2 && !anyDuplicated(data$owners) &&
    all(data$y %in% 0:1) && is.null(strata)
  sandwich <- c(parts, list(
    root = anchor$root, centre = anchor$coefficients, unit = unit, degrees_kept = strata$kept,
    least_degrees = if (binary) sum(data$counts) - size else 1
  ))
  sandwich <- allow_for_ties(host, sandwich, fit$family, anchor, data)
  students <- contrast_students(host, sandwich, diag(size))
  source <- list(key = rlang::hash(sandwich[c("root", "covariance")]), sandwich = sandwich)
  allowances <- lapply(seq_len(size), function(j) {
    lineage <- new_lineage(source, students$centre[j], as.double(seq_len(size) == j))
    new_allowance("student", student = lapply(students, `[`, j), lineage = lineage)
  })
  fit$draws <- new_draws(draw_values(fit$draws), allowances)
  fit
}

# A group whose responses are all equal has residuals of 0, which do not show that it cannot vary.
allow_for_ties <- function(host, sandwich, family, anchor, data) {
  residuals <- anchor$residuals[data$order]
  information <- anchor$information[data$order]
  zero_one <- deviance_codes(family)[1] == 1 && is_binary(data$y)
  exact <- information > 0 & abs(residuals) <= 1e-10 * sandwich$unit
  if (!zero_one && sum(exact) < 2 && !any(exact & data$counts > 1)) {
    return(sandwich)
  }
  design <- t(data$design[seq_along(anchor$kept), , drop = FALSE])
  if (zero_one) {
    # Each row has at least the variance that two more events near it would show.
    leverage <- pmin(rowSums(design^2) * information, 1)
    fitted <- pmin(pmax(data$y - residuals, 0), 1)
    lacking <- pmax(0, 2 * leverage - fitted * (1 - fitted) / pmax(1 - leverage, 1e-7))
    unit <- max(sandwich$unit, 1)
    added <- crossprod(design * (information * sqrt(data$counts * lacking) / unit))
    sandwich$covariance <- sandwich$covariance * (sandwich$unit / unit)^2 + as.vector(added)
    sandwich$unit <- unit
  } else if (any(information > 0 & !exact)) {
    # With all the rows, the information is the identity.
    seen <- eigen(crossprod(design * sqrt(information * data$counts * !exact)), symmetric = TRUE)
    sandwich$blind <- c(sandwich$blind, seen$vectors[, seen$values < 1e-12])
  }
  sandwich
}

# The `centre`, `error` and `degrees` of each row of `x` times the coefficients.
contrast_students <- function(host, sandwich, x) {
  whitened <- solve_rows(host, sandwich$root, x, transposed = TRUE)
  spreads <- in_core(cpp_contrast_spreads(host, sandwich, whitened), host$call)
  list(
    centre = drop(x %*% sandwich$centre), error = sandwich$unit * spreads$error,
    degrees = pmax(spreads$degrees * (sandwich$degrees_kept %||% 1), sandwich$least_degrees)
  )
}

# Limits of the linear predictor, as limits of the mean.
mean_limits <- function(limits, centre, family) {
  if (family$link == "inverse" && deviance_codes(family)[1] == 1) {
    # The mean may have either sign, and the link is monotone only on one side of 0.
    side <- ifelse(centre < 0, -1, 1)
    limits <- lapply(limits, function(limit) side * pmax(side * limit, 0))
  }
  means <- lapply(limits, valid_means, family)
  list(low = pmin(means$low, means$high), high = pmax(means$low, means$high))
}

# Away from the data a predictor can leave the link's range. The mean then stays at its nearer end.
valid_means <- function(predictors, family) {
  variance <- deviance_codes(family)[1]
  if (family$link == "sqrt" || (variance != 1 && family$link %in% c("identity", "inverse"))) {
    predictors <- pmax(predictors, 0)
  }
  means <- if (family$link == "log") exp(predictors) else family$linkinv(predictors)
  if (variance == 2) pmin(means, 1) else means
}

# Student's limits for a regression with no prior. src/core/limits/sandwich.h has their parts.

with_sandwich <- function(host, fit, anchor, data) {
  unit <- max(abs(cpp_range(anchor$residuals)), 1e-300)
  size <- length(anchor$kept)
  parts <- in_core(
    cpp_sandwich(
      host, data, size, anchor$information[data$order], anchor$residuals[data$order] / unit
    ),
    host$call
  )
  # The mean of a single 0/1 outcome fixes its variance, so few degrees are lost in estimating it.
  binary <- deviance_codes(fit$family)[1] == 2 && !anyDuplicated(data$owners) &&
    all(data$y %in% 0:1)
  fit$sandwich <- c(parts, list(
    root = anchor$root, centre = anchor$coefficients, unit = unit,
    least_degrees = if (binary) sum(data$counts) - size else 1
  ))
  students <- contrast_students(host, fit$sandwich, diag(size))
  allowances <- lapply(seq_len(size), function(j) {
    new_allowance("student", student = lapply(students, `[`, j))
  })
  fit$draws <- new_draws(draw_values(fit$draws), allowances)
  fit
}

# The `centre`, `error` and `degrees` of each row of `x` times the coefficients.
contrast_students <- function(host, sandwich, x) {
  whitened <- solve_rows(host, sandwich$root, x, transposed = TRUE)
  spreads <- in_core(cpp_contrast_spreads(host, sandwich, whitened), host$call)
  list(
    centre = drop(x %*% sandwich$centre), error = sandwich$unit * spreads$error,
    degrees = pmax(spreads$degrees, sandwich$least_degrees)
  )
}

# Limits of the linear predictor, as limits of the mean.
mean_limits <- function(limits, centre, family) {
  if (family$link %in% c("inverse", "sqrt")) {
    # These links are monotone only on one side of 0.
    side <- ifelse(centre < 0, -1, 1)
    limits <- lapply(limits, function(limit) side * pmax(side * limit, 0))
  }
  means <- lapply(limits, if (family$link == "log") exp else family$linkinv)
  range <- list(c(-Inf, Inf), c(0, 1), c(0, Inf), c(0, Inf))[[deviance_codes(family)[1]]]
  list(
    low = pmax(pmin(means$low, means$high), range[1]),
    high = pmin(pmax(means$low, means$high), range[2])
  )
}

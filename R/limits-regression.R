# Student's limits for a regression with no prior. src/core/limits/sandwich.h has their parts.

#' @export
fit_sandwich.dp_glm <- function(model, host, problem, values) {
  data <- problem$data
  anchor <- problem$anchor
  sandwich <- new_sandwich(host, problem)
  # The mean of a single 0/1 outcome fixes its variance, so few degrees are lost in estimating it.
  binary <- variance_of(model$family) == "binomial" && !has_clusters(data) &&
    is_binary(data$y) && is.null(sandwich$degrees_kept)
  if (binary) sandwich$least_degrees <- count_units(data) - length(anchor$kept)
  if (is_census(sandwich)) sandwich else allow_for_ties(sandwich, model$family, anchor, data)
}

# The rows or clusters that have some weight.
count_units <- function(data) {
  used <- data$weights > 0
  sum(data$counts[used][!duplicated(data$owners[used])])
}

has_clusters <- function(data) {
  is.unsorted(data$owners, strictly = TRUE)
}

# The covariance is in squares of `unit`. It goes on to cover any `extras`, which have a column for
# each row.
new_sandwich <- function(host, problem, extras = NULL) {
  anchor <- problem$anchor
  unit <- if (is.null(anchor$scores)) largest_size(anchor$residuals) else 1
  strata <- sandwich_strata(problem$data$scheme)
  fitted <- list(
    design = anchor$centred %||% problem$data$design, information = anchor$information,
    residuals = anchor$residuals / unit, scores = anchor$scores
  )
  make <- function(strata) {
    size <- length(anchor$kept)
    in_core(cpp_sandwich(host, problem$data, fitted, size, strata, extras), host$call)
  }
  parts <- make(strata)
  if (!is.null(strata) && is.null(extras)) {
    plain <- make(sandwich_strata(problem$data$scheme, plain = TRUE))
    parts$linearised <- list(covariance = plain$covariance, unit = unit)
  }
  if (all(strata_of(problem$data$scheme)$fractions == 1)) {
    parts[c("census", "blind")] <- list(TRUE, double())
  }
  c(parts, list(
    root = anchor$root, centre = anchor$coefficients, unit = unit, degrees_kept = strata$kept,
    least_degrees = 1
  ))
}

# Nothing is then unseen, so no variance is lacking.
is_census <- function(sandwich) {
  isTRUE(sandwich[["census"]]) || any(vapply(sandwich$parts, is_census, logical(1)))
}

# One for each variable of `sandwich`.
student_allowances <- function(host, sandwich) {
  size <- length(sandwich$centre)
  students <- contrast_students(host, sandwich, diag(size))
  key <- rlang::hash(list(sandwich$root, sandwich$map, sandwich$covariance))
  source <- list(key = key, sandwich = sandwich)
  lapply(seq_len(size), function(j) {
    lineage <- new_lineage(source, students$centre[j], as.double(seq_len(size) == j))
    new_allowance("student", student = lapply(students, `[`, j), lineage = lineage)
  })
}

# NULL under a prior.
sandwich_of <- function(fit) {
  attr(fit$draws, "sources")[[1]]$sandwich
}

# A group whose responses are all equal has residuals of 0, which do not show that it cannot vary.
allow_for_ties <- function(sandwich, family, anchor, data) {
  residuals <- anchor$residuals
  information <- anchor$information
  zero_one <- variance_of(family) == "constant" && is_binary(data$y)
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

# The `centre`, `error` and `degrees` of each row of `x` times the variables of `sandwich`.
contrast_students <- function(host, sandwich, x) {
  spreads <- if (is_census(sandwich)) {
    list(error = double(nrow(x)), degrees = rep(Inf, nrow(x)))
  } else if (is.null(sandwich$parts)) {
    whitened_spreads(host, sandwich, solve_rows(host, sandwich$root, x, transposed = TRUE))
  } else {
    joint_spreads(host, sandwich, t(x %*% sandwich$map))
  }
  c(list(centre = drop(x %*% sandwich$centre)), spreads)
}

whitened_spreads <- function(host, sandwich, whitened) {
  spreads <- in_core(cpp_contrast_spreads(host, sandwich, whitened), host$call)
  degrees <- spreads$degrees * (sandwich$degrees_kept %||% 1)
  list(
    error = ifelse(degrees < (sandwich$fewest_degrees %||% 0), Inf, sandwich$unit * spreads$error),
    degrees = pmax(degrees, sandwich$least_degrees)
  )
}

# A joint sandwich is for variables that are not one set of coefficients. Its `map` takes them to
# the coordinates of its `covariance`. Each of its `parts` is a plain sandwich for some `columns` of
# those, which caps the degrees and shows what cannot be determined.
joint_spreads <- function(host, sandwich, mapped) {
  sizes <- column_sizes(mapped)
  mapped <- mapped / rep(sizes, each = nrow(mapped))
  variances <- colSums(mapped * (sandwich$covariance %*% mapped))
  known <- variances > 1e-14 * colSums(mapped^2 * diag(sandwich$covariance)) |
    sizes == least_size
  degrees <- rep(sandwich$most_degrees %||% Inf, ncol(mapped))
  for (part in sandwich$parts) {
    spreads <- whitened_spreads(host, part, mapped[part$columns, , drop = FALSE])
    known <- known & spreads$error < Inf
    degrees <- pmin(degrees, spreads$degrees)
  }
  list(error = ifelse(known, sizes * sqrt(abs(variances)), Inf), degrees = degrees)
}

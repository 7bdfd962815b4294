# What a survey changes in the sandwich of src/core/limits/sandwich.h, or NULL for another scheme.
# The correction for leverage has made up for one mean already, so with one stratum and no
# population size the sandwich is as it was. `kept` is the share of its degrees that the strata
# leave. The `plain` sandwich is the design's linearised variance.
sandwich_strata <- function(scheme, plain = FALSE) {
  if (is.null(scheme$stratum_ends)) {
    return(NULL)
  }
  strata <- unit_strata(scheme)
  used <- unique(row_units(scheme)[mean_weights(scheme) > 0])
  seen <- sums_by(scheme$counts[used], strata[used], length(scheme$sizes))
  centred <- 1 - 1 / pmax(scheme$sizes, 2)
  list(
    of_row = strata[row_units(scheme)], sizes = scheme$sizes, plain = plain,
    factors = (1 - scheme$fractions) / centred * if (plain) 1 else 1 - 1 / max(sum(seen), 2),
    kept = min(1, sum(seen * centred) / max(1, sum(seen) - 1))
  )
}

# The `centre` of a survey's coefficients, and a `map` and `covariance` whose product is their
# linearised variance. NULL for another fit. Its draws can halve the sample, which bends them away
# from both.
linearised_fit <- function(fit) {
  sandwich <- sandwich_of(fit)
  if (!is.null(sandwich$linearised)) {
    list(
      centre = sandwich$centre,
      covariance = matrix(sandwich$linearised$covariance, length(sandwich$centre)),
      map = sandwich$linearised$unit * invert_root(sandwich$root)
    )
  }
}

# The `estimate` and `std.error` of each row of `x` times the coefficients.
linearised_columns <- function(linearised, x) {
  mapped <- x %*% linearised$map
  sizes <- column_sizes(t(mapped))
  mapped <- mapped / sizes
  list(
    estimate = drop(x %*% linearised$centre),
    std.error = sizes * sqrt(pmax(rowSums(mapped * (mapped %*% linearised$covariance)), 0))
  )
}

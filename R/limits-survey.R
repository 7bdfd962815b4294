# What a survey changes in the sandwich of src/core/limits/sandwich.h, or NULL for another scheme.
# The correction for leverage has made up for one mean already, so with one stratum and no
# population size the sandwich is as it was. `kept` is the share of its degrees that the strata
# leave.
sandwich_strata <- function(scheme) {
  if (is.null(scheme$stratum_ends)) {
    return(NULL)
  }
  strata <- unit_strata(scheme)
  used <- unique(row_units(scheme)[mean_weights(scheme) > 0])
  seen <- sums_by(scheme$counts[used], strata[used], length(scheme$sizes))
  centred <- 1 - 1 / pmax(scheme$sizes, 2)
  list(
    of_row = strata[row_units(scheme)], sizes = scheme$sizes,
    factors = (1 - scheme$fractions) / centred * (1 - 1 / max(sum(seen), 2)),
    kept = min(1, sum(seen * centred) / max(1, sum(seen) - 1))
  )
}

# A scheme of random weights, as src/core/weights/scheme.h describes it. Where the core takes a
# scheme, plain counts are one too.

# Each of `counts`, `weights`, `cluster` and `strata` has a value for each row, in any order. The
# `survey` is from read_sampling().
new_scheme <- function(counts, weights = NULL, cluster = NULL, strata = NULL, survey = NULL,
                       call = NULL) {
  # Within a cluster, repeating a row scales its weight. A count of 0 has no gamma variate.
  if (!is.null(cluster) || any(counts == 0)) {
    weights <- (weights %||% 1) * if (is.null(cluster)) counts > 0 else counts
  }
  scales <- if (any(weights != 1)) as.double(weights)
  if (is.null(cluster) && is.null(survey)) {
    return(list(counts = counts, scales = scales))
  }
  units <- if (is.null(cluster)) seq_along(counts) else as.vector(vctrs::vec_group_id(cluster))
  if (!is.null(cluster)) counts <- rep(1, max(units))
  # Each thread holds the multipliers of 16 draws.
  check_size(16 * length(counts) * if (is.null(survey)) 2 else 8, call)
  if (is.null(survey)) {
    return(list(counts = counts, scales = scales, units = units - 1L))
  }
  strata <- strata[!duplicated(units)]
  # The units that have no rows here still take their share, as one more unit in their stratum.
  absent <- survey$sizes - sums_by(counts, strata, length(survey$sizes))
  present <- sort(unique(strata[counts > 0]))
  extra <- present[absent[present] > 0]
  strata <- match(c(strata, extra), present, nomatch = 1L)
  order <- order(strata)
  sizes <- survey$sizes[present]
  fractions <- survey$fractions[present]
  list(
    counts = c(counts, absent[extra])[order], scales = scales, units = order(order)[units] - 1L,
    stratum_ends = cumsum(tabulate(strata)), sizes = sizes, fractions = fractions,
    shapes = ifelse(fractions == 1, Inf, ((sizes - 1) / (1 - fractions) - 1) / sizes)
  )
}

# The scheme of a model frame from read_frame(), with its rows in the order `rows`.
frame_scheme <- function(frame, call, rows = seq_len(nrow(frame))) {
  counts <- read_counts(frame[["(counts)"]] %||% rep(1, nrow(frame)), nrow(frame), call)
  if (length(counts) > 0 && sum(counts) == 0) refuse_zero_counts(call)
  scheme <- new_scheme(
    counts[rows], frame_weights(frame, call)[rows], frame[["(cluster)"]][rows],
    frame[["(strata)"]][rows], attr(frame, "survey"), call
  )
  if (length(counts) > 0 && !any(mean_weights(scheme) > 0)) refuse_zero_weights(call)
  scheme
}

refuse_zero_weights <- function(call) {
  refuse("{.arg weights} must have a positive weight, but all are 0.", call)
}

# The multipliers of some `rows` alone, with explicit units and no scales. Their law is as it was.
scheme_of_rows <- function(scheme, rows) {
  units <- if (is.null(scheme$units)) rows else scheme$units[rows] + 1L
  used <- sort(unique(units))
  own <- list(counts = scheme$counts[used], units = seq_along(used) - 1L)
  if (!is.null(scheme$stratum_ends)) {
    strata <- findInterval(used - 1L, scheme$stratum_ends) + 1L
    own <- new_scheme(own$counts, strata = strata, survey = strata_of(scheme))
  }
  own$units <- own$units[match(units, used)]
  own
}

# The unit of each row, from 1.
row_units <- function(scheme) {
  if (is.null(scheme$units)) seq_along(scheme$counts) else scheme$units + 1L
}

# The stratum of each unit. Without a survey there is one.
unit_strata <- function(scheme) {
  ends <- scheme$stratum_ends %||% length(scheme$counts)
  rep(seq_along(ends), diff(c(0L, ends)))
}

# The expected weight of each row.
mean_weights <- function(scheme) {
  scheme$counts[row_units(scheme)] * (scheme$scales %||% 1)
}

# A scheme whose weights are the sums of those of its `rows`, each of which goes `into` one of
# `size`.
pool_rows <- function(scheme, into, size, rows = seq_along(into)) {
  rows <- rows[order(into)]
  scheme$scales <- scheme$scales[rows]
  scheme$units <- scheme$units[rows]
  scheme$pool_ends <- cumsum(tabulate(into, size))
  scheme
}

# A scheme with explicit units, whose multipliers stay at their means.
fixed_scheme <- function(scheme) {
  replace(scheme, c("stratum_ends", "shapes"), list(length(scheme$counts), Inf))
}

# The size and sampling fraction of each stratum.
strata_of <- function(scheme) {
  list(sizes = scheme$sizes %||% sum(scheme$counts), fractions = scheme$fractions %||% 0)
}

# The design's variance of a total, given what each unit adds to it. A unit may have a count.
design_variance <- function(scheme, added) {
  strata <- strata_of(scheme)
  of_unit <- unit_strata(scheme)
  means <- sums_by(scheme$counts * added, of_unit, length(strata$sizes)) / strata$sizes
  factors <- (1 - strata$fractions) * strata$sizes / pmax(strata$sizes - 1, 1)
  sum(factors[of_unit] * scheme$counts * (added - means[of_unit])^2)
}

# The weights that the core's consumers of `key` meet, with a column for each draw from `first`.
scheme_weights <- function(host, scheme, key, draws, first = 1L) {
  in_core(cpp_scheme_weights(host, key, scheme, first, draws), host$call)
}

# The sum of `values` for each `index` from 1 to `size`. A missing index is left out.
sums_by <- function(values, index, size) {
  cpp_sums_by(as.double(values), as.integer(index), size)
}

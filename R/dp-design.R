# A process whose rows have weights, clusters or strata. Its `counts` are then the weights, scaled
# to Kish's effective size, which is what a prior's concentration and one more observation stand
# beside. Its `design` has:
#   scheme        from new_scheme(), on that scale
#   cell, entry   for each row of the scheme: its place among c(event_table(), censored), and any
#                 place in `entered`
#   shared        the same rows among all the units, where other groups may share those
#   spread        from scheme_spread()
#   description   for print()

has_design <- function(object) {
  !is.null(object$design)
}

frame_has_design <- function(frame) {
  any(c("(weights)", "(cluster)", "(strata)") %in% names(frame))
}

# What a process has that few consumers can take, in words, or NULL.
special_feature <- function(object) {
  if (has_design(object)) "weights, clusters or strata" else special_times(object)
}

# `feature` is from special_feature().
check_lacks <- function(feature, what, call, advice = NULL) {
  if (!is.null(feature)) {
    refuse(c("{what} must have data without {feature}.", i = advice), call)
  }
}

# `weights` are the expected ones of all the rows of `scheme`, and `rows` those of this process.
design_process <- function(host, y, prior, scheme, weights, counts, rows) {
  check_dp(prior, allow_empty = TRUE, call = host$call)
  if (observed_count(prior) > 0) {
    refuse(c(
      "With weights, clusters or strata, {.arg prior} must have no data of its own.",
      i = "To borrow from earlier data, give them as the base of {.fn dp_prior}."
    ), host$call)
  }
  y <- slice_rows(y, rows)
  object <- update_dp(host, y, prior, NULL, FALSE)
  counts <- counts[rows]
  weights <- weights[rows] / max(weights[rows])
  size <- max(ceiling(sum(weights)^2 / sum(weights^2 / counts) - 1e-6), min(length(rows), 2))
  # Rounding must not leave the total below that whole number.
  weights <- weights * (size * (1 + 1e-12) / sum(weights))
  own <- scheme_of_rows(scheme, rows)
  own$scales <- weights / own$counts[row_units(own)]
  places <- row_places(object, y, host$call)
  # Rows that differ in nothing are drawn as one.
  same <- vctrs::vec_group_id(vctrs::new_data_frame(c(places, own["units"])))
  first <- !duplicated(same)
  object <- with_weighted_counts(object, places, weights)
  object$design <- c(lapply(places, `[`, first), list(
    scheme = replace(own, c("units", "scales"), list(
      own$units[first], sums_by(own$scales, same, sum(first))
    )),
    description = describe_scheme(own, counts, size), spread = scheme_spread(own, counts)
  ))
  if (length(rows) < length(scheme$units)) {
    object$design$shared <- replace(scheme, c("units", "scales"), list(
      scheme$units[rows[first]], object$design$scheme$scales
    ))
  }
  object
}

row_places <- function(object, y, call) {
  if (inherits(y, "Surv")) {
    return(time_places(object, read_times(y, NULL, FALSE, object$units, call)))
  }
  values <- if (is.factor(y)) y else as_atoms(y, "x", call, object$units)
  list(cell = vctrs::vec_match(values, object$atoms))
}

with_weighted_counts <- function(object, places, weights) {
  events <- length(event_table(object, FALSE)$count)
  totals <- sums_by(weights, places$cell, events + length(object$censored$counts))
  if (is.null(object$causes)) {
    object$counts <- totals[seq_len(events)]
  } else {
    object$causes[] <- totals[seq_len(events)]
    object$counts <- rowSums(object$causes)
  }
  if (!is.null(object$censored)) object$censored$counts <- totals[seq_along(totals) > events]
  if (!is.null(places$entry)) {
    object$entered$counts <- sums_by(weights, places$entry, length(object$entered$counts))
  }
  object
}

describe_scheme <- function(scheme, counts, size) {
  units <- unique(row_units(scheme))
  strata <- length(unique(unit_strata(scheme)[units]))
  detail <- paste0(
    if (!is.null(scheme$stratum_ends)) " of a survey",
    if (sum(scheme$counts[units]) < sum(counts)) {
      paste(" in", format_count(length(units)), if (length(units) == 1) "cluster" else "clusters")
    },
    if (strata > 1) paste(" in", format_count(strata), "strata"),
    if (size < sum(counts)) paste0(", weighted (effective size ", format_count(size), ")")
  )
  list(observations = sum(counts), detail = detail)
}

# The scheme with a weight for each atom, for data without censoring.
atom_scheme <- function(object) {
  if (!has_design(object)) {
    return(object$counts)
  }
  pool_rows(object$design$scheme, row_atoms(object), length(object$counts))
}

# The atom of each row of a design.
row_atoms <- function(object) {
  (object$design$cell - 1L) %% length(object$counts) + 1L
}

# Groups that share their units must meet the same multipliers in each draw.
with_shared_units <- function(object) {
  shared <- which(vapply(object$processes, function(one) !is.null(one$design$shared), NA))
  key <- if (length(shared) > 0) key_of(object)
  object$processes[shared] <- lapply(object$processes[shared], function(process) {
    process$design$scheme <- c(process$design$shared, list(key = key))
    process
  })
  object
}

# Every draw of the result has the weights as they were given.
with_fixed_weights <- function(object) {
  change_processes(object, function(process, label) {
    if (has_design(process)) {
      process$design$scheme <- fixed_scheme(process$design$scheme)
      process$design$shared <- NULL
      process$design$fixed <- TRUE
    }
    process
  })
}

# From a `Surv` object to a process. It keeps its events as atoms, and its censoring times in
# `censored`. With delayed entry, `entered` has the times of entry. With competing risks, `causes`
# has a row for each atom and a column of counts for each cause.

special_times <- function(object) {
  if (!is.null(object$causes)) "competing risks" else if (!is.null(object$entered)) "delayed entry"
}

# Each row's `exit`, any `entry`, and `status`, which is 0 or the number of one of the `causes`.
read_times <- function(x, counts, drop_missing, units, call) {
  type <- attr(x, "type")
  if (!rlang::is_string(type, c("right", "counting", "mright", "mcounting"))) {
    refuse("{.arg x} must be right-censored, not of type {.val {type}}.", call)
  }
  data <- read_observations(matrix(unclass(x), nrow(x)), counts, drop_missing, NULL, call)
  last <- ncol(data$atoms)
  check_not_bits(data$atoms[, -last], "`x`", call)
  counts <- data$counts %||% rep(1, nrow(data$atoms))
  if (sum(counts) == 0) refuse_zero_counts(call)
  times <- function(j) convert_units(data$atoms[, j], units_of(x), units, "`x`", call)
  list(
    entry = if (last == 3) times(1), exit = times(last - 1), status = data$atoms[, last],
    counts = counts, causes = if (startsWith(type, "m")) attr(x, "states")
  )
}

update_censored <- function(host, x, prior, counts, drop_missing, units) {
  call <- host$call
  rows <- read_times(x, counts, drop_missing, units, call)
  check_times_suit(prior, rows$causes, call)
  seen <- event_table(prior)
  exits <- c(seen$time, tally_values(prior$censored), rows$exit)
  status <- c(seen$cause, 0 * prior$censored$counts, rows$status)
  counts <- c(seen$count, prior$censored$counts, rows$counts)
  times <- merge_near_times(c(exits, tally_values(prior$entered), rows$entry))
  entries <- times[-seq_along(exits)]
  exits <- times[seq_along(exits)]
  if (any(utils::tail(entries, length(rows$entry)) == utils::tail(exits, length(rows$entry)))) {
    refuse("Each row of {.arg x} must end after it starts, by more than rounding.", call)
  }
  events <- tally_atoms(host, exits, counts * (status > 0))
  object <- new_dp(
    prior$concentration, prior$base, if (length(events$counts) > 0) events$atoms, events$counts,
    units, tally_atoms(host, exits, counts * (status == 0))
  )
  if (length(entries) > 0) {
    counted <- c(prior$entered$counts, if (!is.null(rows$entry)) rows$counts)
    object$entered <- tally_atoms(host, entries, counted)
  }
  if (!is.null(rows$causes)) {
    size <- length(events$counts)
    cell <- ifelse(status > 0, (status - 1) * size + match(exits, events$atoms), NA)
    object$causes <- matrix(
      sums_by(counts, cell, size * length(rows$causes)), size, length(rows$causes),
      dimnames = list(NULL, rows$causes)
    )
  }
  object
}

check_times_suit <- function(prior, causes, call) {
  if (!has_exact_estimates(prior)) {
    refuse(
      "For censored data {.arg prior} must be univariate, with a distribution as its base.", call
    )
  }
  if (!is.null(causes) && !has_no_prior(prior)) {
    refuse(c(
      "With competing risks {.arg prior} must have concentration 0, not {prior$concentration}.",
      i = "A base says when events come, and not of which cause."
    ), call)
  }
  known <- colnames(prior$causes)
  if (observed_count(prior) > 0 && !identical(causes, known)) {
    refuse(
      "{.arg x} must have the causes of {.arg prior} ({list_some(known %||% 'none')}), not
       ({list_some(causes %||% 'none')}).",
      call
    )
  }
}

# Whether an event comes before a censoring must not hang on rounding. The tolerance is the relative
# one of survfit(), and a run of near times takes the first.
merge_near_times <- function(times) {
  distinct <- sort(unique(times))
  apart <- c(TRUE, diff(distinct) > sqrt(.Machine$double.eps) * mean(abs(distinct)))
  if (all(apart)) times else distinct[apart][cumsum(apart)][match(times, distinct)]
}

# The `count` of each `cause` at each `time` of an event, one cause after another.
event_table <- function(object, timed = TRUE) {
  causes <- object$causes %||% cbind(object$counts)
  list(
    time = if (timed) rep(tally_values(object), ncol(causes)), count = as.vector(causes),
    cause = as.vector(col(causes))
  )
}

# As `cell` and `entry` in dp-design.R, for `rows` from read_times().
time_places <- function(object, rows) {
  size <- length(object$counts)
  cell <- ifelse(
    rows$status > 0, (rows$status - 1) * size + findInterval(rows$exit, tally_values(object)),
    length(object$causes %||% object$counts) + findInterval(rows$exit, object$censored$atoms)
  )
  places <- list(cell = as.integer(cell))
  if (!is.null(rows$entry)) places$entry <- findInterval(rows$entry, object$entered$atoms)
  places
}

# The time that the curve is conditional on reaching, or -Inf if some rows have no entry.
first_entry <- function(object) {
  entered <- object$entered
  everyone <- !is.null(entered) && sum(entered$counts) >= observed_count(object) * (1 - 1e-13)
  if (everyone) entered$atoms[1] else -Inf
}

# A curve starts at the first entry, so only those who enter later are missing from those at risk.
late_entries <- function(object) {
  if (first_entry(object) > -Inf) lapply(object$entered, `[`, -1) else object$entered
}

# The times at which more enter than are censored. A row that is split in time does both.
growth_times <- function(object) {
  late <- late_entries(object)
  left <- c(object$censored$counts, 0)[match(late$atoms, object$censored$atoms)] %|% 0
  as.double(late$atoms[late$counts - left > 1e-13 * observed_count(object)])
}

# What the data of delayed entry leave open, for a curve that is read up to `reach`.
entry_note <- function(object, reach = Inf) {
  if (is.null(object$entered) || !has_no_prior(object)) {
    return(NULL)
  }
  starts <- late_entries(object)$atoms
  empty <- setdiff(starts[starts < reach & at_risk(object, starts) == 0], tally_values(object))
  c(
    if (first_entry(object) > 0) {
      paste0("The curve is that of those who reach time ", number_labels(first_entry(object)), ".")
    },
    if (length(empty) > 0) {
      paste0(
        "Nobody is at risk just before time ", list_some(number_labels(empty)),
        ", so the curve cannot fall there."
      )
    }
  )
}

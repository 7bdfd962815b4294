# Common random numbers. The draws of a process that has a `common_key` give each observation the
# same weight under every prior, so a difference between two priors' draws is not noise.

# `objects` is a list of posteriors of the same data.
with_common_keys <- function(objects) {
  keys <- replicate(length(objects[[1]]$processes) + 1, new_key(), simplify = FALSE)
  lapply(objects, function(object) {
    for (k in seq_along(object$processes)) object$processes[[k]]$common_key <- keys[[k + 1]]
    object$common_key <- keys[[1]]
    object
  })
}

key_of <- function(object) {
  object$common_key %||% new_key()
}

# Whether its curve must be drawn from weights, since the faster samplers have none.
needs_weights <- function(object) {
  (!is.null(object$common_key) || has_design(object)) && has_exact_estimates(object) &&
    observed_count(object) > 0
}

# The same data under the concentration and base of `prior`.
with_prior <- function(object, prior) {
  object$concentration <- prior$concentration
  object["base"] <- list(if (prior$concentration > 0) prior$base)
  object
}

# The cells from which to draw a curve: see hazard_cells(). Without `cuts` it is drawn to its end.
cells_to_draw <- function(object, cuts, fine, call) {
  (if (needs_weights(object)) weighted_cells else hazard_cells)(object, cuts, fine, call)
}

# Up to the last observation the cells are `entries`, as in src/core/dp/hazards.h. A process marked
# `envelope` has one point as its base, and stands for every base from that point upwards.
weighted_cells <- function(object, cuts, fine, call) {
  # The envelope's point must be where it is, and not at the end of its cell.
  fine <- fine || isTRUE(object$envelope)
  reach <- if (length(cuts) > 0) max(cuts) else Inf
  seen <- list(events = tally_values(object), censored = tally_values(object$censored))
  last <- max(unlist(seen, use.names = FALSE))
  # A count of 0 makes the base end a cell there.
  prior <- with_earlier_data(
    new_dp(object$concentration, object$base, censored = list(atoms = last, counts = 0))
  )
  cells <- hazard_cells(prior, c(cuts, if (!fine) seen$censored), fine, call)
  left <- lapply(prior$censored, `[`, prior$censored$counts > 0)
  early <- cells$end <= last
  guess <- list(
    time = c(cells$position[early], just_after(left$atoms[left$atoms < last]), just_after(last)),
    shape = c(
      cells$inside[early], left$counts[left$atoms < last],
      sum(cells$inside[!early], left$counts[left$atoms >= last])
    )
  )
  guess$event <- as.integer(seq_along(guess$time) <= sum(early))
  entries <- as_entries(observed_entries(object, reach), up_to_reach(guess, reach))
  entries$envelope <- isTRUE(object$envelope)
  check_size(64 * length(entries$weights), call)
  latest <- max(-Inf, seen$censored, left$atoms)
  tail <- lapply(cells[!names(cells) %in% c("horizon", "law")], `[`, !early & reach > last)
  c(tail[c("inside", "beyond", "position")], list(
    end = c(entries$positions, tail$end), start = c(entries$positions, tail$start),
    from_base = c(logical(length(entries$positions)), tail$from_base), law = cells$law,
    horizon = if (max(-Inf, seen$events, cells$end) > latest) Inf else latest, entries = entries,
    key = object$common_key
  ))
}

# One censored at a time is still at risk for the events at that time.
just_after <- function(times) {
  times + pmax(abs(times) * .Machine$double.eps, .Machine$double.xmin)
}

# The observations as entries, with the `scheme` of their weights. An `event` is the number of its
# cause, 0 for censoring and -1 for joining those at risk.
observed_entries <- function(object, reach) {
  events <- event_table(object)
  parts <- list(object$censored, object$entered)
  data <- list(
    time = c(events$time, just_after(as.double(unlist(lapply(parts, tally_values))))),
    shape = c(events$count, object$censored$counts, object$entered$counts),
    event = c(events$cause, rep(0:-1, lengths(lapply(parts, `[[`, "counts"))))
  )
  if (!is.null(object$entered)) reach <- Inf
  entries <- up_to_reach(data, reach)
  design <- object$design
  if (is.null(design)) {
    return(c(entries, list(scheme = entries$shape)))
  }
  kept <- data$time <= reach & data$shape > 0
  place <- ifelse(kept, cumsum(kept), sum(kept) + 1L)
  into <- place[c(design$cell, design$entry + sum(data$event >= 0))]
  rows <- rep_len(seq_along(design$cell), length(into))
  c(entries, list(scheme = pool_rows(design$scheme, into, length(entries$time), rows)))
}

# What lies past `reach` matters only by its total, so it becomes one entry.
up_to_reach <- function(part, reach) {
  kept <- part$time <= reach & part$shape > 0
  rest <- sum(part$shape[!kept])
  lumped <- list(time = just_after(reach), shape = rest, event = 0L)
  Map(function(own, more) c(own[kept], if (rest > 0) more), part, lumped)
}

# The prior comes first among equal times.
as_entries <- function(data, guess) {
  both <- Map(c, guess, data[names(guess)])
  order <- order(both$time)
  weights <- c(length(data$time) + seq_along(guess$time), seq_along(data$time)) - 1L
  list(
    scheme = data$scheme, shapes = guess$shape, weights = weights[order],
    events = pmin(both$event[order], 1L), causes = both$event[order], positions = both$time[order]
  )
}

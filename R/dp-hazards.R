# The cells on which censored data have independent beta hazards.

# Cells (previous end, end] that end at every time of censoring or entry and at each of `cuts`, with
# the shapes of their hazards. If `fine`, each event is a cell, and the base is cut into narrow
# pieces. Nothing is known past `horizon`.
hazard_cells <- function(object, cuts, fine, call) {
  object <- with_earlier_data(object)
  censored <- object$censored %||% list(atoms = double(), counts = double())
  object$censored <- NULL
  process <- process_of(object, call)
  law <- process$law
  pieces <- if (fine && !is.null(law)) {
    spaced <- unlist(lapply(cuts[is.finite(cuts)], function(cut) cut * 1:256 / 256))
    tails <- 2^-seq(9, 40, by = 0.25)
    c(
      cpp_law_quantiles(law, c(1:511 / 512, tails)), cpp_law_quantiles(law, tails, FALSE), spaced,
      beyond_data(process, censored)
    )
  }
  entered <- object$entered %||% list(atoms = double(), counts = double())
  ends <- sort(unique(c(
    censored$atoms, entered$atoms, cuts, if (fine) as.vector(process$values), pieces, Inf
  )))
  up_to <- function(tally, at) c(0, cumsum(tally[[2]]))[findInterval(at, tally[[1]]) + 1]
  events <- diff(c(0, up_to(process[c("values", "counts")], ends)))
  guess <- if (is.null(law)) {
    0 * events
  } else {
    process$concentration * cpp_law_cell_masses(law, ends[-length(ends)])
  }
  later <- function(mass) c(rev(cumsum(rev(mass)))[-1], 0)
  # Those censored at a cell's end outlive it, and those who enter there were not in it.
  from_end <- function(tally) {
    later(diff(c(0, up_to(tally, ends)))) + tally$counts[match(ends, tally$atoms)] %|% 0
  }
  waiting <- pmax(later(events) + from_end(censored) - from_end(entered), 0)
  cells <- list(
    end = ends, start = c(-Inf, ends[-length(ends)]), inside = events + guess,
    beyond = later(guess) + waiting, position = ends, from_base = logical(length(ends))
  )
  if (fine && !is.null(law)) {
    cells <- split_base(cells, events, guess, law)
  }
  cells <- lapply(cells, `[`, cells$inside > 0)
  cells$position[!is.finite(cells$position)] <- 0
  exhausted <- any(cells$beyond == 0)
  c(cells, list(horizon = if (exhausted) Inf else max(censored$atoms), law = law))
}

# The mass of those censored last lands on what the base has beyond them, however little that is.
beyond_data <- function(process, censored) {
  left <- cpp_law_tails(process$law, max(-Inf, censored$atoms), FALSE)
  cpp_law_quantiles(process$law, left * c(1:255 / 256, 2^-seq(8, 30, by = 0.25)), FALSE)
}

# Each cell becomes its piece of the base, at its mean, and then the events at its end.
split_base <- function(cells, events, guess, law) {
  within <- function(share) point_within(law, cells$start, cells$end, share)
  middle <- (within(0.5 - sqrt(1 / 12)) + within(0.5 + sqrt(1 / 12))) / 2
  list(
    end = rep(cells$end, each = 2), start = rep(cells$start, each = 2),
    inside = c(rbind(guess, events)),
    beyond = c(rbind(cells$beyond + events, cells$beyond)), position = c(rbind(middle, cells$end)),
    from_base = rep(c(TRUE, FALSE), length(events))
  )
}

# The cells `used` by the mean up to `tau`, and for it alone: see src/core/dp/merged_hazards.h.
merged_cells <- function(cells, used, tau) {
  parts <- lapply(cells[c("inside", "beyond", "position")], `[`, used)
  merged <- cpp_merge_hazards(parts, if (is.finite(tau)) tau else 0)
  c(merged, list(end = rep(-Inf, length(merged$inside)), horizon = cells$horizon))
}

# The base's quantile at a share of its mass in (start, end].
point_within <- function(law, start, end, share) {
  from_tail <- function(lower, rows) {
    first <- cpp_law_tails(law, start[rows], lower)
    mass <- cpp_law_tails(law, end[rows], lower) - first
    cpp_law_quantiles(law, first + rep_len(share, length(start))[rows] * mass, lower)
  }
  low <- cpp_law_tails(law, start) < 0.5
  x <- replace(replace(start, low, from_tail(TRUE, low)), !low, from_tail(FALSE, !low))
  pmin(pmax(x, start), end)
}

# The posterior mean and standard deviation of the survival past each number of cells.
expected_survival <- function(cells) {
  total <- cells$inside + cells$beyond
  mean <- cumprod(c(1, cells$beyond / total))
  excess <- ifelse(cells$beyond > 0, cells$inside / cells$beyond / (total + 1), 0)
  list(mean = mean, sd = mean * sqrt(expm1(cumsum(c(0, log1p(excess))))))
}

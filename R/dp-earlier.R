# Earlier data as the base of a prior. The base is then their posterior, whose observations and own
# prior all count at one discount.

is_earlier <- function(base) {
  inherits(base, "dp")
}

check_earlier <- function(base, call) {
  check_dp(base, allow_empty = TRUE, call = call)
  check_lacks(special_feature(base), "A `dp` as `base`", call)
  if (observed_count(base) == 0) {
    refuse("A {.cls dp} as {.arg base} must have data, but has none. Give its own base.", call)
  }
}

total_weight <- function(object) {
  object$concentration + observed_count(object)
}

# The posterior mean of the distribution, for earlier data without censoring.
earlier_law <- function(earlier, call) {
  process <- process_of(earlier, call)
  law <- finite_law(process$values, process$counts)
  if (!is.null(process$law)) {
    shares <- c(sum(process$counts), process$concentration) / total_weight(earlier)
    law <- mixture_law(list(law, process$law), shares)
  }
  c(law, list(arg = "base"))
}

# `n` observations from the posterior mean of the distribution.
draw_earlier <- function(host, earlier, n) {
  size <- length(earlier$counts)
  rows <- sample.int(size + 1L, n, replace = TRUE, c(earlier$counts, earlier$concentration))
  fresh <- which(rows > size)
  rows[fresh] <- size + seq_along(fresh)
  vctrs::vec_slice(atom_pool(host, earlier, length(fresh)), rows)
}

# The same process of one column, with any earlier data among its own at fractional counts. Those
# censored stay so: a curve that stops above 0 says nothing of the hazard from there on.
with_earlier_data <- function(object) {
  if (!is_earlier(object$base) || !has_exact_estimates(object)) {
    return(object)
  }
  earlier <- with_earlier_data(object$base)
  discount <- object$concentration / total_weight(earlier)
  pool <- function(own, more) {
    times <- c(tally_values(own), tally_values(more))
    counts <- c(own$counts, discount * more$counts, double())
    atoms <- sort(unique(times))
    list(atoms = atoms, counts = as.vector(rowsum(counts, match(times, atoms))))
  }
  events <- pool(object, earlier)
  new_dp(
    discount * earlier$concentration, earlier$base, events$atoms, events$counts, object$units,
    pool(object$censored, earlier$censored)
  )
}

# The distinct numbers of a process of one column, or of its `censored`.
tally_values <- function(tally) {
  as.vector(as_double_matrix(tally$atoms %||% double(), "object", NULL))
}

describe_earlier <- function(earlier) {
  paste0(
    "earlier data (", describe_data(earlier), ")", if (earlier$concentration > 0) " and their prior"
  )
}

# The allowance for a user's statistic, from how it changes without each distinct row.

most_rows_left_out <- 1000

statistic_allowances <- function(host, object, evaluate, drawn) {
  if (has_design(object)) {
    return(unit_allowances(host, object, evaluate, drawn))
  }
  counts <- object$counts
  if (length(counts) > most_rows_left_out) {
    reason <- paste("the data have over", most_rows_left_out, "distinct rows")
    return(rep(list(new_allowance("posterior", lost = reason)), ncol(drawn)))
  }
  values <- replicate_values(host, object, evaluate, drawn, length(counts), function(row) {
    counts - (seq_along(counts) == row)
  })
  allowances <- lapply(seq_len(ncol(drawn)), function(j) {
    jackknife_allowance(values[j, 1], values[j, -1], counts, drawn[, j])
  })
  changes <- values[, 1] - values[, -1, drop = FALSE]
  with_row_lineage(allowances, t(values[, 1] + (sum(counts) - 1) * changes), counts)
}

# Under a design, each variable has the `jackknife` error from leaving out each unit.
unit_allowances <- function(host, object, evaluate, drawn) {
  replicates <- unit_replicates(object)
  if (is.null(replicates)) {
    return(NULL)
  }
  factors <- replicates$factors
  values <- replicate_values(host, object, evaluate, drawn, length(factors), replicates$counts)
  errors <- sqrt(drop((values[, -1, drop = FALSE] - values[, 1])^2 %*% factors))
  lapply(errors, function(error) list(jackknife = if (is.finite(error)) error else Inf))
}

# A row for each variable: its value under the object's counts, and then under `counts_of(k)` for
# each k up to `size`. It is missing where the statistic fails.
replicate_values <- function(host, object, evaluate, drawn, size, counts_of) {
  withr::local_preserve_seed()
  # A statistic that uses random numbers meets the same ones each time.
  set.seed(1, "Mersenne-Twister", "Inversion", "Rejection")
  seed <- get(".Random.seed", globalenv())
  units <- attr(drawn, "units")
  value_at <- function(counts) {
    assign(".Random.seed", seed, globalenv())
    atoms <- if (all(counts > 0)) object$atoms else vctrs::vec_slice(object$atoms, counts > 0)
    value <- evaluate(atoms, counts[counts > 0] / sum(counts))
    numbers <- as_doubles(value, "", NULL, units)
    if (is.null(names(value)) && is.null(dim(value))) {
      return(if (length(value) == ncol(drawn)) numbers else rep(NA_real_, ncol(drawn)))
    }
    numbers[match(make.unique(colnames(drawn)), make.unique(value_labels(value, length(value))))]
  }
  values <- suppressWarnings(vapply(0:size, function(k) {
    host$report(1)
    tryCatch(
      value_at(if (k == 0) object$counts else counts_of(k)),
      error = function(error) NA_real_ * drawn[1, ]
    )
  }, double(ncol(drawn))))
  matrix(values, ncol(drawn))
}

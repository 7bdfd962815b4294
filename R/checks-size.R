# Work that would pass the memory limit is refused before it starts.

memory_limit <- function(call) {
  limit <- getOption("bnprobust.max_bytes", 4e9)
  check_number(limit, function(bytes) bytes > 0, "a positive number", "bnprobust.max_bytes", call)
}

# `cells` counts the doubles that the work holds at its peak, copies included.
check_size <- function(cells, call = caller_env()) {
  limit <- memory_limit(call)
  if (8 * cells > limit) {
    refuse(c(
      "This would take {gigabytes(8 * cells)}, which is over the limit of {gigabytes(limit)}.",
      i = "Ask for less, or raise {.code options(bnprobust.max_bytes = )}."
    ), call)
  }
}

gigabytes <- function(bytes) {
  paste(format(bytes / 1e9, digits = 3), "GB")
}

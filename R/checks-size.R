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
      "This would take {gigabytes(8 * cells)} of memory, over the limit of {gigabytes(limit)}.",
      i = "That grows with {causes}. Ask for less, or raise
           {.code options(bnprobust.max_bytes = )}."
    ), call, causes = size_causes(substitute(cells), call))
  }
}

# The arguments of the user's call that the expression for a size has in it.
size_causes <- function(expression, call) {
  used <- all.names(expression)
  entry <- if (is.environment(call)) rlang::frame_fn(entry_frame(call))
  arguments <- setdiff(intersect(used, names(as.list(entry))), c("object", "fit", "data"))
  c(
    if (length(arguments) > 0) paste0("`", arguments, "`"),
    if (any(endsWith(used, "sticks"))) "the concentration"
  ) %||% "the size of the data and of the result"
}

gigabytes <- function(bytes) {
  paste(format(bytes / 1e9, digits = 3), "GB")
}

# Calls to the user's log density.

# `fn` as a function of a matrix of points. It is called on them all at once only if that gives
# what calling it on each does, at some of the `examples`.
in_batches <- function(fn, examples, arg, call) {
  whole <- function(x) suppressWarnings(fn(if (ncol(x) == 1 && is.null(colnames(x))) x[, 1] else x))
  each <- function(x) {
    suppressWarnings(vapply(seq_len(nrow(x)), function(i) as.double(fn(x[i, ])), double(1)))
  }
  attempt <- function(way, x) tryCatch(as.double(way(x)), error = function(error) NULL)
  probes <- examples[rep_len(seq_len(nrow(examples)), ncol(examples) + 7), , drop = FALSE]
  together <- attempt(whole, probes)
  apart <- attempt(each, probes)
  batched <- length(together) == nrow(probes) &&
    (is.null(apart) || isTRUE(all.equal(together, apart, tolerance = 1e-12)))
  function(x) {
    values <- withCallingHandlers(if (batched) whole(x) else each(x), error = function(error) {
      refuse(
        "{.arg {arg}} must return one number for each point, but failed.", call, parent = error
      )
    })
    if (length(values) != nrow(x)) {
      refuse("{.arg {arg}} must return {nrow(x)} numbers, not {length(values)}.", call)
    }
    as.double(values)
  }
}

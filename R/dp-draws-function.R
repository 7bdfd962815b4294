# Evaluates an R function on draws of the random distribution, a batch of weights at a time.

# A batch stays in the processor's cache, and is still worth a second thread.
weights_in_a_batch <- 2^18
# Draws that would take longer than this go to any workers.
seconds_worth_workers <- 1

map_measures <- function(host, object, draws, tol, evaluate) {
  sticks <- expected_sticks(object, tol)
  atoms <- length(object$counts) + sticks
  check_size(draws, host$call)
  check_size((length(object$counts) + sticks) * (1 + NCOL(object$atoms)), host$call)
  # Enough batches to keep many workers busy, and few enough to cost little.
  size <- as.integer(max(min(weights_in_a_batch %/% atoms, sqrt(draws)), 1))
  job <- list(
    object = object, tol = tol, evaluate = evaluate, draws = draws, size = size,
    key = key_of(object), seeds = sample.int(.Machine$integer.max, ceiling(draws / size))
  )
  withr::local_preserve_seed()
  started <- unclass(Sys.time())
  first <- evaluate_batch(host, 1L, job)
  job$shape <- attr(first, "shape")
  rest <- seq_along(job$seeds)[-1]
  slow <- (unclass(Sys.time()) - started) * length(rest) > seconds_worth_workers
  others <- if (slow && has_workers()) {
    on_workers(host, rest, evaluate_batch, job, uses = c(attr(evaluate, "uses"), list(object$base)))
  } else {
    lapply(rest, evaluate_batch, host = host, job = job)
  }
  values <- matrix(
    unlist(c(list(first), others)), draws, byrow = TRUE, dimnames = list(NULL, job$shape$labels)
  )
  `attr<-`(values, "units", job$shape$units)
}

# The values of one draw after another. The batch has its own seed, for a statistic or a base that
# needs one.
evaluate_batch <- function(host, number, job) {
  set.seed(job$seeds[number], "Mersenne-Twister", "Inversion", "Rejection")
  before <- (number - 1L) * job$size
  count <- min(job$size, job$draws - before)
  batch <- draw_measures(host, job$key, job$object, job$tol, before + 1L, count)
  evaluate <- job$evaluate
  fresh <- job$object$concentration > 0
  pool <- batch$pool
  weights <- batch$weights
  shape <- job$shape
  values <- vector("list", count)
  running <- 0L
  withCallingHandlers(
    for (i in seq_len(count)) {
      drawn <- if (fresh) measure_of_draw(host, batch, i)
      running <- before + i
      value <- if (fresh) evaluate(drawn$atoms, drawn$counts) else evaluate(pool, weights[[i]])
      running <- 0L
      if (is.null(shape)) shape <- value_shape(value, job$draws, host$call)
      if (!has_shape(value, shape)) refuse_value(value, before + i, shape, host$call)
      values[[i]] <- if (is.object(value)) read_value(value, shape, host$call) else value
      host$report((before + i) / job$draws)
    },
    error = function(error) {
      if (running > 0) {
        refuse("{.arg statistic} failed on draw {running}.", host$call, parent = error)
      }
    }
  )
  structure(as.double(unlist(values, use.names = FALSE)), shape = shape)
}

# Atoms from the base are sorted in among the data, and merged with any that they repeat.
measure_of_draw <- function(host, batch, i) {
  observed <- batch$first_fresh[1] - 1L
  rows <- sequence(c(observed, batch$fresh[i]), c(1L, batch$first_fresh[i]))
  tally_atoms(host, vctrs::vec_slice(batch$pool, rows), batch$weights[[i]])
}

# Time differences choose their own units, which may differ from draw to draw.
read_value <- function(value, shape, call) {
  as_doubles(value, "The value of `statistic`", call, shape$units)
}

# What the first draw's value sets for the rest.
value_shape <- function(value, draws, call) {
  size <- max(1, length(value))
  check_size(3 * size * draws, call)
  list(
    size = size, names = names(value), labels = value_labels(value, size),
    units = units_of(value)
  )
}

has_shape <- function(value, shape) {
  holds_numbers(value) && length(value) == shape$size && !anyNA(value) &&
    identical(names(value), shape$names)
}

value_labels <- function(value, size) {
  index <- seq_len(size)
  if (is.matrix(value) && length(value) > 0) {
    rows <- (rownames(value) %||% index)[row(value)]
    columns <- (colnames(value) %||% index)[col(value)]
    named_column <- ncol(value) == 1 && !is.null(rownames(value))
    return(if (named_column) rows else paste0("statistic[", rows, ",", columns, "]"))
  }
  labels <- if (size == 1) "statistic" else paste0("statistic[", index, "]")
  named <- which(!is.na(names(value)) & names(value) != "")
  replace(labels, named, names(value)[named])
}

refuse_value <- function(value, draw, shape, call) {
  problem <- if (!holds_numbers(value) || length(value) == 0) {
    "return numbers, but returned {describe(value)}"
  } else if (length(value) != shape$size) {
    "keep its length of {shape$size}, but returned {length(value)} value{?s}"
  } else if (anyNA(value)) {
    "return no missing values, but returned {sum(is.na(value))}"
  } else {
    "keep its names ({list_some(shape$names)}), but returned ({list_some(names(value))})"
  }
  refuse(paste("{.arg statistic} must", problem, "on draw {draw}."), call)
}

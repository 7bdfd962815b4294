# Evaluates an R function on draws of the random distribution, a batch of weights at a time.

# A batch stays in the processor's cache, and is still worth a second thread.
weights_in_a_batch <- 2^18

map_measures <- function(host, object, draws, tol, evaluate) {
  call <- host$call
  atoms <- length(object$counts) + expected_sticks(object, tol)
  check_size(max(draws, atoms * (1 + NCOL(object$atoms))), call)
  batch_size <- as.integer(min(max(weights_in_a_batch %/% atoms, 1), 1024))
  key <- new_key()
  next_report <- unclass(Sys.time()) + 0.1
  values <- NULL
  running <- 0L

  withCallingHandlers(
    for (first in seq.int(1L, draws, by = batch_size)) {
      batch <- draw_measures(host, key, object, tol, first, min(batch_size, draws - first + 1L))
      for (i in seq_along(batch$weights)) {
        x <- if (object$concentration == 0) batch$pool else atoms_of_draw(batch, i)
        draw <- running <- first + i - 1L
        value <- evaluate(x, batch$weights[[i]])
        running <- 0L
        if (draw == 1L) {
          values <- start_values(value, draws, call)
          labels <- names(value)
        }
        if (!is_next_value(value, nrow(values), labels)) {
          refuse_value(value, draw, nrow(values), labels, call)
        }
        values[, draw] <- value
        if (unclass(Sys.time()) > next_report) {
          host$report(draw / draws)
          next_report <- unclass(Sys.time()) + 0.1
        }
      }
    },
    error = function(error) {
      if (running > 0) refuse("{.arg statistic} failed on draw {running}.", call, parent = error)
    }
  )
  t(values)
}

atoms_of_draw <- function(batch, i) {
  observed <- batch$first_fresh[1] - 1L
  vctrs::vec_slice(batch$pool, sequence(c(observed, batch$fresh[i]), c(1L, batch$first_fresh[i])))
}

is_next_value <- function(value, size, labels) {
  holds_numbers(value) && length(value) == size && !anyNA(value) && identical(names(value), labels)
}

start_values <- function(value, draws, call) {
  size <- max(1, length(value))
  check_size(as.double(size) * draws, call)
  matrix(0, size, draws, dimnames = list(value_labels(value, size), NULL))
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

refuse_value <- function(value, draw, size, labels, call) {
  problem <- if (!holds_numbers(value) || length(value) == 0) {
    "return numbers, but returned {describe(value)}"
  } else if (length(value) != size) {
    "keep its length of {size}, but returned {length(value)} value{?s}"
  } else if (anyNA(value)) {
    "return no missing values, but returned {sum(is.na(value))}"
  } else {
    "keep its names ({list_some(labels)}), but returned ({list_some(names(value))})"
  }
  refuse(paste("{.arg statistic} must", problem, "on draw {draw}."), call)
}

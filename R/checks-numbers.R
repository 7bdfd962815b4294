# Turns numbers as users hold them into plain doubles.

# Differences of values below this stay finite.
largest_value <- 1e300

holds_numbers <- function(x) {
  is.numeric(x) || is.logical(x) || inherits(x, "difftime")
}

# `what` is text that names the argument or the column. Time differences are put in `units`.
as_doubles <- function(x, what, call, units = NULL) {
  if (!holds_numbers(x) || inherits(x, "Surv")) {
    refuse_non_numbers(x, what, call)
  }
  if (inherits(x, "difftime")) {
    return(as.double(x, units = units %||% "auto"))
  }
  if (inherits(x, "integer64")) {
    # Its bits are not those of a double, and only its package can read them.
    rlang::check_installed("bit64")
    return(as.double(x))
  }
  values <- as.double(unclass(x))
  if (is.object(x)) {
    # A class can declare codes such as 99 to be missing.
    values[is.na(x)] <- NA
  }
  values
}

refuse_non_numbers <- function(x, what, call) {
  if (!(is.character(x) || is.factor(x)) || all(is.na(x))) {
    refuse("{what} must hold numbers, not {describe(x)}.", call)
  }
  text <- as.character(x[!is.na(x)])
  first <- which.max(is.na(suppressWarnings(as.double(text))))
  refuse(
    "{what} must hold numbers, not {if (is.factor(x)) 'a factor' else 'text'}:
     it has {.val {value}}.",
    call, value = text[first]
  )
}

name_argument <- function(arg) {
  paste0("`", arg, "`")
}

name_column <- function(name) {
  paste0("Column `", name, "`")
}

# A double matrix with the column names of a matrix or data frame. A vector is one column.
as_double_matrix <- function(x, arg, call) {
  if (is.matrix(x) && is.double(x) && !is.object(x)) {
    return(x)
  }
  if (length(dim(x)) > 2) {
    refuse("{.arg {arg}} must have at most 2 dimensions, not {length(dim(x))}.", call)
  }
  if (!is.data.frame(x)) {
    values <- as_doubles(x, name_argument(arg), call)
    return(matrix(values, NROW(x), NCOL(x), dimnames = list(NULL, if (is.matrix(x)) colnames(x))))
  }
  columns <- lapply(seq_along(x), function(j) {
    what <- name_column(names(x)[j])
    if (NCOL(x[[j]]) != 1) {
      refuse("{what} must be a single column, not {NCOL(x[[j]])}.", call)
    }
    as_doubles(x[[j]], what, call)
  })
  matrix(as.double(unlist(columns)), nrow(x), length(x), dimnames = list(NULL, names(x)))
}

# `rule` completes "must be".
check_range <- function(x, low, high, rule, what, call) {
  range <- cpp_range(x)
  if (anyNA(range)) {
    refuse("{what} must have no missing values, but has {sum(is.na(x))}.", call)
  }
  if (range[1] < low || range[2] > high) {
    refuse("{what} must be {rule}, but has {.val {x[x < low | x > high][1]}}.", call)
  }
  x
}

check_finite <- function(x, what, call) {
  check_range(x, -largest_value, largest_value, "finite (below 1e300 in size)", what, call)
}

# A vector of at least `least` numbers, from `low` to `high`.
check_numbers <- function(x, low = -Inf, high = Inf, least = 1, units = NULL,
                          arg = caller_arg(x), call = caller_env()) {
  check_that(x, length(x) >= least, "one or more numbers", arg, call)
  what <- name_argument(arg)
  column <- if (is.data.frame(x) && length(x) == 1) x[[1]] else x
  rule <- if (is.finite(high)) paste("from", low, "to", high) else paste(low, "or more")
  check_range(as_doubles(column, what, call, units), low, high, rule, what, call)
}

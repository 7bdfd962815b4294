# The one reader of numbers as users hold them: data, new data, draws and arguments alike.

# Differences of values below this stay finite.
largest_value <- 1e300

# A class that lists a base type says that it holds that type. Any other may hold bits or codes.
number_classes <- c(
  "numeric", "double", "integer", "logical", "matrix", "array", "ts", "zoo", "table", "mcmc",
  "logLik", "labelled", "haven_labelled", "integer64", "difftime", "Date", "POSIXct"
)

holds_numbers <- function(x) {
  if (!is.object(x)) {
    return(is.numeric(x) || is.logical(x))
  }
  classes <- setdiff(class(x), "AsIs")
  typeof(x) %in% c("double", "integer", "logical") && !inherits(x, c("factor", "Surv")) &&
    (length(classes) == 0 || any(classes %in% number_classes))
}

# `what` is text that names the argument or the column. Times are put in `units`: see units_of().
as_doubles <- function(x, what, call, units = units_of(x)) {
  if (!holds_numbers(x)) {
    refuse_non_numbers(x, what, call)
  }
  if (!is.object(x)) {
    return(as.double(x))
  }
  if (inherits(x, "integer64")) {
    # Its bits are not those of a double, and only its package can read them.
    rlang::check_installed("bit64")
    return(as.double(bit64::as.double.integer64(x)))
  }
  values <- as.double(unclass(x))
  values[is.na(x) | is_missing_code(x)] <- NA
  convert_units(values, units_of(x), units, what, call)
}

# SPSS declares codes such as 99 to be missing. is.na() knows that only while haven is loaded.
is_missing_code <- function(x) {
  ends <- attr(x, "na_range", exact = TRUE) %||% c(Inf, -Inf)
  codes <- as.vector(unclass(x))
  codes %in% attr(x, "na_values", exact = TRUE) |
    (is.numeric(codes) & !is.na(codes) & codes >= ends[1] & codes <= ends[2])
}

# One plain number, or NA for anything else.
as_number <- function(x) {
  single <- length(x) == 1 && holds_numbers(x) && !is.logical(x) && is.null(units_of(x))
  if (single) as_doubles(x, "", NULL) else NA_real_
}

is_number <- function(x) {
  !is.na(as_number(x))
}

# A column that R's own arithmetic gets right, for a formula or a user's statistic. It keeps its
# class where that does no harm.
safe_column <- function(x) {
  if (!is.object(x)) {
    return(x)
  }
  if (inherits(x, "POSIXlt")) {
    return(as.POSIXct(x))
  }
  if (inherits(x, "integer64")) {
    values <- suppressWarnings(as_doubles(x, "", NULL))
    # Longer ones are identifiers, which a double would run together.
    return(if (all(abs(values) < 2^53, na.rm = TRUE)) values else x)
  }
  if (inherits(x, "haven_labelled_spss")) {
    x <- `attributes<-`(replace(unclass(x), is_missing_code(x), NA), attributes(x))
  }
  if (stats::is.ts(x) && !is.matrix(x)) as.vector(x) else x
}

refuse_non_numbers <- function(x, what, call) {
  if (!(is.character(x) || is.factor(x)) || all(is.na(x))) {
    refuse(c(
      "{what} must hold numbers, not {describe(x)}.",
      i = if (is.object(x) && is.numeric(x) && !inherits(x, "Surv")) {
        "Convert it with {.fn as.numeric}, in the units that you mean."
      }
    ), call)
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

# Surv() drops the class of 64-bit integers, and leaves their bits to pass for tiny numbers.
check_not_bits <- function(times, what, call) {
  if (any(times > 0 & times < 1e-308)) {
    refuse("The times of {what} hold the bits of 64-bit integers: use {.fn as.numeric}.", call)
  }
}

# A vector of at least `least` numbers, from `low` to `high`. `units` are those of any data that
# they will be compared with.
check_numbers <- function(x, low = -Inf, high = Inf, least = 1, units = units_of(x),
                          arg = caller_arg(x), call = caller_env()) {
  check_that(x, length(x) >= least, "one or more numbers", arg, call)
  what <- name_argument(arg)
  column <- if (is.data.frame(x) && length(x) == 1) x[[1]] else x
  rule <- if (is.finite(high)) paste("from", low, "to", high) else paste(low, "or more")
  check_range(as_doubles(column, what, call, units), low, high, rule, what, call)
}

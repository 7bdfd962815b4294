# Checks of single arguments. Each returns the value in the form that the core takes.

# `message` is a cli template, which sees the caller's variables and those in `...`.
refuse <- function(message, call, ..., parent = NULL) {
  values <- list2env(list(...), parent = parent.frame())
  cli::cli_abort(message, class = "bnprobust_error", parent = parent, call = call, .envir = values)
}

describe <- function(x) {
  if (is.atomic(x) && length(x) == 1 && !is.object(x)) {
    return(cli::format_inline("{.val {as.vector(x)}}"))
  }
  size <- if (is.atomic(x) && !is.null(x) && length(x) != 1) paste(" of length", length(x))
  paste0(cli::format_inline("{.obj_type_friendly {x}}"), size)
}

# `rule` completes "must be". `valid` is not evaluated when the argument is missing.
check_that <- function(x, valid, rule, arg, call) {
  if (missing(x)) {
    refuse("{.arg {arg}} must be {rule}, not missing.", call)
  }
  if (!isTRUE(valid)) {
    refuse("{.arg {arg}} must be {rule}, not {describe(x)}.", call)
  }
  invisible(x)
}

is_number <- function(x) {
  is.numeric(x) && length(x) == 1 && !is.na(x)
}

check_flag <- function(x, arg = caller_arg(x), call = caller_env()) {
  check_that(x, rlang::is_bool(x), "TRUE or FALSE", arg, call)
}

check_count <- function(x, least = 1, arg = caller_arg(x), call = caller_env()) {
  check_that(
    x, is_number(x) && x >= least && x <= .Machine$integer.max && x == round(x),
    paste("a whole number from", least, "to", .Machine$integer.max), arg, call
  )
  as.integer(x)
}

check_fraction <- function(x, arg = caller_arg(x), call = caller_env()) {
  check_that(x, is_number(x) && x > 0 && x < 1, "a number strictly between 0 and 1", arg, call)
  as.double(x)
}

check_choice <- function(x, choices, arg = caller_arg(x), call = caller_env()) {
  check_that(
    x, rlang::is_string(x, choices), cli::format_inline("one of {.or {.val {choices}}}"), arg, call
  )
}

check_dots_unused <- function(..., call = caller_env()) {
  if (...length() > 0) {
    labels <- rlang::names2(rlang::enexprs(...))
    labels[labels == ""] <- "(unnamed)"
    refuse("Unknown argument{?s}: {.arg {labels}}.", call)
  }
}

check_format <- function(x, known, arg, call) {
  if (!identical(x$format, known)) {
    refuse("{.arg {arg}} has format {describe(x$format)}, so it needs a newer bnprobust.", call)
  }
}

# `things` is the plural of what is indexed.
check_index <- function(x, size, labels, call, arg, things) {
  rule <- paste("an index into", size, things)
  check_that(x, !is.factor(x) && (!is.logical(x) || length(x) == size), rule, arg, call)
  withCallingHandlers(
    vctrs::vec_as_location(unname(c(x)), size, labels, missing = "error"),
    error = function(error) refuse("{.arg {arg}} must be {rule}.", call, parent = error)
  )
}

check_unused <- function(arguments, context, call) {
  given <- names(Filter(Negate(is.null), arguments))
  if (length(given) > 0) {
    refuse("{.arg {given}} must be left out for {context}.", call)
  }
}

# `cells` counts doubles.
check_size <- function(cells, call = caller_env()) {
  limit <- getOption("bnprobust.max_bytes", 4e9)
  check_that(limit, is_number(limit) && limit > 0, "a positive number", "bnprobust.max_bytes", call)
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

# Errors, and checks of single arguments. A check returns the value in the form that the core takes.

# `message` is a cli template, which sees the caller's variables and those in `...`.
refuse <- function(message, call, ..., parent = NULL) {
  values <- list2env(list(...), parent = parent.frame())
  call <- entry_frame(call %||% parent.frame())
  cli::cli_abort(message, class = "bnprobust_error", parent = parent, call = call, .envir = values)
}

# One export may call another, but an error names the one that the user called. The way up from
# `frame` passes through base R's lapply() and the like, and ends at anyone else's code.
entry_frame <- function(frame) {
  frames <- sys.frames()
  parents <- sys.parents()
  package <- topenv()
  at <- Position(function(other) identical(other, frame), frames, nomatch = 0)
  while (at > 0) {
    home <- environment(sys.function(at))
    if (identical(home, package)) frame <- frames[[at]]
    if (!environmentName(topenv(home %||% baseenv())) %in% c("bnprobust", "base")) break
    at <- if (parents[at] < at) parents[at] else 0
  }
  frame
}

# For code that knows something as the argument `inner`, which the user knows as `outer`.
known_as <- function(expr, inner, outer) {
  withCallingHandlers(expr, bnprobust_error = function(error) {
    names <- c(cli::format_inline("{.arg {inner}}"), cli::format_inline("{.arg {outer}}"))
    regmatches(error$message, gregexpr(names[1], error$message, fixed = TRUE)) <- names[2]
    rlang::cnd_signal(error)
  })
}

# An error in code that the user wrote becomes the cause of one of ours.
from_user <- function(expr, message, call, ...) {
  withCallingHandlers(expr, error = function(error) refuse(message, call, ..., parent = error))
}

describe <- function(x) {
  if (is.atomic(x) && length(x) == 1 && !is.object(x)) {
    return(cli::format_inline("{.val {as.vector(x)}}"))
  }
  if (inherits(x, "formula")) {
    return(cli::format_inline("{.code {deparse1(x)}}"))
  }
  if (inherits(x, "dp") && is.list(x)) {
    return(describe_kind(x))
  }
  size <- if (is.atomic(x) && !is.null(x) && length(x) != 1) paste(" of length", length(x))
  paste0(cli::format_inline("{.obj_type_friendly {x}}"), size)
}

describe_kind <- function(process) {
  if (is_grouped(process)) {
    cli::pluralize("a process of {length(process$processes)} group{?s}")
  } else if (observed_count(process) > 0) {
    "a posterior with no groups"
  } else {
    paste("a prior with", describe_prior(process))
  }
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

check_flag <- function(x, arg = caller_arg(x), call = caller_env()) {
  check_that(x, rlang::is_bool(x), "TRUE or FALSE", arg, call)
}

# `valid` takes the plain number.
check_number <- function(x, valid, rule, arg = caller_arg(x), call = caller_env()) {
  value <- if (!missing(x)) as_number(x)
  check_that(x, !is.na(value) && valid(value), rule, arg, call)
  value
}

check_count <- function(x, least = 1, arg = caller_arg(x), call = caller_env()) {
  as.integer(check_number(
    x, function(n) n >= least && n <= .Machine$integer.max && n == round(n),
    paste("a whole number from", least, "to", .Machine$integer.max), arg, call
  ))
}

check_fraction <- function(x, arg = caller_arg(x), call = caller_env()) {
  check_number(x, function(p) p > 0 && p < 1, "a number strictly between 0 and 1", arg, call)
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

# `given` are the names in `...`, and `known` those that the `advice` is for.
check_misplaced <- function(given, known, advice, call) {
  found <- intersect(given, known)
  if (length(found) > 0) {
    refuse(c("Unknown argument{?s}: {.arg {found}}.", i = advice), call)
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
  if (is.numeric(x) && is.object(x)) x <- as_doubles(x, name_argument(arg), call)
  withCallingHandlers(
    vctrs::vec_as_location(unname(c(x)), size, labels, missing = "error", call = NULL),
    error = function(error) refuse("{.arg {arg}} must be {rule}.", call, parent = error)
  )
}

# The positions in `names` of those `wanted`, or NULL unless both have names.
match_names <- function(names, wanted, arg, call) {
  if (!is_named(names) || !is_named(wanted) || identical(names, wanted)) {
    return(NULL)
  }
  if (length(names) != length(wanted) || !setequal(names, wanted) || anyDuplicated(wanted)) {
    refuse("{.arg {arg}} must have the columns or names {.val {wanted}}, not {.val {names}}.", call)
  }
  match(wanted, names)
}

is_named <- function(names) {
  any(nzchar(names))
}

check_unused <- function(arguments, context, call) {
  given <- names(Filter(Negate(is.null), arguments))
  if (length(given) > 0) {
    refuse("{.arg {given}} must be left out for {context}.", call)
  }
}

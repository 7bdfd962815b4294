# The units of times. They are NULL for plain numbers, one of difftime's, "Date", or "POSIXct" with
# its time zone as an attribute.

seconds_in <- c(secs = 1, mins = 60, hours = 3600, days = 86400, weeks = 604800)

units_of <- function(x) {
  if (!is.object(x)) {
    NULL
  } else if (is.data.frame(x)) {
    if (length(x) == 1) units_of(x[[1]])
  } else if (inherits(x, "difftime")) {
    attr(x, "units")
  } else if (inherits(x, "Date")) {
    "Date"
  } else if (inherits(x, "POSIXt")) {
    structure("POSIXct", tzone = attr(x, "tzone")[1])
  } else if (inherits(x, "Surv")) {
    given <- attr(x, "inputAttributes")$time$units
    if (rlang::is_string(given, names(seconds_in))) given
  }
}

is_calendar <- function(units) {
  isTRUE(units %in% c("Date", "POSIXct"))
}

# Plain numbers are taken to be in the units wanted. The reverse would be a guess.
convert_units <- function(values, from, to, what, call) {
  if (is.null(from) || isTRUE(from == to)) {
    return(values)
  }
  if (is.null(to) || is_calendar(from) || is_calendar(to)) {
    refuse(c(
      "{what} must hold {describe_units(to)}, not {describe_units(from)}.",
      i = if (is.null(to)) "What it is compared with has no units, so it cannot be converted."
    ), call)
  }
  values * seconds_in[[from]] / seconds_in[[to]]
}

describe_units <- function(units) {
  switch(units %||% "none",
    none = "plain numbers",
    Date = "dates",
    POSIXct = "date-times",
    paste("time differences in", units)
  )
}

with_units <- function(values, units) {
  switch(units %||% "none",
    none = values,
    Date = .Date(values),
    POSIXct = .POSIXct(values, attr(units, "tzone")),
    .difftime(values, units)
  )
}

# `x` with the class and units of `model`, where either has units.
in_units_of <- function(x, model, what, call) {
  units <- units_of(model)
  if (identical(units_of(x), units)) x else with_units(as_doubles(x, what, call, units), units)
}

# A day's number means nothing to a reader, so the named `columns` become dates again.
as_dates <- function(table, columns, units) {
  if (is_calendar(units)) {
    table[columns] <- lapply(table[columns], with_units, units)
  }
  table
}

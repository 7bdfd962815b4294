# The cells of a normal column as intervals, and its bounds.

# An exact cell has equal ends, and a missing one is the whole line.
read_intervals <- function(x, units, what, call) {
  if (!inherits(x, "Surv")) {
    values <- as_doubles(x, what, call, units)
    check_finite(values[!is.na(values)], what, call)
    absent <- is.na(values)
    return(list(lower = replace(values, absent, -Inf), upper = replace(values, absent, Inf)))
  }
  type <- attr(x, "type")
  if (!type %in% c("right", "left", "interval")) {
    refuse("{what} must be right, left or interval censored, not of type {.val {type}}.", call)
  }
  cells <- unname(unclass(x))
  time <- function(j) convert_units(cells[, j], units_of(x), units, what, call)
  # As survival codes an interval: 0 is right censored, 1 exact, 2 left censored, and 3 has two
  # ends.
  status <- cells[, ncol(cells)]
  if (type == "left") status <- 2 - status
  seen <- !is_missing_cell(x)
  check_finite(time(1)[seen], what, call)
  list(
    lower = ifelse(seen & status != 2, time(1), -Inf),
    upper = ifelse(seen & status != 0, ifelse(status == 3, time(2), time(1)), Inf)
  )
}

read_resolution <- function(step, units, call) {
  if (is.null(step)) {
    return(NULL)
  }
  if (is_calendar(units)) units <- if (units == "Date") "days" else "secs"
  check_that(step, length(step) == 1, "one number for each column", "resolution", call)
  check_numbers(step, 0, largest_value, units = units, arg = "resolution", call = call)
}

read_bounds <- function(support, ends, units, what, call) {
  if (is.null(support)) {
    return(NULL)
  }
  bounds <- check_numbers(support, units = units, call = call)
  check_that(
    support, length(bounds) == 2 && bounds[1] < bounds[2], "a lower and then an upper bound",
    "support", call
  )
  exact <- ends$lower == ends$upper
  outside <- which(ends$lower > bounds[2] | ends$upper < bounds[1] |
                     !exact & (ends$lower == bounds[2] | ends$upper == bounds[1]))[1]
  if (!is.na(outside)) {
    refuse(
      "{what} must lie within {.arg support}, from {bounds[1]} to {bounds[2]}, but has {value}.",
      call,
      value = if (ends$lower[outside] >= bounds[2]) ends$lower[outside] else ends$upper[outside]
    )
  }
  bounds
}

# Censored times are positive, and a point mass at either end of a column is a bound.
infer_support <- function(ends, masses, censored, from_data, context) {
  known <- unlist(ends, use.names = FALSE)
  known <- range(known[is.finite(known)])
  if (censored) {
    positive <- known[1] >= 0 && all(ends$upper > 0 | ends$lower == 0)
    if (context$role == "response" && !positive) {
      refuse(c(
        "{context$what} is modelled on the log scale, so it must be positive, but has {known[1]}.",
        i = "For the scale that it has, give {.code support = c(-Inf, Inf)}."
      ), context$call)
    }
    return(c(if (context$role == "response" || (positive && from_data)) 0 else -Inf, Inf))
  }
  bounded <- from_data & known %in% masses & context$role != "predictor"
  # A share or a percentage that piles up at its top starts at 0.
  is_share <- bounded[2] && known[2] %in% c(1, 100) && known[1] >= 0
  ifelse(bounded, known, c(if (is_share) 0 else -Inf, Inf))
}

# For one bound: see src/core/mixture/summary/link.h.
bend_of <- function(values, support) {
  max(abs(values - support[which.min(abs(support))])) / 2
}

# Where a value on each bound is taken to end: halfway to the nearest other.
bound_edges <- function(exact, support) {
  within <- exact[exact > support[1] & exact < support[2]]
  if (all(is.infinite(support)) || length(within) == 0) {
    return(pmin(diff(support), 1) / c(100, 100))
  }
  abs(range(within) - support) / 2
}

# The core's cells, from possible `ends`. A value on a bound is the interval from there to its edge.
# Outside a fit values are exact unless they are coarse, and one on a bound has the density of that
# interval's middle.
normal_cells <- function(column, ends, context) {
  as_cell <- isTRUE(context$predicting) && isTRUE(column$coarse) && column$step > 0
  fitted <- context$fitted || as_cell
  exact <- ends$lower == ends$upper
  half <- column$step / 2
  point <- ends$lower
  # To be recorded above a time is to be above its whole step.
  if (on_lattice(column)) ends <- lapply(ends, function(x) x + half * !exact)
  for (side in which(is.finite(column$support))) {
    at <- which(exact & ends$lower == column$support[side])
    edge <- if (half > 0) half else column$edges[side]
    reach <- c(1, -1)[side] * min(edge, diff(column$support) / 2)
    point[at] <- column$support[side] + reach / 2
    if (fitted && half == 0) ends[[3 - side]][at] <- column$support[side] + reach
  }
  to_core <- function(x) cpp_link(column, x, "to_core")
  point[!exact] <- NA
  cells <- list(
    value = pmin(pmax(to_core(point), -1e100), 1e100),
    log_jacobian = replace(cpp_link(column, point, "log_slope"), !exact, 0)
  )
  if (fitted) ends <- list(lower = ends$lower - half * exact, upper = ends$upper + half * exact)
  wide <- ends$lower < ends$upper
  if (!any(wide)) {
    return(cells)
  }
  cells[c("lower", "upper")] <- lapply(ends, function(x) ifelse(wide, to_core(x), cells$value))
  width <- cells$upper - cells$lower
  cells$value[!is.finite(width)] <- NA
  if (as_cell) {
    cells$value[] <- NA
    within <- pmin(ends$upper, column$support[2]) - pmax(ends$lower, column$support[1])
    return(replace(cells, "log_jacobian", list(ifelse(exact, -log(within), 0))))
  }
  rounded <- which(exact & wide & is.finite(width))
  cells$log_jacobian[rounded] <- log(width[rounded] / column$step)
  cells
}

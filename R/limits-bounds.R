# From an allowance to the bounds of each draw.

student_limits <- function(student, alpha) {
  half <- student$error * stats::qt(alpha, student$degrees, lower.tail = FALSE)
  half[student$error == 0] <- 0
  list(low = student$centre - half, high = student$centre + half)
}

# The draws at the same ranks of Student's law.
student_bounds <- function(values, student) {
  if (student$error == Inf) {
    return(list(low = rep(-Inf, length(values)), high = rep(Inf, length(values))))
  }
  moved <- student$centre + student$error * stats::qt(rank_shares(values), student$degrees)
  list(low = moved, high = moved)
}

# The least and greatest that each draw could be. Unless `robust`, only unknown draws move.
draw_bounds <- function(values, allowance, robust = TRUE) {
  bounds <- if (!is.null(allowance$low)) {
    allowance[c("low", "high")]
  } else if (!is.null(allowance$places)) {
    list(
      low = cpp_add_observation(values, allowance$places[1], allowance$sizes[1]),
      high = cpp_add_observation(values, allowance$places[2], allowance$sizes[2])
    )
  }
  if (!is.null(allowance$student)) {
    bounds <- hull_of(c(bounds, student_bounds(values, allowance$student)))
  }
  bounds <- bounds %||% hull_of(list(values))
  if (!is.null(allowance$range)) {
    bounds <- lapply(bounds, function(x) pmin(pmax(x, allowance$range[1]), allowance$range[2]))
  }
  if (robust) bounds else lapply(bounds, function(x) ifelse(is.finite(values), values, x))
}

hull_of <- function(candidates) {
  cpp_hull(unname(candidates))
}

# The same allowance, as moved draws that can be subset or transformed.
as_drawn <- function(values, allowance) {
  if (is.null(allowance$places) && is.null(allowance$student)) {
    return(allowance)
  }
  spent <- c("places", "sizes", "student", "range", "divisible")
  c(allowance[setdiff(names(allowance), spent)], draw_bounds(values, allowance))
}

moves_draws <- function(allowance) {
  !is.null(allowance$low %||% allowance$places %||% allowance$student)
}

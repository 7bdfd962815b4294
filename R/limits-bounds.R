# From an allowance to the bounds of each draw, alone or through arithmetic.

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
  kept <- allowance[setdiff(names(allowance), c("places", "sizes", "student", "range"))]
  c(kept, draw_bounds(values, allowance))
}

moves_draws <- function(allowance) {
  !is.null(allowance$low %||% allowance$places %||% allowance$student)
}

# The allowance of `fn` of some variables. They share the one observation: half each, or else it
# moves each in turn while the other stays. One or two `operands` have `values` and an `allowance`.
# `fn` is monotone in each, or with `folds`, monotone on each side of 0.
joint_allowance <- function(fn, operands, folds = FALSE) {
  allowances <- lapply(operands, `[[`, "allowance")
  field <- function(name) unlist(lapply(allowances, `[[`, name))
  if (all(lengths(allowances) == 0)) {
    return(NULL)
  }
  if (!is.null(field("lost"))) {
    return(new_allowance("posterior", lost = field("lost")[1]))
  }
  joint <- new_allowance(
    joint_rule(field("rule")), beyond = max(0, field("beyond")), unreached = any(field("unreached"))
  )
  if (!any(vapply(allowances, moves_draws, logical(1)))) {
    return(joint)
  }
  halved <- sum(field("divisible")) == 2
  states <- lapply(operands, operand_states, folds, halved)
  candidates <- lapply(if (halved && !folds) 1 else seq_along(states), function(k) {
    choices <- replace(lapply(states, `[[`, "still"), k, list(states[[k]]$moved))
    picks <- if (length(choices) == 1) choices else list(
      rep(choices[[1]], length(choices[[2]])), rep(choices[[2]], each = length(choices[[1]]))
    )
    .mapply(function(...) as.double(suppressWarnings(fn(...))), picks, NULL)
  })
  c(joint, hull_of(do.call(c, candidates)))
}

# What an operand can be when the observation is its own (`moved`), and when it is not (`still`).
operand_states <- function(operand, folds, halved) {
  values <- operand$values
  allowance <- operand$allowance
  if (!moves_draws(allowance)) {
    return(list(moved = list(), still = list(values)))
  }
  bounds <- draw_bounds(values, allowance)
  if (halved) bounds <- lapply(bounds, function(bound) (values + bound) / 2)
  # Student's law replaces the draws, and an unknown draw stays unknown.
  still <- if (halved || identical(allowance$rule, "student")) {
    bounds
  } else if (isTRUE(allowance$unreached)) {
    draw_bounds(values, allowance, robust = FALSE)
  } else {
    list(values)
  }
  near_zero <- function(zero) ifelse(bounds$low < 0 & bounds$high > 0, zero, bounds$low)
  list(moved = c(bounds, if (folds) lapply(c(1e-300, -1e-300), near_zero)), still = still)
}

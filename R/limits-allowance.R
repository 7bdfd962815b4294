# An allowance says how far each draw of one variable could move. Its `rule` is a name of
# `rule_headings`, or NULL under a prior. It may have:
#   places, sizes  where one more observation goes, low and high, and how many it joins there
#   student        the `centre`, `error` and `degrees` of limits that also hold
#   low, high      the moved draws themselves
#   divisible      TRUE if the places are values seen, so that two groups can take half each
#   range          ends that no bound passes
#   beyond         as beyond_data_chance() gives it
#   unreached      TRUE if a draw that is not finite lies past the last censored time
#   lost           why a variable with no prior goes without an allowance

new_allowance <- function(rule, ...) {
  c(list(rule = rule), list(...))
}

# Below this many, the range of a normal sample is too short for the limits to cover 91%.
fewest_for_range <- 8

# For the mean of `values`, which are observations or pseudo-values. `also` widens their range.
mean_allowance <- function(values, counts, binary = is_binary(values), also = NULL) {
  n <- sum(counts)
  places <- if (binary) c(0, 1) else cpp_range(c(cpp_range(values), also))
  if (!isTRUE(places[1] < places[2])) places <- c(-Inf, Inf)
  student <- if (!binary && n < fewest_for_range && all(is.finite(places))) {
    centre <- sum(counts * values) / n
    spread <- sqrt(sum(counts * ((values - centre) / diff(places))^2) / (n - 1) / n)
    list(centre = centre, error = diff(places) * spread, degrees = n - 1)
  }
  new_allowance(
    "observation", places = places, sizes = c(n, n), student = student,
    divisible = !binary && is.null(student)
  )
}

is_binary <- function(values) {
  ends <- cpp_range(values)
  isTRUE(ends[1] >= 0 && ends[2] <= 1) && all(values == 0 | values == 1)
}

# map_groups() marks a group of all 0 or all 1 whose fellows have other values.
data_allowance <- function(object, values) {
  mean_allowance(values, object$counts, is.null(object$unbounded) && is_binary(values))
}

bounded_allowance <- function(object, places) {
  new_allowance("observation", places = places, sizes = rep(sum(object$counts), 2))
}

# For the mean of `values` once they are capped at `tau`.
capped_allowance <- function(object, values, tau) {
  if (is_censored(object)) {
    restricted_mean_allowance(object, tau)
  } else if (tau == Inf) {
    data_allowance(object, values)
  } else {
    bounded_allowance(object, c(min(0, cpp_range(values)[1], tau), tau))
  }
}

# `left_out` has the statistic without one observation at each distinct row.
jackknife_allowance <- function(estimate, left_out, counts, drawn) {
  pseudo <- estimate + (sum(counts) - 1) * (estimate - left_out)
  if (!all(is.finite(pseudo)) || max(abs(drawn - estimate)) <= 1e-13 * abs(estimate)) {
    return(mean_allowance(0, 1, binary = FALSE))
  }
  allowance <- mean_allowance(pseudo, counts, binary = FALSE, also = cpp_range(drawn))
  if (!is.null(allowance$student)) allowance$student$centre <- estimate
  allowance
}

# Where each draw stands in the posterior, so that another law can be laid beside the draws.
rank_shares <- function(drawn) {
  shares <- double(length(drawn))
  shares[order(drawn)] <- (seq_along(drawn) - 0.5) / length(drawn)
  shares
}

# The rank of a quantile among the observations and one more is binomial.
quantile_allowance <- function(process, p, drawn) {
  ranks <- stats::qbinom(rank_shares(drawn), sum(process$counts), p)
  distinct <- unique(ranks)
  at <- match(ranks, distinct)
  ends <- matrix(cpp_order_statistics(process, c(distinct, distinct + 1)), ncol = 2)
  new_allowance("observation", low = ends[at, 1], high = ends[at, 2])
}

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

# The limits of one variable at each `alpha`, as a matrix with a column for each.
allowed_limits <- function(values, allowance, weights, alpha, robust) {
  if (robust && is.null(weights) && is.null(allowance$places) && !is.null(allowance$student)) {
    return(do.call(rbind, student_limits(allowance$student, alpha)))
  }
  bounds <- do.call(cbind, draw_bounds(values, allowance, robust))
  limits <- vapply(alpha, function(tail) {
    found <- cpp_summarise_columns(bounds, weights, tail)
    c(found$conf.low[1], found$conf.high[2])
  }, double(2))
  # With no allowance for them, draws past the last time leave a limit unknown.
  if (!robust || is.null(allowance$rule)) limits[is.infinite(limits)] <- NA
  limits
}

# `columns` has as many rows for each variable of `draws`, from read_draws(), as there are `alpha`.
# Gives them their limits, with the notes and the heading that these need.
limit_draws <- function(columns, draws, alpha, robust, notes = NULL, labels = colnames(draws$values)) {
  allowances <- draws$allowances %||% vector("list", ncol(draws$values))
  field <- function(name, none) vapply(allowances, function(one) one[[name]] %||% none, none)
  unknown <- field("unreached", FALSE) | is.na(columns$estimate[seq_along(allowances) * length(alpha)])
  moved <- unknown | (robust & vapply(allowances, moves_draws, logical(1)))
  open <- logical(length(allowances))
  for (j in which(moved)) {
    values <- draws$values[, j]
    if (all(is.na(values))) next
    rows <- (j - 1) * length(alpha) + seq_along(alpha)
    limits <- allowed_limits(values, allowances[[j]], draws$weights, alpha, robust)
    columns$conf.low[rows] <- limits[1, ]
    columns$conf.high[rows] <- limits[2, ]
    open[j] <- any(is.infinite(limits[, which.max(alpha)]))
  }
  rules <- field("rule", "")
  rule <- if (robust) joint_rule(rules) else if (any(rules != "")) "posterior"
  beyond <- field("beyond", 0)
  lost <- field("lost", "")
  with_rule(new_estimates(columns, c(
    notes,
    beyond_note(labels[rules != ""], beyond[rules != ""], max(alpha), rule),
    beyond_note(labels[rules == ""], beyond[rules == ""], max(alpha), NULL),
    undetermined_note(labels[open & !unknown & beyond <= max(alpha)]),
    if (robust) lost_notes(labels, lost)
  )), rule, max(alpha))
}

lost_notes <- function(labels, lost) {
  vapply(setdiff(lost, ""), function(reason) {
    paste0("The limits of ", list_some(labels[lost == reason]), " are the posterior's own, as ", reason, ".")
  }, character(1), USE.NAMES = FALSE)
}

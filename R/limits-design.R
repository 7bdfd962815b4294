# Limits for rows with weights, clusters or strata. A variable keeps the allowance that it would
# have at the effective size, and gains Student's limits about its value under the weights as given.

# The `degrees` of an error under `scheme`, and the `inflation` that makes up for its heavy units.
# Both take the observations to be independent and alike. A row of a cluster may have `counts`.
scheme_spread <- function(scheme, counts = scheme$counts[row_units(scheme)]) {
  units <- row_units(scheme)
  size <- length(scheme$counts)
  weights <- mean_weights(scheme) / sum(mean_weights(scheme))
  shares <- sums_by(weights, units, size) / pmax(scheme$counts, 1)
  variances <- sums_by(weights^2 / pmax(counts, 1), units, size) / pmax(scheme$counts, 1)
  strata <- strata_of(scheme)
  of_unit <- unit_strata(scheme)
  variances <- variances * (1 - strata$fractions[of_unit])
  if (all(variances == 0)) {
    return(list(degrees = Inf, inflation = 1, census = TRUE))
  }
  seen <- sum(scheme$counts[shares > 0])
  if (seen == 1) {
    return(list(degrees = 1, inflation = Inf))
  }
  # Satterthwaite's, for a sum over the strata of squares about their means.
  m <- pmax(strata$sizes, 2)
  totals <- sums_by(scheme$counts * variances, of_unit, length(m))
  squares <- sums_by(scheme$counts * variances^2, of_unit, length(m))
  degrees <- sum(totals)^2 / sum((m / (m - 1))^2 * ((1 - 2 / m) * squares + (totals / m)^2))
  # A unit's pull on the estimate hides its residual. A survey's multipliers allow for equal pulls.
  allowed <- if (is.null(scheme$stratum_ends)) 0 else 1 / sum(strata$sizes)
  hidden <- ((1 - allowed) / pmax(1 - shares, 1e-8))^2
  list(
    degrees = max(1, min(degrees, seen - 1)),
    inflation = sqrt(max(1, sum(scheme$counts * variances * hidden) / sum(totals)))
  )
}

# Of a variable that rests on all these.
joint_spread <- function(spreads) {
  spreads <- Filter(Negate(is.null), spreads)
  field <- function(name) lapply(spreads, `[[`, name)
  if (length(spreads) > 0) {
    list(
      degrees = min(unlist(field("degrees"))), inflation = max(unlist(field("inflation"))),
      census = all(vapply(field("census"), isTRUE, logical(1)))
    )
  }
}

# `draw(object, draws)` gives `values` and `allowances`. `range` has ends that no value can pass.
# Under a design the result gains the `centre` of each variable.
draw_by_design <- function(object, draw, draws, range = NULL) {
  result <- draw(object, draws)
  processes <- processes_of(object)
  spreads <- lapply(Filter(has_no_prior, processes), function(one) one$design$spread)
  if (all(lengths(spreads) == 0)) {
    return(result)
  }
  result$centre <- if (length(spreads) == length(processes)) {
    draw(with_fixed_weights(object), 1L)$values[1, ]
  } else {
    colMeans(result$values)
  }
  result$allowances <- lapply(seq_along(result$centre), function(j) {
    spread <- joint_spread(if (is.null(result$groups)) spreads else spreads[result$groups[[j]]])
    allowance <- result$allowances[[j]]
    if (is.null(spread)) {
      return(allowance)
    }
    allowance$range <- range %||% allowance$range
    design_allowance(result$values[, j], result$centre[[j]], spread, allowance)
  })
  with_design_key(result, rlang::hash(result$values))
}

# Variables with one key were drawn together, so the draws show how they move together.
with_design_key <- function(result, key) {
  for (j in seq_along(result$allowances)) {
    if (!is.null(result$allowances[[j]]$spread)) result$allowances[[j]]$lineage$source$key <- key
  }
  result
}

# `allowance` is what the variable would have without a design. It may have a `jackknife` error.
design_allowance <- function(drawn, centre, spread, allowance = NULL) {
  # A census leaves nothing unseen, and nothing could move a certainty such as the tail at infinity.
  if (isTRUE(spread$census) || (!is.null(allowance$rule) && !moves_draws(allowance))) {
    allowance <- list(low = drawn, high = drawn)
  }
  error <- stats::sd(drawn)
  if (isTRUE(allowance$jackknife > error * spread$inflation) && error > 0) {
    spread$inflation <- allowance$jackknife / error
  }
  if (!is.null(allowance$student)) {
    allowance <- c(as_drawn(drawn, allowance), list(range = allowance$range))
  }
  places <- allowance$places
  if (!is.null(places) && all(is.finite(places)) && !isTRUE(allowance$divisible)) {
    allowance$range <- allowance$range %||% places
    # As for Korn and Graubard, a proportion rests on no more observations than its variance shows.
    shown <- (centre - places[1]) * (places[2] - centre) / error^2
    if (isTRUE(shown > 0)) allowance$sizes <- pmin(allowance$sizes, shown)
  }
  allowance <- allowance[!names(allowance) %in% c("rule", "lineage", "jackknife", "student")]
  with_design_limits(
    c(new_allowance("design", spread = spread), allowance), drawn, centre,
    new_lineage(list(key = "design"), centre, 1)
  )
}

# `allowance` has a `spread`. A ratio's limits are found on the log scale.
with_design_limits <- function(allowance, drawn, centre, lineage, logged = FALSE) {
  spread <- allowance$spread
  allowance$lineage <- lineage
  if (anyNA(drawn)) {
    return(allowance)
  }
  widen <- function(moved) {
    bounds <- hull_of(c(draw_bounds(drawn, allowance), moved))
    c(allowance[!names(allowance) %in% c("places", "sizes", "low", "high")], bounds)
  }
  if (spread$inflation < Inf && !all(is.finite(c(drawn, centre)))) {
    # With no error to stretch by, each draw takes the place of a more extreme one.
    shares <- stats::pnorm(spread$inflation * stats::qt(rank_shares(drawn), spread$degrees))
    return(widen(list(sort(drawn)[pmax(1, ceiling(shares * length(drawn)))])))
  }
  scale <- if (logged) log else identity
  error <- stats::sd(scale(drawn))
  constant <- !isTRUE(error > 1e-12 * abs(scale(centre)))
  if (constant && !is.na(error) && spread$inflation < Inf && moves_draws(allowance)) {
    return(allowance)
  }
  student <- list(
    centre = if (is.finite(centre)) scale(centre) else 0, degrees = spread$degrees,
    error = if (constant) Inf else error * spread$inflation
  )
  if (!logged) {
    return(c(allowance, list(student = student)))
  }
  widen(lapply(student_bounds(drawn, student), exp))
}

drawn_together <- function(allowances) {
  keys <- lapply(allowances, function(one) if (!is.null(one$spread)) one$lineage$source$key)
  length(keys) == 2 && !is.null(keys[[1]]) && identical(keys[[1]], keys[[2]])
}

# For a function of two operands that were drawn together. `joint` has their joint `spread`.
move_by_design <- function(fn, operands, joint, folds) {
  lineages <- lapply(operands, function(operand) operand$allowance$lineage)
  lineage <- new_lineage(lineages[[1]]$source, fn(lineages[[1]]$centre, lineages[[2]]$centre), 1)
  values <- fn(operands[[1]]$values, operands[[2]]$values)
  same <- identical(operands[[1]]$values, operands[[2]]$values)
  # A variable cancels itself, as in `x - x`.
  if (same && isTRUE(all(values == values[1]) && stats::sd(operands[[1]]$values) > 0)) {
    return(c(joint, hull_of(list(values))))
  }
  alone <- lapply(operands, function(operand) {
    operand$allowance[c("student", "rule")] <- NULL
    operand
  })
  if (any(vapply(alone, function(operand) moves_draws(operand$allowance), logical(1)))) {
    joint <- c(joint, move_in_turn(fn, alone, folds))
  }
  logged <- folds && isTRUE(all(c(values, lineage$centre) > 0))
  with_design_limits(joint, values, lineage$centre, lineage, logged)
}

# The weights of the atoms without each unit in turn, and what the squared change then counts for.
# NULL where the units are too many.
unit_replicates <- function(object) {
  scheme <- object$design$scheme
  if (length(scheme$counts) > most_rows_left_out) {
    return(NULL)
  }
  strata <- strata_of(scheme)
  of_unit <- unit_strata(scheme)
  sizes <- strata$sizes[of_unit]
  factors <- scheme$counts * (1 - strata$fractions[of_unit]) * (sizes - 1) / sizes
  units <- which(factors > 0 & of_unit %in% of_unit[row_units(scheme)])
  atoms <- row_atoms(object)
  list(factors = factors[units], counts = function(k) {
    unit <- units[k]
    multipliers <- (scheme$counts - (seq_along(sizes) == unit)) *
      ifelse(of_unit == of_unit[unit], sizes / (sizes - 1), 1)
    sums_by(scheme$scales * multipliers[row_units(scheme)], atoms, length(object$counts))
  })
}

# The allowance of a function of one or two variables. Each of the `operands` has its `values` and
# perhaps an `allowance`.

# `fn` is monotone in each operand or, with `folds`, on each side of 0.
joint_allowance <- function(fn, operands, folds = FALSE) {
  allowances <- lapply(operands, `[[`, "allowance")
  field <- function(name) unlist(lapply(allowances, `[[`, name))
  if (all(unlist(lapply(allowances, names)) %in% c("neutral", "units"))) {
    return(NULL)
  }
  if (!is.null(field("lost"))) {
    return(new_allowance("posterior", lost = field("lost")[1]))
  }
  joint <- new_allowance(
    joint_rule(field("rule")), beyond = max(0, field("beyond")), unreached = any(field("unreached"))
  )
  joint$spread <- joint_spread(lapply(allowances, `[[`, "spread"))
  moving <- vapply(allowances, moves_draws, logical(1))
  if (!any(moving)) {
    return(joint)
  }
  evaluate <- function(...) as.double(suppressWarnings(fn(...)))
  if (drawn_together(allowances)) {
    return(move_by_design(evaluate, operands, joint, folds))
  }
  lineage <- joint_lineage(evaluate, operands, moving)
  if (all(moving) && length(operands) == 2 && !is.null(lineage)) {
    together <- move_together(evaluate, operands, lineage, folds)
    if (!is.null(together)) {
      return(c(joint, together[names(together) != "rule"], list(lineage = lineage)))
    }
  }
  c(joint, move_in_turn(evaluate, operands, folds), list(lineage = lineage))
}

# Variables with one `source` move together. Each has its `centre`, and its `influence` along each
# direction of that source: a row of the data, a coefficient, or the one variable it came from.
new_lineage <- function(source, centre, influence) {
  list(source = source, centre = centre, influence = influence)
}

# By the chain rule, or NULL where the operands have different sources or `fn` has no slope.
joint_lineage <- function(fn, operands, moving) {
  lineages <- lapply(operands, function(operand) operand$allowance$lineage)
  keys <- vapply(lineages[moving], function(lineage) lineage$source$key %||% NA_character_, "")
  if (anyNA(keys) || any(keys != keys[1])) {
    return(NULL)
  }
  centres <- Map(function(operand, lineage) {
    lineage$centre %||% mean(operand$values)
  }, operands, lineages)
  influence <- 0
  for (k in which(moving)) {
    step <- 1e-4 * diff(cpp_range(operands[[k]]$values[is.finite(operands[[k]]$values)]))
    step <- max(step, 1e-7 * abs(centres[[k]]))
    ends <- do.call(fn, replace(centres, k, list(centres[[k]] + c(-step, step))))
    influence <- influence + diff(ends) / (2 * step) * lineages[[k]]$influence
  }
  centre <- do.call(fn, centres)
  if (all(is.finite(c(centre, influence)))) {
    new_lineage(lineages[[which(moving)[1]]]$source, centre, influence)
  }
}

# For two operands with one source, or NULL where a pole or a fold lies within their reach.
move_together <- function(fn, operands, lineage, folds) {
  bounds <- lapply(operands, function(operand) draw_bounds(operand$values, operand$allowance))
  if (folds && mean(bounds[[2]]$low > 0) < 0.975 && mean(bounds[[2]]$high < 0) < 0.975) {
    return(NULL)
  }
  source <- lineage$source
  values <- fn(operands[[1]]$values, operands[[2]]$values)
  influences <- lapply(operands, function(operand) operand$allowance$lineage$influence)
  if (length(lineage$influence) == 1 && is.null(source$sandwich)) {
    second <- if (prod(unlist(influences)) < 0) rev(bounds[[2]]) else bounds[[2]]
    hull_of(c(Map(fn, bounds[[1]], second), list(values)))
  } else if (all(values == values[1])) {
    hull_of(list(values))
  } else if (!is.null(source$sandwich)) {
    student <- contrast_students(new_host(1), source$sandwich, rbind(lineage$influence))
    list(student = replace(student, "centre", lineage$centre))
  } else {
    pseudo <- lineage$centre + lineage$influence
    mean_allowance(pseudo, source$counts, binary = FALSE, also = cpp_range(values))
  }
}

# Variables with different sources share the one observation. It is split in proportion to their
# spreads, or else moves each in turn while the other stays.
move_in_turn <- function(fn, operands, folds) {
  divisible <- vapply(operands, function(operand) isTRUE(operand$allowance$divisible), logical(1))
  shares <- list(NULL)
  if (sum(divisible) == 2) {
    values <- lapply(operands, `[[`, "values")
    middles <- lapply(values, function(x) sum(x) / length(x))
    spreads <- vapply(1:2, function(k) {
      sum(abs(do.call(fn, replace(middles, k, values[k])) - do.call(fn, middles)))
    }, double(1))
    if (isTRUE(all(spreads > 0 & spreads < Inf))) shares <- spreads / sum(spreads)
  }
  states <- Map(operand_states, operands, folds, shares)
  candidates <- lapply(if (is.numeric(shares) && !folds) 1 else seq_along(states), function(k) {
    picks <- replace(lapply(states, `[[`, "still"), k, list(states[[k]]$moved))
    if (length(picks) == 2) {
      picks <- list(rep(picks[[1]], length(picks[[2]])), rep(picks[[2]], each = length(picks[[1]])))
    }
    .mapply(fn, picks, NULL)
  })
  hull_of(do.call(c, candidates))
}

# What an operand can be when the observation is its own (`moved`), and when it is not (`still`).
# With a `share` of the observation it is always moved.
operand_states <- function(operand, folds, share) {
  values <- operand$values
  allowance <- operand$allowance
  if (!moves_draws(allowance)) {
    return(list(moved = list(), still = list(values)))
  }
  bounds <- draw_bounds(values, allowance)
  if (!is.null(share)) bounds <- lapply(bounds, function(bound) values + share * (bound - values))
  # Student's law replaces the draws, and an unknown draw stays unknown.
  still <- if (!is.null(share) || isTRUE(allowance$rule %in% c("student", "design"))) {
    bounds
  } else if (isTRUE(allowance$unreached)) {
    draw_bounds(values, allowance, robust = FALSE)
  } else {
    list(values)
  }
  at_zero <- function(zero) ifelse(bounds$low < 0 & bounds$high > 0, zero, bounds$low)
  list(moved = c(bounds, if (folds) lapply(c(0, -0), at_zero)), still = still)
}

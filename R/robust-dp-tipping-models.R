# How each variable answers to a prior. A model has:
#   outcome(concentration, places)  the chances of being `above` and `below` the claim's ends, and a
#                 `margin` that is higher the safer the claim is. Draws also give the `score`, their
#                 standard deviations from failing. Each group has its base at one of `places`, or
#                 if that is NULL has its named base
#   extreme(concentration, side)    the same for the least (1) or greatest (2) that any bases on the
#                 support could make it. NULL where that is not proved
#   attained      for each side, whether some bases reach that extreme
#   groups, size  how many groups it rests on, and their observations
#   points, most  the places to search, and the greatest concentration
#   exact         TRUE if it makes no draws

# The statistics that rise or fall with the whole distribution, and their arguments.
monotone_arguments <- c(
  mean = "", rmst = "tau", median = "", quantile = "probs", cdf = "q", survival = "times"
)

# A list named by variable.
tipping_models <- function(object, settings) {
  kept <- names(object$processes)[vapply(settings$bases, is.null, logical(1))]
  object <- change_processes(object, function(process, label) {
    if (any(label %in% kept)) process else with_prior(process, new_dp(0, NULL))
  })
  processes <- processes_of(object)
  request <- settings$request
  if (identical(request$extra$type, "odds_ratio")) {
    refuse("{.arg type} must be a difference or a ratio here, not an odds ratio.", settings$call)
  }
  if (identical(request$extra$reference, "all") && !"all" %in% names(processes)) {
    refuse("{.arg reference} must be one group here, not {.val all}.", settings$call)
  }
  # Two draws check the arguments and name the variables.
  example <- draw_values(draw_request(object, with_extra(request, draws = 2)))
  rule <- read_monotone(request, processes, settings)
  undefined <- colnames(example)[is.na(example[1, ]) & !identical(rule$name, "quantile")]
  if (length(undefined) > 0) {
    refuse(c(
      "The data must determine {.val {undefined}}, but end in a censored time.",
      i = "Give {.arg statistic} as {.val rmst}, with a {.arg tau} that the data reach."
    ), settings$call)
  }
  reference <- if (request$contrast) match(request$extra$reference, names(processes))[1] %|% 1L
  owners <- setdiff(seq_along(processes), reference)
  each <- ncol(example) / length(owners)
  models <- lapply(seq_len(ncol(example)), function(j) {
    groups <- c(owners[(j - 1) %/% each + 1], reference)
    size <- sum(vapply(processes[groups], observed_count, double(1)))
    model <- if (is.null(rule)) {
      any_model(object, groups, j, settings)
    } else {
      monotone_model(processes[groups], groups, rule$name, rule$at[(j - 1) %% each + 1], settings)
    }
    c(model[names(model) != "most"], list(
      groups = length(groups), size = size, most = min(100 * size, model$most),
      points = if (is.null(settings$bases)) search_points(processes[groups], model, settings)
    ))
  })
  stats::setNames(models, colnames(example))
}

with_extra <- function(request, ...) {
  request$extra[...names()] <- list(...)
  request
}

# The `name` of a monotone statistic of one column, and where it is taken. NULL for any other.
read_monotone <- function(request, processes, settings) {
  statistic <- request$statistic
  name <- if (is.function(statistic)) compiled_name(statistic) else statistic
  laws <- all(
    vapply(processes, has_exact_estimates, logical(1)),
    vapply(settings$bases, function(base) is.null(base) || is_law(base), logical(1))
  )
  if (!laws || !isTRUE(name %in% names(monotone_arguments)) || is_superiority(request)) {
    return(NULL)
  }
  at <- switch(name, mean = Inf, median = 0.5, request$extra[[monotone_arguments[[name]]]])
  at <- check_numbers(at, units = data_units(processes[[1]]), call = settings$call)
  name <- switch(name, mean = "rmst", median = "quantile", name)
  if (name != "quantile" || !any(at %in% 0:1)) list(name = name, at = at)
}

is_superiority <- function(request) {
  identical(request$statistic, "superiority") || identical(request$extra$type, "superiority")
}

# An infinite end is as far as a double can stand for it.
support_ends <- function(settings) {
  pmin(pmax(settings$support, -largest_value), largest_value)
}

# Only a monotone statistic is known to bear an infinite end.
search_points <- function(processes, model, settings) {
  support <- settings$support
  ends <- c(if (is.null(model$extreme)) support else support_ends(settings), settings$claim$ends)
  ends <- ends[is.finite(ends) & ends >= support[1] & ends <= support[2]]
  seen <- observed_values(processes)
  sort(unique(c(ends, stats::quantile(seen, 0:6 / 6, type = 1, names = FALSE))))
}

# The prior of the `group`-th process: at `place`, or with its named base, or else its own.
trial_prior <- function(process, group, concentration, place, settings) {
  if (!is.null(place)) {
    return(replace(new_dp(concentration, finite_law(place)), "place", place))
  }
  base <- settings$bases[[group]]
  if (is.null(base)) new_dp(process$concentration, process$base) else new_dp(concentration, base)
}

# A draw counts for the claim only if all from its `low` to its `high` do.
drawn_outcome <- function(bounds, settings) {
  ends <- settings$claim$ends
  above <- if (is.finite(ends[1])) (bounds$low - ends[1]) %|% -Inf else Inf
  below <- if (is.finite(ends[2])) (ends[2] - bounds$high) %|% -Inf else Inf
  margins <- pmin(above, below)
  rank <- ceiling((1 - settings$prob) * length(margins))
  score <- mean(margins) / stats::sd(margins)
  c(
    above = mean(above > 0), below = mean(below > 0), margin = sort(margins, partial = rank)[rank],
    score = if (is.finite(score)) score else NA
  )
}

# Column `j` of the draws of any statistic.
any_model <- function(object, groups, j, settings) {
  object <- with_common_keys(list(object))[[1]]
  outcome <- function(concentration, places) {
    for (k in seq_along(groups)) {
      process <- processes_of(object)[[groups[k]]]
      prior <- trial_prior(process, groups[k], concentration, places[k], settings)
      process <- with_prior(process, prior)
      if (is_grouped(object)) object$processes[[groups[k]]] <- process else object <- process
    }
    # A base of one point needs no sticks.
    tol <- if (is.null(places)) settings$request$extra$tol %||% 1e-6 else 1 - 1e-9
    request <- with_extra(
      settings$request, draws = settings$draws, tol = tol, threads = settings$host$threads
    )
    values <- draw_values(draw_request(object, request))[, j]
    drawn_outcome(list(low = values, high = values), settings)
  }
  list(
    outcome = outcome, exact = FALSE, attained = c(TRUE, TRUE),
    extreme = if (is_superiority(settings$request)) {
      ends <- support_ends(settings)
      function(concentration, side) outcome(concentration, ends[c(side, 3 - side)])
    },
    # The sticks of a named base grow in number with the concentration.
    most = if (is.null(settings$bases)) Inf else 1024
  )
}

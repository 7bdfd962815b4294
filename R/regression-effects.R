#' Adjusted effects
#'
#' `dp_contrast(fit, variable)` sets `variable` to each of its values in every row, averages the
#' model's predictions over the rows, and compares the averages. This is standardisation, or
#' g-computation. Within a draw the same weights serve the fit and the average, so the posterior
#' allows for the sampling of the other predictors too. The effect is causal only if they hold every
#' confounder.
#'
#' For [dp_lm()] and [dp_glm()] the prediction is the mean response. For [dp_coxph()] it is survival
#' to each of `times`, so each row must be a whole person, and every stratum must be followed that
#' long. [dp_rq()] is refused: an average of conditional quantiles is no quantile.
#'
#' The average uses `weights`, `counts`, a binomial row's trials, and any rows from a prior's base.
#' The draws match those of the fit, one for one, so they can be combined with its coefficients or
#' with other effects.
#'
#' With no prior the default limits are Student's, about the effect with equal weights. Those of an
#' odds ratio, or of a ratio of risks, rates or survival, are found on the log scale.
#'
#' @section Arguments of `dp_contrast()`:
#' * `statistic`, also called `variable`: the name of a variable in the formula, such as `"race"`
#'   for the term `factor(race)`.
#' * `type` and `reference`: as for groups. A ratio or odds ratio is refused for a response such as
#'   `log(y)`, since a ratio of mean logs is no ratio of `y`. Take `exp()` of the difference for the
#'   ratio of geometric means, or fit `y` with a log link for the ratio of means.
#' * `values`: two or more values to set it to. The default is those that it has, for a factor or
#'   for up to 10 distinct numbers.
#' * `times`: for a Cox model.
#' * `draws`: by default, as many as the fit has.
#' @returns Draws, with names such as `mean[1 - 0]` or `survival[b / a,365]`.
#' @examplesIf requireNamespace("MASS", quietly = TRUE)
#' fit <- dp_glm(low ~ smoke + age + lwt + factor(race), binomial, MASS::birthwt)
#' dp_contrast(fit, "smoke")
#' dp_contrast(fit, "race", "ratio", reference = "all")
#' dp_contrast(fit, "lwt", "odds_ratio", values = c(110, 140))
#' @name bnprobust-effects
NULL

# An argument of dp_contrast() that was left out is NULL here.
contrast_regression <- function(host, fit, name, type, reference, draws, ..., variable = NULL,
                                values = NULL, times = NULL) {
  call <- host$call
  check_dots_unused(..., call = call)
  fit <- current_regression(fit, call)
  if (!is.null(name)) check_unused(list(variable = variable), "a call with a `statistic`", call)
  variable <- name %||% variable
  check_choice(type, c("difference", "ratio", "odds_ratio"), call = call)
  measure <- effect_measure(fit, times, call)
  if (type != "difference") check_untransformed(fit, call)
  values <- values_to_set(predictor_to_set(fit, variable, call), variable, values, call)
  labels <- if (rlang::is_bare_double(values)) number_labels(values) else as.character(values)
  pairs <- contrast_pairs(labels, reference, call)
  draws <- check_count(draws %||% draws_made(fit), arg = "draws", call = call)
  set <- function(problem, inputs, rows) set_variable(host, problem, inputs, rows, variable, values)
  averages <- adjusted_averages(host, fit, measure, set, length(values), draws)
  if (type == "odds_ratio" && any(averages$values %in% 0:1)) {
    refuse("For an odds ratio each probability must be strictly between 0 and 1, but is not.", call)
  }
  each <- lapply(stats::setNames(seq_along(values), labels), function(k) {
    at <- (k - 1) * length(measure$names) + seq_along(measure$names)
    list(values = averages$values[, at, drop = FALSE], allowances = averages$allowances[at])
  })
  effects <- contrast_draws(each, pairs, type, call)
  if (has_no_prior(fit$prior)) on_own_scale(host, effects, type, measure$range) else effects
}

# Indicators, rates and changes of unit have means whose ratio is what it seems.
check_untransformed <- function(fit, call) {
  y <- fit$frame[[1]]
  response <- fit$terms[[2]]
  harmless <- c(
    "(", "I", "$", "[", "[[", "::", "+", "-", "*", "/", "as.numeric", "as.double", "as.integer"
  )
  functions <- setdiff(all.names(response), c(all.vars(response), harmless))
  if (length(functions) > 0 && is.numeric(y) && NCOL(y) == 1 && !is_binary(as.double(y))) {
    refuse(c(
      "For a ratio the response must be untransformed, not {.code {deparse1(response)}}.",
      i = "For a logarithm, {.fn exp} of the difference is the ratio of geometric means, and
           {.fn dp_glm} with a log link gives the ratio of means.",
      i = "If you do want the ratio of these means, make the response a column of {.arg data}."
    ), call)
  }
}

# The `values` and `allowances` of each of the measure's names, in each of the `count` scenarios
# that `set` makes of some rows.
adjusted_averages <- function(host, fit, measure, set, count, draws) {
  per_row <- 4 * (length(fit$columns) + length(measure$names))
  check_size(count * (5 * draws * length(measure$names) + per_row * nrow(fit$frame)), host$call)
  key <- fit$key %||% new_key()
  problem <- pose_regression(host, fit, fit$prior, key)
  scenarios <- set(problem, fit_inputs(fit), problem$source)
  values <- draw_averages(host, problem, measure, scenarios, set, draws, key)
  colnames(values) <- rep(measure$names, count)
  list(values = values, allowances = if (has_no_prior(fit$prior)) {
    influences <- lapply(scenarios, measure$influence, problem)
    student_allowances(host, effect_sandwich(host, problem, influences))
  })
}

# The variables of the formula, by name, in the rows of the frame.
fit_inputs <- function(fit) {
  frame <- fit$frame
  c(unclass(frame)[intersect(names(fit$variables), names(frame))], attr(frame, "inputs"))
}

predictor_to_set <- function(fit, variable, call) {
  inputs <- fit_inputs(fit)
  needed <- c(all.vars(stats::delete.response(fit$terms)), all.vars(fit$offset))
  lost <- setdiff(intersect(needed, names(fit$variables)), names(inputs))
  if (length(lost) > 0) {
    refuse(c(
      "{.arg object} must hold its variables, but lacks {.val {lost}}.",
      i = "Fit it again, with them as columns of {.arg data}."
    ), call)
  }
  in_terms <- match(names(term_columns(fit$frame)), names(fit$frame))
  used <- unlist(lapply(as.list(attr(fit$terms, "variables"))[in_terms + 1], all.vars))
  choices <- intersect(used, names(Filter(function(x) NCOL(x) == 1, inputs)))
  if (length(choices) == 0) refuse("{.arg object} must have a predictor, but has none.", call)
  inputs[[check_choice(variable, choices, "variable", call)]]
}

most_default_values <- 10

values_to_set <- function(column, variable, values, call) {
  seen <- sort(unique(if (is.null(dim(column))) column else c(column)))
  is_numbers <- !is.factor(column) && !is.character(column) && !is.logical(column)
  if (is.null(values)) {
    if (is_numbers && length(seen) > most_default_values) {
      refuse(c(
        "{.arg values} must say which values of {.val {variable}} to compare, as it has
         {length(seen)}.",
        i = "For example, {.code values = c({format(seen[1])}, {format(seen[length(seen)])})}."
      ), call)
    }
    values <- seen
  } else if (is_numbers) {
    units <- units_of(column)
    values <- with_units(
      check_finite(check_numbers(values, units = units, call = call), "`values`", call), units
    )
  } else {
    at <- if (is.atomic(values)) match(as.character(values), as.character(seen)) else NA
    check_that(values, !anyNA(at), paste("among", list_some(seen, 8)), "values", call)
    values <- seen[at]
  }
  distinct <- length(values) > 1 && !anyDuplicated(values)
  check_that(values, distinct, "two or more different values", "values", call)
}

# For each of `values`, the `rows` of `inputs` with `variable` set to it, as whiten_rows() gives
# them. They are made together, since a term such as relevel() needs every level.
set_variable <- function(host, problem, inputs, rows, variable, values) {
  call <- host$call
  fit <- problem$model
  inputs <- as.list(inputs)[intersect(names(inputs), names(fit$variables))]
  inputs <- lapply(inputs, take_rows, rep(rows, length(values)))
  inputs[[variable]] <- rep(values, each = length(rows))
  what <- cli::format_inline("The rows with {.val {variable}} set")
  frame <- new_frame(fit, stats::delete.response(fit$terms), inputs, call, what, fit$offset)
  x <- design_matrix(fit, frame, call)
  offset <- read_offset(frame, call)
  # An aliased column is harmless if it moves with those that determine it.
  moved <- if (ncol(fit$null_space) > 0 && has_no_prior(fit$prior)) {
    x - design_matrix(fit, fit$frame, call)[rep(rows, length(values)), , drop = FALSE]
  } else {
    from_origin(x, fit$origin)
  }
  unknown <- which(!(is.finite(rowSums(x) + offset) & is_estimable(fit, moved)))
  if (length(unknown) > 0) {
    refuse(
      "The model must predict every row with {.val {variable}} set to {value}, but aliased terms
       or values that are not finite leave {length(unknown)} undetermined.",
      call, value = format(inputs[[variable]][unknown[1]])
    )
  }
  strata <- if (inherits(fit, "dp_coxph")) baseline_of(fit, frame, call)
  lapply(seq_along(values), function(k) {
    part <- (k - 1) * length(rows) + seq_along(rows)
    y <- if (is.null(strata)) double(length(rows)) else cbind(0, 0, 0, strata[part])
    scenario <- list(x = x[part, , drop = FALSE], offset = offset[part], y = y)
    whiten_rows(host, scenario, problem$anchor)
  })
}

# The model is solved again, so that coefficients and weights are sure to belong together.
draw_averages <- function(host, problem, measure, scenarios, set, draws, key) {
  anchor <- problem$anchor
  averages <- map_samples(host, problem, draws, key, function(sample, fresh) {
    coefficients <- solve_sample(problem$model, host, sample, anchor)
    changes <- t(anchor$root %*% (t(coefficients) - anchor$coefficients))
    from_base <- if (is.null(fresh)) {
      list(sample$from_base)
    } else {
      set(problem, attr(fresh, "inputs"), seq_along(fresh$owners))
    }
    both <- Map(list, data = scenarios, from_base = from_base)
    cbind(rowSums(changes), in_core(measure$average(host, sample, both, changes), host$call))
  })
  failed <- failed_draws(averages[, 1, drop = FALSE], host$call)
  if (length(failed) > 0) warn_of_failures(failed, draws, host$call)
  averages <- averages[setdiff(seq_len(draws), failed), -1, drop = FALSE]
  if (!all(is.finite(averages))) {
    refuse("The mean response must be finite in every row, but is not in some draws.", host$call)
  }
  averages
}

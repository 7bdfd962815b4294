# The ratio of two priors, as prior_ratio() gives it, where either is a log_density().

joint_ratio <- function(prior, alternative, values, settings) {
  call <- settings$call
  if (!is_log_density(prior) && !is.null(alternative$variables)) {
    # The variables that the alternative leaves out keep their priors.
    prior <- prior[names(prior) %in% alternative$variables]
  }
  priors <- list(prior, alternative)
  sides <- lapply(priors, as_joint_density, values, call)
  reads <- Map(variables_read, priors, sides, list(values))
  mixed <- is_log_density(prior) != is_log_density(alternative) && ncol(values) > 1
  named <- all(lengths(lapply(priors, variables_named)) > 0)
  if ((mixed || named) && any(reads[[1]] != reads[[2]])) {
    # A variable that only one form of prior speaks of would be flat under the other.
    refuse(c(
      "{.arg prior} and {.arg alternative} must cover the same variables, but only one of them
       covers {.val {colnames(values)[reads[[1]] != reads[[2]]]}}.",
      i = "Give {.arg prior} and {.arg alternative} in the same form."
    ), call)
  }
  read <- reads[[1]] | reads[[2]]
  if (!any(read)) read[] <- TRUE
  survey <- if (sum(read) <= most_searched_variables) {
    survey_ratio(
      lapply(sides, restrict_density, read, values), check_box(NULL, sum(read), call), call
    )
  }
  logs <- if (!is.null(survey$look)) survey$look(survey$points)
  uncovered <- logs$ratio == Inf & logs$logs[, 2] > survey$frames[[2]]$peak - 10
  list(
    terms = function(x) cbind(joint = sides[[2]]$on_draws(x) - sides[[1]]$on_draws(x)),
    extremes = if (is.null(logs)) c(-Inf, Inf) else survey$extremes, exact = is.null(logs),
    escapes = any(uncovered, na.rm = TRUE) ||
      any(sides[[2]]$box[, 1] < sides[[1]]$box[, 1] | sides[[2]]$box[, 2] > sides[[1]]$box[, 2]),
    variables = colnames(values)[read], ends = sides[[1]]$box[read, , drop = FALSE],
    discrete = any(colSums(values[, read, drop = FALSE] %% 1 != 0) == 0)
  )
}

# A function reads a variable if other draws of it, or values far from them all, change its result.
variables_read <- function(prior, side, values) {
  if (!is_log_density(prior) || !is.null(prior$variables)) {
    return(colnames(values) %in% variables_named(prior))
  }
  rows <- values[spaced_rows(values, 48), , drop = FALSE]
  before <- side$on_draws(rows)
  vapply(seq_len(ncol(rows)), function(j) {
    far <- (1 + max(abs(rows[, j]))) * c(-1e6, 1e6, -10, 10)
    rows[, j] <- utils::head(c(far, rev(rows[, j])), nrow(rows))
    after <- tryCatch(side$on_draws(rows), bnprobust_error = function(error) NULL)
    !identical(after, before)
  }, logical(1))
}

# As a density of the variables that are `read` alone.
restrict_density <- function(side, read, values) {
  evaluate <- function(x) {
    points <- values[rep(1, nrow(x)), , drop = FALSE]
    points[, read] <- x
    side$evaluate(points)
  }
  box <- side$box[read, , drop = FALSE]
  c(new_density(evaluate, box, side$trusted, side$hints[, read, drop = FALSE]), side["arg"])
}

as_joint_density <- function(prior, values, call) {
  box <- check_box(NULL, ncol(values), call)
  if (is_log_density(prior) && !is.null(prior$variables)) {
    columns <- match(prior$variables, colnames(values))
    box[columns, ] <- prior$box
    of_columns <- in_batches(prior$fn, values[, columns, drop = FALSE], prior$arg, call)
    fn <- function(x) of_columns(x[, columns, drop = FALSE])
  } else if (is_log_density(prior)) {
    if (!nrow(prior$box) %in% c(1, ncol(values))) {
      refuse("{.arg {prior$arg}} must have {ncol(values)} dimensions, not {nrow(prior$box)}.", call)
    }
    order <- match_names(prior$labels, colnames(values), prior$arg, call)
    box[] <- prior$box[order %||% rep_len(seq_len(nrow(prior$box)), ncol(values)), ]
    fn <- in_batches(prior$fn, values, prior$arg, call)
  } else {
    box[match(names(prior), colnames(values)), ] <- t(vapply(prior, prior_ends, double(2)))
    fn <- function(x) list_log_density(prior, x)
  }
  named <- function(x) fn(`colnames<-`(x, colnames(values)))
  on_draws <- function(x) {
    inside <- colSums(t(x) < box[, 1] | t(x) > box[, 2]) == 0
    evaluate_inside(named, x, inside)
  }
  arg <- if (is_log_density(prior)) prior$arg
  hints <- unname(utils::head(values, 100))
  c(new_density(named, box, !is_log_density(prior), hints), list(on_draws = on_draws, arg = arg))
}

# Of a list of laws named by the columns of `x`, up to a constant.
list_log_density <- function(laws, x) {
  laws <- Filter(Negate(is_flat), laws)
  logs <- Map(function(law, name) law_log_density(law, x[, name]), laws, names(laws))
  Reduce(`+`, logs, double(nrow(x)))
}

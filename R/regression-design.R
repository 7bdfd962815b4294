# From a formula to rows (`x`, `y`, `weights`, `offset`).

design_matrix <- function(model, frame, call) {
  from_user(
    stats::model.matrix(stats::delete.response(model$terms), frame, model$contrasts),
    "The formula could not be turned into a design matrix.", call
  )
}

design_rows <- function(model, frame, call) {
  x <- design_matrix(model, frame, call)
  n <- nrow(x)
  if (length(x) == 0) {
    refuse("The model must have rows and coefficients, not {n} and {ncol(x)}.", call)
  }
  rownames(x) <- NULL
  if (!all(abs(cpp_range(x)) <= largest_value)) {
    for (j in seq_len(ncol(x))) check_finite(x[, j], name_column(colnames(x)[j]), call)
  }
  weights <- as_doubles(frame[["(weights)"]] %||% rep(1, n), "`weights`", call)
  check_range(weights, 0, largest_value, "finite and not negative", "`weights`", call)
  offset <- check_finite(as.double(stats::model.offset(frame) %||% double(n)), "The offset", call)
  c(list(x = x, offset = offset), read_response(frame, model$family, weights, call))
}

# The family's own rules turn factors and two columns into proportions and weights.
read_response <- function(frame, family, weights, call) {
  y <- frame[[1]]
  what <- name_column(names(frame)[1])
  binomial <- deviance_codes(family)[1] == 2
  if (NCOL(y) > 1 + binomial) {
    refuse("{what} must be a single response, not {NCOL(y)} columns.", call)
  }
  if (!(binomial && is.factor(y))) {
    y <- drop(matrix(check_finite(as_doubles(y, what, call), what, call), NROW(y)))
    if (NCOL(frame[[1]]) == 2) y <- matrix(check_range(y, 0, Inf, "counts", what, call), ncol = 2)
  }
  state <- list2env(
    list(
      y = y, weights = weights, nobs = length(weights), family = family, etastart = 0,
      start = NULL, mustart = NULL
    )
  )
  # Whole numbers matter only to a likelihood.
  from_user(
    suppressWarnings(eval(family$initialize, state)), "The response does not suit the family.", call
  )
  list(y = as.double(state$y), weights = as.double(state$weights))
}

new_frame <- function(model, terms, data, call, what) {
  from_user(
    {
      frame <- stats::model.frame(terms, data, na.action = stats::na.pass, xlev = model$levels)
      stats::.checkMFClasses(attr(terms, "dataClasses")[-1], frame)
      frame
    },
    paste(what, "must have the variables of the formula, with their types and levels."), call
  )
}

base_rows <- function(host, model, prior, n) {
  data <- as.data.frame(draw_base(host, prior, n))
  # The formula's environment must not stand in for a column that the base forgot.
  if (length(intersect(all.vars(model$terms[[2]]), names(data))) == 0) {
    refuse("{.arg base} must return a data frame with the response and the predictors.", host$call)
  }
  frame <- new_frame(model, model$terms, data, host$call, "`base(n)`")
  if (is.character(frame[[1]]) || is.factor(frame[[1]])) {
    frame[[1]] <- factor(frame[[1]], model$response_levels)
  }
  if (anyNA(frame, recursive = TRUE)) {
    refuse("{.arg base} must return rows on which the formula has no missing values.", host$call)
  }
  design_rows(model, frame, host$call)
}

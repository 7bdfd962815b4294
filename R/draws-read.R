# Draws from anywhere, as a double matrix of `values` with one chain after another, the number of
# `chains`, `weights` (NULL, or summing to 1), and whether they are known to be `independent`.
read_draws <- function(x, variable = NULL, call = caller_env(), arg = "x", allow_missing = FALSE) {
  check_that(x, length(x) > 0, "one or more posterior draws", arg, call)
  if (inherits(x, "dp")) {
    x <- dp_draws(x, "mean")
  }
  draws <- as_plain_draws(x, arg, call)
  values <- unclass(draws)
  weights <- if (".log_weight" %in% colnames(values)) stats::weights(draws)
  if (anyNA(weights)) {
    refuse("The weights of {.arg {arg}} must be finite, with a positive sum.", call)
  }
  known <- setdiff(colnames(values), ".log_weight")
  chosen <- choose_variables(known, variable, call)
  values <- values[, chosen, drop = FALSE]
  logical <- is.logical(values) || is.logical(x)
  values <- matrix(as.double(values), nrow(values), dimnames = list(NULL, chosen))
  check_that(x, length(values) > 0, "one or more posterior draws", arg, call)
  if (!allow_missing) {
    check_range(values, -Inf, Inf, "numbers", name_argument(arg), call)
  }
  list(
    values = values,
    weights = weights, chains = posterior::nchains(draws), logical = logical,
    independent = inherits(draws, "bnprobust_independent")
  )
}

as_plain_draws <- function(x, arg, call) {
  if (posterior::is_draws_matrix(x)) {
    return(x)
  }
  if (inherits(x, c("dp_glm", "dp_mixture"))) {
    x <- posterior::as_draws(x)
  } else if (is.atomic(x) && length(dim(x)) < 2) {
    x <- matrix(as_doubles(x, name_argument(arg), call), dimnames = list(NULL, "x"))
  } else if (is.data.frame(x) || is.character(x)) {
    # posterior would read a factor's codes as draws.
    as_double_matrix(if (is.data.frame(x)) as.data.frame(x) else x, arg, call)
  } else if (is.list(x)) {
    # posterior would read each of these as a variable with one draw.
    scalars <- is.null(names(x)) && all(lengths(x) == 1) && !any(vapply(x, is.list, logical(1)))
    check_that(x, !scalars, "posterior draws (for a list of numbers, use `unlist()`)", arg, call)
    rapply(
      unclass(x), refuse_non_numbers, c("factor", "character"), what = name_argument(arg),
      call = call
    )
  }
  withCallingHandlers(as_ordered_matrix(x), error = function(error) {
    refuse("{.arg {arg}} must be posterior draws, not {describe(x)}.", call, parent = error)
  })
}

as_ordered_matrix <- function(x) {
  draws <- posterior::as_draws(x)
  # Only the rows of a data frame can be out of order and still say where they belong.
  posterior::as_draws_matrix(if (is.data.frame(draws)) posterior::order_draws(draws) else draws)
}

# NULL stands for all. As in posterior, the name of a vector stands for all its elements.
choose_variables <- function(known, variable, call, arg = "variable") {
  if (is.null(variable)) {
    return(known)
  }
  check_that(
    variable, is.character(variable) && length(variable) > 0, "variable names", arg, call
  )
  unique(unlist(lapply(variable, function(name) {
    found <- if (name %in% known) name else known[startsWith(known, paste0(name, "["))]
    if (is.na(name) || length(found) == 0) {
      refuse("{.arg {arg}} must be among {list_some(known, 8)}, not {.val {name}}.", call)
    }
    found
  })))
}

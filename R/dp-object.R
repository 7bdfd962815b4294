# The fields of a `dp`, and the views of it that the estimators take.

# The layout of a saved `dp`. A change to its fields needs a new number and a migration.
dp_format <- 2L

# Format 1 differs only in that its base could not be earlier data, so it is read as it is.
check_dp_format <- function(x, arg, call) {
  if (!identical(x$format, 1L)) check_format(x, dp_format, arg, call)
}

# `atoms` is NULL, sorted doubles, a factor, a double matrix of several columns, or a data frame
# (sorted if it is one column of numbers). `units` are from units_of(), for one column. `censored`
# has the `atoms` and `counts` of censoring times. The formula method may add the rows `dropped`.
# dp-times.R adds `entered` and `causes`, dp-design.R a `design`, and with_all_levels() `levels`.
# An attribute `variable` may name the data, for plots alone.
new_dp <- function(concentration, base, atoms = NULL, counts = double(), units = NULL,
                   censored = NULL) {
  structure(
    list(
      format = dp_format, concentration = concentration, base = base, atoms = atoms,
      counts = counts, units = units, censored = censored
    ),
    class = "dp"
  )
}

new_prior <- function(base, concentration) {
  new_dp(concentration, base, units = if (is_earlier(base)) data_units(base))
}

check_dp <- function(x, allow_empty = FALSE, arg = caller_arg(x), call = caller_env()) {
  check_that(x, inherits(x, "dp"), "a result of `dp_prior()` or `dp_posterior()`", arg, call)
  check_that(x, !is_grouped(x), "a single process here, such as one of its `$processes`", arg, call)
  check_dp_format(x, arg, call)
  if (!allow_empty && x$concentration == 0 && is.null(x$atoms) && !is_censored(x)) {
    refuse(c(
      "{.arg {arg}} must have data or a positive concentration, but has neither.",
      i = "Update it with {.fn dp_posterior} first."
    ), call)
  }
}

# A one-column data frame of format 1 may have its units in the column alone.
data_units <- function(object) {
  object$units %||% units_of(object$atoms)
}

# Whether any data, in every group, are one column of numbers.
has_numeric_column <- function(object) {
  all(vapply(processes_of(object), function(one) is_numeric_column(one$atoms %||% 0), logical(1)))
}

has_exact_estimates <- function(object) {
  is_numeric_column(object$atoms %||% double()) && (is.null(object$base) || is_law(object$base))
}

# The view of a univariate process that src/r_process.h reads.
as_process <- function(object, call = caller_env()) {
  check_dp(object, call = call)
  check_uncensored(object, "`object`", call)
  if (has_design(object)) check_lacks(special_feature(object), "`object`", call)
  process_of(object, call)
}

# It leaves out any censored times, and any design.
process_of <- function(object, call) {
  check_not_categories(object$atoms %||% category_atoms(object), call)
  obstacle <- if (NCOL(object$atoms) > 1) {
    "data with one column, not {NCOL(object$atoms)}"
  } else if (is.function(object$base)) {
    "a distribution as its base, not a function"
  } else if (!is.null(object$base) && !is_law(object$base)) {
    "a univariate base, not {describe_base(object$base)}"
  }
  if (!is.null(obstacle)) {
    refuse(c(
      paste0("For exact results {.arg object} must have ", obstacle, "."),
      i = "Use {.fn dp_draws}."
    ), call)
  }
  values <- object$atoms %||% double()
  list(
    concentration = object$concentration,
    law = if (!is.null(object$base)) base_law(object$base, call),
    values = if (is.data.frame(values)) as_double_matrix(values, "object", call) else values,
    counts = object$counts, unbounded = object$unbounded
  )
}

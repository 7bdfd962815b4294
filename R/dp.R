# The layout of a saved `dp`. A change to its fields needs a new number and a migration.
dp_format <- 1L

#' A Dirichlet process, before and after the data
#'
#' `dp_prior()` states a guess at a distribution, and how many observations that guess is worth.
#' `dp_posterior()` updates it with data. The result can be the prior of a further update, and
#' updating in steps gives the same as updating at once.
#'
#' Under the prior \eqn{P \sim DP(c G_0)}, the posterior given \eqn{x_1, \dots, x_n} is
#' \eqn{DP(c G_0 + \sum_i \delta_{x_i})}. The guess \eqn{G_0} then carries the weight
#' \eqn{c / (c + n)}. Only the distinct observations and their counts are kept.
#'
#' @section Data:
#' Integers (64-bit ones too), logical values, time series, labelled vectors and one-column matrices
#' count as plain numbers, which must be below `1e300` in size. SPSS missing codes are missing. Any
#' other class of number is refused. A data frame keeps its column types, so that is the way to give
#' factors, text or a `Surv` column to a statistic of your own.
#'
#' Time differences, dates and date-times keep their units. Points such as `q`, `times` and `tau`
#' are converted to them, and a plain number is taken to be in them. A point with units is refused
#' if the data have none. Means and quantiles of dates are dates. Draws are plain numbers: for
#' dates, days since 1970.
#'
#' A table whose labels are numbers is refused, since either its labels or its cells could be the
#' data. Give a frequency table as `dp_posterior(as.numeric(names(tab)), counts = tab)`.
#'
#' @section Groups:
#' `y ~ group` gives an independent process for each group that has data, and `y ~ 1` a single one.
#' With several grouping variables, a group's name is their values joined by `:`. Tables of results
#' gain the grouping columns, draws gain the group in their names, and matrices come as a list named
#' by group. The single processes are in `$processes`. See [dp_contrast()].
#'
#' The groups are the combinations of the variables in the formula's terms, so `y ~ . - z` leaves
#' out `z`. `offset()`, `cluster()` and the other special terms are refused, except `strata()`.
#'
#' @section Distributions:
#' These points hold wherever a distribution is taken.
#'
#' * The second argument of `dist_inverse_gamma()` is a *rate*. Stan's `inv_gamma(a, b)` is
#'   `dist_inverse_gamma(a, scale = b)`.
#' * `dist_truncated()` keeps both ends. So a count truncated at 1 can be 1, though distributional's
#'   own `cdf()` leaves that value out.
#' * Other families, and transformations such as `10^dist_normal(2, 1)`, get their moments by
#'   quadrature of the quantile function, to about five digits. Whether a moment exists is judged
#'   from how fast the far tail falls.
#' * A transformation of a continuous distribution must be monotone. A sum of distributions that has
#'   no closed form is refused, since only an approximation of it is known: as a base, give a
#'   function that draws from it.
#'
#' @param concentration A number, 0 or more: how many observations the guess is worth. 0 gives the
#'   Bayesian bootstrap, which needs no `base`.
#' @param base The guess: one distribution, such as `dist_normal(0, 1)`, or a `function(n)` that
#'   returns `n` random values or rows. Columns are matched to the data by name where both have
#'   names. The exact estimators need a univariate distribution.
#' @param x A numeric vector; a matrix or data frame whose rows are the observations; a
#'   right-censored [survival::Surv()] object (see [dp_survival()]); or a formula.
#' @param data,subset,na.action As for [stats::lm()].
#' @param ... Arguments of the method. Any other is an error.
#' @param prior A `dp`, from `dp_prior()` or `dp_posterior()`. With groups, also a list of them
#'   named by group.
#' @param counts Whole numbers that say how often each observation was seen, or `NULL` for once.
#' @param na.rm `TRUE` to drop observations with missing values. Otherwise they are an error.
#' @inheritParams rdirichlet
#' @returns An object of class `dp`.
#' @seealso [dp_mean()] and its kin for estimates, [dp_draws()] for any other quantity,
#'   [dp_sample_measure()] for draws of the distribution itself, and [plot.dp()].
#' @examples
#' prior <- dp_prior(5, dist_lognormal(6, 1))
#' dp_posterior(rivers, prior)
#'
#' # The Bayesian bootstrap, on rows
#' dp_posterior(mtcars)
#' @export
dp_prior <- function(concentration, base = NULL) {
  call <- environment()
  concentration <- check_number(
    concentration, function(c) c == 0 || (c >= 1e-100 && c <= 1e100),
    "0, or a number from 1e-100 to 1e100"
  )
  if (concentration > 0 || !is.null(base)) {
    check_base(base, call)
  }
  new_dp(concentration, if (concentration > 0) base)
}

#' @rdname dp_prior
#' @export
dp_posterior <- function(x, ...) {
  check_that(x, TRUE, "a vector, matrix, data frame or formula", "x", environment())
  UseMethod("dp_posterior")
}

#' @rdname dp_prior
#' @export
dp_posterior.default <- function(x, prior = dp_prior(0), counts = NULL, na.rm = FALSE, ...,
                                 threads = getOption("mc.cores", 2L)) {
  check_dots_unused(...)
  check_flag(na.rm)
  update_dp(new_host(threads, "Sorting"), x, prior, counts, na.rm)
}

update_dp <- function(host, x, prior, counts, drop_missing) {
  call <- host$call
  check_dp(prior, allow_empty = TRUE, call = call)
  if (is.data.frame(x) && length(x) == 1 && inherits(x[[1]], "Surv")) {
    x <- x[[1]]
  }
  # Once there are data, their units stand.
  units <- if (observed_count(prior) > 0) data_units(prior) else units_of(x)
  if (inherits(x, "Surv")) {
    return(update_censored(host, x, prior, counts, drop_missing, units))
  }
  if (!is.null(prior$censored)) {
    refuse("{.arg x} must be a {.fn Surv} object, as the data of {.arg prior} were.", call)
  }
  data <- read_observations(x, counts, drop_missing, units, call)
  if (!is.null(prior$atoms)) {
    data$counts <- c(prior$counts, data$counts %||% rep(1, NROW(data$atoms)))
    data$atoms <- bind_atoms(prior$atoms, data$atoms, "x", call)
  }
  tally <- tally_atoms(host, data$atoms, data$counts)
  if (length(tally$counts) == 0) {
    refuse("{.arg counts} must have a positive count, but all are 0.", call)
  }
  check_base_fits(prior$base, tally$atoms, call)
  new_dp(prior$concentration, prior$base, tally$atoms, tally$counts, units)
}

# `atoms` is NULL, sorted doubles, a double matrix of several columns, or a data frame (sorted if it
# is one column of numbers). `units` are from units_of(), for one column. `censored`
# has the `atoms` and `counts` of censoring times. The formula method may add the rows `dropped`.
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

check_dp <- function(x, allow_empty = FALSE, arg = caller_arg(x), call = caller_env()) {
  check_that(x, inherits(x, "dp"), "a result of `dp_prior()` or `dp_posterior()`", arg, call)
  check_that(x, !is_grouped(x), "a single process here, such as one of its `$processes`", arg, call)
  check_format(x, dp_format, arg, call)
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

has_exact_estimates <- function(object) {
  is_numeric_column(object$atoms %||% double()) && (is.null(object$base) || is_law(object$base))
}

# The view of a univariate process that src/r_process.h reads.
as_process <- function(object, call = caller_env()) {
  check_dp(object, call = call)
  check_uncensored(object, "This", call)
  process_of(object, call)
}

# It leaves out any censored times.
process_of <- function(object, call) {
  obstacle <- if (NCOL(object$atoms) > 1) {
    "data with one column, not {NCOL(object$atoms)}"
  } else if (is.function(object$base)) {
    "a distribution as its base, not a function"
  } else if (!is.null(object$base) && !is_law(object$base)) {
    "a univariate base, not {format(object$base)}"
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

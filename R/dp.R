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
#' A factor or text gives categories: see [dp_proportions()]. So does a table with text labels,
#' whose cells are their counts. A table whose labels are numbers is refused, since either its
#' labels or its cells could be the data: give it as
#' `dp_posterior(as.numeric(names(tab)), counts = tab)`. A `survey::svytable()` is refused, since
#' its cells count the population.
#'
#' The cells of a table given as `data` are the `counts`, unless those are given, or the formula or
#' `weights` use the cells as `Freq`.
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
#' @section Weights, clusters and surveys:
#' The formula method takes `weights`, `cluster`, `strata` and `fpc`, or a `svydesign()` as `data`:
#' see [bnprobust-surveys]. Groups that share clusters or strata are then drawn together.
#'
#' @section Earlier data:
#' With a posterior as `base`, its data count as `concentration` observations in all, each at the
#' same discount. Any prior that they had is discounted with them. At their own number this is the
#' same as pooling them with the new data. Rows can be the base of [dp_lm()] and [dp_glm()].
#' New time differences are converted to the units of the earlier ones, and results are in those.
#'
#' Censored observations stay censored, so the prior's mean curve is the earlier Kaplan-Meier curve,
#' and its weight at each time follows the number that were then at risk. Where that curve stops
#' above 0, later hazards come from the new data alone.
#'
#' Earlier groups give a prior for each group, each worth `concentration`. To borrow for one group
#' only, give a list: `prior = list(control = dp_prior(30, earlier), treated = dp_prior(0))`.
#' [dp_tipping()] says how much borrowing a claim needs, or survives.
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
#' @param base The guess: one distribution, such as `dist_normal(0, 1)`; a `function(n)` that
#'   returns `n` random values or rows; or earlier data, from `dp_posterior()`. Columns are matched
#'   to the data by name where both have names. The exact estimators need a univariate distribution,
#'   or earlier data of one column. For categories, see [dp_proportions()].
#' @param x A numeric vector; a factor, text or a table; a matrix or data frame whose rows are the
#'   observations; a [survival::Surv()] object (see [dp_survival()]); or a formula.
#' @param data,subset,na.action As for [stats::lm()].
#' @param ... Arguments of the method. Any other is an error.
#' @param prior A `dp`, from `dp_prior()` or `dp_posterior()`. With groups, also a list of them
#'   named by group.
#' @param counts Whole numbers that say how often each observation was seen, or `NULL` for once.
#' @param weights Numbers, looked up in `data`, that scale the rows. Only their ratios matter. For
#'   repeated rows, use `counts`.
#' @param cluster A vector, looked up in `data`, or a one-sided formula. Rows that share a value
#'   were sampled together. For nested units give the outer one, `~a`. `~a:b` is the combinations
#'   of two variables. `~a/b` and `~a + b` are refused.
#' @inheritParams bnprobust-surveys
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
#'
#' # May's temperatures as a prior for September's, worth 10 days
#' may <- dp_posterior(Temp ~ 1, airquality, subset = Month == 5)
#' dp_posterior(Temp ~ 1, airquality, dp_prior(10, may), subset = Month == 9)
#' @export
dp_prior <- function(concentration, base = NULL) {
  call <- environment()
  concentration <- check_number(
    concentration, function(c) c == 0 || (c >= 1e-100 && c <= 1e100),
    "0, or a number from 1e-100 to 1e100"
  )
  base <- as_category_base(base, call)
  if (concentration > 0 || !is.null(base)) {
    for (one in processes_of(base)) check_base(one, call)
  }
  if (concentration > 0 && is_grouped(base)) {
    return(new_groups(base$keys, lapply(base$processes, new_prior, concentration), call))
  }
  new_prior(if (concentration > 0) base, concentration)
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
  check_misplaced(
    ...names(), sampling_arguments,
    "A design needs the formula method, as in {.code dp_posterior(x ~ 1, weights = w)}.",
    environment()
  )
  check_dots_unused(...)
  check_flag(na.rm)
  object <- update_dp(new_host(threads, "Sorting"), x, prior, counts, na.rm)
  with_variable_name(object, substitute(x))
}

update_dp <- function(host, x, prior, counts, drop_missing) {
  call <- host$call
  check_dp(prior, allow_empty = TRUE, call = call)
  check_updatable(prior, call)
  check_not_svytable(x, "x", call)
  if (is_labelled_table(x)) {
    table <- read_table(x, counts, call)
    return(update_dp(host, table$x, prior, table$counts, drop_missing))
  }
  if (is.data.frame(x) && length(x) == 1 && inherits(x[[1]], "Surv")) {
    x <- x[[1]]
  }
  # Once there are data, their units stand.
  has_data <- observed_count(prior) > 0 || is_earlier(prior$base)
  units <- if (has_data) data_units(prior) else units_of(x)
  if (inherits(x, "Surv")) {
    return(update_censored(host, x, prior, counts, drop_missing, units))
  }
  if (has_survival_times(prior)) {
    refuse("{.arg x} must be a {.fn Surv} object, as the data of {.arg prior} were.", call)
  }
  data <- read_observations(x, counts, drop_missing, units, call, categories = TRUE)
  if (!is.null(prior$atoms)) {
    data$counts <- c(prior$counts, data$counts %||% rep(1, NROW(data$atoms)))
    data$atoms <- bind_atoms(prior$atoms, data$atoms, "x", call)
  }
  tally <- tally_atoms(host, data$atoms, data$counts)
  if (length(tally$counts) == 0) refuse_zero_counts(call)
  check_base_fits(prior$base, tally$atoms, call)
  new_dp(prior$concentration, prior$base, tally$atoms, tally$counts, units)
}

check_updatable <- function(prior, call) {
  check_lacks(
    if (has_design(prior)) special_feature(prior), "To be updated, `prior`", call,
    "Give all the rows in one call."
  )
}

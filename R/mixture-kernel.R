#' Kernels of a mixture
#'
#' The distribution within a cluster, with the conjugate prior of its parameters. What you give is
#' fixed, in the units of the data. What you leave out is learned from the data.
#'
#' @section Normal:
#' \eqn{\Sigma \sim InverseWishart(df, scale)} and \eqn{\mu | \Sigma \sim N(mean, \Sigma / w)},
#' where \eqn{w} is `mean_weight`. In one dimension, and for each column of the diagonal form,
#' \eqn{\sigma^2 \sim InverseGamma(df / 2, scale / 2)}.
#'
#' Left out, `mean` is the columns' medians. `mean_weight` and each diagonal element of `scale` get
#' the hyperprior `Gamma(1/2, 1/2)`, floored at `1e-12`. For this each column is divided by the
#' range of its central 80% over 2.56, which for normal data is the standard deviation. Where that
#' range is 0, the mean distance from the median stands in. So units do not matter.
#'
#' Left out, `df` is 3 more than the dimension (4 for the diagonal form).
#'
#' With a full covariance and `scale` left out, the data also say how alike the clusters are:
#'
#' * The hyperprior is for `scale / df`, a typical covariance.
#' * A `df` that is left out gains \eqn{e} from 0 to 256, with a prior in proportion to
#'   \eqn{1 / (e + 2)}.
#' * A `mean` that is left out is normal about the medians, with a deviation of 10.
#' * For a formula, with over twice as many rows as columns, `scale` has a uniform correlation
#'   matrix, so that clusters share their slopes. Otherwise it is diagonal.
#'
#' With a learned scale, a constant column is an error, as is, for a full covariance, a column that
#' the others determine. For a column with bounds, `mean` and `scale` are on the log or probit
#' scale: see [dp_mixture()].
#'
#' @section Counts and categories:
#' The Poisson mean, for each unit of `exposure`, is `Gamma(shape, rate)`. Left out, `shape` is 1
#' and `rate` has an exponential hyperprior centred where the prior mean is the data's. The binomial
#' probability is `Beta(shape1, shape2)`, uniform by default. The probabilities of up to 1000
#' categories are Dirichlet, each with the parameter `shape`. A factor keeps its unused levels.
#' Where a column is categorical only by its type, beside other columns, `shape` is learned among
#' the powers of 3 from 1/243 to 9; in a table of under 30 rows it is 1.
#'
#' @param mean A number, or one for each column. Here and in `scale`, names are matched to the
#'   columns' names.
#' @param mean_weight,df,shape,rate,shape1,shape2 Positive numbers. For a full covariance, `df` must
#'   be above the dimension less 1.
#' @param scale A positive number, one for each column, or a positive definite matrix.
#' @param covariance `"full"`, for up to 100 columns, or `"diagonal"`.
#' @param size The number of trials: one whole number, or one for each observation.
#' @param exposure One positive number, or one for each observation.
#' @returns A kernel for [dp_mixture()].
#' @examples
#' dp_kernel_normal()
#' dp_kernel_normal(mean = 0, mean_weight = 1, df = 4, scale = 2)
#' dp_kernel_binomial(size = 10)
#' @name dp_kernel_normal
NULL

# Each family is a class with a file of its own, and methods for the generics below.

# The trials or the exposure of each of `n` rows, for a kernel that has them.
kernel_sizes <- function(kernel, n, call) {
  UseMethod("kernel_sizes")
}

#' @export
kernel_sizes.default <- function(kernel, n, call) {
  NULL
}

# Checks the column `x`, and describes it with new_column(). mixture_model() gives the `context`.
kernel_column <- function(kernel, x, context) {
  UseMethod("kernel_column")
}

# For core_rows(), a list of those that it has among: the normal `value` with its `lower` and
# `upper` ends, the `code`, the `sums`, the `log_jacobian`, and which cells are `impossible`.
column_cells <- function(column, x, context) {
  UseMethod("column_cells")
}

# Values as the user holds them. `drawn(kind)` is the core's column of that kind, once completed.
column_values <- function(column, drawn, size) {
  UseMethod("column_values")
}

# Given the `cluster` of each of the `cells`, and the column's share of the hyperparameters: for
# each parameter, a list of its posterior mean in each cluster and, for a location, its `quantile`
# function. A parameter of one level has that as its `level`.
column_parameters <- function(column, cells, cluster, hyper) {
  UseMethod("column_parameters")
}

# The `size` of each of `n` new rows.
new_sizes <- function(column, size, n, call) {
  UseMethod("new_sizes")
}

# The core sees a `continuous` column through its `support`, `bend`, `centre` and `unit`: see
# src/core/mixture/summary/link.h. One with levels has a Dirichlet `shape`, and `summed` is for
# the class of that name in src/core/mixture/kernels/summed.h.
new_column <- function(class, ..., continuous = FALSE, n_levels = 0L, masses = double(),
                       support = c(-Inf, Inf), bend = Inf, centre = 0, unit = 1) {
  structure(
    list(
      continuous = continuous, n_levels = n_levels, masses = masses, support = support,
      bend = bend, centre = centre, unit = unit, ...
    ),
    class = paste0("dp_column_", class)
  )
}

is_categorical <- function(column) {
  inherits(column, "dp_column_categorical")
}

is_discrete <- function(column) {
  !column$continuous || is_categorical(column)
}

# A pair of numbers that is modelled as two levels still has a mean.
has_labels <- function(column) {
  is_categorical(column) && !(inherits(column, "dp_column_latent") && is.numeric(column$values))
}

new_summed <- function(family, first, second, learn = c(FALSE, FALSE), log_peak = 0) {
  list(
    family = family, first = first, second = second, learn_first = learn[1],
    learn_second = learn[2], log_peak = log_peak
  )
}

# One kernel is for the columns that it suits. The rest, and those that a list leaves out, go by
# their types.
kernels_by_column <- function(kernel, data, call) {
  is_category <- vapply(data$frame, function(x) {
    is.factor(x) || is.character(x) || (is.logical(x) && !inherits(kernel, count_kernels))
  }, logical(1))
  suits <- inherits(kernel, "dp_kernel_categorical") | !is_category
  if (!any(suits) && inherits(kernel, count_kernels)) suits <- !suits
  given <- by_column(kernel, data, suits, "kernel", call)
  Map(function(own, category) {
    own %||% if (category) structure(
      dp_kernel_categorical(), by_type = TRUE
    ) else dp_kernel_normal()
  }, given, is_category)
}

count_kernels <- c("dp_kernel_poisson", "dp_kernel_binomial")

#' @export
print.dp_kernel <- function(x, ...) {
  say(paste("Mixture kernel:", format_kernel(x)))
  invisible(x)
}

new_kernel <- function(family, ...) {
  structure(list(family = family, ...), class = c(paste0("dp_kernel_", family), "dp_kernel"))
}

format_kernel <- function(kernel) {
  fields <- kernel[setdiff(names(kernel), c("family", "covariance"))]
  if (is.null(fields$exposure)) fields$exposure <- NULL
  given <- !vapply(fields, is.null, logical(1))
  shown <- vapply(fields[given], function(value) list_some(format(value, digits = 3)), character(1))
  details <- c(
    if (identical(kernel$covariance, "diagonal")) "diagonal covariance",
    paste(names(shown), shown, sep = " = "),
    if (!all(given)) paste(toString(names(fields)[!given]), "from the data")
  )
  paste0(kernel$family, " (", paste(details, collapse = "; "), ")")
}

check_optional_positive <- function(x, call = caller_env(), arg = caller_arg(x)) {
  if (!is.null(x)) {
    check_number(x, function(x) x >= 1e-100 && x <= 1e100, "a positive number", arg, call)
  }
}

check_counts <- function(x, what, call) {
  check_range(x, 0, 1e9, "counts from 0 to 1e9", what, call)
  broken <- which(abs(x - round(x)) > 1e-8)
  if (length(broken) > 0) {
    refuse("{what} must be whole numbers, but has {.val {x[broken[1]]}}.", call)
  }
  round(x)
}

check_length <- function(x, n, arg, call) {
  if (!length(x) %in% c(1, n)) {
    refuse("{.arg {arg}} must have length 1 or {n}, not {length(x)}.", call)
  }
  rep_len(x, n)
}

read_count_column <- function(x, context) {
  values <- as_doubles(x, context$what, context$call)
  check_counts(values[!is.na(values)], context$what, context$call)
  round(values)
}

# `sums` takes possible counts, and gives the core's three columns.
count_cells <- function(x, most, context, sums) {
  values <- as_doubles(x, context$what, context$call)
  check_finite(values[!is.na(values)], context$what, context$call)
  nearest <- pmin(pmax(round(values), 0), most)
  cells <- sums(nearest)
  list(sums = replace(cells, is.na(cells), 0), impossible = abs(nearest - values) > 1e-8)
}

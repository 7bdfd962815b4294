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
#' Left out, `mean` is the columns' medians, and `df` is 3 more than the dimension (4 for the
#' diagonal form). `mean_weight` and each diagonal element of `scale` get the hyperprior `Gamma(1/2,
#' 1/2)`, floored at `1e-12`. For this each column is divided by the range of its central 80% over
#' 2.56, which for normal data is the standard deviation. Where that range is 0, the mean distance
#' from the median stands in. So units do not matter.
#'
#' With a learned scale, tied values would become clusters of no width. So they are taken to be
#' rounded: each group of ties is spread smoothly over one typical gap between distinct values. A
#' constant column is an error, as is, for a full covariance, a column that the others determine.
#'
#' @section Counts:
#' The Poisson mean is `Gamma(shape, rate)`. Left out, `shape` is 1 and `rate` has an exponential
#' hyperprior centred where the prior mean is the data's. The binomial probability is
#' `Beta(shape1, shape2)`, uniform by default.
#'
#' @param mean A number, or one for each column. Here and in `scale`, names are matched to the
#'   columns' names.
#' @param mean_weight,df,shape,rate,shape1,shape2 Positive numbers. For a full covariance, `df` must
#'   be above the dimension less 1.
#' @param scale A positive number, one for each column, or a positive definite matrix.
#' @param covariance `"full"`, for up to 100 columns, or `"diagonal"`.
#' @param size The number of trials: one whole number, or one for each observation.
#' @returns A kernel for [dp_mixture()].
#' @examples
#' dp_kernel_normal()
#' dp_kernel_normal(mean = 0, mean_weight = 1, df = 4, scale = 2)
#' dp_kernel_binomial(size = 10)
#' @name dp_kernel_normal
NULL

# Each family is a class with a file of its own, and methods for the generics below.

# The number of trials of each of `n` rows, for a kernel that has them.
kernel_trials <- function(kernel, n, call) {
  UseMethod("kernel_trials")
}

#' @export
kernel_trials.default <- function(kernel, n, call) {
  NULL
}

# Checks the `data`, and gives the model that src/bind_mixture.cpp reads, from new_model().
kernel_model <- function(kernel, data, call) {
  UseMethod("kernel_model")
}

# The rows as the core takes them.
model_rows <- function(model, values, size = NULL) {
  UseMethod("model_rows")
}

# Given the `cluster` of each of the `rows`, and the hyperparameters: for each parameter, a list of
# its posterior mean in each cluster and, for a location, its `quantile` function.
model_parameters <- function(model, rows, cluster, hyper, columns) {
  UseMethod("model_parameters")
}

# `cells` is the numbers that a stored cluster takes. The core sees the data in their `unit`.
new_model <- function(class, family, cells, discrete, unit = 1, ...) {
  structure(
    list(family = family, cells = cells, discrete = discrete, unit = unit, ...),
    class = paste0("dp_model_", class)
  )
}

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

single_counts <- function(kernel, values, call) {
  if (ncol(values) != 1) {
    refuse("For a {kernel$family} kernel {.arg x} must have 1 column, not {ncol(values)}.", call)
  }
  check_counts(values, "`x`", call)
}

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
#' @export
dp_kernel_normal <- function(mean = NULL, mean_weight = NULL, df = NULL, scale = NULL,
                             covariance = "full") {
  call <- environment()
  check_choice(covariance, c("full", "diagonal"))
  if (!is.null(scale)) {
    values <- check_finite(check_numbers(scale, units = NULL), "`scale`", call)
    square <- is.matrix(scale) && length(scale) > 1 && nrow(scale) == ncol(scale)
    valid <- if (square) is_positive_definite(unname(scale)) else all(values > 0)
    check_that(scale, valid, "positive, or a positive definite matrix", "scale", call)
    scale <- if (square) {
      matrix(values, nrow(scale), dimnames = dimnames(scale))
    } else {
      with_names(values, scale)
    }
  }
  new_kernel(
    "normal",
    mean = if (!is.null(mean)) {
      with_names(check_finite(check_numbers(mean, units = NULL), "`mean`", call), mean)
    },
    mean_weight = check_optional_positive(mean_weight), df = check_optional_positive(df),
    scale = scale, covariance = covariance
  )
}

#' @rdname dp_kernel_normal
#' @export
dp_kernel_poisson <- function(shape = NULL, rate = NULL) {
  new_kernel(
    "poisson", shape = check_optional_positive(shape), rate = check_optional_positive(rate)
  )
}

#' @rdname dp_kernel_normal
#' @export
dp_kernel_binomial <- function(size, shape1 = 1, shape2 = 1) {
  call <- environment()
  new_kernel(
    "binomial",
    size = check_counts(check_numbers(size), "`size`", call),
    shape1 = check_optional_positive(shape1, call) %||% 1,
    shape2 = check_optional_positive(shape2, call) %||% 1
  )
}

#' @export
print.dp_kernel <- function(x, ...) {
  say(paste("Mixture kernel:", format_kernel(x)))
  invisible(x)
}

with_names <- function(values, given) {
  if (length(values) > 1 && !is.data.frame(given)) names(values) <- names(given)
  values
}

new_kernel <- function(family, ...) {
  structure(list(family = family, ...), class = "dp_kernel")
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

is_positive_definite <- function(x) {
  isSymmetric(x) && min(eigen(x, symmetric = TRUE, only.values = TRUE)$values) > 0
}

check_counts <- function(x, what, call) {
  check_range(x, 0, 1e9, "counts from 0 to 1e9", what, call)
  broken <- which(abs(x - round(x)) > 1e-8)
  if (length(broken) > 0) {
    refuse("{what} must be whole numbers, but has {.val {x[broken[1]]}}.", call)
  }
  round(x)
}

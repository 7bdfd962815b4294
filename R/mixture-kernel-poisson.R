#' @rdname dp_kernel_normal
#' @export
dp_kernel_poisson <- function(shape = NULL, rate = NULL) {
  new_kernel(
    "poisson", shape = check_optional_positive(shape), rate = check_optional_positive(rate)
  )
}

#' @export
kernel_model.dp_kernel_poisson <- function(kernel, data, call) {
  counts <- single_counts(kernel, data$values, call)
  shape <- kernel$shape %||% 1
  new_model(
    "poisson", "poisson",
    cells = 3, discrete = TRUE, shape = shape, learn_rate = is.null(kernel$rate),
    rate = kernel$rate %||% (shape / max(mean(counts), 1 / length(counts)))
  )
}

# src/core/mixture/kernels/counts.cpp describes the columns.
#' @export
model_rows.dp_model_poisson <- function(model, values, size = NULL) {
  x <- round(values[, 1])
  cbind(x, 1, -lfactorial(x))
}

#' @export
model_parameters.dp_model_poisson <- function(model, rows, cluster, hyper, columns) {
  sums <- rowsum(rows, cluster)
  shape <- hyper[1] + sums[, 1]
  rate <- hyper[2] + sums[, 2]
  list(mean = list(shape / rate, quantile = function(p) stats::qgamma(p, shape, rate)))
}

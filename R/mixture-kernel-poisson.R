#' @rdname dp_kernel_normal
#' @export
dp_kernel_poisson <- function(shape = NULL, rate = NULL, exposure = NULL) {
  new_kernel(
    "poisson", shape = check_optional_positive(shape), rate = check_optional_positive(rate),
    exposure = if (!is.null(exposure)) check_exposure(exposure, "exposure", environment())
  )
}

check_exposure <- function(x, arg, call) {
  values <- check_numbers(x, arg = arg, call = call)
  check_range(values, 1e-100, 1e100, "positive", name_argument(arg), call)
}

#' @export
kernel_sizes.dp_kernel_poisson <- function(kernel, n, call) {
  if (!is.null(kernel$exposure)) check_length(kernel$exposure, n, "exposure", call)
}

#' @export
new_sizes.dp_column_poisson <- function(column, size, n, call) {
  check_length(check_exposure(size, "size", call), n, "size", call)
}

#' @export
kernel_column.dp_kernel_poisson <- function(kernel, x, context) {
  counts <- read_count_column(x, context)
  exposure <- sum((context$size %||% 1) * !is.na(counts))
  shape <- kernel$shape %||% 1
  rate <- kernel$rate %||% (shape * exposure / max(sum(counts, na.rm = TRUE), 1))
  new_column("poisson", summed = new_summed("poisson", shape, rate, c(FALSE, is.null(kernel$rate))))
}

#' @export
column_cells.dp_column_poisson <- function(column, x, context) {
  size <- context$size %||% 1
  count_cells(x, 1e15, context, function(k) c(k, size + 0 * k, k * log(size) - lfactorial(k)))
}

#' @export
column_values.dp_column_poisson <- function(column, drawn, size) {
  stats::rpois(length(drawn("summed")), drawn("summed") * (size %||% 1))
}

#' @export
column_parameters.dp_column_poisson <- function(column, cells, cluster, hyper) {
  sums <- rowsum(matrix(cells$sums, ncol = 3), cluster)
  shape <- hyper[1] + sums[, 1]
  rate <- hyper[2] + sums[, 2]
  list(mean = list(shape / rate, quantile = function(p) stats::qgamma(p, shape, rate)))
}

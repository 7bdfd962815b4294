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
kernel_sizes.dp_kernel_binomial <- function(kernel, n, call) {
  check_length(kernel$size, n, "size", call)
}

#' @export
new_sizes.dp_column_binomial <- function(column, size, n, call) {
  check_length(check_counts(check_numbers(size, call = call), "`size`", call), n, "size", call)
}

#' @export
kernel_column.dp_kernel_binomial <- function(kernel, x, context) {
  counts <- read_count_column(x, context)
  over <- which(counts > context$size)[1]
  if (!is.na(over)) {
    refuse(
      "{context$what} must be at most {.arg size}, but has {counts[over]} of {context$size[over]}.",
      context$call
    )
  }
  new_column("binomial", summed = new_summed("binomial", kernel$shape1, kernel$shape2))
}

#' @export
column_cells.dp_column_binomial <- function(column, x, context) {
  size <- context$size
  count_cells(x, size, context, function(k) c(k, size - k, lchoose(size, k)))
}

#' @export
column_values.dp_column_binomial <- function(column, drawn, size) {
  stats::rbinom(length(size), size, drawn("summed"))
}

#' @export
column_parameters.dp_column_binomial <- function(column, cells, cluster, hyper) {
  sums <- rowsum(matrix(cells$sums, ncol = 3), cluster)
  a <- hyper[1] + sums[, 1]
  b <- hyper[2] + sums[, 2]
  list(prob = list(a / (a + b), quantile = function(p) stats::qbeta(p, a, b)))
}

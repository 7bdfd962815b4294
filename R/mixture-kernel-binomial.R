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
kernel_trials.dp_kernel_binomial <- function(kernel, n, call) {
  if (!length(kernel$size) %in% c(1, n)) {
    refuse("{.arg size} must have length 1 or {n}, not {length(kernel$size)}.", call)
  }
  rep_len(kernel$size, n)
}

#' @export
kernel_model.dp_kernel_binomial <- function(kernel, data, call) {
  counts <- single_counts(kernel, data$values, call)
  over <- which(counts > data$size)[1]
  if (!is.na(over)) {
    refuse(
      "{.arg x} must be at most {.arg size}, but has {counts[over]} of {data$size[over]}.", call
    )
  }
  new_model(
    "binomial", "binomial",
    cells = 3, discrete = TRUE, shape1 = kernel$shape1, shape2 = kernel$shape2
  )
}

# src/core/mixture/kernels/counts.cpp describes the columns.
#' @export
model_rows.dp_model_binomial <- function(model, values, size = NULL) {
  x <- round(values[, 1])
  cbind(x, size - x, lchoose(size, x))
}

#' @export
model_parameters.dp_model_binomial <- function(model, rows, cluster, hyper, columns) {
  sums <- rowsum(rows, cluster)
  a <- hyper[1] + sums[, 1]
  b <- hyper[2] + sums[, 2]
  list(prob = list(a / (a + b), quantile = function(p) stats::qbeta(p, a, b)))
}

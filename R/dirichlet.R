#' The Dirichlet distribution
#'
#' Random draws and densities, right for zero, tiny and huge parameters.
#'
#' The density is
#' \deqn{\Gamma(\sum_j \alpha_j) \prod_j x_j^{\alpha_j - 1} / \Gamma(\alpha_j)}
#' on the simplex and 0 off it. A point whose sum is within `1.5e-8` of 1 is divided by that sum.
#'
#' A parameter of 0 makes its coordinate exactly 0, and the density is that of the other
#' coordinates. On the boundary the density may be 0 or `Inf`; where one coordinate would make it 0
#' and another `Inf`, it is 0.
#'
#' Under parameters far below 1 most coordinates round to 0. Their logarithms, from `log = TRUE`,
#' stay finite.
#'
#' @param n The number of draws. As for [stats::runif()], a longer vector stands for its length.
#' @param alpha Non-negative numbers with a positive sum: a vector, or a matrix or data frame with
#'   one distribution in each row. Rows are recycled.
#' @param x A numeric vector for one point, or a matrix or data frame with one point in each row.
#'   Coordinates are matched to `alpha` by name where both have the same names, else by position.
#' @param log `TRUE` for logarithms.
#' @param threads The most threads to use, a whole number. Results do not depend on it.
#' @returns `rdirichlet()`: a matrix with `n` rows, and columns named after `alpha`.
#'   `ddirichlet()`: a numeric vector with one density for each row.
#' @examples
#' x <- rdirichlet(3, c(a = 1, b = 2, c = 5))
#' x
#' ddirichlet(x, c(1, 2, 5))
#' @export
rdirichlet <- function(n, alpha, log = FALSE, threads = getOption("mc.cores", 2L)) {
  n <- if (!missing(n) && (is.atomic(n) || is.list(n)) && length(n) > 1) {
    length(n)
  } else {
    check_count(n, least = 0)
  }
  shapes <- check_shapes(alpha)
  check_flag(log)
  check_size(as.double(n) * ncol(shapes))
  draws <- draw_dirichlet(new_host(threads, "Drawing"), n, shapes, log)
  if (!is.null(colnames(shapes))) {
    dimnames(draws) <- list(NULL, colnames(shapes))
  }
  draws
}

#' @rdname rdirichlet
#' @export
ddirichlet <- function(x, alpha, log = FALSE, threads = getOption("mc.cores", 2L)) {
  call <- environment()
  points <- check_range(as_rows(x, "x", call), -Inf, Inf, "numbers", "`x`", call)
  shapes <- check_shapes(alpha, largest_sum = .Machine$double.xmax)
  check_flag(log)
  if (ncol(points) != ncol(shapes)) {
    refuse(
      "{.arg x} must have {ncol(shapes)} coordinate{?s}, as {.arg alpha} does, not {ncol(points)}.",
      call
    )
  }
  if (setequal(colnames(points), colnames(shapes))) {
    order <- match_names(colnames(shapes), colnames(points), "alpha", call)
    if (!is.null(order)) shapes <- shapes[, order, drop = FALSE]
  }
  if (nrow(points) == 0) {
    return(double())
  }
  rows <- max(nrow(points), nrow(shapes))
  host <- new_host(threads)
  in_core(cpp_ddirichlet(host, recycle_rows(points, rows), recycle_rows(shapes, rows), log))
}

draw_dirichlet <- function(host, n, shapes, log = FALSE) {
  in_core(cpp_rdirichlet(host, new_key(), n, shapes, log), host$call)
}

# A vector is one row.
as_rows <- function(x, arg, call) {
  check_that(x, !is.null(x), "a numeric vector or matrix", arg, call)
  if (length(dim(x)) > 1) {
    return(as_double_matrix(x, arg, call))
  }
  matrix(as_doubles(x, name_argument(arg), call), 1, dimnames = list(NULL, names(x)))
}

recycle_rows <- function(x, rows) {
  if (nrow(x) %in% c(1, rows)) x else x[rep_len(seq_len(nrow(x)), rows), , drop = FALSE]
}

check_shapes <- function(alpha, largest_sum = Inf, call = caller_env()) {
  shapes <- as_rows(alpha, "alpha", call)
  check_that(alpha, length(shapes) > 0, "one or more numbers", "alpha", call)
  range <- cpp_range(shapes)
  if (isTRUE(range[1] > 0 && range[2] * ncol(shapes) < largest_value)) {
    return(shapes)
  }
  check_range(shapes, 0, .Machine$double.xmax, "finite and not negative", "`alpha`", call)
  sums <- rowSums(shapes)
  bad <- which(sums == 0 | sums > largest_sum)[1]
  if (!is.na(bad)) {
    refuse(
      "{.arg alpha} must have a positive, finite sum, not {sums[bad]}{where}.",
      call, where = if (nrow(shapes) > 1) paste(" in row", bad) else ""
    )
  }
  shapes
}

#' @rdname dp_kernel_normal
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

#' @export
kernel_column.dp_kernel_normal <- function(kernel, x, context) {
  call <- context$call
  units <- units_of(x)
  ends <- read_intervals(x, units, context$what, call)
  exact <- ends$lower[ends$lower == ends$upper]
  step <- read_resolution(context$resolution, units, call)
  support <- read_bounds(context$support, ends, units, context$what, call)
  censored <- inherits(x, "Surv")
  infers <- is.null(kernel$scale) && !identical(step, 0)
  ties <- if (infers) {
    read_ties(exact, step, context$role == "predictor", censored)
  } else {
    list(step = step)
  }
  from_data <- is.null(kernel$scale) && is.null(kernel[["mean"]])
  support <- support %||% infer_support(ends, ties$masses, censored, from_data, context)
  masses <- sort(union(ties$masses, if (infers && !censored) tied_bounds(exact, support)))
  rest <- exact[is.na(match_masses(exact, masses))]
  if (length(masses) > 0 && length(unique(rest)) < 3) masses <- sort(union(masses, rest))
  tally <- tally_near(rest)
  levels <- length(tally$counts)
  continuous <- length(masses) == 0 || levels >= 3
  inferred <- continuous && is.null(step) && !is.null(ties$step)
  new_column(
    "normal",
    continuous = continuous, n_levels = (length(masses) + continuous) * (length(masses) > 0),
    masses = as.double(masses), support = support, step = if (continuous) ties$step %||% 0 else 0,
    origin = if (!is.null(step)) exact[1] else ties$origin, edges = bound_edges(exact, support),
    # By itself, a column has nothing but its values to tell clusters apart, so each point mass must
    # keep to clusters of its own.
    shape = if (context$alone) 1e-4 else default_shape(context),
    is_predictor = context$role == "predictor",
    inferred = inferred, tally = if (inferred && is.null(ties$origin)) tally,
    # The data then say little about the density within a step.
    coarse = inferred && levels <= max(20, min(50, length(rest) / 5)),
    bend = if (from_data && !censored && continuous) bend_of(rest, support) else Inf,
    units = units, censored = censored, whole = is.integer(x) && !is.object(x)
  )
}

#' @export
column_cells.dp_column_normal <- function(column, x, context) {
  ends <- read_intervals(x, column$units, context$what, context$call)
  exact <- ends$lower == ends$upper
  if (length(column$masses) > 0 && any(!exact & is.finite(pmin(-ends$lower, ends$upper)))) {
    refuse(
      "{context$what} must not be censored, since the fit gives it point masses.", context$call
    )
  }
  mass <- match_masses(ends$lower, column$masses)
  spread <- exact & is.na(mass)
  cells <- list(code = if (column$n_levels > 0) {
    ifelse(exact, (mass - 1L) %|% (column$n_levels - 1L), column$n_levels)
  })
  if (!column$continuous) {
    return(c(cells, list(impossible = spread)))
  }
  outside <- is.na(mass) & (ends$lower > column$support[2] | ends$upper < column$support[1])
  ends$lower[outside | !is.na(mass)] <- -Inf
  ends$upper[outside | !is.na(mass)] <- Inf
  if (isTRUE(column$is_predictor)) {
    if (context$fitted) ends <- spread_predictor(ends, column)
    column$step <- 0
  }
  c(cells, list(impossible = outside), normal_cells(column, ends, context))
}

#' @export
column_values.dp_column_normal <- function(column, drawn, size) {
  values <- if (column$continuous) cpp_link(column, drawn("normal"), "from_core")
  if (column$step > 0) values <- as_recorded(values, column)
  if (column$n_levels > 0) values <- column$masses[drawn("code") + 1] %|% (values %||% 0)
  if (column$whole) values <- as.integer(pmin(pmax(round(values), -2^31 + 1), 2^31 - 1))
  with_units(values, column$units)
}

with_names <- function(values, given) {
  if (length(values) > 1 && !is.data.frame(given)) names(values) <- names(given)
  values
}

is_positive_definite <- function(x) {
  isSymmetric(x) && min(eigen(x, symmetric = TRUE, only.values = TRUE)$values) > 0
}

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
kernel_model.dp_kernel_normal <- function(kernel, data, call) {
  values <- data$values
  d <- ncol(values)
  full <- kernel$covariance == "full" && d > 1
  if (full && d > 100) {
    refuse(
      "{.arg x} must have at most 100 columns, not {d}, unless {.arg covariance} is \"diagonal\".",
      call
    )
  }
  learn <- is.null(kernel$scale)
  df <- kernel$df %||% (if (full) d + 3 else 4)
  if (full && df <= d - 1) {
    refuse("{.arg df} must be above {d - 1} for {d} columns, not {df}.", call)
  }
  centre <- unname(apply(values, 2, stats::median))
  scale <- if (learn) diag(d) else scale_matrix(kernel$scale, values, full, call)
  unit <- if (learn) column_spreads(values, call) else sqrt(diag(scale))
  # Beside a scale that is learned, or negligible, such data have a singular covariance.
  if (full && nrow(values) > d && (learn || all(apply(values, 2, stats::mad) > 1e6 * unit))) {
    check_full_rank(values, centre, column_spreads(values, call), call)
  }
  scale <- if (learn) scale / 2 else stats::cov2cor(scale)
  new_model(
    "normal", if (full) "full" else "diagonal",
    cells = 1 + 2 * d + full * choose(d, 2), discrete = FALSE, unit = unit,
    observations = nrow(values), centre = centre,
    mean = (for_each_column(kernel[["mean"]] %||% centre, values, "mean", call) - centre) / unit,
    mean_weight = kernel$mean_weight %||% 0.2, df = df,
    scale = if (full) as.vector(scale) else diag(scale),
    learn_mean_weight = is.null(kernel$mean_weight), learn_scale = learn
  )
}

#' @export
model_rows.dp_model_normal <- function(model, values, size = NULL) {
  t((t(values) - model$centre) / model$unit)
}

#' @export
model_parameters.dp_model_normal <- function(model, rows, cluster, hyper, columns) {
  sums <- rowsum(rows, cluster)
  size <- tabulate(cluster)
  weight <- hyper[1] + size
  df <- model$df + size - (if (model$family == "full") ncol(rows) - 1 else 0)
  each <- lapply(seq_len(ncol(rows)), function(j) {
    average <- sums[, j] / size
    squares <- hyper[1 + j] + rowsum((rows[, j] - average[cluster])^2, cluster)[, 1] +
      hyper[1] * size / weight * (average - model$mean[j])^2
    centre <- model$centre[j] + model$unit[j] * (hyper[1] * model$mean[j] + sums[, j]) / weight
    spread <- model$unit[j] * sqrt(squares)
    list(
      mean = list(
        centre, quantile = function(p) centre + spread / sqrt(weight * df) * stats::qt(p, df)
      ),
      sd = list(spread * exp(lgamma((df - 1) / 2) - lgamma(df / 2)) / sqrt(2))
    )
  })
  suffix <- if (ncol(rows) > 1) paste0("_", columns)
  stats::setNames(do.call(c, each), paste0(c("mean", "sd"), rep(suffix, each = 2)))
}

with_names <- function(values, given) {
  if (length(values) > 1 && !is.data.frame(given)) names(values) <- names(given)
  values
}

is_positive_definite <- function(x) {
  isSymmetric(x) && min(eigen(x, symmetric = TRUE, only.values = TRUE)$values) > 0
}

for_each_column <- function(x, values, arg, call) {
  d <- ncol(values)
  if (!length(x) %in% c(1, d)) {
    refuse("The kernel's {.arg {arg}} must suit {d} column{?s}, but has length {length(x)}.", call)
  }
  unname(rep_len(x, d))[match_names(names(x), colnames(values), arg, call) %||% TRUE]
}

scale_matrix <- function(scale, values, full, call) {
  d <- ncol(values)
  if (!is.matrix(scale)) {
    return(diag(for_each_column(scale, values, "scale", call), d))
  }
  if (nrow(scale) != d || (!full && any(scale[upper.tri(scale)] != 0))) {
    refuse("The kernel's {.arg scale} must be {d} by {d}, and diagonal if the covariance is.", call)
  }
  order <- match_names(colnames(scale), colnames(values), "scale", call) %||% TRUE
  unname(scale)[order, order, drop = FALSE]
}

column_label <- function(values, j) {
  if (is.null(colnames(values))) paste("Column", j) else name_column(colnames(values)[j])
}

# Robust, so that one outlier does not shrink the rest of a column to a point.
column_spreads <- function(values, call) {
  spreads <- unname(apply(values, 2, function(x) {
    central <- diff(stats::quantile(x, c(0.1, 0.9), names = FALSE)) / 2.56
    if (central > 0) central else mean(abs(x - stats::median(x)))
  }))
  if (any(spreads == 0)) {
    refuse(c(
      "{column_label(values, which.min(spreads))} is constant, so it has no scale to learn.",
      i = "Drop it, or give the kernel a {.arg scale}."
    ), call)
  }
  spreads
}

check_full_rank <- function(values, centre, spreads, call) {
  rows <- cbind(1, scale(values, centre, spreads))
  # Shrinking a row keeps any linear relation, and stops a far one from passing for all the data.
  factors <- qr(rows / rowSums(abs(rows)), tol = 1e-7)
  if (factors$rank < ncol(rows)) {
    refuse(c(
      "{column_label(values, factors$pivot[factors$rank + 1] - 1)} must not be a linear combination
       of the others.",
      i = "Drop it, or use {.code covariance = \"diagonal\"}."
    ), call)
  }
}

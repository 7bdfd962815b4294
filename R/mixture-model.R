# From a kernel and the data to the model that src/bind_mixture.cpp reads. The core sees the data
# less their `centre`, in their `unit`.

as_model <- function(kernel, values, call) {
  if (kernel$family != "normal" && ncol(values) != 1) {
    refuse("For a {kernel$family} kernel {.arg x} must have 1 column, not {ncol(values)}.", call)
  }
  shape <- kernel$shape %||% 1
  switch(kernel$family,
    normal = normal_model(kernel, values, call),
    poisson = list(
      family = "poisson", shape = shape, learn_rate = is.null(kernel$rate),
      rate = kernel$rate %||% (shape / max(mean(values), 1 / nrow(values)))
    ),
    binomial = list(family = "binomial", shape1 = kernel$shape1, shape2 = kernel$shape2)
  )
}

normal_model <- function(kernel, values, call) {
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
  list(
    family = if (full) "full" else "diagonal", observations = nrow(values), centre = centre,
    unit = unit,
    mean = (for_each_column(kernel[["mean"]] %||% centre, values, "mean", call) - centre) / unit,
    mean_weight = kernel$mean_weight %||% 0.2, df = df,
    scale = if (full) as.vector(scale) else diag(scale),
    learn_mean_weight = is.null(kernel$mean_weight), learn_scale = learn
  )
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

# The rows as the core takes them. For counts, src/core/mixture/kernel_counts.cpp has the columns.
model_rows <- function(model, values, size = NULL) {
  x <- values[, 1]
  switch(model$family,
    poisson = cbind(x, 1, -lfactorial(x)),
    binomial = cbind(x, size - x, lchoose(size, x)),
    t((t(values) - model$centre) / model$unit)
  )
}

check_trials <- function(size, values, call) {
  if (!length(size) %in% c(1, nrow(values))) {
    refuse("{.arg size} must have length 1 or {nrow(values)}, not {length(size)}.", call)
  }
  rep_len(size, nrow(values))
}

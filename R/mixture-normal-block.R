# The normal columns together: their common prior, and the scale on which the core sees each.

# The `settings` for the core, and the `columns` with their centres and units.
normal_block <- function(kernel, columns, data, call) {
  members <- names(Filter(function(column) column$continuous, columns))
  if (length(members) == 0) {
    return(list(columns = columns))
  }
  values <- vapply(members, function(name) {
    typical_values(column_cells(columns[[name]], data$frame[[name]], list(fitted = FALSE)))
  }, double(nrow(data$frame)))
  values <- matrix(values, ncol = length(members), dimnames = list(NULL, if (data$named) members))
  labels <- vapply(members, column_label, "", data = data)
  d <- ncol(values)
  full <- kernel$covariance == "full" && d > 1
  if (full && d > 100) {
    refuse(
      "{.arg x} must have at most 100 numeric columns, not {d}, unless {.arg covariance} is
       \"diagonal\".",
      call
    )
  }
  learn <- is.null(kernel$scale)
  df <- kernel$df %||% (if (full) d + 3 else 4)
  if (full && df <= d - 1) {
    refuse("{.arg df} must be above {d - 1} for {d} columns, not {df}.", call)
  }
  centre <- unname(apply(values, 2, stats::median, na.rm = TRUE))
  scale <- if (learn) diag(d) else scale_matrix(kernel$scale, values, full, call)
  unit <- if (learn) column_spreads(values, labels, call) else sqrt(diag(scale))
  whole <- values[stats::complete.cases(values), , drop = FALSE]
  # Beside a scale that is learned, or negligible, such data have a singular covariance. Among a few
  # complete rows out of many, a relation may be chance.
  if (full && nrow(whole) > d * (1 + anyNA(values)) &&
        (learn || all(apply(whole, 2, stats::mad) > 1e6 * unit))) {
    check_full_rank(whole, centre, column_spreads(values, labels, call), labels, call)
  }
  scale <- if (learn) scale / 2 else stats::cov2cor(scale)
  mean <- for_each_column(kernel[["mean"]] %||% centre, values, "mean", call)
  for (j in seq_len(d)) columns[[members[j]]][c("centre", "unit")] <- list(centre[j], unit[j])
  fewest_seen <- min(colSums(!is.na(values)))
  list(columns = columns, settings = list(
    diagonal = !full, mean = (mean - centre) / unit, mean_weight = kernel$mean_weight %||% 0.2,
    df = df,
    scale = if (full) as.vector(scale) else diag(scale),
    learn_mean_weight = is.null(kernel$mean_weight),
    learn_scale = learn, learn_mean = learn && full && is.null(kernel[["mean"]]),
    learn_df = learn && full && is.null(kernel$df),
    # Shared slopes predict better, but split groups that are not normal. With fewer rows the data
    # lie near a plane, onto which the scale would collapse.
    learn_correlation = !is.null(data$formula) && learn && full && fewest_seen > 2 * d
  ))
}

# A censored cell is at the middle of its interval, or at its one end.
typical_values <- function(cells) {
  if (is.null(cells$lower) || !is.null(cells$typical)) {
    return(cells$typical %||% cells$value)
  }
  finite <- function(x) replace(x, is.infinite(x), NA)
  middle <- finite((cells$lower + cells$upper) / 2)
  cells$value %|% middle %|% finite(cells$lower) %|% finite(cells$upper)
}

# The prior of one column, at the posterior means of the hyperparameters, in the order of
# save_hyperparameters() in src/core/mixture/kernels/.
column_prior <- function(model, column, hyper) {
  place <- column$place
  if (place[["summed"]] > 0) {
    return(hyper[length(hyper) - 2 * (length(model$summed) - place[["summed"]]) - 1:0])
  }
  if (isTRUE(is.na(column$shape))) {
    later <- sum(is.na(model$shapes[-seq_len(place[["code"]])])) + 2 * length(model$summed)
    column$shape <- hyper[length(hyper) - later]
  }
  c(list(shape = column$shape), if (place[["normal"]] > 0) {
    normal <- model$normal
    d <- length(normal$mean)
    means <- if (normal$learn_mean) hyper[-seq_len(1 + d + normal$learn_df)] else normal$mean
    list(
      weight = hyper[1], scale = hyper[1 + place[["normal"]]],
      mean = means[place[["normal"]]],
      df = (if (normal$learn_df) hyper[d + 2] else normal$df) - (!normal$diagonal) * (d - 1)
    )
  })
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

# Robust, so that one outlier does not shrink the rest of a column to a point.
column_spreads <- function(values, labels, call) {
  spreads <- unname(apply(values, 2, function(x) {
    x <- x[!is.na(x)]
    central <- diff(stats::quantile(x, c(0.1, 0.9), names = FALSE)) / 2.56
    if (central > 0) central else mean(abs(x - stats::median(x)))
  }))
  if (any(spreads == 0)) {
    refuse(c(
      "{labels[which.min(spreads)]} is constant, so it has no scale to learn.",
      i = "Drop it, or give the kernel a {.arg scale}."
    ), call)
  }
  spreads
}

check_full_rank <- function(values, centre, spreads, labels, call) {
  rows <- cbind(1, scale(values, centre, spreads))
  # Shrinking a row keeps any linear relation, and stops a far one from passing for all the data.
  factors <- qr(rows / rowSums(abs(rows)), tol = 1e-7)
  if (factors$rank < ncol(rows)) {
    refuse(c(
      "{labels[factors$pivot[factors$rank + 1] - 1]} must not be a linear combination
       of the others.",
      i = "Drop it, or use {.code covariance = \"diagonal\"}."
    ), call)
  }
}

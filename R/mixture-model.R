# The model of a table: a description of each column, and what src/bind_mixture.cpp reads.

mixture_model <- function(data, kernel, support, resolution, call) {
  kernels <- kernels_by_column(kernel, data, call)
  normal <- vapply(kernels, inherits, logical(1), "dp_kernel_normal")
  if (length(unique(kernels[normal])) > 1) {
    refuse(
      "{.arg kernel} must be the same for {.val {names(which(normal))}}, which form
       one normal block.",
      call
    )
  }
  is_predictor <- !is.null(data$formula) & seq_along(normal) > 1
  each <- function(value, arg, ...) {
    found <- by_column(value, data, normal & !is_predictor, arg, call, ...)
    given <- !vapply(found, is.null, logical(1))
    if (any(given & !normal) || (length(value) > 0 && !any(given))) {
      refuse("{.arg {arg}} must be for numeric columns with a normal kernel.", call)
    }
    found
  }
  supports <- each(support, "support")
  steps <- each(
    resolution, "resolution", rlang::is_bare_list(resolution) || is_named(names(resolution))
  )
  contexts <- lapply(seq_along(kernels), function(j) {
    x <- data$frame[[j]]
    what <- column_label(data, names(kernels)[j])
    if (all(is_missing_cell(x))) {
      refuse("{what} must have an observed value, but all {NROW(x)} are missing.", call)
    }
    role <- if (is.null(data$formula)) "joint" else if (is_predictor[j]) "predictor" else "response"
    list(
      what = what, size = data$sizes[[j]], support = supports[[j]], resolution = steps[[j]],
      role = role, rows = NROW(x), alone = length(kernels) == 1, call = call
    )
  })
  columns <- Map(kernel_column, kernels, data$frame, contexts)
  shared <- kernels[normal][1][[1]]
  if (!is.null(data$formula) && identical(kernel, dp_kernel_normal()) && any(normal)) {
    columns[[1]] <- as_latent(columns[[1]], data$frame[[1]], columns[-1])
  }
  block <- normal_block(shared, columns, data, call)
  new_model(block$columns, block$settings, nrow(data$frame))
}

# Gives each column its `place` among the core's columns of each kind, or 0.
# src/core/mixture/kernels/settings.h has their order.
new_model <- function(columns, normal, observations) {
  in_block <- vapply(columns, `[[`, logical(1), "continuous")
  levels <- vapply(columns, `[[`, integer(1), "n_levels")
  summed <- lapply(columns, `[[`, "summed")
  number <- function(has) cumsum(has) * has
  places <- cbind(
    normal = number(in_block), code = number(levels > 0), summed = number(lengths(summed) > 0),
    chance = (cumsum(levels) - levels + 1L) * (levels > 0)
  )
  for (j in seq_along(columns)) columns[[j]]$place <- places[j, ]
  d <- sum(in_block)
  list(
    columns = columns, normal = normal, levels = unname(levels[levels > 0]),
    shapes = unname(vapply(columns[levels > 0], `[[`, double(1), "shape")),
    summed = unname(summed[lengths(summed) > 0]), observations = observations,
    # The most numbers that a stored cluster takes.
    cells = 2 + 2 * d + isFALSE(normal$diagonal) * choose(d, 2) + sum(levels) + 2 * length(columns)
  )
}

# The core's column for a column's `kind` of place.
core_column <- function(model, column, kind) {
  d <- length(model$normal$mean)
  before <- d + (d > 0)
  switch(kind,
    normal = column$place[["normal"]],
    code = before + column$place[["code"]],
    summed = before + length(model$levels) + 3 * column$place[["summed"]] - 2
  )
}

# The rows as src/core/mixture/rows.h takes them, with the `log_jacobians` from the core's densities
# to the data's, and the first reason why each is `impossible`, or NA. Only `fitted` rows are
# rounded. Every row takes part in the normal block if it is `needed`.
core_rows <- function(model, data, call, fitted = FALSE, needed = FALSE) {
  n <- nrow(data$frame)
  cells <- lapply(stats::setNames(nm = names(model$columns)), function(name) {
    column <- model$columns[[name]]
    column_cells(column, data$frame[[name]], list(
      what = column_label(data, name), size = data$sizes[[name]], fitted = fitted,
      predicting = !fitted, call = call
    ))
  })
  gather <- function(field, of = cells) {
    values <- as.double(unlist(lapply(of, `[[`, field), use.names = FALSE))
    matrix(values, n, length(values) / max(n, 1))
  }
  values <- gather("value")
  others <- cbind(gather("code"), gather("sums"))
  in_block <- Filter(function(x) !is.null(x$value), cells)
  ends <- if (any(lengths(lapply(in_block, `[[`, "lower")) > 0)) {
    lapply(in_block, function(x) list(lower = x$lower %||% x$value, upper = x$upper %||% x$value))
  }
  rows <- list(values = values, lower = gather("lower", ends), upper = gather("upper", ends))
  if (ncol(values) > 0 && ncol(others) > 0) {
    absent <- !needed & length(ends) > 0 & rowSums(rows$lower > -Inf | rows$upper < Inf) == 0
    rows <- lapply(rows, function(x) replace(x, rep(absent, ncol(x)), 0))
    others <- cbind(!absent, others)
  }
  rows$values <- cbind(rows$values, others)
  rows$log_jacobians <- rowSums(gather("log_jacobian"))
  rows$impossible <- rep(NA_character_, n)
  for (name in rev(names(cells))) {
    at <- which(cells[[name]]$impossible %||% FALSE)
    rows$impossible[at] <- paste0(name, " = ", unclass(data$frame[[name]])[at])
  }
  rows
}

slice_core_rows <- function(rows, at) {
  lapply(rows, vctrs::vec_slice, at)
}

check_possible <- function(rows, call) {
  at <- which(!is.na(rows$impossible))[1]
  if (!is.na(at)) {
    refuse(c(
      "{.arg newdata} must be possible under the fit, but row {at} has {rows$impossible[at]}.",
      i = "Printing the fit shows the bounds and point masses of each column."
    ), call)
  }
  rows
}

# Predictions of the first column: by itself, or given the rest for a formula.

predict_response <- function(job, newdata, size, probs, times) {
  fit <- job$fit
  call <- job$host$call
  type <- job$type
  column <- fit$model$columns[[1]]
  conditional <- !is.null(fit$data$formula)
  if (!conditional && length(fit$model$columns) > 1) {
    refuse(c(
      "For {.val {type}}{if (!is.null(times)) ' at `times`'} the fit must have 1 column, not
       {length(fit$model$columns)}.",
      i = "For one column given the others, fit a formula."
    ), call)
  }
  at_own_value <- type %in% c("cdf", "survival") && is.null(times)
  if (at_own_value) check_response_given(fit, newdata, type, call)
  data <- if (conditional || at_own_value) {
    read_new_data(fit, newdata, size, call)
  } else {
    check_unused(list(newdata = newdata), "this prediction from one column", call)
    blank_row(fit, size, call)
  }
  if (is_categorical(column)) {
    if (type != "mean") {
      refuse(
        "For categories {.arg type} must be {.val mean}, for the probability of each, or a
         density at each row's own.",
        call
      )
    }
    job$type <- "density"
    return(if (!has_labels(column)) {
      mean_of_pair(job, data, column$values)
    } else {
      density_at_each(job, data, list(category = column$values))
    })
  }
  if (type == "quantile") {
    probs <- check_range(
      check_numbers(probs, call = call), 1e-9, 1 - 1e-9, "strictly between 0 and 1", "`probs`", call
    )
    return(predict_curve(job, data, list(prob = probs)))
  }
  if (is.null(times)) {
    return(predict_curve(job, data, own = if (at_own_value) own_values(data, column, call)))
  }
  times <- list(time = check_numbers(times, units = column$units, call = call))
  if (type %in% c("cdf", "survival")) {
    predict_curve(job, data, times)
  } else {
    density_at_each(job, data, times)
  }
}

mean_of_pair <- function(job, data, values) {
  data$frame[[1]] <- values[2]
  table <- predict_density(job, data)
  table[] <- Map(function(x, start) start + diff(values) * x, table, values[1] * c(1, 0, 1, 1))
  table
}

# A censored cell stands for its first time.
own_values <- function(data, column, call) {
  what <- column_label(data, names(data$frame)[1])
  ends <- read_intervals(data$frame[[1]], column$units, what, call)
  values <- ifelse(is.finite(ends$lower), ends$lower, ends$upper)
  replace(values, is.infinite(values), NA)
}

# The rows without their response. Only the `distinct` ones are given, but errors count them all.
given_rows <- function(fit, data, call, distinct, needed = FALSE) {
  rows <- core_rows(fit$model, without_columns(data, 1), call, needed = needed)
  slice_core_rows(check_possible(rows, call), distinct)
}

# Every row at each of the values in `grid`, which is a named list of one vector; or at its `own`.
predict_curve <- function(job, data, grid = NULL, own = NULL) {
  fit <- job$fit
  call <- job$host$call
  column <- fit$model$columns[[1]]
  n <- nrow(data$frame)
  width <- max(1, lengths(grid))
  check_size(
    12 * n * width + job$host$threads * min(n, 256) * width * length(job$draws$weights), call
  )
  data$frame[[1]] <- own %||% double(n)
  kind <- row_kinds(data)
  distinct <- which(!duplicated(kind))
  at <- if (is.null(grid)) cbind(data$frame[[1]][distinct] %|% 0) else outer(distinct^0, grid[[1]])
  # A coarse column, or a time, is asked about as it is recorded.
  recorded <- on_lattice(column) && (column$coarse || column$censored)
  if (recorded && job$type %in% c("cdf", "survival")) {
    edge <- column$origin + column$step * (floor((at - column$origin) / column$step + 1e-9) + 0.5)
    at[] <- ifelse(at > column$support[1] | at %in% column$masses, edge, at)
  }
  columns <- in_core(cpp_mixture_curves(
    job$host, fit$key, fit$model, job$draws,
    given_rows(fit, data, call, distinct, column$continuous),
    column, data$sizes[[1]][distinct] %||% distinct^0, job$type, at, job$alpha
  ), call)
  cells <- rep(kind, each = width) + length(distinct) * (seq_len(width) - 1)
  table <- new_estimates(lapply(columns, function(x) replace(x[cells], is.na(own), NA)))
  if (recorded && column$coarse && job$type == "quantile") {
    table[-2] <- lapply(table[-2], nearest_on_lattice, column)
  }
  if (job$type %in% c("mean", "quantile")) {
    table <- as_dates(table, c("estimate", "conf.low", "conf.high"), column$units)
  }
  label_rows(table, data, grid)
}

density_at_each <- function(job, data, grid) {
  n <- nrow(data$frame)
  check_size(20 * n * length(grid[[1]]) * length(data$frame), job$host$call)
  long <- slice_data(data, rep(seq_len(n), each = length(grid[[1]])))
  long$frame[[1]] <- rep(grid[[1]], n)
  rownames(long$frame) <- NULL
  label_rows(predict_density(job, long), data, grid)
}

label_rows <- function(table, data, grid) {
  names <- row_names_of(data$frame)
  if (is.null(grid)) {
    return(with_row_names(table, names))
  }
  n <- nrow(data$frame)
  row <- if (!is.null(data$formula)) {
    list(row = rep(names %||% seq_len(n), each = length(grid[[1]])))
  }
  new_estimates(c(row, lapply(grid, rep, n), table))
}

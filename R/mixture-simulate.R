#' New rows and imputations from a mixture
#'
#' `simulate()` draws new rows from the posterior predictive distribution. `dp_impute()` fills the
#' missing cells of the fitted data, each copy from one draw of the mixture, so that the copies
#' differ as multiple imputation needs. It assumes that cells are missing at random.
#'
#' Values keep to their column's levels, point masses, bounds and lattice. `dp_impute()` also keeps
#' a column from going below 0 if it has 20 or more values, none negative, and no `support`. It
#' leaves censored cells as they are.
#'
#' @param object,fit A `dp_mixture`.
#' @param nsim,m Whole numbers: the new rows, and the completed copies.
#' @param seed A whole number for [set.seed()], which is undone afterwards, or `NULL`.
#' @param newdata Rows whose missing cells are drawn, as is a formula's response, `nsim` times for
#'   each row in turn; or `NULL`.
#' @inheritParams predict.dp_mixture
#' @returns `simulate()`: a data frame, in which a censored column has plain values. `dp_impute()`:
#'   a list of `m` data frames.
#' @examples
#' fit <- dp_mixture(airquality[1:4])
#' simulate(fit, 3)
#' sapply(dp_impute(fit), function(data) mean(data$Ozone))
#' @importFrom stats simulate
#' @export
simulate.dp_mixture <- function(object, nsim = 1, seed = NULL, newdata = NULL, ..., size = NULL,
                                threads = getOption("mc.cores", 2L)) {
  call <- environment()
  fit <- check_mixture(object)
  check_dots_unused(...)
  nsim <- check_count(nsim)
  if (!is.null(seed)) withr::local_seed(check_count(seed, least = -.Machine$integer.max))
  data <- if (is.null(newdata)) {
    blank_row(fit, size, call)
  } else {
    read_new_data(fit, newdata, size, call)
  }
  if (!is.null(data$formula)) data <- without_columns(data, 1)
  check_possible(core_rows(fit$model, data, call), call)
  n <- nrow(data$frame)
  check_size(8 * as.double(nsim) * n * length(data$frame))
  # Replicates of a row come from different draws, and each replicate of the rows from one.
  from <- sample.int(nrow(fit$summaries))[(seq_len(nsim) - 1) %% nrow(fit$summaries) + 1]
  data <- slice_data(data, rep(seq_len(n), each = nsim))
  drawn <- draw_missing(new_host(threads, "Drawing"), fit, data, rep(from, n))
  `rownames<-`(fill_cells(data$frame, drawn), NULL)
}

#' @rdname simulate.dp_mixture
#' @export
dp_impute <- function(fit, m = 5, threads = getOption("mc.cores", 2L)) {
  fit <- check_mixture(fit)
  m <- check_count(m)
  host <- new_host(threads, "Imputing")
  frame <- fit$data$frame
  check_size(8 * as.double(m) * nrow(frame) * length(frame))
  rows <- which(missing_cells(frame) > 0)
  if (length(rows) == 0) {
    return(rep(list(frame), m))
  }
  total <- nrow(fit$summaries)
  from <- rep(sample.int(total, m, replace = m > total), each = length(rows))
  data <- slice_data(fit$data, rep(rows, m))
  drawn <- draw_missing(host, fit, data, from, never_negative(fit))
  lapply(seq_len(m), function(copy) {
    at <- replace(rep(NA, nrow(frame)), rows, (copy - 1) * length(rows) + seq_along(rows))
    fill_cells(frame, lapply(drawn, `[`, at))
  })
}

never_negative <- function(fit) {
  names(Filter(isTRUE, Map(function(column, x) {
    !is_discrete(column) && !column$censored && all(is.infinite(column$support)) &&
      !is_calendar(column$units) && sum(!is.na(x)) >= 20 && min(unclass(x), na.rm = TRUE) >= 0
  }, fit$model$columns, fit$data$frame)))
}

# A value for each cell, which matters only where that is missing. Each row has its own draw,
# `from`.
draw_missing <- function(host, fit, data, from, not_negative = character()) {
  model <- fit$model
  rows <- core_rows(model, data, host$call, needed = TRUE)
  for (name in not_negative) {
    column <- model$columns[[name]]
    at <- which(is_missing_cell(data$frame[[name]]))
    if (length(at) == 0) next
    rows$lower[at, column$place[["normal"]]] <- cpp_link(column, 0, "to_core")
  }
  used <- unique(from)
  values <- in_core(
    cpp_complete_rows(
      host, new_key(), model, stored_draws(fit, used), rows, match(from, used) - 1L
    ),
    host$call
  )
  Map(function(column, size) {
    column_values(column, function(kind) values[, core_column(model, column, kind)], size)
  }, model$columns, data$sizes)
}

fill_cells <- function(frame, drawn) {
  for (name in names(frame)) {
    x <- frame[[name]]
    at <- which(is_missing_cell(x))
    if (length(at) == NROW(x)) {
      x <- drawn[[name]]
    } else if (inherits(x, "Surv")) {
      cells <- unclass(x)
      cells[at, ] <- 1
      cells[at, 1] <- as.double(drawn[[name]][at])
      x <- `class<-`(cells, class(x))
    } else {
      if (is.factor(x)) levels(x) <- union(levels(x), levels(drawn[[name]]))
      x[at] <- if (is.character(x)) as.character(drawn[[name]][at]) else drawn[[name]][at]
    }
    frame[[name]] <- x
  }
  frame
}

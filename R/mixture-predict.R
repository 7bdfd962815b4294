#' Densities and memberships from a mixture
#'
#' The density is \eqn{\int kernel(x | \theta) \, dP(\theta)}. Its time grows as the distinct points
#' times the draws, and in proportion to a large concentration.
#'
#' The bands come from draws of the mixture's weights and parameters, so they carry all the
#' posterior's uncertainty. For less noise, the estimate of the density integrates out those of
#' clusters below 500 rows. A fit always gives the same result: it holds its own random key. With a
#' `discount` or `components`, equal atoms of the right mean and variance stand for the empty
#' components past the first 16.
#'
#' Memberships concern the summary clusters of [dp_clusters()]. In each draw a row is shared among
#' that draw's clusters by their predictive densities, and each of those among the summary clusters
#' by the rows that they have in common: under the default `loss`, the rows for which it is the most
#' probable cluster.
#'
#' @param object A `dp_mixture`.
#' @param newdata Points in the form of the fitted data, whose columns are matched by name where
#'   both have names. The default is the fitted data.
#' @param type `"density"`, `"log_density"`, `"cdf"` (for one column) or `"cluster"`. The log is
#'   that of the estimate and the limits, and stays finite in many columns, where the density does
#'   not.
#' @param concentration,discount,components As for [dp_mixture()], to reweight the fit to another
#'   prior, or `NULL`. See [prior_sensitivity()] for how they combine, and whether that is reliable.
#' @param size For a binomial kernel, the trials of the new rows. The default is the kernel's.
#' @inheritParams dp_mean
#' @inheritParams dp_clusters
#' @param ... Must be empty.
#' @returns For `"cluster"`, a matrix of probabilities with a column for each summary cluster.
#'   Otherwise a data frame with `estimate`, `std.error`, `conf.low` and `conf.high`.
#' @examples
#' fit <- dp_mixture(faithful)
#' predict(fit, data.frame(eruptions = c(2, 4.5), waiting = c(55, 80)))
#' predict(fit, faithful[1:3, ], type = "cluster")
#' @export
predict.dp_mixture <- function(object, newdata = NULL, type = "density", level = 0.95, ...,
                               concentration = NULL, size = NULL, loss = "components",
                               threads = getOption("mc.cores", 2L), discount = NULL,
                               components = NULL) {
  call <- environment()
  object <- check_mixture(object)
  check_dots_unused(...)
  check_choice(type, c("density", "log_density", "cdf", "cluster"))
  check_choice(loss, summary_losses)
  alpha <- tail_probability(level)
  host <- new_host(threads, "Predicting")
  points <- read_new_points(object, newdata, size, call)
  changes <- Filter(Negate(is.null), mget(prior_fields))
  if (type == "cluster") {
    check_unused(changes, "memberships", call)
    return(memberships(host, object, points, loss))
  }
  if (type == "cdf" && ncol(points$values) > 1) {
    refuse("For {.val cdf} the fit must have 1 column, not {ncol(points$values)}.", call)
  }
  draws <- stored_draws(object)
  if (length(changes) > 0) {
    draws <- reweight_stored(host, draws, object, changes)
  }
  # Each thread holds the atoms of a whole draw: with no discount, about 9 for each unit of
  # strength.
  atoms <- max(ifelse(draws$discounts == 0, 9 * draws$strengths, 1e4))
  check_size(host$threads * atoms * (25 + 4 * nrow(draws$clusters)))
  # Counts and rounded data repeat a few rows many times.
  kind <- vctrs::vec_group_id(points$rows)
  distinct <- points$rows[!duplicated(kind), , drop = FALSE]
  jacobians <- rep(-sum(log(object$model$unit)), nrow(distinct))
  columns <- in_core(
    cpp_predict_mixture(host, object$key, object$model, draws, distinct, type, jacobians, alpha)
  )
  outside <- !(if (type == "cdf") points$reached else points$possible)
  least <- if (type == "log_density") c(-Inf, 0, -Inf, -Inf) else 0
  new_estimates(Map(function(column, value) replace(column[kind], outside, value), columns, least))
}

# `rows` are for the core. Counts are first moved to the nearest value below that is `possible`.
read_new_points <- function(fit, newdata, size, call) {
  fitted <- fit$data$values
  values <- if (is.null(newdata)) fitted else match_new_columns(newdata, fit, call)
  if (is.null(fit$data$size)) {
    check_unused(list(size = size), "this kernel", call)
  } else if (is.null(size) && is.null(newdata)) {
    size <- fit$data$size
  } else {
    trials <- check_numbers(size %||% unique(fit$kernel$size), arg = "size", call = call)
    check_that(
      size, !is.null(size) || length(trials) == 1, "given, since the fitted trials vary", "size",
      call
    )
    fit$kernel$size <- check_counts(trials, "`size`", call)
    size <- kernel_trials(fit$kernel, nrow(values), call)
  }
  nearest <- values
  if (fit$model$discrete) {
    nearest[] <- pmin(pmax(floor(values), 0), size %||% 1e15)
  }
  list(
    values = values, rows = pmin(pmax(model_rows(fit$model, nearest, size), -1e100), 1e100),
    possible = nearest[, 1] == values[, 1], reached = nearest[, 1] <= values[, 1]
  )
}

match_new_columns <- function(newdata, fit, call) {
  fitted <- fit$data$values
  wanted <- colnames(fitted)
  if (is.null(dim(newdata)) && ncol(fitted) > 1 && is.atomic(newdata)) {
    newdata <- as_rows(newdata, "newdata", call)
  }
  if (!is.null(wanted) && !anyDuplicated(wanted) && all(wanted %in% colnames(newdata))) {
    newdata <- as.data.frame(newdata)[wanted]
  }
  units <- fit$data$units
  atoms <- as_atoms(newdata, "newdata", call, if (!is.list(units)) units)
  atoms <- match_columns(atoms, fitted, "newdata", call)
  if (is.list(units) && is.data.frame(atoms)) {
    atoms[] <- Map(as_doubles, atoms, name_column(names(atoms)), list(call), units)
  }
  check_finite(as_double_matrix(atoms, "newdata", call), "`newdata`", call)
}

# The view of some draws that src/bind_mixture.cpp reads.
stored_draws <- function(fit, draws = seq_len(nrow(fit$summaries))) {
  counts <- fit$summaries[, "n_clusters"]
  columns <- sequence(counts[draws], (cumsum(counts) - counts + 1)[draws])
  whole <- identical(columns, seq_len(ncol(fit$clusters)))
  rlang::list2(
    cluster_counts = counts[draws], !!!urns_of(fit, draws),
    weights = rep(1 / length(draws), length(draws)),
    hyperparameters = fit$hyperparameters[, draws, drop = FALSE],
    clusters = if (whole) fit$clusters else fit$clusters[, columns, drop = FALSE]
  )
}

memberships <- function(host, fit, points, loss) {
  if (!all(points$possible)) {
    refuse(
      "{.arg newdata} must be possible counts, not {points$values[!points$possible][1]}.", host$call
    )
  }
  summary <- summary_partition(host, fit, loss)
  check_size(as.double(nrow(points$rows)) * max(summary$cluster), host$call)
  found <- classify(host, fit, summary, points$rows, best = FALSE)
  `colnames<-`(found / rowSums(found), seq_len(ncol(found)))
}

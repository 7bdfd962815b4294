#' Densities, curves and memberships from a mixture
#'
#' The density is \eqn{\int kernel(x | \theta) \, dP(\theta)}. For a fit to a formula, every curve
#' is that of the response given the predictors. Time grows as the distinct points times the draws,
#' and in proportion to a large concentration. From 4000 distinct rows that differ only in one
#' numeric column, densities and distribution functions are interpolated between evaluated rows,
#' wherever checks at the rows midway put the error under a tenth of the Monte Carlo error. In a few
#' rows of 10,000 a limit is further off, by about the gap between neighbouring draws.
#'
#' A row may be incomplete: its missing cells are integrated out, and a censored cell gives the
#' probability of its interval. At a category, a count or a point mass the "density" is a
#' probability.
#'
#' The curves of a rounded column are those of its values before rounding, unless an inferred step
#' is coarse: up to 20 values, or 50 with five rows each. The density is then averaged over one
#' step, and on a lattice the distribution function and the quantiles are those of the recorded
#' values. So is the survival of censored times on a lattice.
#'
#' The bands are pointwise, and come from draws of the mixture's weights and parameters, so they
#' carry all the posterior's uncertainty. The estimate is the posterior mean. On a log scale, as for
#' censored times, a mean or a quantile has no posterior mean, so its median is given, with half its
#' central 68% as the error. Quantiles, and all that is conditional, use up to 1000 evenly spaced
#' draws. A fit always gives the same result: it holds its own random key. With a `discount` or
#' `components`, equal atoms of the right mean and variance stand for the empty components past the
#' first 16.
#'
#' Memberships concern the summary clusters of [dp_clusters()]. In each draw a row is shared among
#' that draw's clusters, and a new one, by their predictive densities. Each cluster is shared among
#' the summary clusters by the rows that they have in common: under the default `loss`, the rows for
#' which it is the most probable cluster.
#'
#' @param object A `dp_mixture`.
#' @param newdata Rows in the form of the fitted data, whose columns are matched by name where both
#'   have names. The default is the fitted data.
#' @param type One of these. All but the first three need a formula, or a fit to one column.
#'
#'   * `"density"` or `"log_density"`. The log is that of the estimate and the limits, and stays
#'     finite in many columns, where the density does not. Its error is that of the draws' logs, and
#'     far from the data the estimate can lie above the limits.
#'   * `"cluster"`: memberships.
#'   * `"cdf"` or `"survival"`, at the `times`, or else at each row's own response. Survival is the
#'     default at `times` of a censored response.
#'   * `"quantile"`, at the `probs`. Two of them make a predictive interval.
#'   * `"mean"`, which for categories is the probability of each. It is the default where `newdata`
#'     lacks a formula's response and no `times` are given.
#' @param probs Probabilities strictly between 0 and 1.
#' @param times Values of the response, at each of which every row is predicted; or `NULL`.
#' @param concentration,discount,components As for [dp_mixture()], to reweight the fit to another
#'   prior, or `NULL`. See [prior_sensitivity()] for how they combine, and whether that is reliable.
#' @param size The binomial trials or the Poisson exposure of the new rows, or a list of them named
#'   by column. The default is the kernel's, if that is the same for every row.
#' @inheritParams dp_mean
#' @inheritParams dp_clusters
#' @param ... Must be empty.
#' @returns For `"cluster"`, a matrix of probabilities with a column for each summary cluster, and
#'   `new` for none of them. Otherwise a data frame with `estimate`, `std.error`, `conf.low` and
#'   `conf.high`. Where a row has several results they are adjacent, after the `row` and its `prob`,
#'   `time` or `category`. If the fit has point masses, `mass` marks the densities that are at one.
#' @examples
#' fit <- dp_mixture(faithful)
#' predict(fit, data.frame(eruptions = c(2, NA), waiting = c(55, 80)))
#' predict(fit, faithful[1:3, ], type = "cluster")
#'
#' fit <- dp_mixture(waiting ~ eruptions, faithful)
#' predict(fit, data.frame(eruptions = c(2, 4.5)), type = "quantile", probs = c(0.05, 0.95))
#' @export
predict.dp_mixture <- function(object, newdata = NULL, type = "density", level = 0.95, ...,
                               concentration = NULL, size = NULL, loss = "components",
                               threads = getOption("mc.cores", 2L), discount = NULL,
                               components = NULL, probs = 0.5, times = NULL) {
  call <- environment()
  fit <- check_mixture(object)
  check_dots_unused(...)
  conditional <- !is.null(fit$data$formula)
  if (missing(type)) type <- default_type(fit, newdata, times)
  check_choice(type, c("density", "log_density", "cdf", "survival", "quantile", "mean", "cluster"))
  check_choice(loss, summary_losses)
  host <- new_host(threads, "Predicting")
  changes <- Filter(Negate(is.null), mget(prior_fields))
  context <- paste0('`type = "', type, '"`')
  if (type != "quantile") check_unused(list(probs = if (!missing(probs)) probs), context, call)
  if (type %in% c("quantile", "mean", "cluster")) check_unused(list(times = times), context, call)
  if (type == "cluster") {
    check_unused(changes, "memberships", call)
    return(memberships(host, fit, read_new_data(fit, newdata, size, call), loss))
  }
  most <- if (conditional || type == "quantile") 1000 else Inf
  draws <- stored_draws(fit, spaced_draws(fit, if (length(changes) > 0) Inf else most / fit$chains))
  if (length(changes) > 0) {
    draws <- reweight_stored(host, draws, fit, changes)
  }
  # Each thread holds the atoms of a whole draw: with no discount, about 9 for each unit of
  # strength.
  atoms <- max(ifelse(draws$discounts == 0, 9 * draws$strengths, 1e4))
  check_size(host$threads * atoms * (25 + 4 * nrow(draws$clusters)))
  job <- list(host = host, fit = fit, draws = draws, type = type, alpha = tail_probability(level))
  table <- if (type %in% c("density", "log_density") && is.null(times)) {
    check_response_given(fit, newdata, type, call)
    predict_density(job, read_new_data(fit, newdata, size, call))
  } else {
    predict_response(job, newdata, size, probs, times)
  }
  # The default type follows the other arguments, so the result says which it was.
  notes <- if (conditional) describe_prediction(fit, type)
  with_row_names(new_estimates(table, notes), row_names_of(table))
}

default_type <- function(fit, newdata, times) {
  if (is.null(times)) {
    return(if (lacks_response(fit, newdata)) "mean" else "density")
  }
  if (isTRUE(fit$model$columns[[1]]$censored)) "survival" else "density"
}

describe_prediction <- function(fit, type) {
  what <- switch(type,
    cdf = "distribution function", log_density = "log density",
    survival = "chance of exceeding the time",
    type
  )
  column <- fit$model$columns[[1]]
  if (is_discrete(column)) what <- sub("density", "probability", what)
  if (has_labels(column)) what <- sub("mean", "probability of each level", what)
  paste0(
    "Each estimate is the ", what, ", for ", names(fit$data$frame)[1], " given the predictors."
  )
}

predict_density <- function(job, data) {
  fit <- job$fit
  call <- job$host$call
  # Counts and rounded data repeat a few rows many times.
  kind <- row_kinds(data)
  distinct <- slice_data(data, which(!duplicated(kind)))
  rows <- core_rows(fit$model, distinct, call)
  given <- if (!is.null(data$formula)) given_rows(fit, data, call, which(!duplicated(kind)))
  log <- job$type == "log_density"
  columns <- in_core(cpp_mixture_densities(
    job$host, fit$key, fit$model, job$draws, rows, given, log,
    rows$log_jacobians - (given$log_jacobians %||% 0), job$alpha
  ), call)
  least <- if (log) c(-Inf, 0, -Inf, -Inf) else 0
  columns <- Map(
    function(x, value) replace(x, !is.na(rows$impossible), value)[kind], columns, least
  )
  described <- if (is.null(given)) fit$model$columns else fit$model$columns[1]
  for (name in names(Filter(function(column) length(column$masses) > 0, described))) {
    column <- described[[name]]
    values <- read_intervals(data$frame[[name]], column$units, "", call)$lower
    columns$mass <- (columns$mass %||% FALSE) | !is.na(match_masses(values, column$masses))
  }
  with_row_names(new_estimates(columns), row_names_of(data$frame))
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

memberships <- function(host, fit, data, loss) {
  rows <- check_possible(core_rows(fit$model, data, host$call), host$call)
  summary <- summary_partition(host, fit, loss)
  check_size(as.double(nrow(data$frame)) * max(summary$cluster), host$call)
  found <- classify(host, fit, summary, rows, best = FALSE)
  dimnames(found) <- list(row_names_of(data$frame), c(seq_len(ncol(found) - 1), "new"))
  found / rowSums(found)
}

#' Summaries and plots of a mixture
#'
#' `tidy()` describes the summary clusters of [dp_clusters()]. Their parameters are posterior means
#' *given that clustering*, and so are the limits, which leave out the uncertainty about it. A
#' numeric column has a `mean` and an `sd` on its own scale, and each category or point mass a
#' `prob`.
#'
#' @param x,object A `dp_mixture`.
#' @param type The first of these that suits the fit is the default.
#'
#'   * `"quantiles"`: for a formula with a numeric predictor, the data under quantile curves, or the
#'     probability of each category. The other predictors are integrated out.
#'   * `"density"`: the posterior density over the data of one column; or a response's density at
#'     each row of `at`, and for censored times its survival. Two numeric columns give contours.
#'   * `"clusters"`: the numeric columns, coloured by cluster. With three or more this is the pairs
#'     plot: every pair of the first 6, with histograms. Two give one scatter plot.
#'   * `"profiles"`: each of the first 16 columns in each cluster. It is the default with
#'     categories.
#'   * `"trace"`.
#' @param along The name of the predictor for the horizontal axis, or `NULL` for the first numeric
#'   one.
#' @param probs The probabilities of the quantile curves.
#' @param at A data frame of predictors, or `NULL` for the levels or quartiles of the first.
#' @param conf.int `TRUE` to add limits for each cluster's mean.
#' @param exponentiate `TRUE` to exponentiate the means and their limits.
#' @inheritParams summary.bnprobust_draws
#' @inheritParams dp_clusters
#' @param ... Must be empty.
#' @returns `tidy()`: a data frame with a row for each `cluster`: its `size`, `proportion` and
#'   parameters. `summary()`: a list of the `diagnostics`, the posteriors of `n_clusters` and of any
#'   `n_components`, and those `clusters`. `plot()`: a ggplot.
#' @examples
#' fit <- dp_mixture(faithful)
#' summary(fit)
#' plot(fit)
#' plot(fit, "trace")
#'
#' # The pairs plot
#' plot(dp_mixture(trees), "clusters")
#' @export
summary.dp_mixture <- function(object, loss = "components", ...) {
  check_dots_unused(...)
  object <- check_mixture(object)
  counts <- intersect(c("n_clusters", "n_components"), colnames(object$summaries))
  structure(
    c(
      list(heading = describe_mixture(object), diagnostics = mixture_diagnostics(object)),
      lapply(stats::setNames(nm = counts), function(name) count_table(object$summaries[, name])),
      list(clusters = tidy(object, loss = loss))
    ),
    class = "summary.dp_mixture"
  )
}

count_table <- function(draws) {
  counts <- tabulate(draws)
  new_estimates(list(k = which(counts > 0), probability = counts[counts > 0] / sum(counts)))
}

#' @rdname summary.dp_mixture
#' @export
tidy.dp_mixture <- function(x, conf.int = FALSE, conf.level = 0.95, exponentiate = FALSE,
                            loss = "components", ...) {
  check_dots_unused(...)
  x <- check_mixture(x)
  check_flag(conf.int)
  alpha <- tail_probability(conf.level)
  transform <- if (check_flag(exponentiate)) exp else identity
  summary <- summary_partition(new_host(getOption("mc.cores", 2L)), x, loss)
  cluster <- summary$cluster
  size <- tabulate(cluster)
  columns <- list(cluster = seq_along(size), size = size, proportion = size / sum(size))
  hyper <- rowMeans(x$hyperparameters)
  for (name in names(x$model$columns)) {
    column <- x$model$columns[[name]]
    cells <- column_cells(
      column, x$data$frame[[name]], list(size = x$data$sizes[[name]], fitted = FALSE)
    )
    parameters <- column_parameters(column, cells, cluster, column_prior(x$model, column, hyper))
    suffix <- if (length(x$model$columns) > 1) name
    for (k in seq_along(parameters)) {
      label <- function(start) paste(c(start, suffix, parameters[[k]]$level), collapse = "_")
      quantile <- parameters[[k]]$quantile
      shown <- if (is.null(quantile)) identity else transform
      columns[[label(names(parameters)[k])]] <- shown(parameters[[k]][[1]])
      if (conf.int && !is.null(quantile)) {
        columns[[label("conf.low")]] <- transform(quantile(alpha))
        columns[[label("conf.high")]] <- transform(quantile(1 - alpha))
      }
    }
    located <- paste0(c("mean", "conf.low", "conf.high"), if (!is.null(suffix)) "_", suffix)
    columns <- as_dates(columns, intersect(located, names(columns)), column$units)
  }
  new_estimates(columns, describe_agreement(partition_agreement(x, summary), summary))
}

#' @export
print.dp_mixture <- function(x, ...) {
  fit <- check_mixture(x)
  writeLines(describe_mixture(fit))
  print_diagnostics(mixture_diagnostics(fit))
  invisible(x)
}

#' @export
print.summary.dp_mixture <- function(x, ...) {
  writeLines(x$heading)
  print_diagnostics(x$diagnostics)
  counted <- if (is.null(x$n_components)) "clusters" else "components"
  writeLines(c("", paste0("Posterior probability of each number of ", counted, ":")))
  counts <- x$n_components %||% x$n_clusters
  likely <- counts[counts$probability >= min(0.005, max(counts$probability)), ]
  print(stats::setNames(round(likely$probability, 2), likely$k))
  writeLines(c("", "Summary clustering:"))
  print(x$clusters, row.names = FALSE)
  invisible(x)
}

print_diagnostics <- function(table) {
  names(table)[2:3] <- c("mean", "sd")
  print(table, row.names = FALSE)
}

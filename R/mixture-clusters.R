#' One clustering from a mixture, and how sure it is
#'
#' `dp_clusters()` searches for the partition of least posterior expected loss. The expectation is
#' over up to 400 evenly spaced draws. The search starts 8 times, from sampled partitions and from
#' nothing, and moves single observations, merges clusters and dissolves them until nothing helps.
#' It is not confined to the sampled partitions, and builds no matrix of all pairs. It may still
#' miss the very best. Beyond 5000 rows it searches a random 5000, and then places all the rows in
#' four sweeps.
#'
#' @param fit A `dp_mixture`.
#' @param loss `"vi"`, the variation of information, or `"binder"`, which counts the pairs that are
#'   wrongly together or apart and tends to give more small clusters.
#' @param rows An index into the fitted rows, or `NULL` for all.
#' @inheritParams rdirichlet
#' @returns `dp_clusters()`: a data frame with a row for each observation: its `cluster`, numbered
#'   from the largest, and `probability`, the chance that a random member of its true cluster is in
#'   that summary cluster. `dp_similarity()`: a matrix of the probabilities, over the draws whose
#'   labels were kept, that two rows share a cluster.
#' @examples
#' fit <- dp_mixture(faithful)
#' table(dp_clusters(fit)$cluster)
#' dp_similarity(fit, 1:4)
#' @export
dp_clusters <- function(fit, loss = "vi", threads = getOption("mc.cores", 2L)) {
  check_mixture(fit)
  summary_clusters(new_host(threads, "Searching"), fit, loss)
}

#' @rdname dp_clusters
#' @export
dp_similarity <- function(fit, rows = NULL, threads = getOption("mc.cores", 2L)) {
  check_mixture(fit)
  n <- nrow(fit$labels)
  index <- if (is.null(rows)) {
    seq_len(n)
  } else {
    check_index(rows, n, NULL, environment(), "rows", "rows")
  }
  check_size(as.double(length(index))^2)
  found <- in_core(cpp_similarity(new_host(threads), fit$labels, index - 1L))
  `dimnames<-`(found, list(index, index))
}

# Columns of the labels.
summary_draws <- function(fit) {
  unique(round(seq(1, ncol(fit$labels), length.out = min(400, ncol(fit$labels)))))
}

summary_clusters <- function(host, fit, loss) {
  binder <- check_choice(loss, c("vi", "binder"), call = host$call) == "binder"
  labels <- fit$labels[, summary_draws(fit), drop = FALSE]
  found <- in_core(cpp_summarise_partitions(host, fit$key, labels, binder), host$call)
  appearance <- vctrs::vec_group_id(found$cluster)
  found$cluster <- match(appearance, order(-tabulate(appearance)))
  new_estimates(found)
}

# Given the clustering, and the hyperparameters at their posterior means: for each parameter, a list
# of its posterior mean in each cluster and, for a location, its `quantile` function.
cluster_parameters <- function(fit, cluster) {
  model <- fit$model
  hyper <- rowMeans(fit$hyperparameters)
  rows <- model_rows(model, fit$data$values, fit$data$size)
  sums <- rowsum(rows, cluster)
  a <- hyper[1] + sums[, 1]
  if (model$family == "poisson") {
    b <- hyper[2] + sums[, 2]
    return(list(mean = list(a / b, quantile = function(p) stats::qgamma(p, a, b))))
  }
  if (model$family == "binomial") {
    b <- hyper[2] + sums[, 2]
    return(list(prob = list(a / (a + b), quantile = function(p) stats::qbeta(p, a, b))))
  }
  size <- tabulate(cluster)
  weight <- hyper[1] + size
  df <- model$df + size - (if (model$family == "full") ncol(rows) - 1 else 0)
  columns <- lapply(seq_len(ncol(rows)), function(j) {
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
  suffix <- if (ncol(rows) > 1) paste0("_", mixture_columns(fit))
  stats::setNames(do.call(c, columns), paste0(c("mean", "sd"), rep(suffix, each = 2)))
}

mixture_columns <- function(fit) {
  values <- fit$data$values
  make.unique(colnames(values) %||% paste0("x", if (ncol(values) > 1) seq_len(ncol(values))))
}

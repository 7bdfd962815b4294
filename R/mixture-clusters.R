#' One clustering from a mixture, and how sure it is
#'
#' `dp_clusters()` searches for the partition of least posterior expected loss. The expectation is
#' over up to 400 evenly spaced draws. The search starts 8 times, from sampled partitions and from
#' nothing, and moves single observations, merges clusters and dissolves them until nothing helps.
#' It is not confined to the sampled partitions, and builds no matrix of all pairs. It may still
#' miss the very best. Beyond 5000 rows it searches a random 5000, and then places all the rows in
#' four sweeps.
#'
#' With cluster sizes \eqn{a_j} and \eqn{b_k} in two partitions, and \eqn{n_{jk}} rows in common,
#' the loss is proportional to \eqn{\sum h(a_j) + \sum h(b_k) - 2 \sum h(n_{jk})}. For the variation
#' of information \eqn{h(n) = n \log n}, and for Binder's loss \eqn{h(n) = n^2}. Components that
#' overlap heavily, such as normals two standard deviations apart, come out as one cluster under the
#' first. The second leaves their doubtful rows by themselves.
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
  fit <- check_mixture(fit)
  summary_clusters(new_host(threads, "Searching"), fit, loss)
}

#' @rdname dp_clusters
#' @export
dp_similarity <- function(fit, rows = NULL, threads = getOption("mc.cores", 2L)) {
  fit <- check_mixture(fit)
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

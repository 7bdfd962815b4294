#' One clustering from a mixture, and how sure it is
#'
#' `dp_clusters()` reports the components that the posterior has found, even where they overlap, and
#' says how sure each row's place is, and the partition as a whole.
#'
#' @section The losses:
#' Each is a posterior expected loss over up to 400 evenly spaced draws. With cluster sizes
#' \eqn{a_j} and \eqn{b_k} in two partitions, and \eqn{n_{jk}} rows in common, the loss is
#' proportional to \eqn{\sum h(a_j) + \sum h(b_k) - 2 \sum h(n_{jk})}.
#'
#' * `"vi"`, the variation of information, has \eqn{h(n) = n \log n}. Components that overlap
#'   heavily come out as one cluster, since few rows can be placed among them for sure.
#' * `"binder"` has \eqn{h(n) = n^2}. It leaves the doubtful rows by themselves.
#' * `"components"` first puts each row in its most probable cluster of each draw, and then takes
#'   the variation of information. So doubt about a row merges nothing, and only doubt about the
#'   components does. A row stays by itself only at odds of 100 to 1. Each row then goes to its most
#'   probable component. With hundreds of clusters it uses fewer draws, down to 50.
#'
#' @section The search:
#' It starts 8 times, from sampled partitions and from nothing, and moves single rows, merges
#' clusters and dissolves them until nothing helps. It builds no matrix of all pairs, and may miss
#' the very best. Beyond 5000 rows it searches a random 5000, and then places all the rows in four
#' sweeps.
#'
#' @param fit A `dp_mixture`.
#' @param loss `"components"`, `"vi"` or `"binder"`: see [dp_clusters()].
#' @param rows An index into the fitted rows, or `NULL` for all.
#' @inheritParams rdirichlet
#' @returns `dp_clusters()`: a data frame with a row for each observation: its `cluster`, numbered
#'   from the largest, and the `probability` that it belongs to that component, if to any. Under
#'   `"vi"` and `"binder"` that is the chance that a random member of its true cluster is in the
#'   summary one. The attribute `agreement`, which is printed below, is the posterior of the
#'   adjusted Rand index between this partition and the true one: 1 is certainty, and 0 is no better
#'   than chance.
#'
#'   `dp_similarity()`: a matrix of the probabilities, over the draws whose labels were kept, that
#'   two rows share a cluster.
#' @examples
#' fit <- dp_mixture(faithful)
#' table(dp_clusters(fit)$cluster)
#' dp_similarity(fit, 1:4)
#' @export
dp_clusters <- function(fit, loss = "components", threads = getOption("mc.cores", 2L)) {
  fit <- check_mixture(fit)
  host <- new_host(threads, "Searching")
  summary <- summary_partition(host, fit, loss)
  probability <- summary$probability %||%
    cpp_shares_kept(summary$sampled, summary$draws$cluster_counts, summary$cluster - 1L)
  agreement <- partition_agreement(fit, summary)
  table <- new_estimates(
    list(cluster = summary$cluster, probability = probability),
    describe_agreement(agreement, summary)
  )
  structure(with_row_names(table, row_names_of(fit$data$frame)), agreement = agreement)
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
  labels <- rownames(fit$data$frame)[index]
  `dimnames<-`(found, list(labels, labels))
}

summary_losses <- c("components", "vi", "binder")

# Columns of the labels.
summary_draws <- function(fit, most = 400) {
  unique(round(seq(1, ncol(fit$labels), length.out = min(most, ncol(fit$labels)))))
}

fitted_rows <- function(fit) {
  core_rows(fit$model, fit$data, NULL)
}

# The `cluster` of each row, with the `draws` that it summarises and their `sampled` labels. For
# components, it also has the labels that are `likeliest`.
summary_partition <- function(host, fit, loss) {
  by_components <- check_choice(loss, summary_losses, call = host$call) == "components"
  # About a second of scoring every row in every cluster.
  affordable <- 3e8 / (nrow(fit$labels) * mean(fit$summaries[, "n_clusters"]))
  used <- summary_draws(fit, if (by_components) min(max(affordable, 50), 400) else 400)
  draws <- stored_draws(fit, fit$labelled[used])
  sampled <- fit$labels[, used, drop = FALSE]
  rows <- fitted_rows(fit)
  in_core(call = host$call, {
    likeliest <- if (by_components) {
      cpp_likeliest_clusters(host, fit$key, fit$model, draws, rows, sampled)
    }
    found <- cpp_search_partitions(
      host, fit$key, likeliest %||% sampled, draws$cluster_counts, loss == "binder"
    )
  })
  found <- commonest_by(row_kinds(fit$data), found)
  cluster <- match(found, largest_first(found))
  summary <- list(
    cluster = cluster, searched = cluster, draws = draws, sampled = sampled, likeliest = likeliest
  )
  if (by_components) place_rows(host, fit, summary, rows) else summary
}

# Identical rows get the label that most of them have.
commonest_by <- function(kind, labels) {
  if (max(kind) == length(kind)) {
    return(labels)
  }
  pairs <- largest_first(vctrs::data_frame(kind = as.vector(kind), label = labels))
  pairs$label[match(kind, pairs$kind)]
}

largest_first <- function(labels) {
  counts <- vctrs::vec_count(labels, "location")
  vctrs::vec_slice(counts$key, order(-counts$count))
}

# Each row goes to its most probable component. One that is left with no rows was not found after
# all.
place_rows <- function(host, fit, summary, rows) {
  repeat {
    best <- classify(host, fit, summary, rows, best = TRUE)
    kept <- largest_first(best[, 1])
    summary$cluster <- match(best[, 1], kept)
    searched <- match(summary$searched, kept)
    summary$searched <- ifelse(is.na(searched), summary$cluster, searched)
    if (!anyNA(searched)) {
      return(c(summary, list(probability = best[, 2])))
    }
  }
}

# The clusters of each draw are shared out by the rows that they have in the `searched` partition.
classify <- function(host, fit, summary, rows, best) {
  labelings <- Filter(Negate(is.null), summary[c("likeliest", "sampled")])
  in_core(
    cpp_classify(
      host, fit$key, fit$model, summary$draws, labelings, summary$searched - 1L, rows, best
    ),
    host$call
  )
}

partition_agreement <- function(fit, summary) {
  sampled <- summary$sampled
  # The clusters that share a point mass are one and the same, if nothing else tells them apart.
  if (length(fit$model$columns) == 1 && length(fit$model$columns[[1]]$masses) > 0) {
    kind <- row_kinds(fit$data)
    sampled <- sampled[match(kind, kind), , drop = FALSE]
  }
  indices <- cpp_rand_indices(sampled, summary$draws$cluster_counts, summary$cluster - 1L)
  new_estimates(cpp_summarise_columns(cbind(indices), NULL, 0.025))
}

# Against one cluster the index is 0 for any other partition, however near.
describe_agreement <- function(agreement, summary) {
  if (max(summary$cluster) == 1) {
    largest <- apply(summary$sampled, 2, function(labels) max(tabulate(labels)) / length(labels))
    return(paste(
      "No division was found. In half the draws the largest cluster has",
      format_percent(signif(stats::median(largest), 2)), "of the rows or more."
    ))
  }
  sprintf(
    "Adjusted Rand index of this partition with the true one: %.2f (95%% interval %.2f to %.2f).",
    agreement$estimate, agreement$conf.low, agreement$conf.high
  )
}

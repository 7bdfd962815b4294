#' @rdname summary.dp_mixture
#' @export
plot.dp_mixture <- function(x, type = NULL, level = 0.95, loss = "components", ..., along = NULL,
                            probs = c(0.1, 0.5, 0.9), at = NULL) {
  call <- environment()
  check_dots_unused(...)
  fit <- check_mixture(x)
  level <- check_fraction(level)
  # A pair of numbers is drawn as any two levels are.
  if (is_categorical(fit$model$columns[[1]])) {
    fit$model$columns[[1]]$values <- as.character(fit$model$columns[[1]]$values)
  }
  types <- plot_types(fit)
  type <- check_choice(type %||% if (is.null(at)) types[1] else "density", types, "type")
  conditional <- !is.null(fit$data$formula) && length(fit$model$columns) > 1
  if (type != "quantiles") check_unused(list(along = along), "this plot", call)
  if (type != "density" || !conditional) check_unused(list(at = at), "this plot", call)
  switch(type,
    quantiles = plot_quantile_curves(fit, along, probs, level, call),
    density = if (conditional) {
      plot_conditional_densities(fit, at, level, call)
    } else if (length(fit$model$columns) == 1) {
      plot_line_density(fit, level)
    } else {
      plot_plane_density(fit)
    },
    clusters = plot_clusters(fit, dp_clusters(fit, loss)),
    profiles = plot_profiles(fit, dp_clusters(fit, loss)),
    trace = plot_traces(fit)
  )
}

# The default comes first.
plot_types <- function(fit) {
  columns <- fit$model$columns
  numeric <- !vapply(columns, is_categorical, logical(1))
  conditional <- !is.null(fit$data$formula)
  smooth <- vapply(
    columns, function(column) !is_discrete(column) && column$n_levels == 0, logical(1)
  )
  unique(c(
    if (conditional && !all(vapply(columns[-1], is_discrete, TRUE))) "quantiles",
    if (conditional || length(columns) == 1) "density", if (!all(numeric)) "profiles",
    if (any(numeric)) "clusters", if (length(columns) == 2 && all(smooth)) "density", "profiles",
    "trace"
  ))
}

# A column as plain numbers, or a categorical one as a factor. A censored cell is at its first time.
plotted_column <- function(fit, name) {
  x <- fit$data$frame[[name]]
  column <- fit$model$columns[[name]]
  if (is_categorical(column)) {
    return(factor(as.character(x), as.character(column$values), exclude = NULL))
  }
  if (inherits(x, "Surv")) unclass(x)[, 1] else as_doubles(x, "", NULL)
}

plotted_values <- function(fit) {
  names <- names(Filter(Negate(is_categorical), fit$model$columns))
  do.call(
    cbind, lapply(stats::setNames(nm = names), plotted_column, fit = fit)
  )[plotted_rows(fit), , drop = FALSE]
}

# More points than this hide each other, and are slow to draw. An irrational stride cannot fall in
# step with a pattern in the rows.
plotted_rows <- function(fit, most = 5000) {
  n <- nrow(fit$data$frame)
  if (n <= most) seq_len(n) else unique(ceiling(n * as.vector(even_points(most, 1))))
}

rows_caption <- function(fit) {
  shown <- c(length(plotted_rows(fit)), nrow(fit$data$frame))
  if (shown[1] < shown[2]) paste(format_count(shown[1]), "of", format_count(shown[2]), "rows shown")
}

# The palette has 8 colours.
shown_clusters <- function(cluster) {
  labels <- c(1:7, if (max(cluster) > 8) "8 and up" else 8)
  factor(labels[pmin(cluster, 8L)], labels)
}

plot_clusters <- function(fit, clusters) {
  values <- plotted_values(fit)
  clusters <- clusters[plotted_rows(fit), ]
  columns <- colnames(values)
  points <- data.frame(
    cluster = shown_clusters(clusters$cluster), probability = clusters$probability
  )
  pairs <- if (length(columns) > 1) utils::combn(min(length(columns), 6), 2) else cbind(c(1, 1))
  long <- do.call(rbind, lapply(seq_len(ncol(pairs)), function(k) {
    data.frame(
      points, x = values[, pairs[1, k]],
      y = if (length(columns) > 1) values[, pairs[2, k]] else points$probability,
      across = factor(columns[pairs[1, k]], columns), down = factor(columns[pairs[2, k]], columns)
    )
  }))
  axes <- switch(
    min(length(columns), 3), c(columns, "Probability of its cluster"), columns, list(NULL, NULL)
  )
  ggplot2::ggplot(
    long, ggplot2::aes(.data$x, .data$y, colour = .data$cluster, shape = .data$cluster)
  ) +
    ggplot2::geom_point(ggplot2::aes(alpha = .data$probability), na.rm = TRUE) +
    ggplot2::scale_colour_manual(values = group_colours) +
    ggplot2::scale_shape_manual(values = c(16, 17, 15, 3, 4, 8, 1, 2)) +
    ggplot2::scale_alpha(limits = 0:1, range = c(0.3, 1)) +
    (if (length(columns) > 2) ggplot2::facet_grid(down ~ across, scales = "free")) +
    ggplot2::labs(
      x = axes[[1]], y = axes[[2]], colour = "Cluster", shape = "Cluster", alpha = "Probability",
      caption = rows_caption(fit)
    )
}

plot_profiles <- function(fit, clusters) {
  names <- utils::head(names(fit$data$frame), 16)
  cluster <- shown_clusters(clusters$cluster)
  parts <- lapply(names, function(name) {
    x <- plotted_column(fit, name)
    seen <- !is_missing_cell(fit$data$frame[[name]])
    column <- factor(name, names)
    if (!is.null(fit$data$sizes[[name]])) x <- x / pmax(fit$data$sizes[[name]], 1e-300)
    if (!is_discrete(fit$model$columns[[name]]) || !is.null(fit$model$columns[[name]]$summed)) {
      rows <- intersect(plotted_rows(fit), which(seen))
      return(list(numbers = data.frame(column, cluster, value = x)[rows, ]))
    }
    shares <- as.data.frame(prop.table(table(cluster = cluster[seen], level = x[seen]), 1))
    list(
      shares = data.frame(
        column, shares, shade = as.integer(shares$level) %% 3
      )[which(shares$Freq > 0), ]
    )
  })
  part <- function(name) do.call(rbind, lapply(parts, `[[`, name))
  stacked <- ggplot2::aes(y = .data$Freq, group = .data$level)
  ggplot2::ggplot(mapping = ggplot2::aes(.data$cluster)) +
    (if (!is.null(part("numbers"))) {
      ggplot2::geom_boxplot(
        ggplot2::aes(y = .data$value), part("numbers"), outlier.size = 0.5, width = 0.7
      )
    }) +
    (if (!is.null(part("shares"))) {
      list(
        ggplot2::geom_col(
          utils::modifyList(stacked, ggplot2::aes(fill = .data$shade)), part("shares"),
          colour = "white", width = 0.9
        ),
        ggplot2::geom_text(
          utils::modifyList(
            stacked, ggplot2::aes(label = ifelse(.data$Freq > 0.12, as.character(.data$level), ""))
          ),
          part("shares"), position = ggplot2::position_stack(0.5), size = 2.3
        ),
        ggplot2::scale_fill_gradient(low = "grey90", high = "#7FB8D8", guide = "none")
      )
    }) +
    ggplot2::facet_wrap("column", scales = "free_y") +
    ggplot2::labs(x = "Cluster", y = "Value, rate, or share of the cluster")
}

plot_traces <- function(fit) {
  draws <- nrow(fit$summaries) / fit$chains
  long <- data.frame(
    draw = seq_len(draws), chain = factor(rep(seq_len(fit$chains), each = draws)),
    variable = rep(
      factor(colnames(fit$summaries), colnames(fit$summaries)), each = nrow(fit$summaries)
    ),
    value = as.vector(fit$summaries)
  )
  ggplot2::ggplot(long, ggplot2::aes(.data$draw, .data$value, colour = .data$chain)) +
    ggplot2::geom_line(alpha = 0.7, linewidth = 0.3) +
    ggplot2::scale_colour_viridis_d(end = 0.9) +
    ggplot2::facet_wrap("variable", scales = "free_y") +
    ggplot2::labs(x = "Draw", y = NULL, colour = "Chain")
}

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
  if (!is.null(fit$data$formula) && inherits(fit$data$frame[[1]], "Surv")) {
    fit <- with_variable_name(fit, fit$data$formula$terms[[2]])
  }
  types <- plot_types(fit)
  type <- check_choice(type %||% if (is.null(at)) types[1] else "density", types, "type")
  conditional <- !is.null(fit$data$formula) && length(fit$model$columns) > 1
  if (type != "quantiles") check_unused(list(along = along), "this plot", call)
  if (type != "density" || !conditional) check_unused(list(at = at), "this plot", call)
  switch(type,
    quantiles = plot_quantile_curves(fit, along, probs, level, call),
    density = if (conditional) {
      known_as(plot_conditional_densities(fit, at, level, call), "newdata", "at")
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

column_title <- function(fit, name) {
  own <- if (name == names(fit$data$frame)[1]) attr(fit, "variable")
  axis_title(own %||% name, fit$model$columns[[name]]$units)
}

# The scale of an axis that shows the columns `names`, and its title if they are one.
column_axis <- function(fit, axis, names) {
  ranges <- lapply(names, function(name) {
    x <- plotted_column(fit, name)
    if (is.factor(x)) 0:1 else range(x, finite = TRUE)
  })
  list(
    if (length(names) > 1 || !is_categorical(fit$model$columns[[names]])) {
      variable_axis(axis, ranges, lapply(fit$model$columns[names], `[[`, "units"))
    },
    axis_label(axis, if (length(names) == 1) column_title(fit, names))
  )
}

plot_clusters <- function(fit, clusters) {
  values <- plotted_values(fit)
  clusters <- clusters[plotted_rows(fit), ]
  columns <- utils::head(colnames(values), 6)
  points <- data.frame(
    cluster = shown_clusters(clusters$cluster), probability = clusters$probability
  )
  count <- length(columns)
  pairs <- if (count > 2) which(diag(count) == 0, arr.ind = TRUE) else cbind(1, count)
  long <- do.call(rbind, lapply(seq_len(nrow(pairs)), function(k) {
    data.frame(
      points, x = values[, pairs[k, 1]],
      y = if (count > 1) values[, pairs[k, 2]] else points$probability,
      across = factor(columns[pairs[k, 1]], columns), down = factor(columns[pairs[k, 2]], columns)
    )
  }))
  ggplot2::ggplot(long, ggplot2::aes(colour = .data$cluster)) +
    ggplot2::geom_point(
      ggplot2::aes(.data$x, .data$y, shape = .data$cluster, alpha = .data$probability),
      size = if (count > 2) 1 else 1.5, na.rm = TRUE
    ) +
    ggplot2::scale_colour_manual(
      "Cluster", values = group_colours, aesthetics = c("colour", "fill")
    ) +
    ggplot2::scale_shape_manual("Cluster", values = c(16, 17, 15, 3, 4, 8, 1, 2)) +
    ggplot2::scale_alpha("Probability", limits = 0:1, range = c(0.3, 1)) +
    switch(min(count, 3),
      c(column_axis(fit, "x", columns), list(ggplot2::labs(y = "Probability of its cluster"))),
      c(column_axis(fit, "x", columns[1]), column_axis(fit, "y", columns[2])),
      pairs_layout(fit, values[, columns], points$cluster)
    ) +
    ggplot2::labs(
      caption = join_captions(if (count > 2) "Histograms on the diagonal", rows_caption(fit))
    )
}

# Each column against itself is a histogram, stacked by cluster and stretched to fill its panel.
pairs_layout <- function(fit, values, cluster) {
  columns <- colnames(values)
  bars <- do.call(rbind, lapply(columns, function(name) {
    ends <- range(values[, name], finite = TRUE)
    cuts <- seq(ends[1], ends[2], length.out = 17)
    bin <- findInterval(values[, name], cuts, all.inside = TRUE)
    counts <- table(cluster, factor(bin, 1:16))
    unit <- diff(ends) / max(colSums(counts))
    tops <- ends[1] + unit * c(apply(counts, 2, cumsum))
    data.frame(
      across = factor(name, columns), down = factor(name, columns),
      cluster = factor(levels(cluster), levels(cluster)), left = cuts[col(counts)],
      right = cuts[col(counts) + 1], bottom = tops - unit * c(counts), top = tops
    )[c(counts) > 0, ]
  }))
  corners <- ggplot2::aes(
    xmin = .data$left, xmax = .data$right, ymin = .data$bottom, ymax = .data$top,
    fill = .data$cluster
  )
  list(
    ggplot2::geom_rect(corners, bars, colour = "white", linewidth = 0.1, show.legend = FALSE),
    ggplot2::facet_grid(down ~ across, scales = "free", switch = "both"), strips_as_titles(),
    column_axis(fit, "x", columns), column_axis(fit, "y", columns)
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
    (if (!is.null(part("numbers"))) column_axis(fit, "y", names)) +
    named_panels("column", names, "y", "free_y") +
    ggplot2::labs(
      x = "Cluster", caption = if (!is.null(part("shares"))) "Bars are shares of each cluster"
    )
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
    named_panels("variable", colnames(fit$summaries), "y", "free_y") +
    ggplot2::labs(x = "Draw", colour = "Chain")
}

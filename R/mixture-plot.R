#' @rdname summary.dp_mixture
#' @export
plot.dp_mixture <- function(x, type = NULL, level = 0.95, loss = "components", ...) {
  check_dots_unused(...)
  x <- check_mixture(x)
  level <- check_fraction(level)
  width <- ncol(x$data$values)
  type <- type %||% if (width == 1) "density" else "clusters"
  check_choice(type, c(if (width <= 2) "density", "clusters", "trace"))
  switch(type,
    density = if (width == 1) plot_line_density(x, level) else plot_plane_density(x),
    clusters = plot_clusters(x, dp_clusters(x, loss)),
    trace = plot_traces(x)
  )
}

padded_grid <- function(x, points, spread) {
  padding <- max(diff(range(x)) / 12, spread / 2)
  seq(min(x) - padding, max(x) + padding, length.out = points)
}

plot_line_density <- function(fit, level) {
  x <- fit$data$values[, 1]
  counts <- fit$model$discrete
  grid <- if (counts) {
    unique(round(seq(0, max(x) + 2, length.out = 300)))
  } else {
    padded_grid(x, 300, fit$model$unit)
  }
  curve <- cbind(x = grid, predict_over_trials(fit, grid, level))
  # A whole number of steps, so that rounded data fill every bin alike.
  step <- if (counts) 1 else ggplot2::resolution(x, FALSE)
  width <- step * max(1, round(diff(range(grid)) / min(60, 2 * sqrt(length(x))) / step))
  interval <- ggplot2::aes(y = .data$estimate, ymin = .data$conf.low, ymax = .data$conf.high)
  ggplot2::ggplot(curve, ggplot2::aes(.data$x)) +
    ggplot2::geom_histogram(
      ggplot2::aes(y = ggplot2::after_stat(.data$density)), data.frame(x = x),
      binwidth = width, boundary = min(x) - step / 2, fill = "grey80"
    ) +
    (if (counts) {
      ggplot2::geom_pointrange(interval, colour = palette_of[["posterior"]], size = 0.2)
    } else {
      ggplot2::geom_smooth(
        interval, stat = "identity", colour = palette_of[["posterior"]],
        fill = palette_of[["band"]], alpha = 0.6
      )
    }) +
    ggplot2::labs(
      x = mixture_columns(fit), y = if (counts) "Probability" else "Density",
      caption = paste("Posterior mean and", format_percent(level), "pointwise band")
    )
}

# Where the trials vary, the curve is for a typical number of them.
predict_over_trials <- function(fit, grid, level) {
  size <- if (!is.null(fit$data$size)) round(stats::median(fit$data$size))
  stats::predict(fit, grid, level = level, size = size)
}

# More points than this hide each other, and are slow to draw. An irrational stride cannot fall in
# step with a pattern in the rows.
plotted_rows <- function(fit, most = 5000) {
  n <- nrow(fit$data$values)
  if (n <= most) seq_len(n) else unique(ceiling(n * as.vector(even_points(most, 1))))
}

rows_caption <- function(fit) {
  shown <- c(length(plotted_rows(fit)), nrow(fit$data$values))
  if (shown[1] < shown[2]) paste(format_count(shown[1]), "of", format_count(shown[2]), "rows shown")
}

plot_plane_density <- function(fit) {
  values <- fit$data$values[plotted_rows(fit), , drop = FALSE]
  grid <- expand.grid(
    x = padded_grid(values[, 1], 50, fit$model$unit[1]),
    y = padded_grid(values[, 2], 50, fit$model$unit[2])
  )
  grid$density <- stats::predict(fit, unname(as.matrix(grid)))$estimate
  ggplot2::ggplot(grid, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_point(
      data = data.frame(x = values[, 1], y = values[, 2]), colour = "grey40", size = 0.8
    ) +
    ggplot2::geom_contour(ggplot2::aes(z = .data$density), colour = palette_of[["posterior"]]) +
    ggplot2::labs(
      x = mixture_columns(fit)[1], y = mixture_columns(fit)[2],
      caption = paste(
        c("Contours of the posterior mean density", rows_caption(fit)), collapse = "; "
      )
    )
}

plot_clusters <- function(fit, clusters) {
  values <- fit$data$values[plotted_rows(fit), , drop = FALSE]
  clusters <- clusters[plotted_rows(fit), ]
  columns <- mixture_columns(fit)
  # The palette has 8 colours.
  group <- pmin(clusters$cluster, 8L)
  labels <- c(1:7, if (max(clusters$cluster) > 8) "8 and up" else 8)
  points <- data.frame(cluster = factor(labels[group], labels), probability = clusters$probability)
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
    ggplot2::geom_point(ggplot2::aes(alpha = .data$probability)) +
    ggplot2::scale_colour_manual(values = group_colours) +
    ggplot2::scale_shape_manual(values = c(16, 17, 15, 3, 4, 8, 1, 2)) +
    ggplot2::scale_alpha(limits = 0:1, range = c(0.3, 1)) +
    (if (length(columns) > 2) ggplot2::facet_grid(down ~ across, scales = "free")) +
    ggplot2::labs(
      x = axes[[1]], y = axes[[2]], colour = "Cluster", shape = "Cluster", alpha = "Probability",
      caption = rows_caption(fit)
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
    ggplot2::facet_wrap("variable", scales = "free_y") +
    ggplot2::labs(x = "Draw", y = NULL, colour = "Chain")
}

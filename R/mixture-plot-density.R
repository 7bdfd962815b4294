# Plots of a mixture's density.

padded_grid <- function(x, points, column) {
  ends <- range(x, na.rm = TRUE)
  padding <- max(diff(ends) / 12, if (all(is.infinite(column$support))) column$unit / 2)
  ends <- pmin(pmax(ends + c(-1, 1) * padding, column$support[1]), column$support[2])
  ends[1] + diff(ends) * (seq_len(points) - 0.5) / points
}

# Where the first column's density is worth drawing.
response_grid <- function(fit, points) {
  column <- fit$model$columns[[1]]
  x <- plotted_column(fit, 1)
  if (!is.null(column$summed)) {
    return(unique(round(seq(0, max(x, na.rm = TRUE) + 2, length.out = points))))
  }
  spread <- x[is.na(match_masses(x, column$masses))]
  c(column$masses, if (column$continuous) padded_grid(spread, points, column))
}

# Where trials or exposures vary, a curve is for typical ones.
typical_sizes <- function(fit) {
  sizes <- Filter(Negate(is.null), fit$data$sizes)
  if (length(sizes) > 0) lapply(sizes, stats::quantile, 0.5, type = 1, names = FALSE)
}

band_caption <- function(level) {
  paste("With", format_percent(level), "pointwise limits")
}

# The first column's density at `x`, in the `panel` of probabilities or of densities.
density_curve <- function(fit, newdata, level) {
  column <- fit$model$columns[[1]]
  times <- if (!is_categorical(column)) response_grid(fit, 200)
  curve <- stats::predict(
    fit, newdata, if (is.null(times)) "mean" else "density", level, times = times,
    size = typical_sizes(fit)
  )
  curve$x <- if (is.null(times)) factor(curve$category, column$values) else as.double(curve$time)
  curve$panel <- ifelse(curve$mass %||% is_discrete(column), "Probability", "Density")
  curve
}

density_layers <- function(curve, mapping, ...) {
  both <- length(unique(curve$panel)) > 1
  part <- split(curve, curve$panel)
  list(
    if (!is.null(part$Density)) {
      ggplot2::geom_smooth(mapping, part$Density, stat = "identity", alpha = 0.25, ...)
    },
    if (!is.null(part$Probability)) {
      ggplot2::geom_pointrange(
        mapping, part$Probability, size = 0.2, ...,
        position = if (anyDuplicated(part$Probability$x)) ggplot2::position_dodge(
          0.3 * least_gap(part$Probability$x)
        ) else "identity"
      )
    },
    if (both) ggplot2::facet_grid(panel ~ ., scales = "free_y", switch = "y"),
    ggplot2::expand_limits(y = 0), ggplot2::scale_y_continuous(labels = plain_ticks),
    ggplot2::labs(y = if (!both) curve$panel[1])
  )
}

least_gap <- function(x) {
  gaps <- diff(tally_near(as.double(x))$values)
  if (length(gaps) > 0) min(gaps) else 1
}

interval_mapping <- function(...) {
  ggplot2::aes(
    x = .data$x, y = .data$estimate, ymin = .data$conf.low, ymax = .data$conf.high, ...
  )
}

plot_line_density <- function(fit, level) {
  curve <- density_curve(fit, NULL, level)
  colour <- palette_of[["posterior"]]
  ggplot2::ggplot(curve) + observed_layers(fit) +
    density_layers(curve, interval_mapping(), colour = colour, fill = colour) +
    column_axis(fit, "x", names(fit$data$frame)) + ggplot2::labs(caption = band_caption(level))
}

# The data's own shares, on the scale of the curve. Censored times have none.
observed_layers <- function(fit) {
  column <- fit$model$columns[[1]]
  x <- plotted_column(fit, 1)[!is_missing_cell(fit$data$frame[[1]])]
  at_level <- if (is_discrete(column)) TRUE else !is.na(match_masses(x, column$masses))
  spread <- x[!at_level]
  if (isTRUE(column$censored)) {
    return(ggplot2::geom_rug(ggplot2::aes(.data$x), data.frame(x = x), colour = "grey50"))
  }
  bars <- function(values, panel) data.frame(x = values, panel = panel, share = 1 / length(x))
  # A whole number of steps, so that rounded data fill every bin alike.
  step <- if (length(spread) > 0) least_gap(spread)
  width <- if (length(spread) > 0) {
    step * max(1, round(diff(range(spread)) / min(50, 2 * sqrt(length(spread))) / step))
  }
  list(
    if (any(at_level)) {
      ggplot2::geom_bar(
        ggplot2::aes(.data$x, weight = .data$share), bars(x[at_level], "Probability"),
        fill = "white", colour = "grey35", linewidth = 0.3, width = width %||% (0.6 * least_gap(x))
      )
    },
    if (length(spread) > 0) {
      ggplot2::geom_histogram(
        ggplot2::aes(.data$x, weight = .data$share / width), bars(spread, "Density"),
        binwidth = width, boundary = min(spread) - step / 2, fill = "white", colour = "grey35",
        linewidth = 0.3
      )
    }
  )
}

plot_plane_density <- function(fit) {
  values <- plotted_values(fit)
  grid <- expand.grid(
    x = padded_grid(values[, 1], 50, fit$model$columns[[1]]),
    y = padded_grid(values[, 2], 50, fit$model$columns[[2]])
  )
  grid$density <- stats::predict(fit, unname(as.matrix(grid)))$estimate
  ggplot2::ggplot(grid, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_point(
      data = data.frame(x = values[, 1], y = values[, 2]), colour = "grey40", size = 0.8,
      na.rm = TRUE
    ) +
    ggplot2::geom_contour(ggplot2::aes(z = .data$density), colour = palette_of[["posterior"]]) +
    column_axis(fit, "x", colnames(values)[1]) + column_axis(fit, "y", colnames(values)[2]) +
    ggplot2::labs(
      caption = join_captions("Contours of the posterior mean density", rows_caption(fit))
    )
}

# Plots of a response given its predictors.

# The fit as one of plain columns, which are named as its terms are, so that a plot can set any of
# them.
by_terms <- function(fit) {
  names <- names(fit$data$frame)
  symbols <- lapply(names, as.name)
  formula <- base::call(
    "~", symbols[[1]], Reduce(function(a, b) base::call("+", a, b), symbols[-1])
  )
  fit$data$formula$terms <- stats::terms(stats::as.formula(formula, baseenv()))
  fit$data$formula$variables <- lapply(fit$model$columns, function(column) {
    if (is_categorical(column)) column$values[0] else with_units(double(), column$units)
  })
  fit
}

# Predictors that are all missing, but for one.
rows_along <- function(fit, name, values) {
  rows <- vctrs::new_data_frame(lapply(fit$data$frame[-1], function(x) rep(NA, length(values))))
  rows[[name]] <- values
  rows
}

plot_quantile_curves <- function(fit, along, probs, level, call) {
  smooth <- names(Filter(Negate(is_discrete), fit$model$columns[-1]))
  along <- check_choice(along %||% smooth[1], smooth, "along", call)
  data <- data.frame(x = plotted_column(fit, along), y = plotted_column(fit, 1))
  grid <- seq(min(data$x, na.rm = TRUE), max(data$x, na.rm = TRUE), length.out = 102)[2:101]
  categorical <- is.factor(data$y)
  curves <- rlang::inject(stats::predict(
    by_terms(fit), rows_along(fit, along, grid), level = level, size = typical_sizes(fit),
    !!!if (categorical) list(type = "mean") else list(type = "quantile", probs = probs)
  ))
  curves[estimate_columns] <- lapply(curves[estimate_columns], as.double)
  curves$x <- grid[curves$row]
  curves$curve <- factor(curves$category %||% curves$prob)
  response <- fit$data$frame[[1]]
  data$censored <- if (inherits(response, "Surv")) {
    unclass(response)[, ncol(response)] != 1
  } else {
    FALSE
  }
  data <- data[plotted_rows(fit), ]
  name <- names(fit$data$frame)[1]
  ggplot2::ggplot(curves) +
    (if (categorical) {
      ggplot2::geom_rug(
        ggplot2::aes(.data$x, colour = .data$y), data[!is.na(data$y), ], na.rm = TRUE
      )
    } else {
      list(
        ggplot2::geom_point(
          ggplot2::aes(.data$x, .data$y), data, shape = ifelse(data$censored %|% FALSE, 3, 16),
          colour = "grey40", size = 1, na.rm = TRUE
        ),
        ggplot2::coord_cartesian(ylim = grDevices::extendrange(data$y))
      )
    }) +
    ggplot2::geom_smooth(
      interval_mapping(colour = .data$curve, fill = .data$curve), stat = "identity", alpha = 0.2
    ) +
    curve_colours(nlevels(curves$curve), if (categorical) name else "Quantile") +
    column_axis(fit, "x", along) +
    (if (categorical) ggplot2::labs(y = "Probability") else column_axis(fit, "y", name)) +
    ggplot2::labs(caption = join_captions(
      band_caption(level), if (any(data$censored %|% FALSE)) "+ is censored", rows_caption(fit)
    ))
}

curve_colours <- function(count, title) {
  ggplot2::scale_colour_manual(
    title, values = rep_len(group_colours, count), aesthetics = c("colour", "fill")
  )
}

plot_conditional_densities <- function(fit, at, level, call) {
  if (is.null(at)) {
    name <- names(fit$data$frame)[2]
    column <- fit$model$columns[[name]]
    values <- column$values %||% if (column$continuous || !is.null(column$summed)) {
      unique(stats::quantile(plotted_column(fit, name), 1:3 / 4, TRUE, FALSE, type = 1))
    } else {
      column$masses
    }
    at <- rows_along(fit, name, utils::head(values, 8))
    shown <- as_dates(at[name], name, column$units)
    fit <- by_terms(fit)
  } else {
    check_that(at, is.data.frame(at) && nrow(at) > 0, "a data frame of predictors", "at", call)
    shown <- at[
      intersect(
        names(at), setdiff(names(fit$data$formula$variables), response_variables(fit$data$formula))
      )
    ]
  }
  rownames(at) <- NULL
  survival <- isTRUE(fit$model$columns[[1]]$censored)
  curve <- if (survival) {
    times <- response_grid(fit, 200)
    found <- stats::predict(fit, at, "survival", level, times = times, size = typical_sizes(fit))
    cbind(found, x = as.double(found$time), panel = "Density")
  } else {
    density_curve(fit, at, level)
  }
  labels <- make.unique(
    do.call(paste, c(unname(format(shown, digits = 3, trim = TRUE)), sep = ", "))
  )
  curve$at <- factor(labels[curve$row], labels)
  ggplot2::ggplot(curve) +
    density_layers(curve, interval_mapping(colour = .data$at, fill = .data$at)) +
    curve_colours(nrow(at), toString(names(shown))) +
    column_axis(fit, "x", names(fit$data$frame)[1]) + ggplot2::labs(caption = band_caption(level)) +
    (if (survival) list(ggplot2::labs(y = "Survival"), ggplot2::expand_limits(x = 0)))
}

plot_cdf <- function(x, level, simultaneous, limits, call = caller_env()) {
  exact <- simultaneous || has_exact_estimates(x)
  curves <- if (exact) {
    exact_curves(x, level, simultaneous, limits, call)
  } else {
    drawn_curves(x, level, limits, call)
  }
  curves <- as_dates(curves, "q", data_units(x))
  lines <- if (is.null(x$atoms)) {
    c(`Prior guess` = "estimate")
  } else {
    c(Posterior = "posterior", Data = "data", `Prior guess` = if (!is.null(curves$prior)) "prior")
  }
  curves$posterior <- curves$estimate
  long <- data.frame(
    term = curves$term, q = curves$q, p = unlist(curves[lines], use.names = FALSE),
    line = rep(factor(names(lines), names(lines)), each = nrow(curves))
  )
  colours <- unname(palette_of[sub("estimate", "prior", lines)])
  band <- describe_band(list(x), level, simultaneous, limits)
  ggplot2::ggplot(curves, ggplot2::aes(.data$q)) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$conf.low, ymax = .data$conf.high),
      fill = palette_of[["band"]]
    ) +
    ggplot2::geom_line(
      ggplot2::aes(y = .data$p, colour = .data$line, linetype = .data$line), long
    ) +
    ggplot2::scale_colour_manual(values = colours) +
    variable_panels(x, curves) +
    ggplot2::labs(
      y = "Cumulative probability", colour = NULL, linetype = NULL,
      caption = paste0(band, if (!exact) ", from draws")
    )
}

variable_panels <- function(object, curves) {
  if (NCOL(object$atoms) <= 1 && nlevels(curves$term) == 1) {
    return(ggplot2::labs(x = axis_title(variable_name(object) %||% "Value", data_units(object))))
  }
  names <- levels(curves$term)
  units <- lapply(names, function(name) {
    if (is.data.frame(object$atoms)) units_of(object$atoms[[name]])
  })
  list(
    named_panels("term", names, "x", "free_x"),
    variable_axis("x", lapply(split(curves$q, curves$term), range), units)
  )
}

variable_name <- function(object) {
  colnames(object$atoms) %||% attr(object, "variable")
}

describe_band <- function(processes, level, simultaneous, limits) {
  no_prior <- any(vapply(processes, has_no_prior, logical(1)))
  paste(c(
    format_percent(level), if (simultaneous) "simultaneous" else "pointwise", if (no_prior) limits,
    if (length(processes) > 1) "bands" else "band"
  ), collapse = " ")
}

exact_curves <- function(object, level, simultaneous, limits, call) {
  process <- process_of(object, call)
  guess <- if (!is.null(process$law)) cpp_law_quantiles(process$law, c(0.01, 0.99))
  q <- plotting_points(process$values, guess)
  curves <- dp_cdf(object, q, level, simultaneous, plotted_draws(object), limits = limits)
  curves <- vctrs::new_data_frame(c(curves))
  curves$q <- q
  curves$term <- factor("x")
  curves$data <- empirical_cdf(process$values, object$counts, q)
  curves$prior <- if (!is.null(guess)) cpp_law_tails(process$law, q)
  curves
}

# Under a design every point of a band needs its own draws, and a plot has hundreds.
plotted_draws <- function(object) {
  if (has_design(object)) 1000 else 4000
}

drawn_curves <- function(object, level, limits, call) {
  host <- new_host(getOption("mc.cores", 2L), call = call)
  panels <- lapply(numeric_columns(object, call), function(column) {
    job <- new_job(host, object, 1000L, 1e-8, column)
    guess <- if (object$concentration > 0) as.vector(job_sampler(job)(4000L))
    values <- if (!is.null(object$atoms)) as.vector(job$values)
    q <- plotting_points(sort(values), stats::quantile(guess, c(0.01, 0.99), names = FALSE))
    drawn <- bind_compiled("cdf", list(q = q, columns = column), call)(host, object, 1000L, 1e-8)
    estimates <- summary(new_draws(drawn$values, drawn$allowances), level, limits = limits)
    curves <- vctrs::new_data_frame(c(estimates))
    curves$term <- factor(colnames(job$values) %||% column)
    curves$q <- q
    curves$data <- empirical_cdf(values, object$counts, q)
    curves$prior <- if (!is.null(guess)) stats::ecdf(guess)(q)
    curves
  })
  vctrs::vec_rbind(!!!panels)
}

# An even grid, and a point on each side of up to 150 of the steps at the sorted `values`.
plotting_points <- function(values, guess) {
  steps <- evenly_among(values, 150)
  ends <- range(steps, guess, finite = TRUE)
  width <- if (ends[2] > ends[1]) ends[2] - ends[1] else max(1, abs(ends[1]))
  grid <- seq(ends[1] - width / 30, ends[2] + width / 30, length.out = 150)
  sort(unique(c(grid, steps, steps - width * 1e-6)))
}

evenly_among <- function(x, most) {
  if (length(x) <= most) x else x[round(seq(1, length(x), length.out = most))]
}

empirical_cdf <- function(values, counts, q) {
  if (length(values) > 0) {
    order <- order(values)
    c(0, cumsum(counts[order]))[findInterval(q, values[order]) + 1] / sum(counts)
  }
}

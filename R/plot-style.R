# What the plots share.

# Okabe and Ito's colours, which colour-blind readers can tell apart.
palette_of <- c(posterior = "#0072B2", band = "#A6D3EF", prior = "#D55E00", data = "#000000")
group_colours <- c(
  "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"
)

# The name that a call gave its data stays with the result, for the axis of a plot.
with_variable_name <- function(object, expression) {
  `attr<-`(object, "variable", name_in(expression))
}

name_in <- function(expression) {
  if (is.symbol(expression)) {
    return(if (expression != ".") as.character(expression))
  }
  if (rlang::is_call(expression, c("$", "::", "[["))) {
    # In `data[[i]]`, the index is no name.
    named <- is.character(expression[[3]]) || !rlang::is_call(expression, "[[")
    return(if (named) as.character(expression[[3]]))
  }
  if (rlang::is_call(expression, "Surv")) {
    given <- as.list(match.call(function(time, time2, event, ...) NULL, expression))
    # Neither end of an interval names the time.
    return(if (is.null(given$event) || is.null(given$time2)) name_in(given[["time"]]))
  }
  # A call may hold the data themselves, as one from do.call() does.
  text <- if (is.call(expression)) deparse(expression, nlines = 2)
  if (length(text) == 1 && nchar(text) <= 40) without_backticks(text)
}

axis_title <- function(name, units) {
  if (isTRUE(units %in% names(seconds_in))) paste0(name, " (", units, ")") else name
}

axis_label <- function(axis, title) {
  do.call(ggplot2::labs, stats::setNames(list(title), axis))
}

# A panel for each of the `names` in the column `by`. Each name stands as the title of `axis`.
named_panels <- function(by, names, axis, scales) {
  if (length(names) == 1) {
    return(axis_label(axis, as.character(names)))
  }
  list(
    ggplot2::facet_wrap(by, scales = scales, strip.position = c(x = "bottom", y = "left")[[axis]]),
    axis_label(axis, NULL), strips_as_titles()
  )
}

strips_as_titles <- function() {
  ggplot2::theme(
    strip.placement = "outside", strip.background = ggplot2::element_blank(),
    strip.text = ggplot2::element_text(size = ggplot2::rel(0.9))
  )
}

# An axis for plain numbers, which shows dates where they stand for dates. Panels share one scale,
# which is told only a panel's limits, so that is matched to the nearest of the `ranges`.
variable_axis <- function(axis, ranges, units, count = if (length(ranges) > 2) 3 else 5) {
  breaks <- function(limits) {
    misfit <- vapply(ranges, function(range) sum(abs(range - limits)), double(1))
    own <- units[[c(which.min(misfit), 1)[1]]]
    if (!is_calendar(own)) {
      at <- grDevices::axisTicks(limits, FALSE, nint = count)
      return(stats::setNames(at, plain_ticks(at)))
    }
    for (wanted in count + 0:5) {
      at <- pretty(with_units(limits, own), wanted)
      if (sum(findInterval(as.double(at), limits) == 1) >= count - 1) break
    }
    stats::setNames(as.double(at), attr(at, "labels"))
  }
  list(x = ggplot2::scale_x_continuous, y = ggplot2::scale_y_continuous)[[axis]](breaks = breaks)
}

plain_ticks <- function(at) {
  format(at, trim = TRUE, scientific = 3)
}

join_captions <- function(...) {
  paste(c(...), collapse = "; ")
}

# Survival curves, or the distribution functions of several groups, each with its band.

plot_curves <- function(object, level, simultaneous, limits, at_risk, call = caller_env()) {
  grouped <- is_grouped(object)
  processes <- if (grouped) utils::head(object$processes, 24) else list(Posterior = object)
  survival <- any(vapply(processes, has_survival_times, logical(1)))
  competing <- all(lengths(lapply(processes, function(one) colnames(one$causes))) > 0)
  if (competing && simultaneous) {
    refuse("{.arg simultaneous} must be FALSE for competing risks, not TRUE.", call)
  }
  curve <- if (survival) dp_survival else dp_cdf
  grids <- curve_grids(processes, survival, call)
  curves <- stack_groups(Map(function(process, at) {
    estimates <- if (competing) {
      dp_incidence(process, at, level, 1000, limits = limits)
    } else {
      curve(process, at, level, simultaneous, plotted_draws(process), limits = limits)
    }
    c(list(at = rep_len(at, nrow(estimates))), estimates[-1])
  }, processes, grids))
  units <- data_units(processes[[1]])
  few <- length(processes) <= 4
  marks <- censoring_marks(processes, curves)
  guesses <- prior_curves(processes, curve, sort(unique(unlist(grids))), units, few)
  colours <- rep_len(group_colours[if (few) 1:4 else 1], length(processes))
  line_types <- rep_len(if (few) c("solid", "71", "31", "6121") else "solid", length(processes))
  legend <- if (grouped && few) ggplot2::guide_legend(toString(names(object$keys))) else "none"
  ggplot2::ggplot(as_dates(curves, "at", units), ggplot2::aes(.data$at, .data$estimate)) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$conf.low, ymax = .data$conf.high, fill = .data$group), alpha = 0.2,
      na.rm = TRUE
    ) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$group, linetype = .data$group), na.rm = TRUE) +
    marks + guesses +
    ggplot2::scale_linetype_manual(values = line_types, guide = legend) +
    ggplot2::scale_colour_manual(
      values = colours, aesthetics = c("colour", "fill"), guide = legend
    ) +
    (if (survival) {
      top <- if (competing) max(curves$conf.high, 0.01, na.rm = TRUE) else 1
      panels <- max(length(unique(curves$cause)), 1) * if (few) 1 else length(processes)
      time_axes(processes, range(grids), top, at_risk, grouped && few, panels, call)
    }) +
    (if (competing || !few) {
      ggplot2::facet_wrap(c(if (competing) "cause", if (!few) "group"))
    }) +
    ggplot2::labs(
      x = axis_title(variable_name(object) %||% if (survival) "Time" else "Value", units),
      y = c("Cumulative probability", "Survival", "Cumulative incidence")[1 + survival + competing],
      caption = join_captions(
        describe_band(processes, level, simultaneous, limits), if (!is.null(marks)) "+ is censored",
        if (!is.null(guesses)) "dotted is the prior guess"
      )
    )
}

# Where each process's curve is evaluated. One of survival runs from 0 to its last time.
curve_grids <- function(processes, survival, call) {
  times <- lapply(lapply(processes, with_earlier_data), function(one) {
    sort(c(process_of(one, call)$values, one$censored$atoms))
  })
  ends <- if (survival) 0 else range(unlist(times))
  lapply(times, function(seen) {
    at <- plotting_points(seen, ends)
    if (survival) unique(c(min(0, seen), at[at >= min(0, seen) & at <= max(seen)])) else at
  })
}

# From lists of columns, named by group.
stack_groups <- function(parts, groups = names(parts)) {
  stacked <- vctrs::vec_rbind(!!!lapply(parts, vctrs::new_data_frame), .names_to = "group")
  stacked$group <- factor(stacked$group, groups)
  stacked
}

# A layer, or NULL with nothing censored. More than 300 marks on a curve would only thicken it.
censoring_marks <- function(processes, curves) {
  lines <- vctrs::vec_split(curves, curves[intersect(c("group", "cause"), names(curves))])$val
  marks <- vctrs::vec_rbind(!!!lapply(lines, function(line) {
    times <- evenly_among(processes[[as.integer(line$group[1])]]$censored$atoms, 300)
    if (length(times) > 0 && sum(!is.na(line$estimate)) > 1) {
      own <- line[rep(1, length(times)), ]
      replace(own, c("at", "estimate"), stats::approx(line$at, line$estimate, times, rule = 2))
    }
  }))
  if (nrow(marks) > 0) {
    ggplot2::geom_point(
      ggplot2::aes(colour = .data$group), marks, shape = 3, size = 1.5, show.legend = FALSE
    )
  }
}

# A layer, or NULL with no prior. A guess that every group shares has no group's colour.
prior_curves <- function(processes, curve, at, units, few) {
  bases <- Filter(Negate(is.null), lapply(processes, `[[`, "base"))
  if (length(bases) == 0) {
    return(NULL)
  }
  shared <- length(bases) == length(processes) && length(unique(bases)) == 1
  at <- evenly_among(at, 600)
  guesses <- as_dates(stack_groups(lapply(if (shared) bases[1] else bases, function(base) {
    list(at = at, estimate = curve(new_prior(base, 1), at, draws = 2)$estimate)
  }), names(processes)), "at", units)
  line <- function(...) {
    ggplot2::geom_line(..., linetype = "11", linewidth = 0.6, na.rm = TRUE, show.legend = FALSE)
  }
  if (shared) {
    line(data = guesses[c("at", "estimate")], colour = "grey25")
  } else {
    line(ggplot2::aes(colour = .data$group), guesses)
  }
}

# The axes of a curve that reaches up to `top`. Any numbers at risk go under 0, a row for each
# group if they are `stacked` in one panel.
time_axes <- function(processes, span, top, at_risk, stacked, panels, call) {
  room <- if (isFALSE(at_risk)) 0 else count_width(processes, panels)
  margin <- max(0.05, 0.6 * room)
  times <- if (is.logical(at_risk)) {
    spaced_ticks(span, 1.3 * room * (1 + 2 * margin))
  } else {
    check_numbers(at_risk, span[1], span[2], units = data_units(processes[[1]]), call = call)
  }
  heights <- grDevices::axisTicks(c(0, top), FALSE, nint = if (length(processes) > 4) 2 else 5)
  labels <- format(heights)
  table <- NULL
  if (!isFALSE(at_risk)) {
    rows <- -top * if (stacked) 0.1 + 0.07 * seq_along(processes) else 0.15
    weighted <- any(vapply(processes, has_design, logical(1)))
    table <- c(
      risk_table(processes, times, rep_len(rows, length(processes)), top),
      if (stacked) {
        ggplot2::annotate(
          "text", span[1], -0.1 * top, hjust = 0, size = 3.2,
          label = if (weighted) "Effective number at risk" else "Number at risk"
        )
      } else {
        ggplot2::expand_limits(y = -0.22 * top)
      }
    )
    heights <- c(heights, rows)
    alone <- if (weighted) "Effective\nat risk" else "At risk"
    labels <- c(labels, if (stacked) names(processes) else alone)
  }
  list(
    table, ggplot2::expand_limits(x = 0, y = c(0, top)),
    ggplot2::scale_x_continuous(
      breaks = times, labels = number_labels, minor_breaks = NULL,
      expand = ggplot2::expansion(margin)
    ),
    ggplot2::scale_y_continuous(breaks = heights, labels = labels, minor_breaks = NULL)
  )
}

# The share of a panel that the longest count takes. A plot of 7 inches holds about 70 digits.
count_width <- function(processes, panels) {
  most <- max(vapply(processes, observed_count, double(1)))
  nchar(number_labels(round(most))) * ggplot2::wrap_dims(panels)[2] / 70
}

# Round times, at least the share `gap` of the span apart.
spaced_ticks <- function(span, gap) {
  ticks <- grDevices::axisTicks(span, FALSE)
  every <- max(1, ceiling(gap * diff(span) / diff(ticks)[1]), na.rm = TRUE)
  ticks[(seq_along(ticks) - 1) %% every == 0]
}

risk_table <- function(processes, times, rows, top) {
  counts <- stack_groups(Map(function(process, row) {
    list(at = times, estimate = rep(row, length(times)), count = number_at_risk(process, times))
  }, processes, rows))
  list(
    ggplot2::annotate(
      "rect", xmin = -Inf, xmax = Inf, ymin = -Inf, ymax = -0.05 * top, fill = "white"
    ),
    ggplot2::geom_text(
      ggplot2::aes(label = number_labels(round(.data$count)), colour = .data$group), counts,
      size = 3.2, show.legend = FALSE
    )
  )
}

# Those whose event falls at a time are at risk then. at_risk() counts the first to enter from the
# beginning, which suits the curve but is true only after their entry, or at an entry of 0.
number_at_risk <- function(process, times) {
  first <- first_entry(process)
  begun <- times > first | (times == 0 & first == 0)
  begun * (at_risk(process, times) + process$counts[match(times, tally_values(process))] %|% 0)
}

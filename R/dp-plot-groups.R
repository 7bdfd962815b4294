# Survival curves, or the distribution functions of several groups, each with its band.
plot_curves <- function(object, level, simultaneous, limits, call = caller_env()) {
  grouped <- is_grouped(object)
  processes <- if (grouped) utils::head(object$processes, 24) else list(Posterior = object)
  survival <- any(vapply(processes, has_survival_times, logical(1)))
  competing <- all(lengths(lapply(processes, function(one) colnames(one$causes))) > 0)
  if (competing && simultaneous) {
    refuse("{.arg simultaneous} must be FALSE for competing risks, not TRUE.", call)
  }
  times <- lapply(lapply(processes, with_earlier_data), function(one) {
    sort(c(process_of(one, call)$values, one$censored$atoms))
  })
  ends <- if (survival) 0 else range(unlist(times))
  curves <- vctrs::vec_rbind(.names_to = "group", !!!Map(function(process, seen) {
    at <- plotting_points(seen, ends)
    at <- at[!survival | (at >= min(0, seen) & at <= max(seen))]
    estimates <- if (competing) {
      dp_incidence(process, at, level, 1000, limits = limits)
    } else {
      curve <- if (survival) dp_survival else dp_cdf
      curve(process, at, level, simultaneous, plotted_draws(process), limits = limits)
    }
    vctrs::new_data_frame(c(list(at = rep_len(at, nrow(estimates))), estimates[-1]))
  }, processes, times))
  curves <- as_dates(curves, "at", data_units(processes[[1]]))
  curves$group <- factor(curves$group, names(processes))
  few <- length(processes) <= 4
  colours <- rep_len(group_colours[if (few) 1:4 else 1], length(processes))
  line_types <- rep_len(if (few) c(1, 5, 4, 3) else 1, length(processes))
  legend <- if (grouped && few) ggplot2::guide_legend(toString(names(object$keys))) else "none"
  ggplot2::ggplot(curves, ggplot2::aes(.data$at, .data$estimate)) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$conf.low, ymax = .data$conf.high, fill = .data$group), alpha = 0.25
    ) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$group, linetype = .data$group)) +
    ggplot2::scale_linetype_manual(values = line_types, guide = legend) +
    ggplot2::scale_colour_manual(
      values = colours, aesthetics = c("colour", "fill"), guide = legend
    ) +
    (if (competing || !few) ggplot2::facet_wrap(c(if (competing) "cause", if (!few) "group"))) +
    ggplot2::labs(
      x = if (survival) "Time" else "Value",
      y = c("Cumulative probability", "Survival", "Cumulative incidence")[1 + survival + competing],
      caption = describe_band(processes, level, simultaneous, limits)
    )
}

#' @rdname dp_meta
#' @param x,object A `dp_meta`.
#' @param level,conf.level The probability of the intervals.
#' @param conf.int `TRUE` to give the limits.
#' @param exponentiate `TRUE` to exponentiate the effects and their limits, as for log odds ratios.
#'   Errors and `effect_sd` stay as they are.
#' @export
summary.dp_meta <- function(object, level = 0.95, exponentiate = FALSE, ...) {
  check_dots_unused(...)
  fit <- check_mixture(object)
  draws <- fit$summaries[, population_variables]
  table <- new_estimates(
    c(
      list(term = population_variables), cpp_summarise_columns(draws, NULL, tail_probability(level))
    ),
    unname(check_chains(fit, getOption("mc.cores", 2L))$problem)
  )
  if (check_flag(exponentiate)) table[1:2, ] <- as_tidy(table[1:2, ], TRUE, TRUE)
  with_heading(table, c(
    paste(prior_family(fit$prior), "meta-analysis of", nrow(fit$labels), "studies"),
    describe_dropped(fit$data$dropped), describe_partition_prior(fit$prior), describe_chains(fit)
  ), level)
}

#' @export
print.dp_meta <- function(x, ...) {
  print(summary(x), row.names = FALSE)
  studies <- tidy(x)
  apart <- studies[studies$apart > 0.5, ]
  say(if (nrow(apart) == 0) {
    "No study is likely to stand apart."
  } else {
    paste0(
      "Likely to stand apart: ", list_some(sprintf("%s (%.2f)", apart$study, apart$apart), 8), "."
    )
  })
  invisible(x)
}

#' @rdname dp_meta
#' @export
tidy.dp_meta <- function(x, conf.int = TRUE, conf.level = 0.95, exponentiate = FALSE, ...) {
  fit <- check_mixture(x)
  drawn <- study_effects(fit)
  estimates <- cpp_summarise_columns(drawn, NULL, tail_probability(conf.level))
  estimates$estimate <- colMeans(study_effects(fit, "mean"))
  medians <- function(values) apply(values, 1, stats::median)
  some <- drawn[summary_draws(fit, 1000), , drop = FALSE]
  gaps <- abs(some - medians(some))
  far <- pmax(3 * medians(gaps) / stats::qnorm(0.75), 2 * typical_error(fit$kernel$std.error))
  table <- as_tidy(new_estimates(c(
    list(study = rownames(fit$data$frame), observed = fit$data$frame[[1]]), estimates,
    list(apart = colMeans(gaps > far))
  )), conf.int, exponentiate)
  if (exponentiate) table$observed <- exp(table$observed)
  table
}

#' @rdname dp_meta
#' @export
predict.dp_meta <- function(object, level = 0.95, exponentiate = FALSE, ...) {
  check_dots_unused(...)
  draws <- check_mixture(object)$summaries[, "new_effect", drop = FALSE]
  as_tidy(
    new_estimates(cpp_summarise_columns(draws, NULL, tail_probability(level))), TRUE, exponentiate
  )
}

#' @rdname dp_meta
#' @export
plot.dp_meta <- function(x, level = 0.95, exponentiate = FALSE, ...) {
  check_dots_unused(...)
  shown <- c("estimate", "conf.low", "conf.high")
  level <- check_fraction(level)
  studies <- tidy(x, conf.level = level)
  reach <- stats::qnorm(1 - tail_probability(level)) * x$kernel$std.error
  names <- make.unique(c("Mean effect", "New study", studies$study))
  kinds <- c("Observed", "Posterior", "Posterior, likely apart")
  rows <- rbind(
    data.frame(
      name = names[-(1:2)], kind = kinds[1], estimate = studies$observed,
      conf.low = studies$observed - reach, conf.high = studies$observed + reach
    ),
    data.frame(name = names[-(1:2)], kind = kinds[2 + (studies$apart > 0.5)], studies[shown]),
    data.frame(name = names[1:2], kind = kinds[2], as.data.frame(summary(x, level))[1:2, shown])
  )
  if (check_flag(exponentiate)) rows[shown] <- exp(rows[shown])
  rows$name <- factor(rows$name, rev(c(names[-(1:2)], names[1:2])))
  ggplot2::ggplot(
    rows, ggplot2::aes(.data$estimate, .data$name, colour = .data$kind, shape = .data$kind)
  ) +
    ggplot2::geom_vline(
      xintercept = as.double(exponentiate), linetype = "dashed", colour = "grey50"
    ) +
    ggplot2::geom_hline(yintercept = 2.5, colour = "grey50") +
    ggplot2::geom_pointrange(
      ggplot2::aes(xmin = .data$conf.low, xmax = .data$conf.high), size = 0.25,
      position = ggplot2::position_dodge(0.5)
    ) +
    ggplot2::scale_colour_manual(
      values = stats::setNames(c("grey55", palette_of[c("posterior", "prior")]), kinds)
    ) +
    ggplot2::scale_y_discrete() + (if (exponentiate) ggplot2::scale_x_log10()) +
    ggplot2::labs(
      x = "Effect", y = NULL, colour = NULL, shape = NULL,
      caption = paste(format_percent(level), "intervals")
    ) +
    ggplot2::theme(legend.position = "bottom")
}

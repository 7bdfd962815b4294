#' The ROC curve of two groups
#'
#' A test calls a value positive when it is above a threshold. For each false positive rate, among
#' the reference group, this is the posterior of the true positive rate among the other. Tied values
#' join the curve by a straight line, so its area is the superiority of [dp_contrast()].
#'
#' With no prior the limits allow for one more observation, at either end of either group. They hold
#' at each rate, and not at all of them at once. If low values mark the cases, change their sign.
#'
#' @param object The result of `dp_posterior(marker ~ group, data)`, with two groups and no
#'   censoring. The marker is numbers or an ordered factor.
#' @param fpr False positive rates, from 0 to 1.
#' @param reference The name of the group of negatives, or `NULL` for the first.
#' @param draws The number of draws.
#' @param x A result of `dp_roc()`.
#' @param ... Must be empty.
#' @inheritParams dp_mean
#' @returns A data frame with `fpr`, `estimate`, `std.error`, `conf.low` and `conf.high`. Its
#'   attribute `area` has those columns for the area under the curve. `plot()` returns a ggplot.
#' @examples
#' post <- dp_posterior(mpg ~ am, mtcars)
#' dp_roc(post, c(0.1, 0.2))
#' plot(dp_roc(post))
#' @export
dp_roc <- function(object, fpr = 0:50 / 50, level = 0.95, reference = NULL, draws = 4000,
                   threads = getOption("mc.cores", 2L), limits = "robust") {
  call <- environment()
  check_that(
    object, is_grouped(object) && length(object$processes) == 2,
    "a posterior of two groups, from `dp_posterior(y ~ group, data)`", "object", call
  )
  fpr <- check_numbers(fpr, 0, 1)
  alpha <- tail_probability(level)
  robust <- check_limits(limits)
  draws <- check_count(draws)
  pair <- contrast_pairs(names(object$processes), reference, call)
  host <- new_host(threads, "Drawing")
  summarise <- function(drawn) {
    summarise_draws_of(new_draws(drawn$values, drawn$allowances), alpha, robust, call = call)
  }
  draw <- function(object, draws) draw_roc(host, object, pair, fpr, draws)
  table <- summarise(draw_by_design(object, draw, draws, c(0, 1)))
  area <- summarise(draw_superiority(host, object, pair, draws, 1e-8))
  attr(table, "notes") <- c(attr(table, "notes"), describe_area(area))
  table <- with_leading(list(fpr = fpr), table, estimate_columns)
  attr(table, "area") <- new_estimates(as.list(area)[estimate_columns])
  class(table) <- c("dp_roc", class(table))
  table
}

describe_area <- function(area) {
  sprintf(
    "The area under the curve is %.3f (%.3f to %.3f).", area$estimate, area$conf.low, area$conf.high
  )
}

# One more negative, at the top or the bottom, moves the rate at which each draw's curve is read.
draw_roc <- function(host, object, pair, fpr, draws) {
  sizes <- open_sizes(object)[c(pair$base, pair$other)]
  groups <- ranked_groups(host, object, 1e-8, "An ROC curve")[c(pair$base, pair$other)]
  atoms <- sum(vapply(object$processes, function(one) {
    length(one$counts) + 16 * expected_sticks(one, 1e-8)
  }, double(1)))
  check_size(12 * draws * length(fpr) + 32 * atoms * host$threads, host$call)
  share <- cpp_add_observation(double(draws), 1, sizes[1])
  rates <- matrix(fpr, draws, length(fpr), byrow = TRUE)
  rates <- cbind(rates, (rates - share) / (1 - share), rates / (1 - share))
  drawn <- in_core(cpp_draw_roc(host, key_of(object), groups, rates, 1e-8), host$call)
  values <- drawn[, seq_along(fpr), drop = FALSE]
  colnames(values) <- paste0("fpr = ", number_labels(fpr))
  list(values = values, allowances = if (any(sizes < Inf)) {
    lapply(seq_along(fpr), function(j) {
      moved <- lapply(0:1, cpp_add_observation, draws = values[, j], size = sizes[2])
      shifted <- lapply(j + length(fpr) * 1:2, function(k) drawn[, k])
      # Every curve ends at 1.
      c(new_allowance("observation"), hull_of(c(if (fpr[j] < 1) moved, shifted, list(values[, j]))))
    })
  })
}

#' @rdname dp_roc
#' @export
plot.dp_roc <- function(x, ...) {
  check_dots_unused(...)
  whole <- all(c("fpr", estimate_columns) %in% names(x))
  check_that(x, whole, "a table with all the columns of `dp_roc()`", "x", environment())
  limits <- if (!is.null(attr(x, "area"))) {
    paste("Posterior mean and a pointwise band.", describe_area(attr(x, "area")))
  }
  ggplot2::ggplot(vctrs::new_data_frame(c(x)), ggplot2::aes(.data$fpr, .data$estimate)) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$conf.low, ymax = .data$conf.high), fill = palette_of[["band"]]
    ) +
    ggplot2::geom_line(colour = palette_of[["posterior"]]) +
    ggplot2::geom_abline(linetype = 3) +
    ggplot2::coord_equal(xlim = 0:1, ylim = 0:1) +
    ggplot2::labs(x = "False positive rate", y = "True positive rate", caption = limits)
}

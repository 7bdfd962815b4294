#' Proportions of categories
#'
#' The posterior of a factor, of text, or of a table with text labels is Dirichlet. Each category's
#' parameter is its count plus its share of the concentration, so its proportion is beta, and the
#' results are exact. With no prior the default limits are Clopper and Pearson's, and a level that
#' was not seen has the estimate 0 and an upper limit above 0.
#'
#' With no prior, logical or 0/1 data have the categories `FALSE` and `TRUE`.
#'
#' The base of a prior is a [distributional::dist_categorical()] with the labels as its `outcomes`,
#' earlier data, or a function that returns labels. With a function, or with weights, clusters or
#' strata, the results come from draws.
#'
#' [dp_draws()] and [dp_contrast()] take the statistic `"proportions"`. A statistic of your own gets
#' the categories as a factor.
#'
#' @inheritParams dp_mean
#' @param draws The number of draws, where they are needed.
#' @returns A data frame with `category`, `estimate`, `std.error`, `conf.low` and `conf.high`, after
#'   any grouping columns.
#' @examples
#' dp_proportions(dp_posterior(table(chickwts$feed)))
#'
#' even <- dist_categorical(list(c(1, 1, 1) / 3), list(c("None", "Some", "Marked")))
#' dp_proportions(dp_posterior(c("Some", "None", "Some"), dp_prior(3, even)))
#'
#' post <- dp_posterior(Admit ~ Gender, as.data.frame(UCBAdmissions), counts = Freq)
#' dp_contrast(post, type = "odds_ratio")
#' plot(post)
#' @export
dp_proportions <- function(object, level = 0.95, draws = 4000, threads = getOption("mc.cores", 2L),
                           limits = "robust") {
  if (is_grouped(object)) {
    object <- with_all_levels(object)
    return(for_groups(object, function(one) dp_proportions(one, level, draws, threads, limits)))
  }
  check_dp(object)
  host <- new_host(threads, "Drawing")
  settings <- list(
    alpha = tail_probability(level), robust = check_limits(limits), draws = check_count(draws)
  )
  object <- binary_as_categories(object)
  levels <- category_levels(object, host$call)
  coded <- as_coded(object, levels, host$call)
  table <- if (has_design(object) || !has_exact_estimates(coded)) {
    codes <- match(category_atoms(object), levels)
    estimate_by_design(host, object, "proportions", list(), settings, function(j) 1 * (codes == j))
  } else {
    exact_proportions(category_shapes(coded, levels, host$call), object, settings)
  }
  with_leading(list(category = factor(levels, levels)), table)
}

# Logical data are held as 0 and 1.
binary_as_categories <- function(object) {
  atoms <- object$atoms
  plain <- rlang::is_bare_double(atoms) && NCOL(atoms) == 1 && !has_survival_times(object)
  if (plain && has_no_prior(object) && is_binary(atoms)) {
    object$atoms <- factor(atoms, 0:1, c(FALSE, TRUE))
  }
  object
}

category_levels <- function(object, call) {
  if (!has_categories(object)) {
    refuse(c(
      "{.arg object} must have categories, from a factor, text or a table with text labels.",
      i = "To count numbers as categories, give {.fn dp_posterior} their {.fn factor}."
    ), call)
  }
  object$levels %||% all_levels(object)
}

# Groups are compared level by level, though the prior or an update of one may have brought more.
with_all_levels <- function(object, among = list(object)) {
  if (!has_categories(object)) {
    return(object)
  }
  processes <- do.call(c, lapply(among, processes_of))
  levels <- Reduce(union, lapply(processes, function(one) one$levels %||% all_levels(one)))
  change_processes(object, function(process, label) replace(process, "levels", list(levels)))
}

category_shapes <- function(coded, levels, call) {
  in_core(cpp_cell_masses(as_process(coded, call), seq_along(levels)[-1] - 0.5), call)
}

exact_proportions <- function(shapes, object, settings) {
  robust <- settings$robust && has_no_prior(object)
  total <- sum(shapes)
  rest <- pmax(total - shapes, 0)
  alpha <- settings$alpha
  estimates <- new_estimates(list(
    estimate = shapes / total, std.error = sqrt(shapes * rest / (total + 1)) / total,
    conf.low = stats::qbeta(alpha, shapes, rest + robust),
    conf.high = stats::qbeta(alpha, shapes + robust, rest, lower.tail = FALSE)
  ))
  with_rule(estimates, rule_for(object, robust), alpha)
}

draw_proportions <- function(host, object, draws, tol) {
  object <- binary_as_categories(object)
  levels <- category_levels(object, host$call)
  check_size(6 * draws * length(levels), host$call)
  coded <- as_coded(object, levels, host$call)
  values <- draw_cells(host, coded, seq_along(levels)[-1] - 0.5, draws, tol)
  list(
    values = `colnames<-`(values, paste0("proportion[", levels, "]")),
    allowances = if (has_no_prior(object)) {
      rep(list(bounded_allowance(object, c(0, 1))), length(levels))
    }
  )
}

plot_proportions <- function(object, level, limits) {
  table <- dp_proportions(object, level, limits = limits)
  estimates <- vctrs::new_data_frame(as.list(table)[c("category", estimate_columns)])
  labels <- names(object$processes) %||% "Posterior"
  estimates$group <- rep(factor(labels, labels), each = nlevels(table$category))
  few <- length(labels) <= length(group_colours)
  legend <- if (is_grouped(object) && few) {
    ggplot2::guide_legend(toString(names(object$keys)), reverse = TRUE)
  } else {
    "none"
  }
  ggplot2::ggplot(estimates, ggplot2::aes(.data$estimate, .data$category, colour = .data$group)) +
    ggplot2::geom_pointrange(
      ggplot2::aes(xmin = .data$conf.low, xmax = .data$conf.high),
      position = ggplot2::position_dodge(if (few) 0.5 else 0)
    ) +
    ggplot2::scale_y_discrete(limits = rev) + ggplot2::expand_limits(x = 0) +
    ggplot2::scale_colour_manual(
      values = rep_len(if (few) group_colours else group_colours[1], length(labels)), guide = legend
    ) +
    (if (!few) ggplot2::facet_wrap("group")) +
    ggplot2::labs(
      x = "Proportion", y = variable_name(object),
      caption = paste("Estimates and", describe_limits(attr(table, "rule"), (1 - level) / 2))
    )
}

#' Summaries and plots of a sensitivity analysis
#'
#' See [prior_sensitivity()] for the columns.
#'
#' @param x,object A result of [prior_sensitivity()].
#' @inheritParams summary.bnprobust_draws
#' @param conf.level The level that `prior_sensitivity()` was given. It cannot be changed here.
#' @param ... Must be empty.
#' @returns `summary()` and `tidy()`: a data frame. `plot()`: a ggplot.
#' @examples
#' panel <- prior_sensitivity(dp_posterior(rivers, dp_prior(5, dist_lognormal(6, 1))))
#' summary(panel)
#' plot(panel, variable = "mean")
#' @export
summary.prior_sensitivity <- function(object, ...) {
  check_dots_unused(...)
  new_estimates(object$overall, object$notes)
}

#' @rdname summary.prior_sensitivity
#' @export
tidy.prior_sensitivity <- function(x, conf.int = TRUE, conf.level = x$level, exponentiate = FALSE,
                                   ...) {
  check_dots_unused(...)
  rule <- paste(x$level, "here: give any other to `prior_sensitivity()` as `level`")
  check_that(conf.level, identical(conf.level, x$level), rule, "conf.level", environment())
  as_tidy(x$variables, conf.int, exponentiate)
}

#' @export
print.prior_sensitivity <- function(x, ...) {
  overall <- x$overall
  largest <- function(table, score, label) {
    vapply(overall$alternative, function(name) {
      rows <- which(table$alternative == name)
      top <- rows[which.max(score[rows])]
      if (length(top) == 1) label[top] else ""
    }, character(1))
  }
  variables <- x$variables
  shifts <- sprintf("%s %+.2f sd", variables$variable, variables$shift)
  bounds <- function(column) vapply(column, format_upwards, character(1), digits = 2)
  shown <- data.frame(
    alternative = overall$alternative, tv = format(overall$tv, digits = 2),
    bound = bounds(overall$bound), bound_concave = bounds(overall$bound_concave %||% NA),
    reliable = as.character(overall$reliable), sensitive = as.character(overall$sensitive),
    `largest shift` = largest(variables, abs(variables$shift) / (variables$tv > 0 | NA), shifts),
    check.names = FALSE
  )
  concave <- !all(is.na(overall$bound_concave))
  if (!concave) shown$bound_concave <- NULL
  if (anyDuplicated(x$contributions$alternative)) {
    shown$`prior most at work` <- largest(
      x$contributions, x$contributions$tv, x$contributions$prior
    )
  }
  say("Total variation from your posterior, under each alternative prior:")
  print(shown, row.names = FALSE, right = FALSE)
  say(
    if (nrow(x$regions) > 0) {
      paste(
        "tv is an estimate. Bounds hold with", format_percent(x$mc_level), "Monte Carlo confidence."
      )
    },
    if (concave) concavity_note, x$notes
  )
  if (!is.null(x$priors)) writeLines(c("Priors:", describe_priors(x$priors)))
  invisible(x)
}

concavity_note <- paste(
  "bound_concave assumes that the other posterior has one peak and tails no heavier than a",
  "Cauchy's, as is known for logistic, probit, Poisson and conjugate normal regressions under",
  "normal priors."
)

describe_priors <- function(priors) {
  names <- unique(priors$alternative)
  lines <- vapply(names, function(name) {
    rows <- priors[priors$alternative == name, ]
    sharing <- split(rows$variable, factor(rows$prior, unique(rows$prior)))
    entries <- paste(vapply(sharing, list_some, character(1), 2), "~", names(sharing))
    paste0(
      paste(utils::head(entries, 2), collapse = "; "), if (length(entries) > 2) "; see $priors"
    )
  }, character(1))
  paste0("  ", format(names), "  ", lines)
}

#' @rdname summary.prior_sensitivity
#' @export
plot.prior_sensitivity <- function(x, variable = NULL, ...) {
  check_dots_unused(...)
  known <- x$baseline$variable
  if (!is.null(x$concentrations) && is.null(variable) && "n_clusters" %in% known) {
    return(plot_concentrations(x))
  }
  shown <- if (is.null(variable)) {
    utils::head(known, 12)
  } else {
    choose_variables(known, variable, environment())
  }
  priors <- make.unique(c(x$overall$alternative, "original"))
  rows <- vctrs::vec_rbind(
    data.frame(alternative = priors[length(priors)], x$baseline), x$variables
  )
  rows <- rows[rows$variable %in% shown & !is.na(rows$estimate), ]
  rows$kind <- prior_kinds(x$overall$reliable[match(rows$alternative, x$overall$alternative)])
  rows$alternative <- factor(
    rows$alternative, c(rev(x$overall$alternative), priors[length(priors)])
  )
  rows$variable <- factor(rows$variable, shown)
  ggplot2::ggplot(rows, ggplot2::aes(.data$estimate, .data$alternative)) +
    ggplot2::geom_pointrange(ggplot2::aes(
      xmin = .data$conf.low, xmax = .data$conf.high, colour = .data$kind, shape = .data$kind
    )) +
    prior_colours() +
    ggplot2::scale_x_continuous(n.breaks = 4) +
    ggplot2::facet_wrap("variable", scales = "free_x") +
    ggplot2::labs(
      x = paste("Posterior mean and", format_percent(x$level), "interval"), y = "Prior",
      colour = NULL, shape = NULL
    )
}

# `reliable` is missing for the original prior.
prior_kinds <- function(reliable) {
  kinds <- c("Original prior", "Alternative", "Unreliable: refit")
  factor(kinds[ifelse(is.na(reliable), 1, 3 - reliable)], kinds)
}

prior_colours <- function() {
  colours <- palette_of[c("data", "posterior", "prior")]
  ggplot2::scale_colour_manual(values = stats::setNames(colours, levels(prior_kinds(NA))))
}

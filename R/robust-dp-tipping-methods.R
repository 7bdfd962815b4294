#' @rdname dp_tipping
#' @export
summary.dp_tipping <- function(object, ...) {
  check_dots_unused(...)
  new_estimates(c(object))
}

#' @rdname dp_tipping
#' @export
tidy.dp_tipping <- function(x, ...) {
  new_estimates(c(x))
}

# Whether subsetting has left it all that its methods need.
is_whole_tipping <- function(x) {
  !is.null(attr(x, "claim")) && ncol(x) == 10 && nrow(x) > 0
}

#' @export
print.dp_tipping <- function(x, ...) {
  if (!is_whole_tipping(x)) {
    return(NextMethod())
  }
  for (i in seq_len(min(nrow(x), 10))) {
    row <- lapply(x, `[`, i)
    say(paste(
      paste0(
        "From the data alone, \"", sprintf(attr(x, "claim"), row$variable), "\" has probability ",
        format_near_one(row$probability), ", so it ",
        if (row$holds) "holds at " else "falls short of ", format_percent(attr(x, "prob")), "."
      ),
      describe_tipping(row, x), describe_guarantee(row, x)
    ))
  }
  say(
    if (nrow(x) > 10) paste("summary() shows all", nrow(x), "variables."),
    if (any(x$holds & x$base != "named" & x$concentration <= 1)) {
      "The default limits allow for one more observation, so they may not support a claim that
       tips at 1 or less."
    }
  )
  invisible(x)
}

describe_tipping <- function(row, x) {
  support <- paste0("[", toString(number_labels(attr(x, "support"))), "]")
  base <- switch(row$base,
    named = paste("Under the base", attr(x, "bases")),
    worst = paste("Under the", if (row$holds) "worst" else "best", "base on", support),
    paste("Under the", if (row$holds) "worst" else "best", "base that a search found on", support)
  )
  weight <- function(concentration) {
    paste0(
      format(concentration, digits = 3, big.mark = ",", scientific = FALSE), " observations",
      if (attr(x, "contrast") && row$base != "named") " in each group"
    )
  }
  if (is.infinite(row$concentration)) {
    return(paste0(base, ", that stands up to a prior worth ", weight(row$tried), "."))
  }
  if (row$concentration == 0 && row$exact) {
    return(paste0(base, ", the lightest prior changes that."))
  }
  limits <- vapply(row[c("mc.low", "mc.high")], format, character(1), digits = 3)
  paste0(
    base, ", it ", if (row$holds) "fails" else "holds", " once the prior is worth ",
    weight(row$concentration),
    if (!row$exact) paste0(" (", limits[1], " to ", limits[2], ", for Monte Carlo error)"), "."
  )
}

describe_guarantee <- function(row, x) {
  if (row$base == "named") {
    return(NULL)
  }
  if (is.na(row$guaranteed)) {
    return("That is no guarantee: another base may need less.")
  }
  if (row$guaranteed == 0) {
    return("No weight of prior is guaranteed to leave the verdict as it is.")
  }
  paste0(
    "Guarantee", if (!row$exact) {
      paste0(", with about ", format_percent(attr(x, "mc_level")), " Monte Carlo confidence")
    },
    ": no Dirichlet-process prior on that support changes the verdict if it is worth less than ",
    format_downwards(row$guaranteed), "."
  )
}

# A printed guarantee is one too.
format_downwards <- function(x) {
  unit <- 10^(floor(log10(x)) - 2)
  format(floor(x / unit + 1e-9) * unit, big.mark = ",", scientific = FALSE)
}

#' @rdname dp_tipping
#' @param x A result of `dp_tipping()`.
#' @export
plot.dp_tipping <- function(x, ...) {
  check_dots_unused(...)
  check_that(x, is_whole_tipping(x), "a whole result of `dp_tipping()`", "x", environment())
  rows <- utils::head(summary(x), 12)
  curves <- attr(x, "curves")
  reach <- ifelse(rows$concentration > 0, 2 * rows$concentration, 2)
  curves <- curves[which(curves$concentration <= reach[match(curves$variable, rows$variable)]), ]
  claims <- function(variable) sprintf(attr(x, "claim"), variable)
  curves$claim <- factor(claims(curves$variable), claims(rows$variable))
  rows$claim <- factor(claims(rows$variable), claims(rows$variable))
  kinds <- c(
    named = "Named base", worst = "Worst base", search = "Base from a search",
    bound = "Bound over every base"
  )
  curves$base <- factor(kinds[curves$base], kinds)
  ggplot2::ggplot(curves, ggplot2::aes(.data$concentration, .data$probability)) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$base, linetype = .data$base)) +
    ggplot2::geom_hline(yintercept = attr(x, "prob"), linetype = "dotted") +
    ggplot2::geom_point(ggplot2::aes(y = attr(x, "prob")), rows[is.finite(rows$concentration), ]) +
    ggplot2::scale_colour_manual(values = group_colours) +
    ggplot2::facet_wrap("claim", scales = "free_x") +
    ggplot2::labs(
      x = "Weight of the prior, in observations", y = "Probability of the claim", colour = NULL,
      linetype = NULL
    )
}

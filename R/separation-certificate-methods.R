# Tables, printing and the plot of a certificate.

#' @rdname tv_certificate
#' @export
tidy.tv_certificate <- function(x, ...) {
  check_dots_unused(...)
  methods <- nrow(certificate_methods)
  pairs <- length(x$bound)
  new_estimates(c(
    if (pairs != 1) list(pair = rep(seq_len(pairs), each = methods)),
    lapply(certificate_methods, rep, pairs),
    list(bound = as.vector(x$bounds), exact = rep(x$exact, each = methods))
  ))
}

#' @rdname tv_certificate
#' @export
summary.tv_certificate <- function(object, ...) {
  check_dots_unused(...)
  tidy(object)
}

#' @export
print.tv_certificate <- function(x, ...) {
  quantity <- if (x$scale == "tv") "Total variation" else "The L1 distance"
  for (i in seq_len(min(length(x$bound), 10))) {
    # Of equal bounds, the simplest to state.
    best <- certificate_methods[which.max(x$bounds[, i] <= x$bound[i] * (1 + 1e-12)), ]
    writeLines(c(
      paste0(
        quantity, " is at most ", format_upwards(x$bound[i]), " (", best$scope, " ", best$method,
        " bound)", if (!x$exact[i]) ", by a numerical search: not exact, so no guarantee"
      ),
      paste("  Region:    ", x$where[i]),
      paste(
        "  Its mass:  ", format_near_one(x$mass[i]), "under f,", format_near_one(x$mass_g[i]),
        "under g"
      ),
      paste(
        "  Separation:", format(x$local[i], digits = 4), "on it,",
        format(x$separation[i], digits = 4), "globally"
      )
    ))
  }
  if (length(x$bound) > 10) say(paste("tidy() shows all", length(x$bound), "pairs."))
  invisible(x)
}

#' @rdname tv_certificate
#' @export
plot.tv_certificate <- function(x, ...) {
  check_dots_unused(...)
  if (is.null(x$profile)) {
    refuse("{.arg x} must be about one pair to be plotted, not {length(x$bound)}.", environment())
  }
  profile <- x$profile
  curves <- c("f", "g", "log(g / f)")
  panels <- c("Density", "Density", "Log ratio")
  long <- data.frame(
    profile[c("coordinate", "x", "inside", "discrete")],
    y = c(exp(profile$f), exp(profile$g), profile$g - profile$f),
    curve = rep(curves, each = nrow(profile)), panel = rep(panels, each = nrow(profile)),
    row.names = NULL
  )
  long <- long[is.finite(long$y), ]
  colours <- stats::setNames(palette_of[c("posterior", "prior", "data")], curves)
  ggplot2::ggplot(long, ggplot2::aes(.data$x, .data$y, colour = .data$curve)) +
    ggplot2::geom_rect(
      ggplot2::aes(xmin = .data$from, xmax = .data$to, ymin = -Inf, ymax = Inf),
      region_strips(profile), fill = palette_of[["band"]], alpha = 0.5, inherit.aes = FALSE
    ) +
    ggplot2::geom_line(ggplot2::aes(linetype = .data$curve), long[!long$discrete, ]) +
    ggplot2::geom_point(ggplot2::aes(shape = .data$curve), long[long$discrete, ]) +
    ggplot2::scale_colour_manual(values = colours) +
    ggplot2::facet_grid(panel ~ coordinate, scales = "free", switch = "both") +
    strips_as_titles() +
    ggplot2::labs(
      x = NULL, y = NULL, colour = NULL, linetype = NULL, shape = NULL,
      caption = paste0(
        "Shaded: the region of the bound ", format_upwards(x$bound), if (!x$exact) " (not exact)"
      )
    )
}

# The stretches of plotted points that lie in the region.
region_strips <- function(profile) {
  run <- vctrs::vec_identify_runs(profile[c("coordinate", "inside")])
  first <- !duplicated(run) & profile$inside
  last <- !duplicated(run, fromLast = TRUE) & profile$inside
  data.frame(
    coordinate = profile$coordinate[first], from = (profile$x - profile$discrete / 2)[first],
    to = (profile$x + profile$discrete / 2)[last]
  )
}

# In the order of AllBounds in src/core/separation/certificate.h.
certificate_methods <- data.frame(
  method = c(
    "smith_rigat", "linear", "kobayashi", "sharp",
    "smith_rigat", "kobayashi", "sharp", "range", "range_swapped", "two_mass"
  ),
  scope = rep(c("global", "local"), c(4, 6))
)

#' Every bound on the total variation between two distributions
#'
#' Works out the separations and masses that the formulas of [tv_bound()] need, and applies them
#' all. Without `on`, it searches for the region that gives the least bound. The bound holds
#' whichever region it settles on.
#'
#' The method `"range_swapped"` is the range bound with the roles of `f` and `g` exchanged. Bounds
#' are raised by a relative `1e-11`, so that rounding cannot carry an attained one below the
#' distance. For multivariate normals and Dirichlets, the mass outside a box is bounded by the sum
#' of the margins' tails.
#'
#' Where the separations come from a numerical search (see [dr_separation()]), the result is not
#' exact, and so is no guarantee.
#'
#' @inheritParams dr_separation
#' @param on The region, as for [dr_separation()], or `NULL` to search for one.
#' @param x,object A result of `tv_certificate()`.
#' @param ... Must be empty.
#' @returns A list with the least `bound`, its `region` in the form of `on`, whether it is `exact`,
#'   the `separation` and `local` separation, and the region's `mass` and `mass_g`. With several
#'   pairs these are vectors, and `region` is a list.
#'
#'   `tidy()` and `summary()` give a row for each `method` and `scope`, with its `bound` and
#'   `exact`. `plot()` gives a ggplot of both densities, their log ratio and the region, for one
#'   pair. In several dimensions it shows the margins, or for a [log_density()] the slices through
#'   the mode of `f`.
#' @examples
#' certificate <- tv_certificate(dist_normal(0, 1), dist_normal(0.1, 1.1))
#' certificate
#' tidy(certificate)
#' plot(certificate)
#' @export
tv_certificate <- function(f, g, on = NULL, scale = "tv", threads = getOption("mc.cores", 2L)) {
  call <- environment()
  factor <- scale_factor(scale)
  host <- new_host(threads, "Comparing")
  sides <- read_sides(f, g, call)
  single <- length(sides$f) == 1
  each <- in_core(
    Map(function(f, g) certify_pair(new_pair(host, f, g), on, single), sides$f, sides$g)
  )
  field <- function(name, type) vapply(each, `[[`, type, name)
  bounds <- factor * field("bounds", double(nrow(certificate_methods)))
  ranges <- expm1(field("log_ranges", double(2)))
  masses <- field("masses", double(2))
  regions <- lapply(each, `[[`, "region")
  structure(
    list(
      bound = apply(bounds, 2, min), region = if (single) regions[[1]] else regions,
      exact = field("exact", logical(1)), separation = ranges[1, ], local = ranges[2, ],
      mass = masses[1, ], mass_g = masses[2, ], scale = scale, bounds = bounds,
      where = field("where", character(1)), profile = if (single) each[[1]]$profile
    ),
    class = "tv_certificate"
  )
}

certify_pair <- function(pair, on, with_profile) {
  region <- if (is.null(on)) pair$best(no_evidence()) else pair$check(on)
  c(cpp_certify(pair$evidence(region)), list(
    exact = pair$exact, profile = if (with_profile) pair$profile(region),
    region = if (is.matrix(region) && nrow(region) == 1) unname(region[1, ]) else region,
    where = if (is.matrix(region)) format_box(region) else paste(length(region), "of the masses")
  ))
}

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

# A printed bound is a bound too. The allowance for rounding is not worth a digit.
format_upwards <- function(x, digits = 4) {
  shown <- signif(x, digits)
  format(
    ifelse(shown * (1 + 2e-11) < x, shown + 10^(floor(log10(x)) + 1 - digits), shown),
    digits = digits
  )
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
    ggplot2::facet_grid(panel ~ coordinate, scales = "free") +
    ggplot2::labs(
      x = "Value", y = NULL, colour = NULL, linetype = NULL, shape = NULL,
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

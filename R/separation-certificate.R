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

# Reads `f` and `g`, and picks the kind of pair that compares them. A pair is a list of:
#   exact            whether its separations rest on no search
#   check(on)        the region in the form that the others take; NULL is the whole space.
#                    new_pair() adds it where the region is a box of several coordinates
#   log_range(on)    log(1 + separation)
#   distance()       the total variation
#   evidence(on)     rows from new_evidence()
#   best(others)     the region of least bound, given the evidence of other coordinates
#   profile(on)      points to plot, from new_profile()
#   extremes()       for two laws only: the range of the log of their normalised ratio

read_sides <- function(f, g, call) {
  sides <- recycle_together(list(f = read_side(f, "f", call), g = read_side(g, "g", call)), call)
  c(sides, list(laws = are_laws(sides$f) & are_laws(sides$g)))
}

are_laws <- function(sides) {
  !vapply(sides, .subset2, character(1), "family") %in%
    c("masses", "function", "product", "multivariate")
}

# A list with an element for each pair.
read_side <- function(x, arg, call) {
  rule <- "a distribution, a list of them, `masses()` or `log_density()`"
  check_that(x, !is.null(x), rule, arg, call)
  if (is_distribution(x)) {
    return(as_sides(x, arg, call))
  }
  if (inherits(x, c("bnprobust_masses", "bnprobust_log_density"))) {
    return(list(c(unclass(x), arg = arg)))
  }
  if (!is.list(x) || length(x) == 0) {
    refuse(c(
      "{.arg {arg}} must be {rule}, not {describe(x)}.",
      i = "Wrap probabilities in {.fn masses}, and the log of a density in {.fn log_density}."
    ), call)
  }
  parts <- lapply(x, function(part) {
    rule <- "a list of single univariate distributions"
    check_that(part, is_distribution(part) && length(part) == 1 && is_law(part), rule, arg, call)
    as_law(distribution_elements(part)[[1]], arg, call)
  })
  if (length(parts) == 1) unname(parts) else list(product_side(parts))
}

product_side <- function(parts) {
  list(family = "product", parts = parts, labels = names(parts))
}

new_pair <- function(host, f, g) {
  families <- c(f$family, g$family)
  if (all(are_laws(list(f, g)))) {
    return(law_pair(host, f, g))
  }
  if (all(families == "masses")) {
    return(mass_pair(host, f, g))
  }
  if (any(families == "masses")) {
    refuse("{.arg f} and {.arg g} must both be {.fn masses}, or neither.", host$call)
  }
  dimensions <- c(side_dimension(f), side_dimension(g))
  if (dimensions[1] != dimensions[2]) {
    refuse("{.arg f} and {.arg g} must have one dimension, not {dimensions}.", host$call)
  }
  g <- match_coordinates(g, f$labels, host$call)
  pair <- if (all(families == "product")) {
    product_pair(host, f$parts, g$parts)
  } else {
    multivariate_pair(host, f, g) %||% search_pair(host, f, g)
  }
  pair$check <- function(on) check_box(on, dimensions[1], host$call, f$labels %||% g$labels)
  pair
}

side_dimension <- function(side) {
  switch(side$family,
    product = length(side$parts),
    multivariate = side$dimension,
    `function` = nrow(side$box),
    1L
  )
}

match_coordinates <- function(side, labels, call) {
  order <- match_names(side$labels, labels, "g", call)
  if (is.null(order)) {
    return(side)
  }
  vectors <- intersect(c("labels", "parts", "mean", "shapes"), names(side))
  side[vectors] <- lapply(side[vectors], `[`, order)
  side$covariance <- side$covariance[order, order]
  if (side$family == "function") {
    original <- side$fn
    side$box <- side$box[order, , drop = FALSE]
    side$fn <- function(x) {
      original(if (is.matrix(x)) x[, order(order), drop = FALSE] else x[order(order)])
    }
  }
  side
}

law_pair <- function(host, f, g) {
  kinds <- c(cpp_law_kind(f), cpp_law_kind(g))
  if (any(kinds == "mixed")) {
    refuse(
      "{.arg {c('f', 'g')[kinds == 'mixed']}} must be discrete or continuous, not a mix of both.",
      host$call
    )
  }
  if (cpp_family_covers(f, g)) {
    family_pair(host, f, g, all(kinds == "discrete"))
  } else if (kinds[1] == "discrete") {
    discrete_pair(host, f, g)
  } else {
    with_beta_distance(search_pair(host, f, g), as_rescaled_beta(f), as_rescaled_beta(g))
  }
}

# The distance of two rescaled betas needs no search.
with_beta_distance <- function(pair, f, g) {
  search <- pair$distance
  if (!is.null(f) && !is.null(g)) {
    # One end, computed in two ways, can differ by rounding, and much mass may lie that near it.
    rounding <- min(4 * .Machine$double.eps * max(abs(f[3:4])), 1e-10 * diff(f[3:4]))
    same <- abs(g[3:4] - f[3:4]) <= rounding
    g[3:4][same] <- f[3:4][same]
    pair$distance <- function() {
      distance <- cpp_rescaled_beta_distance(f, g)
      if (is.na(distance)) search() else distance
    }
  }
  pair
}

# The order of the columns is that of Evidence in src/core/separation/certificate.h. `inside` and
# `everywhere` are the extremes of the log ratio; `f` and `g` are the masses inside and outside.
new_evidence <- function(inside, everywhere, f, g) {
  matrix(c(inside, everywhere, f, g), 1)
}

extremes_of <- function(x) {
  c(min(Inf, x, na.rm = TRUE), max(-Inf, x, na.rm = TRUE))
}

width_of <- function(log_ratios) {
  ends <- extremes_of(log_ratios)
  if (ends[1] > ends[2]) 0 else if (any(is.infinite(ends))) Inf else ends[2] - ends[1]
}

no_evidence <- function() {
  matrix(0, 0, 8)
}

least_bound <- function(evidence) {
  min(cpp_certify(evidence)$bounds)
}

# The masses inside and outside the middle one of three cells.
as_split <- function(cells) {
  c(cells[2], cells[1] + cells[3])
}

# `f` and `g` are normalised log densities.
new_profile <- function(x, f, g, inside, discrete = FALSE) {
  data.frame(coordinate = "x", x = x, f = f, g = g, inside = inside, discrete = discrete)
}

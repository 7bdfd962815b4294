# The convex bodies behind `bound_concave`. In standardised variables z, on a scale without ends, a
# body is a ball cut by a slab across the direction in which the log ratio rises.

# The bodies reach these draws, counting from the outermost, and are enlarged by these factors.
body_ranks <- c(1, 3, 9, 27)
body_factors <- c(1.15, 1.3, 1.6, 2, 2.5, 3.2, 4.5, 7)
most_searched_variables <- 8

# A list with the `obstacle` to the bound, or with `bodies`: a row of each one's limit for the mass
# outside it, its factor, and a cap on the log ratio over its enlargement, which may be `exact`.
concave_bodies <- function(draws, ratio, weights, risk, settings) {
  if (length(ratio$variables) == 0) {
    return(list())
  }
  if (ratio$discrete) {
    return(list(obstacle = "a variable is discrete"))
  }
  if (ratio$escapes) {
    return(list(obstacle = "the alternative has mass where the prior has none"))
  }
  x <- columns_named(draws$values, ratio$variables)
  # The start of each chain shapes the bodies, and the rest measures them.
  length <- nrow(x) / draws$chains
  fitting <- (seq_len(nrow(x)) - 1) %% length < length / 8
  frame <- standard_frame(x[fitting, , drop = FALSE], ratio$ends)
  z <- cpp_standardise(x, frame)
  if (!all(is.finite(cpp_range(z)))) {
    return(list(obstacle = "the draws are too few, or do not look continuous"))
  }
  frame <- cbind(frame, slope = ratio_slopes(ratio, frame, draws$values[1, ]))
  rise <- drop(z %*% frame[, "slope"])
  obstacle <- shape_obstacle(z, rise, weights, draws$share, ratio$variables)
  if (!is.null(obstacle)) {
    return(list(obstacle = obstacle))
  }
  bodies <- measure_bodies(cbind(sqrt(rowSums(z^2)), abs(rise)), fitting, draws, risk)
  caps <- if (!is.null(ratio$laws)) {
    cpp_remainder_caps(settings$host, ratio$laws[[1]], ratio$laws[[2]], frame, bodies$radius)
  }
  exact <- !is.null(caps)
  if (!exact && ratio$extremes[2] < Inf) {
    # The search of the whole space is the more thorough, and it has found a cap.
    return(list())
  }
  if (!exact && ncol(z) > most_searched_variables) {
    obstacle <- paste("a search cannot cover more than", most_searched_variables, "variables")
    return(list(obstacle = obstacle))
  }
  caps <- if (exact) caps + bodies$slab else searched_caps(ratio, frame, bodies, draws)
  list(bodies = cbind(bodies$outside, bodies$factor, caps), exact = exact)
}

# As cpp_standardise() takes it, for the columns of `x` and the `ends` of their supports.
standard_frame <- function(x, ends, weights = NULL) {
  moments <- cpp_summarise_columns(cpp_standardise(x, cbind(ends, 0, 1)), weights, 0.5)
  cbind(ends, moments$estimate, moments$std.error)
}

# The terms of the log ratio at rows of `z`. The other variables are as in the `draw`.
terms_at <- function(ratio, frame, z, draw) {
  points <- matrix(draw, nrow(z), length(draw), TRUE, list(NULL, names(draw)))
  points[, ratio$variables] <- cpp_standardise(z, frame, back = TRUE)
  ratio$terms(points)
}

# The log ratio along each axis of z, at these `steps`: a column for each variable.
along_axes <- function(ratio, frame, steps, draw) {
  size <- nrow(frame)
  if (!is.null(ratio$laws)) {
    # Each term reads its own variable, so all the axes go at once.
    return(terms_at(ratio, frame, matrix(steps, length(steps), size), draw))
  }
  matrix(rowSums(terms_at(ratio, frame, diag(size) %x% steps, draw)), length(steps))
}

ratio_slopes <- function(ratio, frame, draw) {
  slopes <- drop(diff(along_axes(ratio, frame, c(-1, 1), draw))) / 2
  unname(replace(slopes, !is.finite(slopes), 0))
}

# A draw of great weight makes a peak of its own, so all count as if they had that weight.
shape_obstacle <- function(z, rise, weights, share, variables) {
  if (all(weights == 0)) {
    return(NULL)
  }
  margins <- list(z, cbind(rise / stats::sd(rise)))
  peaked <- unlist(lapply(margins, cpp_have_valleys, weights, effective_number(weights, share)))
  if (any(peaked)) {
    paste("the reweighted draws have two peaks in", c(variables, "the log ratio")[which(peaked)[1]])
  }
}

# `sizes` has each draw's distance from the centre, and from the middle of the slab.
measure_bodies <- function(sizes, fitting, draws, risk) {
  shape <- pmax(apply(sizes[fitting, , drop = FALSE], 2, stats::quantile, 0.99), 1e-300)
  gauges <- pmax(sizes[!fitting, 1] / shape[1], sizes[!fitting, 2] / shape[2])
  order <- order(gauges, decreasing = TRUE)
  weights <- weights_of(draws)[!fitting][order]
  weights <- weights / sum(weights)
  ranks <- pmin(body_ranks, length(gauges))
  outside <- cpp_mass_limits(
    c(0, cumsum(weights))[ranks], effective_number(weights, draws$share), risk / length(ranks)
  )
  reach <- as.vector(outer(gauges[order][ranks], body_factors))
  list(
    outside = rep(outside, length(body_factors)), factor = rep(body_factors, each = length(ranks)),
    radius = reach * shape[1], slab = reach * shape[2]
  )
}

# Over the draws, and rays through each enlarged body, so a narrow spike can be missed.
searched_caps <- function(ratio, frame, bodies, draws) {
  size <- nrow(frame)
  rays <- rbind(diag(size), frame[, "slope"], stats::qnorm(even_points(16 * size, size)))
  rays <- unique(rbind(rays, -rays) / sqrt(rowSums(rays^2)))
  rays <- rays[is.finite(rowSums(rays)), , drop = FALSE]
  # Every body is a multiple of the first.
  limits <- pmin(bodies$radius[1], bodies$slab[1] / abs(rays %*% frame[, "slope"]))
  multiples <- bodies$radius / bodies$radius[1]
  levels <- sort(unique(c(multiples, 0:7 / 8 * min(multiples))))
  logs <- rowSums(terms_at(ratio, frame, levels %x% (rays * drop(limits)), draws$values[1, ]))
  tops <- apply(matrix(replace(logs, is.na(logs), Inf), nrow(rays)), 2, max)
  pmax(cummax(tops)[match(multiples, levels)], max(draws$log_ratio))
}

# Flat priors. Each is held as a uniform law far wider than any draws, whose true ends are `flat`.

flat_reach <- 1e100

# A uniform law, which is flat if an end is infinite.
flat_law <- function(ends) {
  law <- new_law("uniform", pmin(pmax(ends, -flat_reach), flat_reach))
  if (any(is.infinite(ends))) law$flat <- as.double(ends)
  law
}

is_flat <- function(law) {
  !is.null(law[["flat"]])
}

# as_law(), for a prior.
as_prior_law <- function(element, arg, call) {
  law <- as_law(element, arg, call)
  open <- law$family == "uniform" && isTRUE(diff(law$parameters) == Inf)
  if (open) c(flat_law(law$parameters), list(arg = arg)) else law
}

prior_ends <- function(law) {
  law[["flat"]] %||% law_ends(law)
}

# The extremes of the log of g over f and whether they are exact, where either is flat.
flat_ratio_range <- function(f, g) {
  if (!is_flat(f)) {
    reversed <- flat_ratio_range(g, f)
    return(c(-reversed[2:1], reversed[3]))
  }
  level <- -log(diff(f$parameters))
  escapes <- prior_ends(g)[1] < f$flat[1] || prior_ends(g)[2] > f$flat[2]
  if (is_flat(g)) {
    step <- -log(diff(g$parameters)) - level
    return(c(if (identical(f$flat, g$flat)) step else -Inf, if (escapes) Inf else step, TRUE))
  }
  peak <- if (escapes) c(Inf, TRUE) else greatest_log_density(g)
  c(-Inf, peak[1] - level, peak[2])
}

# A limit that the log density never exceeds, and whether that is sure or comes from a search.
greatest_log_density <- function(law) {
  if (law$family == "mixture") {
    peaks <- vapply(law$parts, greatest_log_density, double(2))
    return(c(log(sum(law$weights * exp(peaks[1, ]))), all(peaks[2, ] == 1)))
  }
  ends <- law_ends(law)
  mode <- mode_of(law)
  if (is.null(mode)) {
    logs <- law_log_density(law, c(ends[is.finite(ends)], quantile_grid(law, 4001)))
    return(c(max(logs, na.rm = TRUE) + 1e-4, FALSE))
  }
  peaks <- law_log_density(law, c(pmin(pmax(mode, ends[1]), ends[2]), ends[is.finite(ends)]))
  c(max(peaks, na.rm = TRUE) + 1e-12, TRUE)
}

# A named density is greatest here, or at an end.
mode_of <- function(law) {
  p <- law$parameters
  switch(law$family,
    normal = ,
    uniform = p[1],
    student_t = p[2],
    lognormal = exp(p[1] - p[2]^2),
    gamma = (p[1] - 1) / p[2],
    inverse_gamma = p[2] / (p[1] + 1),
    beta = if (min(p) > 1) (p[1] - 1) / (sum(p) - 2) else 0,
    truncated = mode_of(law$part)
  )
}

# A flat prior has no width to halve. This normal reaches just beyond the draws `x`.
narrow_flat <- function(law, x) {
  centre <- min(max(0, law$flat[1]), law$flat[2])
  normal <- new_law("normal", centre, signif(2 * sqrt(mean((x - centre)^2)), 2))
  within_bounds(normal, law$flat, NULL)
}

# The law, given that it is between the `bounds`.
within_bounds <- function(law, bounds, call) {
  ends <- prior_ends(law)
  if (ends[1] >= bounds[1] && ends[2] <= bounds[2]) {
    return(law)
  }
  kept <- c(max(ends[1], bounds[1]), min(ends[2], bounds[2]))
  complain <- function(problem, parent = NULL) {
    refuse("{.arg alternative}, {format_law(law)}, {problem}.", call, parent = parent)
  }
  if (kept[1] >= kept[2]) complain(paste("must have mass between", bounds[1], "and", bounds[2]))
  if (law$family == "uniform") {
    return(flat_law(kept))
  }
  cut <- truncate_law(if (law$family == "truncated") law$part else law, kept[1], kept[2], complain)
  if (is_foreign(law)) {
    cut$label <- paste0(format_law(law), " on [", toString(kept), "]")
    cut$stan <- law[["stan"]]
    if (!is.null(law[["change"]])) {
      cut$change <- function(width, shift) within_bounds(law$change(width, shift), kept, call)
    }
  }
  cut
}

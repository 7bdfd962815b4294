#' The DeRobertis separation and the total variation of two distributions
#'
#' The separation of densities \eqn{f} and \eqn{g} is
#' \deqn{d = \sup (g / f) / \inf (g / f) - 1,}
#' and the local separation is the same over a region. Normalising constants cancel in it, and so
#' does a likelihood: two posteriors have the separation of their priors. Points where both
#' densities are 0 do not count, and a set where only one is 0 gives `Inf`. For most textbook pairs
#' the global separation is infinite, so the local one is what [tv_certificate()] uses.
#'
#' The total variation is \eqn{\int |f - g| / 2}.
#'
#' @section What is exact:
#' | `f` and `g` | Separation | Total variation |
#' |---|---|---|
#' | [masses()], or distributions on finitely many values | exact | to rounding |
#' | named families, truncated or not | exact | to `1e-9` |
#' | lists of those | exact | to `1e-9` if one coordinate differs, else about `1e-6` |
#' | two multivariate normals, or two Dirichlets | exact | as for lists |
#' | betas and uniforms, rescaled by arithmetic | a search | to `1e-9` |
#' | other univariate distributions | a search | from the crossings that a search finds |
#' | [log_density()] | a search | by quadrature: about `1e-8` on a line, `1e-3` in 5 dimensions |
#'
#' The named families are the normal, lognormal, Student t, Cauchy, exponential, gamma, chi-squared,
#' inverse gamma, beta, uniform, Poisson and binomial. On a box, multivariate normals and Dirichlets
#' may differ jointly in up to 12 coordinates. A distribution that has both atoms and a density is
#' refused, and so is the non-central t.
#'
#' A search evaluates about 100,000 points at every scale from `1e-100` to `1e100`, climbs from the
#' most promising, and reports `Inf` where the ratio does not level off. It uses no random numbers.
#' It can miss a spike that is narrower than the gaps between its points, so its result may be *too
#' small*, and is marked as not exact.
#'
#' @param f,g Distributions, such as `dist_normal(0, 1)`, which are vectorised over pairs; lists of
#'   single distributions, for independent coordinates; [masses()]; or [log_density()].
#' @param on The region for a local separation, or `NULL` for the whole space: `c(lower, upper)`, a
#'   matrix with one such row for each coordinate, or an index into the masses. Ends are included.
#'   Coordinates are matched by name wherever `f`, `g` and the rows of `on` have names.
#' @inheritSection dp_prior Distributions
#' @inheritParams tv_bound
#' @inheritParams rdirichlet
#' @returns `dr_separation()`: a data frame with a row for each pair: the `separation`,
#'   `log_ratio_range`, which is \eqn{\log(1 + d)} and does not overflow, and `exact`.
#'   `tv_distance()`: a numeric vector.
#' @examples
#' dr_separation(dist_cauchy(0, 1), dist_cauchy(1:2, 1))
#' dr_separation(dist_normal(0, 1), dist_normal(1, 2), on = c(-1, 2))
#' dr_separation(masses(c(1, 2, 3)), masses(c(2, 2, 2)))
#' tv_distance(dist_poisson(3), dist_poisson(5))
#' @export
dr_separation <- function(f, g, on = NULL, threads = getOption("mc.cores", 2L)) {
  host <- new_host(threads, "Comparing")
  sides <- read_sides(f, g, host$call)
  exact <- rep(TRUE, length(sides$f))
  log_range <- rep(NA_real_, length(exact))
  if (any(sides$laws)) {
    ends <- check_box(on, 1, host$call)
    log_range[sides$laws] <- in_core(
      cpp_family_log_ranges(host, sides$f[sides$laws], sides$g[sides$laws], ends[1], ends[2])
    )
  }
  for (i in which(is.na(log_range))) {
    pair <- in_core(new_pair(host, sides$f[[i]], sides$g[[i]]))
    log_range[i] <- in_core(pair$log_range(pair$check(on)))
    exact[i] <- pair$exact
  }
  new_estimates(
    list(separation = expm1(log_range), log_ratio_range = log_range, exact = exact),
    if (!all(exact)) "Where exact is FALSE, a numerical search found it, and it may be too small."
  )
}

#' @rdname dr_separation
#' @export
tv_distance <- function(f, g, scale = "tv", threads = getOption("mc.cores", 2L)) {
  factor <- scale_factor(scale)
  host <- new_host(threads, "Comparing")
  sides <- read_sides(f, g, host$call)
  distance <- rep(NA_real_, length(sides$f))
  laws <- sides$laws
  distance[laws] <- in_core(cpp_family_distances(host, sides$f[laws], sides$g[laws]))
  for (i in which(is.na(distance))) {
    distance[i] <- in_core(new_pair(host, sides$f[[i]], sides$g[[i]])$distance())
  }
  factor * distance
}

# A matrix with the two ends of each coordinate. NULL is everything.
check_box <- function(on, dimension, call, labels = NULL) {
  if (is.null(on)) {
    return(cbind(rep(-Inf, dimension), Inf))
  }
  box <- check_range(as_rows(on, "on", call), -Inf, Inf, "numbers", "`on`", call)
  rule <- if (dimension == 1) "`c(lower, upper)`" else paste("a", dimension, "by 2 matrix of ends")
  check_that(on, all(dim(box) == c(dimension, 2)), rule, "on", call)
  reversed <- which(box[, 1] > box[, 2])
  if (length(reversed) > 0) {
    refuse("{.arg on} must have lower <= upper, not {box[reversed[1], ]}.", call)
  }
  unname(box)[match_names(rownames(on), labels, "on", call) %||% TRUE, , drop = FALSE]
}

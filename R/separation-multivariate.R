# Two multivariate normals or two Dirichlets; NULL for any other two. See separation-pair.R.

multivariate_pair <- function(host, f, g) {
  normals <- lapply(list(f, g), as_multivariate_normal, host$call)
  if (!is.null(normals[[1]]) && !is.null(normals[[2]])) {
    return(normal_pair(host, normals[[1]], normals[[2]]))
  }
  if (!is.null(f$shapes) && !is.null(g$shapes)) {
    return(dirichlet_pair(host, f$shapes, g$shapes))
  }
  if (!is.null(f$shapes) || !is.null(g$shapes)) {
    refuse("{.arg f} and {.arg g} must both be Dirichlet, or neither.", host$call)
  }
}

as_multivariate_normal <- function(side, call) {
  if (side$family == "product") {
    if (all(vapply(side$parts, `[[`, character(1), "family") == "normal")) {
      p <- unname(vapply(side$parts, `[[`, double(2), "parameters"))
      side <- list(mean = p[1, ], covariance = diag(p[2, ]^2), arg = side$parts[[1]]$arg)
    }
  }
  if (!is.null(side$covariance)) {
    side$root <- withCallingHandlers(chol(side$covariance), error = function(error) {
      refuse("{.arg {side$arg}} must have a density, but its covariance is singular.", call)
    })
    side
  }
}

normal_pair <- function(host, f, g) {
  normals <- function(mean, sd) Map(new_law, "normal", mean, sd, USE.NAMES = FALSE)
  box_pair(
    host, normals(f$mean, sqrt(diag(f$covariance))), normals(g$mean, sqrt(diag(g$covariance))),
    log_range = function(on) {
      cpp_normal_log_range(host, f$mean, f$covariance, g$mean, g$covariance, on)
    },
    distance = function() {
      # One linear map makes f standard and the coordinates of g independent.
      shift <- backsolve(f$root, g$mean - f$mean, transpose = TRUE)
      if (identical(f$covariance, g$covariance)) {
        return(product_distance(host, normals(0, 1), normals(sqrt(sum(shift^2)), 1)))
      }
      axes <- svd(backsolve(f$root, t(g$root), transpose = TRUE))
      product_distance(host, normals(0 * shift, 1), normals(crossprod(axes$u, shift), axes$d))
    }
  )
}

# Ignoring that the coordinates sum to 1 overstates a separation, but works in any dimension.
dirichlet_pair <- function(host, f, g, on_simplex = TRUE) {
  if (min(f, g) == 0 || length(f) < 2) {
    refuse("{.arg f} and {.arg g} must have two or more parameters, all positive.", host$call)
  }
  after <- function(shapes) c(rev(cumsum(rev(shapes)))[-1], 0)
  betas <- function(a, b) Map(new_law, "beta", a, b, USE.NAMES = FALSE)
  margins <- function(shapes) betas(shapes, after(shapes) + rev(after(rev(shapes))))
  # The fractions that break the stick are independent.
  breaks <- function(shapes) betas(shapes, after(shapes))[-length(shapes)]
  box_pair(
    host, margins(f), margins(g),
    log_range = function(on) {
      if (on_simplex) {
        return(cpp_dirichlet_log_range(host, f, g, on))
      }
      sum((abs(g - f) * log(pmin(on[, 2], 1) / pmax(on[, 1], 0)))[f != g])
    },
    distance = function(...) product_distance(host, breaks(f), breaks(g), ...)
  )
}

# `f` and `g` are the margins. Their tails add up to at least the mass outside a box.
box_pair <- function(host, f, g, log_range, distance) {
  whole <- check_box(NULL, length(f), host$call)
  split <- function(margins, on) {
    outside <- min(1, sum(vapply(seq_along(margins), function(j) {
      as_split(cpp_law_cell_masses(margins[[j]], on[j, ]))[2]
    }, double(1))))
    c(1 - outside, outside)
  }
  evidence <- function(on) {
    global <- log_range(whole)
    new_evidence(c(0, log_range(on)), c(-global, global), split(f, on), split(g, on))
  }
  central <- function(margins, p) {
    t(vapply(margins, function(law) {
      c(cpp_law_quantiles(law, p), cpp_law_quantiles(law, p, FALSE))
    }, double(2)))
  }
  list(
    exact = TRUE,
    log_range = log_range,
    distance = distance,
    evidence = evidence,
    central = function(p) central(f, p),
    best = function(others) best_box(function(p) list(central(f, p), central(g, p)), evidence),
    profile = function(on) stack_profiles(Map(law_profile, f, g, asplit(on, 1)))
  )
}

# `central(p)` gives the boxes that cut the tail p from each margin of f, and of g.
best_box <- function(central, evidence) {
  box_at <- function(score) {
    boxes <- central(stats::pnorm(-score))
    cbind(pmin(boxes[[1]][, 1], boxes[[2]][, 1]), pmax(boxes[[1]][, 2], boxes[[2]][, 2]))
  }
  best_of <- function(scores) {
    scores[which.min(vapply(scores, function(z) least_bound(evidence(box_at(z))), double(1)))]
  }
  box_at(best_of(best_of(seq(0.75, 7.75, by = 0.5)) + seq(-0.4, 0.4, by = 0.1)))
}

# Masses and distance for two densities in several dimensions, from the result of survey_ratio().

box_integrals <- function(densities, survey, call) {
  frames <- survey$frames
  dimension <- nrow(survey$box)
  height <- function(j, x, log_total = 0) {
    heights_of(densities[[j]]$evaluate(x) - frames[[j]]$peak - log_total + attr(x, "log_volume"))
  }
  # Over the part of `region` where density j lives, after a map that flattens it.
  integral <- function(j, region, integrand) {
    box <- densities[[j]]$box
    box <- cbind(pmax(box[, 1], region[, 1]), pmin(box[, 2], region[, 2]))
    if (any(box[, 1] >= box[, 2])) {
      return(list(integral = 0, error = 0))
    }
    cubature::hcubature(
      function(cube) rbind(integrand(spread_around(t(cube), box, frames[[j]]))),
      rep(0, dimension), rep(1, dimension),
      tol = 1e-7, absError = 0, maxEval = 3e5 * dimension, vectorInterface = TRUE
    )
  }
  totals <- lapply(1:2, function(j) integral(j, survey$box, function(x) height(j, x)))
  log_totals <- log(vapply(totals, `[[`, double(1), "integral"))
  errors <- vapply(totals, function(total) total$error / total$integral, double(1))
  if (!isTRUE(all(errors < 0.05))) {
    refuse("{.arg f} and {.arg g} must have finite integrals, but quadrature did not settle.", call)
  }

  list(
    splits = function(on) {
      vapply(1:2, function(j) {
        part <- integral(j, on, function(x) height(j, x, log_totals[j]))
        inside <- min(1, max(0, part$integral - part$error - errors[j]))
        c(inside, 1 - inside)
      }, double(2))
    },
    distance = function() {
      # The narrower density's excess is the whole distance, and its own map resolves that best.
      j <- which.min(vapply(frames, function(frame) sum(log(frame$scale)), double(1)))
      min(1, integral(j, survey$box, function(x) {
        pmax(0, height(j, x, log_totals[j]) - height(3 - j, x, log_totals[3 - j]))
      })$integral)
    },
    best = function(others) best_weighted_box(densities, survey, height),
    profile = function(on) slice_profiles(survey, on)
  )
}

# Weighted points stand in for both densities while the box is chosen.
best_weighted_box <- function(densities, survey, height) {
  cube <- even_points(2^15, nrow(survey$box))
  clouds <- lapply(1:2, function(j) {
    x <- spread_around(cube, densities[[j]]$box, survey$frames[[j]])
    weights <- height(j, x)
    list(x = x, weights = weights / sum(weights), ratio = survey$look(x)$ratio)
  })
  central <- function(p) {
    lapply(clouds, function(cloud) {
      t(matrix(cpp_weighted_quantiles(cloud$x, cloud$weights, c(p, 1 - p)), 2))
    })
  }
  best_box(central, function(box) {
    inside <- lapply(clouds, function(cloud) strictly_inside(cloud$x, box))
    split <- function(j) {
      outside <- min(1, 1e-5 + sum(clouds[[j]]$weights[!inside[[j]]]))
      c(1 - outside, outside)
    }
    ratios <- c(clouds[[1]]$ratio[inside[[1]]], clouds[[2]]$ratio[inside[[2]]])
    new_evidence(extremes_of(ratios), survey$extremes, split(1), split(2))
  })
}

# Each coordinate in turn, with the others held at the mode of f.
slice_profiles <- function(survey, on) {
  frame <- survey$frames[[1]]
  stack_profiles(lapply(seq_along(frame$centre), function(j) {
    axis <- frame$scale * (seq_along(frame$centre) == j)
    points <- ray(frame$centre, axis, seq(-5, 5, length.out = 301))
    points <- points[strictly_inside(points, survey$box), , drop = FALSE]
    logs <- apply(survey$look(points)$logs, 2, function(values) {
      values <- values - max(values[is.finite(values)], -1e300)
      values - log(sum(exp(values)) * frame$scale[j] / 30)
    })
    new_profile(
      points[, j], logs[, 1], logs[, 2], points[, j] >= on[j, 1] & points[, j] <= on[j, 2]
    )
  }))
}

# The global search for the extremes of a log ratio.

# A side as a log density: `evaluate` takes points, and gives -Inf outside `box`. `trusted` says
# that -Inf is a true zero, never an underflow.
as_density <- function(side, call) {
  if (side$family == "function") {
    examples <- spread_widely(0.3 + 0.4 * even_points(16, nrow(side$box)), side$box)
    return(new_density(in_batches(side$fn, examples, side$arg, call), side$box, FALSE))
  }
  if (side$family == "multivariate") {
    normal <- as_multivariate_normal(side, call)
    evaluate <- function(x) {
      -colSums(backsolve(normal$root, t(x) - normal$mean, transpose = TRUE)^2) / 2
    }
    return(new_density(evaluate, check_box(NULL, side$dimension, call), TRUE, rbind(normal$mean)))
  }
  laws <- if (side$family == "product") side$parts else list(side)
  if (any(vapply(laws, cpp_law_kind, character(1)) != "continuous")) {
    refuse("{.arg {laws[[1]]$arg}} must be continuous, to be compared with a density.", call)
  }
  evaluate <- function(x) rowSums(map_coordinates(x, function(x, j) law_log_density(laws[[j]], x)))
  box <- unname(t(vapply(laws, law_ends, double(2))))
  trusted <- !any(vapply(laws, is_foreign, logical(1)))
  if (length(laws) > 1) {
    return(new_density(evaluate, box, trusted, rbind(unname(sapply(laws, cpp_law_quantiles, 0.5)))))
  }
  c(new_density(evaluate, box, trusted, cbind(cpp_law_points(side))), list(law = side))
}

new_density <- function(fn, box, trusted, hints = NULL) {
  evaluate <- function(x) evaluate_inside(fn, x, strictly_inside(x, box))
  list(evaluate = evaluate, box = box, trusted = trusted, hints = hints)
}

evaluate_inside <- function(fn, x, inside) {
  values <- rep(-Inf, nrow(x))
  if (any(inside)) values[inside] <- fn(x[inside, , drop = FALSE])
  values
}

# For quadrature, where what cannot be evaluated has no mass.
heights_of <- function(logs) {
  heights <- exp(logs)
  replace(heights, !is.finite(heights), 0)
}

# A function of points that gives both log densities, their difference (NA where it cannot be
# known), and the rounding noise in that.
ratio_reader <- function(densities, frames, box, call) {
  peaks <- vapply(frames, function(frame) frame$peak %||% Inf, double(1))
  function(x) {
    logs <- cbind(densities[[1]]$evaluate(x), densities[[2]]$evaluate(x))
    ratio <- logs[, 2] - logs[, 1]
    inside <- strictly_inside(x, box)
    for (j in 1:2) {
      own <- logs[, j]
      other <- logs[, 3 - j] - peaks[3 - j]
      # A single point is no set of positive measure.
      ratio[on_edge(x, densities[[j]]$box)] <- NA
      if (densities[[j]]$trusted) next
      broken <- which(inside & is.na(own) & other > -5 & rowSums(abs(x)) < 1e30)
      if (length(broken) > 2) {
        refuse(c(
          "{.arg {densities[[j]]$arg %||% c('f', 'g')[j]}} must be a number or -Inf, but is NaN at
           {x[broken[1], ]}.",
          i = "Give {.fn log_density} the ends of its support, as {.arg lower} and {.arg upper}."
        ), call)
      }
      # Where the other density is negligible too, a zero is most likely an underflow.
      vanished <- is.infinite(own) & other < -600 & strictly_inside(x, densities[[j]]$box)
      ratio[which(vanished | (own < -700 & own > -746))] <- NA
    }
    ratio[!inside] <- NA
    noise <- 8 * .Machine$double.eps * (abs(logs[, 1]) + abs(logs[, 2]))
    list(logs = logs, ratio = ratio, noise = ifelse(is.finite(ratio), noise, 0))
  }
}

on_edge <- function(points, box) {
  colSums(t(points) == box[, 1] | t(points) == box[, 2]) > 0
}

# Looks over the part of `region` that either density reaches. Returns the `extremes`, and what
# quadrature can reuse: the `frames`, the `points` seen, their reader `look`, and the `peaks` found.
survey_ratio <- function(densities, region, call) {
  ends <- lapply(densities, `[[`, "box")
  box <- cbind(
    pmax(region[, 1], pmin(ends[[1]][, 1], ends[[2]][, 1])),
    pmin(region[, 2], pmax(ends[[1]][, 2], ends[[2]][, 2]))
  )
  frames <- if (all(box[, 1] < box[, 2])) lapply(densities, find_frame, box)
  if (all(vapply(frames, is.null, logical(1)))) {
    return(list(extremes = c(Inf, -Inf)))
  }
  look <- ratio_reader(densities, frames, box, call)
  known <- Filter(Negate(is.null), frames)
  points <- survey_points(densities, known, box)
  seen <- look(points)
  tops <- lapply(c(-1, 1), function(sign) highest_ratio(look, sign, points, seen, known[[1]], box))
  peaks <- rbind(tops[[1]]$points, tops[[2]]$points)
  limits <- ray_limits(look, known[[1]], rbind(tops[[1]]$best, tops[[2]]$best), ends, box)
  found <- c(-tops[[1]]$value, tops[[2]]$value)
  # Allowing for noise leaves a constant ratio with its ends the wrong way round.
  if (all(is.finite(found)) && found[1] > found[2]) found <- rep(mean(found), 2)
  extremes <- c(min(found[1], limits), max(found[2], limits))
  list(extremes = extremes, frames = frames, points = points, look = look, peaks = peaks, box = box)
}

survey_points <- function(densities, frames, box) {
  dimension <- nrow(box)
  cube <- even_points(2^15, dimension)
  points <- do.call(rbind, c(
    list(spread_widely(cube, box), if (all(is.finite(box))) spread_evenly(cube, box)),
    lapply(frames, spread_around, cube = cube, box = box), lapply(densities, `[[`, "hints")
  ))
  # Just beside the end of one density's box, the other may be alone.
  edges <- cbind(densities[[1]]$box, densities[[2]]$box, box)
  for (j in seq_len(dimension)) {
    beside <- ladders(unique(c(edges[j, ], frames[[1]]$centre[j])), 2)
    line <- matrix(frames[[1]]$centre, length(beside), dimension, byrow = TRUE)
    line[, j] <- beside
    points <- rbind(points, line)
  }
  points <- points[strictly_inside(points, box), , drop = FALSE]
  if (dimension == 1) cbind(sort(unique(points[, 1]))) else points
}

# The greatest `sign` times the log ratio, less its noise, and the points where the climbs ended.
highest_ratio <- function(look, sign, points, seen, frame, box) {
  values <- sign * seen$ratio - seen$noise
  value <- max(-Inf, values, na.rm = TRUE)
  if (!any(is.finite(values))) {
    return(list(value = value))
  }
  if (ncol(points) == 1) {
    chosen <- unique(c(best_of_groups(values, 2), bumps(points[, 1], values, seen$noise)))
    steps <- cbind(points[pmin(chosen + 1, nrow(points))] - points[pmax(chosen - 1, 1)]) / 2
  } else {
    # Far points may all outdo the near ones, which is where a narrow peak would be.
    near <- colSums(abs(t(points) - frame$centre) > 4 * frame$scale) == 0
    chosen <- unique(c(best_of_groups(values, 6), best_of_groups(replace(values, !near, NA), 6)))
    steps <- t(pmax(abs(t(points[chosen, , drop = FALSE]) - frame$centre), frame$scale)) / 8
  }
  top <- climb(
    function(x) with(look(x), sign * ratio - noise), points[chosen, , drop = FALSE], steps, box
  )
  list(
    value = max(value, top$values), points = top$points, best = top$points[which.max(top$values), ]
  )
}

# On a line: the highest local maxima, and the points that stand out most from their neighbours.
bumps <- function(x, values, noise) {
  kept <- which(is.finite(values))
  if (length(kept) < 10) {
    return(NULL)
  }
  shift <- function(y, by) y[pmin(pmax(seq_along(y) + by, 1), length(y))]
  x <- x[kept]
  y <- values[kept]
  slopes <- (shift(y, 1) - y) / (shift(x, 1) - x)
  bend <- (shift(slopes, -1) - slopes) / (shift(x, 1) - shift(x, -1))
  blur <- (1e-13 + 100 * noise[kept]) / ((shift(x, 1) - x) * (x - shift(x, -1)))
  surprise <- bend / (abs(shift(bend, -4)) + abs(shift(bend, 4)) + blur)
  height <- ifelse(y > shift(y, -1) & y >= shift(y, 1), y, NA)
  top <- function(score) utils::head(order(-score, na.last = NA), 12)
  kept[c(top(height), top(replace(surprise, !(surprise > 2), NA)))]
}

# The infinite limits of the log ratio: outwards from the mode, and in towards ends and `peaks`.
ray_limits <- function(look, frame, peaks, ends, box) {
  dimension <- nrow(box)
  centre <- pmin(pmax(frame$centre, box[, 1] + frame$scale / 4), box[, 2] - frame$scale / 4)
  doubling <- 2^seq(-8, log2(search_reach))
  aims <- rbind(diag(dimension), if (dimension > 1) 2 * even_points(16 * dimension, dimension) - 1)
  aims <- rbind(aims, -aims) * rep(frame$scale, each = 2 * nrow(aims))
  open <- apply(aims, 1, function(aim) {
    all(aim == 0 | is.infinite(ifelse(aim > 0, box[, 2], box[, 1])))
  })
  outwards <- lapply(which(open), function(i) ray(centre, aims[i, ], doubling))

  targets <- peaks
  for (j in seq_len(dimension)) {
    for (end in unique(c(box[j, ], ends[[1]][j, ], ends[[2]][j, ]))) {
      if (is.finite(end) && end >= box[j, 1] && end <= box[j, 2]) {
        targets <- rbind(targets, replace(centre, j, end))
      }
    }
  }
  inwards <- lapply(seq_len(NROW(targets)), function(i) approach(targets[i, ], centre))
  unlist(lapply(c(outwards, inwards), function(points) if (nrow(points) > 0) runaway(look(points))))
}

# Points that halve their distance to the target, for as long as its digits can tell.
approach <- function(target, from) {
  direction <- from - target
  distances <- 2^-seq(1, log2(search_reach) - 10)
  moved <- direction != 0
  least <- max(0, 1e-11 * abs(target[moved] / direction[moved]))
  ray(target, direction, distances[distances > least & any(moved)])
}

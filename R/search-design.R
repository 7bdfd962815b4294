# Where a search looks. Points are the rows of a matrix, and a box has a row for each coordinate.

# Points come no nearer to an end, and go no further out, than this.
search_reach <- 1e100

# A Kronecker sequence on the unit cube: evenly spread, and free of random numbers.
even_points <- function(count, dimension, skip = 0) {
  root <- 2
  for (i in 1:40) root <- (1 + root)^(1 / (dimension + 1))
  (0.5 + outer(skip + seq_len(count), root^-seq_len(dimension))) %% 1
}

map_coordinates <- function(cube, map) {
  matrix(vapply(seq_len(ncol(cube)), function(j) map(cube[, j], j), cube[, 1]), nrow(cube))
}

spread_evenly <- function(cube, box) {
  map_coordinates(cube, function(u, j) box[j, 1] + u * (box[j, 2] - box[j, 1]))
}

# Over every order of magnitude, towards each end.
spread_widely <- function(cube, box) {
  map_coordinates(cube, function(u, j) {
    z <- pmin(pmax(3 * tan(pi * (u - 0.5)), -log(search_reach)), log(search_reach))
    low <- box[j, 1]
    high <- box[j, 2]
    if (is.finite(high - low)) {
      ifelse(z < 0, low, high) - sign(z) * (high - low) * stats::plogis(-abs(z))
    } else if (is.finite(low) || is.finite(high)) {
      if (is.finite(low)) low + exp(z) else high - exp(-z)
    } else {
      sinh(z)
    }
  })
}

# A Cauchy law about the frame's centre, cut to the box. The attribute is the map's log Jacobian.
spread_around <- function(cube, box, frame) {
  angles <- atan((box - frame$centre) / frame$scale)
  offsets <- tan(spread_evenly(cube, angles))
  structure(
    t(frame$centre + frame$scale * t(offsets)),
    log_volume = rowSums(log1p(offsets^2)) + sum(log(frame$scale * (angles[, 2] - angles[, 1])))
  )
}

# The points `origin + distance * direction`.
ray <- function(origin, direction, distances) {
  t(origin + outer(direction, distances))
}

# Points on both sides of each anchor of a line, at distances that grow by `factor`.
ladders <- function(anchors, factor) {
  distances <- factor^seq(-log(search_reach, factor), log(search_reach, factor))
  unlist(lapply(anchors[is.finite(anchors)], function(anchor) {
    kept <- distances[distances > 1e-15 * abs(anchor)]
    c(anchor - kept, anchor + kept)
  }))
}

strictly_inside <- function(points, box) {
  inside <- TRUE
  for (j in seq_len(nrow(box))) inside <- inside & points[, j] > box[j, 1] & points[, j] < box[j, 2]
  inside & !is.na(inside)
}

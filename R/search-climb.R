# Local steps of the search. The functions are R's, so every step evaluates one large batch.

# Climbs from each row of `starts` at once, by a pattern search that needs no smoothness.
# `objective` may give NA. Returns the points and their values.
climb <- function(objective, starts, steps, box) {
  dimension <- ncol(starts)
  values <- objective(starts)
  values[is.na(values)] <- -Inf
  # Rounds of recent moves give a direction along a ridge.
  trail <- rep(list(starts), 6)
  for (round in seq_len(if (dimension == 1) 60 else 60 * dimension)) {
    moving <- which(rowSums(steps > 1e-13 * abs(starts) + 1e-110) > 0 & values < Inf)
    if (length(moving) == 0) break
    pattern <- climbing_pattern(dimension, round)
    owner <- rep(moving, each = nrow(pattern$offsets))
    move <- rep(seq_len(nrow(pattern$offsets)), length(moving))
    from <- starts[owner, , drop = FALSE]
    tried <- from + steps[owner, , drop = FALSE] * pattern$offsets[move, , drop = FALSE] +
      (from - trail[[1]][owner, , drop = FALSE]) * pattern$momentum[move]
    tried <- keep_inside(tried, from, box)
    found <- objective(tried)
    found[is.na(found)] <- -Inf
    choice <- max.col(matrix(found, length(moving), byrow = TRUE), "first")
    best <- (seq_along(moving) - 1) * nrow(pattern$offsets) + choice
    better <- found[best] > values[moving]
    trail <- c(trail[-1], list(starts))
    starts[moving[better], ] <- tried[best[better], ]
    values[moving[better]] <- found[best[better]]
    steps[moving, ] <- steps[moving, ] * ifelse(better, pattern$growth[choice], 1 / 8)
  }
  list(points = starts, values = values)
}

climbing_pattern <- function(dimension, round) {
  unit <- rbind(diag(dimension), -diag(dimension), 2 * even_points(8, dimension, 8 * round) - 1)
  growth <- rep(c(1 / 4, 1, 4), each = nrow(unit))
  momentum <- if (dimension > 1) c(0.3, 1, 3) else double()
  list(
    offsets = rbind(growth * rbind(unit, unit, unit), matrix(0, length(momentum), dimension)),
    momentum = c(0 * growth, momentum), growth = c(growth, rep(1, length(momentum)))
  )
}

# A step past an end closes most of the gap to it instead.
keep_inside <- function(tried, from, box) {
  map_coordinates(tried, function(x, j) {
    for (side in 1:2) {
      end <- box[j, side]
      past <- if (side == 1) x <= end else x >= end
      x[past] <- end + (from[past, j] - end) / 1024
    }
    pmin(pmax(x, -search_reach), search_reach)
  })
}

# `along` has the log `ratio`, and its rounding `noise`, at distances that halve or double. If the
# last reliable steps are not shrinking, the limit is infinite and this gives it. Otherwise NULL.
runaway <- function(along) {
  known <- is.finite(along$ratio)
  if (sum(known) < 4) {
    return(NULL)
  }
  steps <- diff(along$ratio[known])
  noise <- along$noise[known][-1]
  reliable <- which(noise < 1e-6 | abs(steps) > 1000 * noise)
  last <- utils::tail(steps[seq_len(max(0, reliable))], 3)
  growing <- length(last) == 3 && all(last[-1] / last[-3] > 0.95) &&
    abs(last[3]) > 1e-10 + 30 * noise[max(reliable)]
  if (isTRUE(growing)) sign(last[3]) * Inf
}

# The mode of a density in the box, its height there, and the scale on which its mass lies.
find_frame <- function(density, box) {
  dimension <- nrow(box)
  cube <- even_points(2048 * dimension, dimension)
  points <- rbind(spread_widely(cube, box), if (all(is.finite(box))) spread_evenly(cube, box))
  points <- rbind(points, density$hints)
  height <- function(x) {
    value <- ifelse(strictly_inside(x, box), density$evaluate(x), NA)
    replace(value, value == Inf, NA)
  }
  values <- height(points)
  if (!any(is.finite(values))) {
    return(NULL)
  }
  starts <- points[best_of_groups(values, 4), , drop = FALSE]
  top <- climb(height, starts, t(pmin(t(abs(starts)) + 1, box[, 2] - box[, 1])) / 4, box)
  centre <- top$points[which.max(top$values), ]
  distances <- 2^seq(-log2(search_reach), log2(search_reach))
  scale <- vapply(seq_len(dimension), function(j) {
    axis <- as.double(seq_len(dimension) == j)
    mass <- height(ray(centre, axis, c(distances, -distances))) + log(distances)
    distance <- rep(distances, 2)[which.max(mass)]
    # A density that does not fall off has no scale of its own.
    if (length(distance) == 1 && distance < search_reach / 4) distance else 1
  }, double(1))
  list(centre = centre, scale = scale, peak = max(top$values))
}

# The index of the largest finite value in each of several interleaved groups.
best_of_groups <- function(values, groups) {
  values[!is.finite(values)] <- NA
  unlist(lapply(seq_len(min(groups, length(values))), function(group) {
    members <- seq(group, length(values), by = groups)
    members[which.max(values[members])]
  }))
}

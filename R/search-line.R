# Masses and distance for two densities on a line, from the result of survey_ratio().

line_integrals <- function(densities, survey, call) {
  centres <- vapply(survey$frames, `[[`, double(1), "centre")
  ends <- c(densities[[1]]$box, densities[[2]]$box)
  anchors <- unique(c(centres, signif(as.double(survey$peaks), 12), ends))
  x <- sort(unique(c(survey$points, ladders(anchors, 4))))
  x <- x[x > survey$box[1] & x < survey$box[2] & abs(x) <= search_reach]
  seen <- survey$look(cbind(x))
  heights <- heights_of(sweep(seen$logs, 2, vapply(survey$frames, `[[`, double(1), "peak")))
  # Rough masses between neighbouring points show where panels should begin and end.
  rough <- diff(x) * (heights[-1, ] + heights[-length(x), ]) / 2
  rough <- sweep(rough, 2, colSums(rough), "/")
  steps <- lapply(1:2, function(j) jumps(densities[[j]], x, heights[, j], survey$frames[[j]]$peak))
  breaks <- sort(unique(c(panel_breaks(x, rough), unlist(steps), ends[is.finite(ends)])))

  masses <- function(cuts) {
    cuts <- c(-Inf, cuts, Inf)
    vapply(1:2, function(j) {
      panel_masses(densities[[j]], survey$frames[[j]]$peak, cuts, breaks)
    }, double(length(cuts) - 1))
  }
  totals <- check_integrable(densities, masses, call)
  shares <- function(cuts) sweep(matrix(masses(cuts), ncol = 2), 2, totals, "/")
  log_totals <- vapply(1:2, function(j) {
    if (is.null(densities[[j]]$law)) survey$frames[[j]]$peak + log(totals[j]) else 0
  }, double(1))

  list(
    splits = function(on) apply(shares(as.vector(on)), 2, as_split),
    distance = function() {
      cells <- shares(crossings(survey$look, x, seen, log_totals[2] - log_totals[1]))
      min(1, sum(abs(cells[, 1] - cells[, 2])) / 2)
    },
    best = function(others) {
      cells <- function(cuts) {
        cell <- factor(findInterval(x, cuts, left.open = TRUE), c(0, seq_along(cuts)))
        clear <- seen$noise < 1e-6
        ratios <- t(vapply(split(seen$ratio[clear], cell[clear]), extremes_of, double(2)))
        ratios[c(1, nrow(ratios)), ] <- rep(survey$extremes, each = 2)
        cbind(ratios, shares(cuts))
      }
      cuts <- c(mass_quantiles(x, rough, stats::pnorm(seq(-7, 0, by = 0.125))), ends)
      rbind(best_interval(cells, cuts, others, rounds = 1))
    },
    profile = function(on) {
      spread <- mass_quantiles(x, rough, stats::pnorm(seq(-2.8, 0, length.out = 75)))
      at <- sort(unique(c(spread, seq(min(spread), max(spread), length.out = 200))))
      logs <- sweep(survey$look(cbind(at))$logs, 2, log_totals)
      new_profile(at, logs[, 1], logs[, 2], at >= on[1] & at <= on[2])
    }
  )
}

# Roughly where each density has each of `tails` to the left, and to the right.
mass_quantiles <- function(x, rough, tails) {
  unlist(lapply(1:2, function(j) {
    x[c(
      1 + findInterval(tails, cumsum(rough[, j])),
      length(x) - findInterval(tails, cumsum(rev(rough[, j])))
    )]
  }))
}

# Quantiles, and enough of the points that no panel with mass spans many of them: they crowd around
# every spike and jump that the search found.
panel_breaks <- function(x, rough) {
  spaced <- unique(c(seq(1, length(x), by = 400), length(x)))
  gaps <- floor(log2(diff(x)) / 6)
  rescaled <- which(diff(stats::runmed(gaps, 5)) != 0)
  chosen <- sort(unique(c(spaced, utils::head(rescaled, 4000))))
  reached <- cumsum(c(0, rowSums(rough)))[chosen]
  moved <- diff(reached) > 1e-15
  c(x[chosen[c(TRUE, moved) | c(moved, TRUE)]], mass_quantiles(x, rough, c(10^-(14:2), 1:8 / 16)))
}

# Quadrature can overlook a jump, so each rise unlike its neighbours is traced to a point.
jumps <- function(density, x, heights, peak) {
  rises <- abs(diff(heights))
  slopes <- rises / diff(x)
  nearby <- pmax(c(slopes[-1], 0), c(0, slopes[-length(slopes)]))
  sudden <- which(slopes > 1.5 * nearby & rises > 1e-9 * heights[-1])
  sudden <- utils::head(sudden[order(-(rises * diff(x))[sudden])], 1000)
  height <- function(x) exp(density$evaluate(cbind(x)) - peak)
  left_height <- heights[sudden]
  right_height <- heights[sudden + 1]
  bisect(x[sudden], x[sudden + 1], function(middle) {
    found <- height(middle)
    abs(found - left_height) < abs(found - right_height)
  })
}

# Narrows each interval to the point where `on_left` stops holding.
bisect <- function(left, right, on_left) {
  for (round in seq_len(if (length(left) > 0) 60 else 0)) {
    middle <- (left + right) / 2
    before <- on_left(middle) %in% TRUE
    left[before] <- middle[before]
    right[!before] <- middle[!before]
  }
  right
}

# The unnormalised mass between each two of the sorted `cuts`.
panel_masses <- function(density, peak, cuts, breaks) {
  if (!is.null(density$law)) {
    return(cpp_law_cell_masses(density$law, cuts[-c(1, length(cuts))]))
  }
  height <- function(x) heights_of(density$evaluate(cbind(x)) - peak)
  edges <- sort(unique(c(cuts, breaks)))
  edges <- edges[is.finite(edges)]
  pieces <- vapply(seq_along(edges)[-1], function(i) {
    stats::integrate(
      height, edges[i - 1], edges[i],
      subdivisions = 200, rel.tol = 1e-11, abs.tol = 0, stop.on.error = FALSE
    )$value
  }, double(1))
  cell <- factor(findInterval(edges[-length(edges)], cuts), seq_len(length(cuts) - 1))
  unname(vapply(split(pieces, cell), sum, double(1)))
}

# The total masses. A density that has mass at the limits of the search may have no finite total.
check_integrable <- function(densities, masses, call) {
  cells <- masses(c(-1e90, -1e-90, 1e-90, 1e90))
  totals <- colSums(cells)
  unsettled <- colSums(cells[c(1, 3, 5), ]) > 1e-7 * totals &
    vapply(densities, function(density) is.null(density$law), logical(1))
  if (any(unsettled)) {
    refuse("{.arg {c('f', 'g')[unsettled]}} must have a finite integral, but seems not to.", call)
  }
  totals
}

# Where the log ratio passes through `level`, by bisection between the points that show it.
crossings <- function(look, x, seen, level) {
  clear <- which(abs(seen$ratio - level) > 1e-12 + seen$noise)
  above <- seen$ratio[clear] > level
  change <- which(diff(above) != 0)
  bisect(x[clear[change]], x[clear[change + 1]], function(middle) {
    (look(cbind(middle))$ratio > level) == above[change]
  })
}

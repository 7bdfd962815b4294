# A pair of lists of independent coordinates. See separation-pair.R.

product_pair <- function(host, f, g) {
  pairs <- Map(law_pair, list(host), f, g)
  each <- function(method, on) lapply(seq_along(pairs), function(j) pairs[[j]][[method]](on[j, ]))
  evidence <- function(on) do.call(rbind, each("evidence", on))
  list(
    exact = all(vapply(pairs, `[[`, logical(1), "exact")),
    log_range = function(on) {
      # A box that misses both laws in one coordinate is empty as a whole.
      if (any(apply(evidence(on), 1, function(row) row[1] > row[2]))) {
        return(0)
      }
      sum(unlist(each("log_range", on)))
    },
    distance = function() product_distance(host, f, g),
    evidence = evidence,
    best = function(others) {
      box <- do.call(rbind, lapply(pairs, function(pair) pair$best(others)))
      known <- evidence(box)
      for (j in rep(seq_along(pairs), 2)) {
        box[j, ] <- pairs[[j]]$best(rbind(others, known[-j, , drop = FALSE]))
        known[j, ] <- pairs[[j]]$evidence(box[j, ])
      }
      `rownames<-`(box, names(f))
    },
    profile = function(on) stack_profiles(each("profile", on), names(f))
  )
}

stack_profiles <- function(profiles, labels = NULL) {
  labels <- make.unique(labels %||% paste0("x[", seq_along(profiles), "]"))
  stacked <- do.call(rbind, profiles)
  stacked$coordinate <- rep(labels, vapply(profiles, nrow, integer(1)))
  stacked
}

# The error falls as the square of the `resolution`, and the time rises as it.
product_distance <- function(host, f, g, resolution = 8192) {
  distances <- unlist(Map(function(f, g) law_pair(host, f, g)$distance(), f, g))
  differing <- which(distances > 1e-13)
  if (length(differing) <= 1 || max(distances) == 1) {
    return(max(distances))
  }
  # The coordinates' relative errors do not add up, so many of them can each have fewer cells.
  count <- resolution / min(max(length(differing) / 4, 1), 4) / 2
  # This spacing, as the cube root of a normal density, loses least.
  tails <- stats::pnorm(sqrt(3) * stats::qnorm(seq_len(count) / count / 2))
  far <- stats::pnorm(-10:-14 / 2)
  partitions <- lapply(differing, function(j) {
    cuts <- if (cpp_law_kind(f[[j]]) == "discrete") {
      c(cpp_law_points(f[[j]]), cpp_law_points(g[[j]]))
    } else {
      unlist(lapply(list(f[[j]], g[[j]]), function(law) {
        c(
          near_quantiles(law, tails, TRUE), near_quantiles(law, tails, FALSE), law_ends(law),
          cpp_law_quantiles(law, far), cpp_law_quantiles(law, far, FALSE)
        )
      }))
    }
    cuts <- sort(unique(cuts))
    cbind(cpp_law_cell_masses(f[[j]], cuts), cpp_law_cell_masses(g[[j]], cuts))
  })
  max(distances, cpp_product_distance(host, partitions, 4 * resolution))
}

# Cuts need only be well spread. Every eighth is a quantile, and so are those between them unless
# their neighbours show that even steps will do.
near_quantiles <- function(law, p, lower) {
  knots <- unique(c(seq(1, length(p), by = 8), length(p)))
  x <- cpp_law_quantiles(law, p[knots], lower)
  steps <- diff(x) / diff(knots)
  bends <- abs(steps[-1] / steps[-length(steps)] - 1)
  even <- (pmax(c(bends[1], bends), c(bends, 0)) < 0.25) %in% TRUE
  run <- findInterval(seq_along(p), knots, rightmost.closed = TRUE)
  cuts <- x[run] + (seq_along(p) - knots[run]) * steps[run]
  replace(cuts, !even[run], cpp_law_quantiles(law, p[!even[run]], lower))
}

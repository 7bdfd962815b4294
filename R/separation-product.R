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
  partitions <- lapply(differing, function(j) {
    cuts <- if (cpp_law_kind(f[[j]]) == "discrete") {
      c(cpp_law_points(f[[j]]), cpp_law_points(g[[j]]))
    } else {
      unlist(lapply(list(f[[j]], g[[j]]), function(law) {
        c(quantile_grid(law, resolution - 1, reach = 6.5), law_ends(law))
      }))
    }
    cuts <- sort(unique(cuts))
    cbind(cpp_law_cell_masses(f[[j]], cuts), cpp_law_cell_masses(g[[j]], cuts))
  })
  max(distances, cpp_product_distance(host, partitions, resolution))
}

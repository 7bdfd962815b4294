# A pair of named families, or a discrete law with a continuous one. See separation-pair.R.

family_pair <- function(host, f, g, integer) {
  # A cell is (cut, next cut].
  cut_before <- function(x) if (integer) ceiling(x) - 1 else x
  first_after <- function(cut) if (integer) floor(cut) + 1 else cut
  cells <- function(cuts) {
    cbind(
      cpp_family_extremes(f, g, first_after(c(-Inf, cuts)), c(cuts, Inf)),
      cpp_law_cell_masses(f, cuts), cpp_law_cell_masses(g, cuts)
    )
  }
  list(
    exact = TRUE,
    check = function(on) check_box(on, 1, host$call),
    log_range = function(on) cpp_family_log_ranges(host, list(f), list(g), on[1], on[2]),
    distance = function() cpp_family_distances(host, list(f), list(g)),
    evidence = function(on) {
      extremes <- cpp_family_extremes(f, g, c(on[1], -Inf), c(on[2], Inf))
      cuts <- c(cut_before(on[1]), on[2])
      new_evidence(
        extremes[1, ], extremes[2, ], as_split(cpp_law_cell_masses(f, cuts)),
        as_split(cpp_law_cell_masses(g, cuts))
      )
    },
    best = function(others) {
      cuts <- c(quantile_grid(f, 65), quantile_grid(g, 65), law_ends(f), law_ends(g))
      ends <- best_interval(cells, if (integer) c(cuts, cuts - 1) else cuts, others, integer)
      cbind(first_after(ends[1]), ends[2])
    },
    profile = function(on) law_profile(f, g, on),
    extremes = function() cpp_family_normalised_extremes(f, g)
  )
}

law_ends <- function(law) {
  cpp_law_quantiles(law, c(0, 1))
}

# Quantiles at evenly spaced normal scores, each from its nearer tail.
quantile_grid <- function(law, count, reach = 8) {
  p <- stats::pnorm(seq(-reach, 0, length.out = (count + 1) %/% 2))
  c(cpp_law_quantiles(law, p), cpp_law_quantiles(law, p, FALSE))
}

# The two cuts around the best run of cells. Each round subdivides the cells that touch them.
best_interval <- function(cells, cuts, others, integer = FALSE, rounds = 3) {
  for (round in seq_len(rounds)) {
    cuts <- sort(unique(cuts[is.finite(cuts)]))
    edges <- c(-Inf, cuts, Inf)
    at <- cpp_best_run(cells(cuts), others) + 0:1
    cuts <- unlist(lapply(at, function(i) {
      near <- edges[max(1, i - 1):min(length(edges), i + 1)]
      near <- near[is.finite(near)]
      c(near, if (length(near) > 1) seq(min(near), max(near), length.out = 17))
    }))
    if (integer) cuts <- floor(cuts)
  }
  edges[at]
}

law_profile <- function(f, g, on) {
  spread <- c(quantile_grid(f, 151, 2.8), quantile_grid(g, 151, 2.8))
  spread <- pmin(pmax(spread, -largest_value), largest_value)
  ends <- range(spread)
  discrete <- cpp_law_kind(f) == "discrete"
  even <- seq(ends[1], ends[2], length.out = 200)
  x <- c(spread, if (discrete) round(even) else even, on[on > ends[1] & on < ends[2] & !discrete])
  x <- sort(unique(x[is.finite(x)]))
  new_profile(x, law_log_density(f, x), law_log_density(g, x), x >= on[1] & x <= on[2], discrete)
}

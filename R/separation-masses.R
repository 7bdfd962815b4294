# A pair of masses. See separation-pair.R.

mass_pair <- function(host, f, g) {
  aligned <- align_masses(f, g, host$call)
  f <- aligned$f
  g <- aligned$g
  size <- length(f$p)
  delayedAssign("ratio", cpp_mass_log_ratios(host, f, g))
  delayedAssign("shares", cbind(cpp_normalise_masses(f), cpp_normalise_masses(g)))
  part <- function(side, on) if (is.null(on)) side else list(p = side$p[on], log = side$log)
  list(
    exact = TRUE,
    check = function(on) {
      if (!is.null(on)) unique(check_index(on, size, f$labels, host$call, "on", "masses"))
    },
    log_range = function(on) cpp_mass_log_range(host, part(f, on), part(g, on)),
    distance = function() min(1, sum(abs(shares[, 1] - shares[, 2])) / 2),
    evidence = function(on) {
      inside <- replace(logical(size), on, TRUE)
      split <- function(j) c(sum(shares[inside, j]), sum(shares[!inside, j]))
      new_evidence(extremes_of(ratio[on]), extremes_of(ratio), split(1), split(2))
    },
    # No region does better than a level set of the ratio.
    best = function(others) sort(best_stretch(order(ratio, na.last = NA), ratio, shares, others)),
    best_in_order = function(others) best_stretch(seq_len(size), ratio, shares, others),
    profile = function(on) {
      x <- unique(round(seq(1, size, length.out = min(size, 500))))
      new_profile(x, log(shares[x, 1]), log(shares[x, 2]), x %in% on, discrete = TRUE)
    }
  )
}

# The best run of the elements, taken in the given order.
best_stretch <- function(order, ratio, shares, others) {
  size <- length(order)
  cuts <- seq_len(size - 1)
  if (size > 300) {
    tails <- stats::pnorm(seq(-8, 0, by = 0.25))
    cuts <- unlist(lapply(1:2, function(j) {
      share <- shares[order, j]
      c(findInterval(tails, cumsum(share)), size - findInterval(tails, cumsum(rev(share))))
    }))
  }
  cells <- function(cuts) {
    ends <- c(0, pmin(pmax(cuts, 0), size), size)
    t(vapply(seq_along(ends)[-1], function(i) {
      members <- order[ends[i - 1] + seq_len(ends[i] - ends[i - 1])]
      c(extremes_of(ratio[members]), sum(shares[members, 1]), sum(shares[members, 2]))
    }, double(4)))
  }
  ends <- best_interval(cells, as.double(cuts), others, TRUE, if (size > 300) 3 else 1)
  ends <- pmin(pmax(ends, 0), size)
  order[ends[1] + seq_len(ends[2] - ends[1])]
}

align_masses <- function(f, g, call) {
  named <- !is.null(f$labels) && !is.null(g$labels) && !identical(f$labels, g$labels)
  if (!named) {
    if (length(f$p) != length(g$p)) {
      refuse("{.arg g} must have the {length(f$p)} masses of {.arg f}, not {length(g$p)}.", call)
    }
    f$labels <- f$labels %||% g$labels
    return(list(f = f, g = g))
  }
  if (anyDuplicated(f$labels) || anyDuplicated(g$labels) || !any(f$labels %in% g$labels)) {
    refuse(
      "To be matched, the names of {.arg f} and {.arg g} must be unique and overlap. They are
       {list_some(f$labels)} and {list_some(g$labels)}.",
      call
    )
  }
  labels <- union(f$labels, g$labels)
  lapply(list(f = f, g = g), function(side) {
    p <- side$p[match(labels, side$labels)]
    list(p = replace(p, is.na(p), if (side$log) -Inf else 0), log = side$log, labels = labels)
  })
}

# A pair of discrete laws outside the named families, as masses on the values that either is at all
# likely to take. See separation-pair.R.

discrete_pair <- function(host, f, g) {
  points <- sort(unique(c(cpp_law_points(f), cpp_law_points(g))))
  logs <- cbind(law_log_density(f, points), law_log_density(g, points))
  # A table ends where its masses become negligible, and that is no zero.
  cut_off <- logs == -Inf & rep(c(is_tabulated(f), is_tabulated(g)), each = length(points))
  kept <- rowSums(cut_off) == 0 | pmax(logs[, 1], logs[, 2]) > log(1e-12)
  points <- points[kept]
  logs <- logs[kept, , drop = FALSE]
  listed <- mass_pair(host, list(p = logs[, 1], log = TRUE), list(p = logs[, 2], log = TRUE))
  complete <- lists_all_values(f) && lists_all_values(g)
  within <- function(on) which(points >= on[1] & points <= on[2])
  ratios <- function(on) {
    c((logs[, 2] - logs[, 1])[within(on)], if (!complete) unlisted_ratios(f, g, points, on))
  }
  list(
    exact = complete,
    check = function(on) check_box(on, 1, host$call),
    log_range = function(on) width_of(ratios(on)),
    distance = listed$distance,
    evidence = function(on) {
      shares <- listed$evidence(within(on))
      left_out <- c(0, if (complete) 0 else 1e-14)
      new_evidence(
        extremes_of(ratios(on)), extremes_of(ratios(c(-Inf, Inf))), shares[5:6] + left_out,
        shares[7:8] + left_out
      )
    },
    best = function(others) {
      run <- listed$best_in_order(others)
      rbind(range(if (length(run) > 0) points[run] else points))
    },
    profile = function(on) law_profile(f, g, on),
    extremes = function() extremes_of(ratios(c(-Inf, Inf)))
  )
}

# Whether the law's points run from one end of its support to the other.
lists_all_values <- function(law) {
  if (law$family == "mixture") {
    return(all(vapply(law$parts, lists_all_values, logical(1))))
  }
  !is_tabulated(law) && all(law_ends(law) == range(cpp_law_points(law)))
}

# Log ratios at whole numbers in `on` that the points leave out, and their limit if it is infinite.
unlisted_ratios <- function(f, g, points, on) {
  ladder <- round(max(1, abs(points)) * 2^(-3:40))
  x <- c(ladder, round(on), seq(0, min(1e4, max(0, points))), law_ends(f), law_ends(g))
  x <- x[is.finite(x) & x >= on[1] & x <= on[2]]
  look <- function(x) {
    logs <- cbind(law_log_density(f, x), law_log_density(g, x))
    ratio <- logs[, 2] - logs[, 1]
    ratio[is.infinite(ratio) & (is_tabulated(f) || is_tabulated(g))] <- NA
    list(ratio = ratio, noise = 8 * .Machine$double.eps * rowSums(abs(logs)))
  }
  seen <- if (length(x) > 0) look(x)
  reliable <- is.infinite(seen$ratio) | seen$noise < 1e-9
  c(seen$ratio[reliable], if (on[2] == Inf) runaway(look(ladder)))
}

# Laws outside the named families, which R evaluates in batches. Only their tails, quantiles and
# densities are borrowed: the core integrates their moments, and truncation and transformation are
# ours. `complain(problem)` refuses the user's distribution.

# `methods` has log_density(x), tail(x, lower), quantile(p, lower) and sample(n), and the
# `least_tails`, lower and upper, down to which the quantiles keep a few digits.
foreign_law <- function(methods, complain, call) {
  law <- new_foreign(methods, complain)
  p <- c(0.0137, 0.137, 0.523, 0.911, 0.9871)
  probes <- law$quantile(p, TRUE)
  reached <- law$tail(probes, TRUE)
  if (all(probes == round(probes)) && all(law$tail(probes + 0.5, TRUE) == reached)) {
    return(tabulate_integers(law, complain, call))
  }
  if (max(abs(reached - p)) > 1e-4) {
    complain("must be continuous or on the whole numbers, but has other atoms")
  }
  law
}

new_foreign <- function(methods, complain) {
  checked <- function(method, allow_missing = FALSE) {
    function(...) {
      values <- withCallingHandlers(
        as.double(unlist(suppressWarnings(method(...)))),
        error = function(error) {
          if (!inherits(error, "bnprobust_error")) complain("could not be evaluated", error)
        }
      )
      if (!allow_missing && anyNA(values)) complain("gave missing values when evaluated")
      values
    }
  }
  tail <- checked(methods$tail)
  list(
    family = "foreign", least_tails = methods$least_tails,
    log_density = checked(methods$log_density, allow_missing = TRUE),
    tail = function(x, lower) {
      p <- as.double((x > 0) == lower)
      if (any(is.finite(x))) p[is.finite(x)] <- tail(x[is.finite(x)], lower)
      p
    },
    quantile = checked(methods$quantile), sample = checked(methods$sample)
  )
}

# Its masses, as far into each tail as it can be followed.
tabulate_integers <- function(law, complain, call) {
  least <- ifelse(law$least_tails < 1e-15, 1e-30, 1e-15)
  ends <- c(law$quantile(least[1], TRUE), law$quantile(least[2], FALSE))
  check_size(8 * diff(ends), call)
  values <- seq(ends[1], ends[2])
  masses <- exp(law$log_density(values))
  if (!isTRUE(abs(sum(masses) - 1) < 1e-9)) {
    complain("must have masses that sum to 1 on the whole numbers")
  }
  c(finite_law(values, masses), list(source = law))
}

least_tails <- function(law) {
  law$least_tails %||% c(1e-290, 1e-290)
}

# A law that is sampled by its quantiles.
derived_law <- function(methods, complain) {
  methods$sample <- methods$sample %||% function(n) methods$quantile(stats::runif(n), TRUE)
  new_foreign(methods, complain)
}

# Both ends are kept.
truncate_law <- function(law, low, high, complain) {
  if (!is_foreign(law)) {
    if (is_tabulated(law) && mass_within(law, low, high) < 1e-6) {
      complain("must keep at least 1e-6 of its mass")
    }
    return(c(new_law("truncated", low, high), list(part = law)))
  }
  if (law$family == "mixture") {
    weights <- law$weights * vapply(law$parts, mass_within, double(1), low, high)
    if (sum(weights) == 0) complain("must keep some mass")
    parts <- lapply(law$parts[weights > 0], truncate_law, low, high, complain)
    return(mixture_law(parts, weights[weights > 0]))
  }
  truncate_foreign(law, c(low, high), complain)
}

mass_within <- function(law, low, high) {
  at_low <- if (cpp_law_kind(law) == "discrete") exp(cpp_law_log_density(law, low))
  sum(cpp_law_cell_masses(law, c(low, high))[2], at_low)
}

truncate_foreign <- function(law, ends, complain) {
  mass <- mass_within(law, ends[1], ends[2])
  # Everything is counted from the end of the law that is nearer to the interval.
  side <- law$tail(ends[1], TRUE) <= law$tail(ends[2], FALSE)
  outside <- c(law$tail(ends[1], TRUE), law$tail(ends[2], FALSE))
  least <- pmax(law$least_tails, 1e-12 * pmin(outside, outside[2 - side] + mass)) / mass
  if (!isTRUE(max(least) < 1e-6)) {
    complain("must keep more mass: outside the named families, such a sliver cannot be resolved")
  }
  clamp <- function(x) pmin(pmax(x, ends[1]), ends[2])
  # The tail of the law at one end of the interval, in the direction that has the digits.
  start <- function(lower) {
    direct <- outside[2 - lower] < 0.5
    list(
      side = direct == lower, sign = 2 * direct - 1, at = law$tail(ends[2 - lower], direct == lower)
    )
  }
  derived_law(list(
    least_tails = least,
    log_density = function(x) ifelse(x == clamp(x), law$log_density(x) - log(mass), -Inf),
    tail = function(x, lower) {
      from <- start(lower)
      pmin(1, abs(law$tail(clamp(x), from$side) - from$at) / mass)
    },
    quantile = function(p, lower) {
      from <- start(lower)
      x <- clamp(law$quantile(pmin(pmax(from$at + from$sign * p * mass, 0), 1), from$side))
      support <- clamp(law_ends(law))[if (lower) 1:2 else 2:1]
      replace(replace(x, p == 0, support[1]), p == 1, support[2])
    }
  ), complain)
}

transform_law <- function(law, transform, inverse, complain) {
  guarded <- function(fn) {
    function(x) {
      withCallingHandlers(
        suppressWarnings(fn(x)), error = function(error) complain("could not be evaluated", error)
      )
    }
  }
  if (cpp_law_kind(law) == "discrete") {
    transform_atoms(law, guarded(transform), complain)
  } else if (law$family == "mixture" && cpp_law_kind(law) == "mixed") {
    mixture_law(lapply(law$parts, transform_law, transform, inverse, complain), law$weights)
  } else if (cpp_law_kind(law) == "continuous") {
    transform_density(law, transform, guarded(inverse), complain)
  } else {
    complain("must be truncated after it is transformed, since it has both atoms and a density")
  }
}

transform_atoms <- function(law, transform, complain) {
  points <- sort(unique(cpp_law_points(law)))
  complete <- lists_all_values(law)
  if (!complete && !is_tabulated(law) && all(points == round(points))) {
    # A fast-growing function moves the moments far into the tail.
    points <- sort(unique(c(points, max(points) + seq_len(2 * length(points)))))
  }
  masses <- exp(cpp_law_log_density(law, points))
  # So that three tenths is the 0.3 that a user types.
  values <- as.double(sprintf("%.15g", as.double(transform(points[masses > 0]))))
  masses <- masses[masses > 0]
  if (!all(is.finite(values))) complain("must have finite values")
  squares <- masses * (values - sum(masses * values))^2
  if (!complete && !isTRUE(squares[which.min(masses)] <= 1e-9 * sum(squares))) {
    complain("grows too fast in its tail for a table of its values")
  }
  table <- finite_law(values, masses)
  c(table, if (!complete) list(
    source = list(log_density = function(x) cpp_law_log_density(table, x))
  ))
}

transform_density <- function(law, transform, inverse, complain) {
  forward <- function(y) as.double(suppressWarnings(transform(y)))
  probes <- sort(unique(quantile_grid(law, 201, reach = 5)))
  images <- tryCatch(
    forward(probes), error = function(error) complain("could not be evaluated", error)
  )
  rising <- isTRUE(images[length(images)] > images[1])
  if (anyNA(images) || is.unsorted(if (rising) images else rev(images))) {
    complain("must be a monotone function that is defined on all of the distribution")
  }
  central <- cpp_law_quantiles(law, 1:9 / 10)
  if (!isTRUE(max(abs(inverse(forward(central)) - central)) <= 1e-6 * diff(range(central)))) {
    complain("must have an inverse that undoes it")
  }
  inner <- law_ends(law)
  # An end of 0 is approached from inside, as 1 / x needs.
  ends <- sort(forward(ifelse(inner == 0, c(0, -0), inner)))
  if (length(ends) < 2) complain("must be defined at the ends of the distribution")
  back <- function(x) {
    y <- as.double(inverse(pmin(pmax(x, ends[1]), ends[2])))
    y[x <= ends[1]] <- inner[2 - rising]
    y[x >= ends[2]] <- inner[1 + rising]
    pmin(pmax(y, inner[1]), inner[2])
  }
  slope <- derivative_of(transform, central, inner)
  derived_law(list(
    least_tails = least_tails(law)[if (rising) 1:2 else 2:1],
    log_density = function(x) {
      y <- back(x)
      logs <- law_log_density(law, y)
      ifelse(x >= ends[1] & x <= ends[2] & logs > -Inf, logs - log(abs(slope(y))), -Inf)
    },
    tail = function(x, lower) cpp_law_tails(law, back(x), lower == rising),
    quantile = function(p, lower) {
      y <- cpp_law_quantiles(law, p, lower == rising)
      # A quantile that has underflowed must not pass for a finite one after a logarithm.
      pmin(pmax(forward(y * (abs(y) > 1e-305)), ends[1]), ends[2])
    },
    sample = function(n) forward(cpp_law_sample(new_host(1), new_key(), law, n))
  ), complain)
}

# A step along the imaginary axis loses no digits, but not every function takes one. `central`
# points of the domain, whose `ends` are given, show whether this one does.
derivative_of <- function(fn, central, ends) {
  reach <- function(y) pmin(y - ends[1], ends[2] - y, pmax(abs(y), diff(range(central))))
  by_differences <- function(y) {
    h <- 1e-3 * pmin(reach(y), diff(range(central)) + 1e-6 * abs(y))
    (8 * (fn(y + h) - fn(y - h)) - (fn(y + 2 * h) - fn(y - 2 * h))) / (12 * h)
  }
  by_complex_step <- function(y) {
    h <- pmax(1e-20 * pmin(reach(y), diff(range(central))), 1e-300)
    Im(fn(complex(real = y, imaginary = h))) / h
  }
  agree <- tryCatch(
    all.equal(
      suppressWarnings(by_complex_step(central)), by_differences(central), tolerance = 1e-4
    ),
    error = function(error) FALSE
  )
  if (isTRUE(agree)) by_complex_step else by_differences
}

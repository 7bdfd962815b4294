# The one file that knows the insides of distributional's objects. It translates them into the
# descriptions that src/bind_law.cpp reads.

is_distribution <- function(x) {
  inherits(x, "distribution")
}

distribution_elements <- function(x) {
  vctrs::vec_data(x)
}

# `element` is univariate. `arg` and `call` are for errors.
as_law <- function(element, arg, call) {
  if (is.null(element)) {
    refuse("{.arg {arg}} must be a distribution, not a missing one.", call)
  }
  law <- named_law(element) %||% compound_law(element, arg, call) %||%
    foreign_law(element, arg, call)
  law$arg <- arg
  law
}

new_law <- function(family, ...) {
  list(family = family, parameters = as.double(rbind(...)))
}

finite_law <- function(values, masses = rep(1, length(values))) {
  list(family = "finite", values = as.double(values), masses = as.double(masses))
}

named_law <- function(element) {
  p <- unclass(element)
  switch(class(element)[1],
    dist_normal = new_law("normal", p$mu, p$sigma),
    dist_lognormal = new_law("lognormal", p$mu, p$sigma),
    dist_student_t = if (isTRUE((p$ncp %||% 0) == 0)) new_law("student_t", p$df, p$mu, p$sigma),
    dist_cauchy = new_law("student_t", 1, p$location, p$scale),
    dist_uniform = new_law("uniform", p$l, p$u),
    dist_exponential = new_law("gamma", 1, p$rate),
    dist_gamma = new_law("gamma", p$shape, p$rate),
    dist_inverse_gamma = new_law("inverse_gamma", p$s, 1 / p$r),
    dist_beta = new_law("beta", p$shape1, p$shape2),
    dist_poisson = new_law("poisson", p$l),
    dist_binomial = new_law("binomial", p$n, p$p),
    dist_bernoulli = new_law("binomial", 1, p$p)
  )
}

compound_law <- function(element, arg, call) {
  p <- unclass(element)
  outcomes <- function(x) {
    what <- paste("The values of", name_argument(arg))
    check_that(x, length(x) > 0, "a distribution with some values", arg, call)
    check_finite(as_doubles(x, what, call), what, call)
  }
  mixture <- function(parts, weights) list(family = "mixture", parts = parts, weights = weights)
  switch(class(element)[1],
    dist_degenerate = ,
    dist_sample = finite_law(outcomes(p$x)),
    dist_categorical = finite_law(outcomes(p$x %||% seq_along(p$p)), p$p),
    dist_mixture = mixture(lapply(p$dist, as_law, arg, call), p$w),
    dist_inflated = {
      mixture(list(finite_law(outcomes(p$x)), as_law(p$dist, arg, call)), c(p$p, 1 - p$p))
    },
    dist_truncated = {
      part <- as_law(p$dist, arg, call)
      if (!is_foreign(part)) c(new_law("truncated", p$lower, p$upper), list(part = part))
    }
  )
}

is_foreign <- function(law) {
  law$family == "foreign" || any(vapply(law[["parts"]], is_foreign, logical(1)))
}

# Whether it rests on a table that leaves out the far tails.
is_tabulated <- function(law) {
  !is.null(law$source) ||
    any(vapply(c(law[["parts"]], law[names(law) == "part"]), is_tabulated, logical(1)))
}

law_log_density <- function(law, x) {
  own <- (law$source %||% law)$log_density
  if (is.null(own)) cpp_law_log_density(law, x) else own(x)
}

# Any other distribution is evaluated by its own methods, in batches.
foreign_law <- function(element, arg, call) {
  evaluate <- function(method, x, size = length(x), ...) {
    values <- withCallingHandlers(
      as.double(unlist(method(element, x, ...))),
      error = function(error) {
        refuse("{.arg {arg}}, {format(element)}, could not be evaluated.", call, parent = error)
      }
    )
    if (length(values) != size || anyNA(values)) {
      refuse("{.arg {arg}}, {format(element)}, gave missing values when evaluated.", call)
    }
    values
  }
  law <- list(
    family = "foreign",
    log_density = function(x) {
      whole <- vctrs::new_vctr(list(element), class = "distribution")
      as.double(unlist(suppressWarnings(stats::density(whole, x, log = TRUE))))
    },
    tail = function(x, lower) {
      p <- as.double(x > 0)
      if (any(is.finite(x))) p[is.finite(x)] <- evaluate(distributional::cdf, x[is.finite(x)])
      if (lower) p else 1 - p
    },
    quantile = function(p, lower) evaluate(stats::quantile, if (lower) p else 1 - p),
    moments = function() {
      centre <- as.double(mean(element))
      spread <- sqrt(as.double(distributional::variance(element)))
      if (is.finite(centre)) c(centre, if (is.na(spread)) Inf else spread) else c(NaN, NaN)
    },
    sample = function(n) evaluate(distributional::generate, n, size = n)
  )
  tabulate_integers(law, call) %||% law
}

# The masses of a law on the integers, or NULL for any other.
tabulate_integers <- function(law, call) {
  probes <- law$quantile(c(0.137, 0.523, 0.911), TRUE)
  if (any(probes != round(probes)) || any(law$tail(probes + 0.5, TRUE) != law$tail(probes, TRUE))) {
    return(NULL)
  }
  ends <- law$quantile(c(1e-15, 1 - 1e-15), TRUE)
  check_size(2 * diff(ends), call)
  values <- seq(ends[1], ends[2])
  masses <- exp(law$log_density(values))
  if (abs(sum(masses) - 1) < 1e-9) c(finite_law(values, masses), list(source = law))
}

# dim() draws from the distribution, which is slow and may need another package.
is_multivariate <- function(element) {
  if (is.null(element) || !is.null(named_law(element))) {
    return(FALSE)
  }
  switch(class(element)[1],
    dist_mvnorm = ,
    dist_dirichlet = TRUE,
    dist_truncated = ,
    dist_inflated = is_multivariate(unclass(element)$dist),
    dist_mixture = is_multivariate(unclass(element)$dist[[1]]),
    dim(element) > 1
  )
}

# as_side() of each element. A vector of one named family is translated as a whole.
as_sides <- function(distribution, arg, call) {
  elements <- unname(distribution_elements(distribution))
  alike <- length(elements) > 16 && length(unique(lapply(elements, attributes))) == 1
  columns <- if (alike && !is.null(elements[[1]]) && !is.null(named_law(elements[[1]]))) {
    fields <- stats::setNames(nm = names(elements[[1]]))
    lapply(fields, function(field) unlist(lapply(elements, .subset2, field)))
  }
  whole <- if (!is.null(columns)) named_law(structure(columns, class = class(elements[[1]])))
  if (is.null(whole) || !all(lengths(columns) %in% c(0, length(elements)))) {
    return(lapply(elements, as_side, arg, call))
  }
  sizes <- rep(length(whole$parameters) / length(elements), length(elements))
  lapply(vctrs::vec_chop(whole$parameters, sizes = sizes), function(parameters) {
    list(family = whole$family, parameters = parameters, arg = arg)
  })
}

# A law, or what separation-multivariate.R needs of a multivariate distribution.
as_side <- function(element, arg, call) {
  law <- named_law(element)
  if (!is.null(law)) {
    law$arg <- arg
    return(law)
  }
  if (!is_multivariate(element)) {
    return(as_law(element, arg, call))
  }
  p <- unclass(element)
  details <- switch(class(element)[1],
    dist_mvnorm = list(mean = as.double(p$mu), covariance = check_covariance(p, call)),
    dist_dirichlet = list(shapes = as.double(check_shapes(p$alpha, call = call))),
    refuse("A multivariate {.arg {arg}} must be normal or Dirichlet, not {format(element)}.", call)
  )
  c(list(family = "multivariate", dimension = length(details[[1]]), arg = arg), details)
}

# A matrix of `n` draws from a multivariate distribution.
draw_multivariate <- function(host, distribution, n) {
  element <- distribution_elements(distribution)[[1]]
  p <- unclass(element)
  rows <- switch(class(element)[1],
    dist_dirichlet = draw_dirichlet(host, n, check_shapes(p$alpha, call = host$call)),
    dist_mvnorm = cpp_multivariate_normal(new_key(), n, p$mu, check_covariance(p, host$call)),
    distributional::generate(distribution, n)[[1]]
  )
  matrix(rows, n, dimnames = list(NULL, dimnames(distribution)))
}

check_covariance <- function(normal, call) {
  sigma <- unname(as.matrix(normal$sigma))
  valid <- all(is.finite(c(normal$mu, sigma)), dim(sigma) == length(normal$mu)) &&
    isSymmetric(sigma) &&
    min(eigen(sigma, symmetric = TRUE, only.values = TRUE)$values) >= -1e-10 * max(abs(sigma))
  if (!valid) {
    refuse(
      "A multivariate normal must have a finite mean, and a covariance of the same dimension that is
       symmetric and positive semidefinite.",
      call
    )
  }
  sigma
}

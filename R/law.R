# The one file that knows the insides of distributional's objects. It translates them into the
# descriptions that src/bind_law.cpp reads. law-foreign.R builds those outside the named families.

is_distribution <- function(x) {
  inherits(x, "distribution")
}

distribution_elements <- function(x) {
  vctrs::vec_data(x)
}

# The `labels` and probabilities `p` of a categorical distribution over text, or NULL.
labelled_outcomes <- function(x) {
  element <- distribution_elements(x)[[1]]
  p <- unclass(element)
  if (inherits(element, "dist_categorical") && (is.character(p$x) || is.factor(p$x))) {
    list(labels = as.character(p$x), p = p$p)
  }
}

# `element` is univariate. `arg` and `call` are for errors.
as_law <- function(element, arg, call) {
  if (is.null(element)) {
    refuse("{.arg {arg}} must be a distribution, not a missing one.", call)
  }
  complain <- function(problem, parent = NULL) {
    refuse(paste0("{.arg {arg}}, {format(element)}, ", problem, "."), call, parent = parent)
  }
  law <- named_law(element) %||% compound_law(element, arg, call, complain) %||%
    foreign_law(element_methods(element, complain), complain, call)
  law$arg <- arg
  if (law$family %in% c("finite", "foreign")) law$label <- format(element)
  if (inherits(element, "dist_transformed")) law$rescaled <- rescaled_beta(element)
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
    dist_chisq = if (isTRUE(all(p$ncp == 0))) new_law("gamma", p$df / 2, 0 * p$df + 0.5),
    dist_gamma = new_law("gamma", p$shape, p$rate),
    dist_inverse_gamma = new_law("inverse_gamma", p$s, 1 / p$r),
    dist_beta = new_law("beta", p$shape1, p$shape2),
    dist_poisson = new_law("poisson", p$l),
    dist_binomial = new_law("binomial", p$n, p$p),
    dist_bernoulli = new_law("binomial", 1, p$p)
  )
}

compound_law <- function(element, arg, call, complain) {
  p <- unclass(element)
  outcomes <- function(x) {
    what <- paste("The values of", name_argument(arg))
    check_that(x, length(x) > 0, "a distribution with some values", arg, call)
    check_finite(as_doubles(x, what, call), what, call)
  }
  part <- function(element) as_law(element, arg, call)
  switch(class(element)[1],
    dist_degenerate = ,
    dist_sample = finite_law(outcomes(p$x)),
    dist_categorical = finite_law(outcomes(p$x %||% seq_along(p$p)), p$p),
    dist_mixture = mixture_law(lapply(p$dist, part), p$w),
    dist_inflated = mixture_law(list(finite_law(outcomes(p$x)), part(p$dist)), c(p$p, 1 - p$p)),
    dist_truncated = truncate_law(part(p$dist), p$lower, p$upper, complain),
    dist_transformed = in_core(transform_law(part(p$dist), p$transform, p$inverse, complain), call),
    dist_convolved = complain("must have a closed form, but is a sum that is only approximated")
  )
}

# The shapes and ends of a beta or a uniform law that arithmetic has stretched and moved, or NULL.
rescaled_beta <- function(element) {
  p <- unclass(element)
  beta <- as_rescaled_beta(named_law(p$dist))
  if (!is.null(beta) && is_affine(p$transform)) {
    ends <- as.double(p$transform(beta[3:4]))
    if (ends[1] < ends[2]) c(beta[1:2], ends) else c(beta[2:1], rev(ends))
  }
}

as_rescaled_beta <- function(law) {
  law[["rescaled"]] %||% switch(law$family %||% "none",
    beta = c(law$parameters, 0, 1),
    uniform = c(1, 1, law$parameters)
  )
}

# Whether distributional made this function from sums and products with numbers. No probing of its
# values could show that.
is_affine <- function(fn) {
  if (!identical(names(formals(fn)), "x")) {
    return(FALSE)
  }
  affine <- function(code) {
    if (!is.call(code)) {
      return(identical(code, quote(x)))
    }
    parts <- as.list(code)[-1]
    if (is.function(code[[1]])) {
      return(length(parts) == 1 && is_affine(code[[1]]) && affine(parts[[1]]))
    }
    fixed <- vapply(parts, is.numeric, logical(1))
    rlang::is_call(code, c("+", "-", "*", if (identical(fixed, c(FALSE, TRUE))) "/")) &&
      sum(!fixed) == 1 && affine(parts[[which(!fixed)]])
  }
  affine(body(fn))
}

mixture_law <- function(parts, weights) {
  list(family = "mixture", parts = parts, weights = weights)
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

# What foreign_law() needs. distributional ignores `lower.tail`, so R's own functions stand in where
# the family is R's.
element_methods <- function(element, complain) {
  p <- unclass(element)
  of_r <- function(name, ...) {
    method <- function(prefix) getExportedValue("stats", paste0(prefix, name))
    list(
      log_density = function(x) method("d")(x, ..., log = TRUE),
      tail = function(x, lower) method("p")(x, ..., lower.tail = lower),
      quantile = function(p, lower) method("q")(p, ..., lower.tail = lower),
      least_tails = c(1e-100, 1e-100)
    )
  }
  methods <- switch(class(element)[1],
    dist_logistic = of_r("logis", p$l, p$s),
    dist_weibull = of_r("weibull", p$shape, p$scale),
    dist_negbin = of_r("nbinom", p$n, p$p),
    dist_geometric = of_r("geom", p$p),
    dist_wrap = if (wraps_r(p)) do.call(of_r, c(p$dist, p[-(1:2)])),
    dist_f = if (is.null(p$ncp)) of_r("f", p$df1, p$df2)
  ) %||% list(
    log_density = function(x) {
      stats::density(vctrs::new_vctr(list(element), class = "distribution"), x, log = TRUE)
    },
    tail = function(x, lower) abs(as.double(distributional::cdf(element, x)) - !lower),
    quantile = function(p, lower) stats::quantile(element, if (lower) p else 1 - p),
    least_tails = c(1e-12, 1e-12)
  )
  if (!is.null(p$ncp)) {
    # R's non-central tails are good to about 1e-12, and its t density is a difference of them.
    methods$least_tails <- c(1e-8, 1e-8)
    if (inherits(element, "dist_student_t")) {
      methods$log_density <- function(x) complain("is non-central, so its density is not exact")
    }
  }
  c(methods, list(sample = function(n) distributional::generate(element, n)))
}

wraps_r <- function(p) {
  name <- paste0("q", p$dist)
  own <- get0(name, asNamespace("stats"), inherits = FALSE)
  !is.null(own) && identical(get0(name, p$env), own)
}

# dim() draws from the distribution, which is slow and may need another package.
is_multivariate <- function(element) {
  if (is.null(element) || !is.null(named_law(element))) {
    return(FALSE)
  }
  switch(class(element)[1],
    dist_mvnorm = ,
    dist_dirichlet = TRUE,
    dist_transformed = ,
    dist_convolved = FALSE,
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
    return(lapply(elements, as_side, arg, call, dimnames(distribution)))
  }
  parameters <- matrix(whole$parameters, ncol = length(elements))
  lapply(seq_along(elements), function(i) {
    list(family = whole$family, parameters = parameters[, i], arg = arg)
  })
}

# A law, or what separation-multivariate.R needs of a multivariate distribution.
as_side <- function(element, arg, call, given_names) {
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
  c(details, list(
    family = "multivariate", dimension = length(details[[1]]), arg = arg,
    labels = element_names(element, given_names, call)
  ))
}

# The names of the coordinates of a multivariate distribution, or NULL.
coordinate_names <- function(distribution, call) {
  element_names(distribution_elements(distribution)[[1]], dimnames(distribution), call)
}

element_names <- function(element, given, call) {
  p <- unclass(element)
  own <- names(p[["mu"]] %||% p[["alpha"]])
  spread <- colnames(p[["sigma"]])
  if (is_named(own) && is_named(spread) && !identical(own, spread)) {
    refuse("A multivariate normal must name its mean and its covariance alike.", call)
  }
  # distributional takes its names from the first covariance, whichever element this is.
  if (is_named(given) && !setequal(given, own %||% spread)) given else own %||% spread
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
  matrix(rows, n, dimnames = list(NULL, coordinate_names(distribution, host$call)))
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

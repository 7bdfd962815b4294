# The prior of a mixture's partition.

# It holds what the user gave, so that it can be saved and printed. A `discount` of 0 is left out.
new_partition_prior <- function(concentration, discount, components, call) {
  if (is_number(discount) && as_number(discount) == 0) discount <- NULL
  if (!is.null(components) && !is.null(discount)) {
    refuse("Give {.arg discount} or {.arg components}, not both: they are different priors.", call)
  }
  concentration_law(concentration, "concentration", call)
  prior <- list(concentration = concentration, discount = discount, components = components)
  prior <- lapply(Filter(Negate(is.null), prior), function(x) if (is_number(x)) as_number(x) else x)
  prior_laws(prior, call)
  prior
}

# `prior` with some fields changed. Moving to or from a finite mixture changes what the
# concentration means, so it goes back to its default.
change_prior <- function(prior, changes, call) {
  finite <- is.null(changes$discount) && !is.null(changes$components %||% prior$components)
  if (finite == is.null(prior$components)) {
    prior <- list(concentration = if (finite) 1 else dist_gamma(2, 2))
  }
  prior[names(changes)] <- changes
  new_partition_prior(prior$concentration, prior$discount, prior$components, call)
}

prior_family <- function(prior) {
  if (!is.null(prior$components)) {
    "Finite"
  } else if (is.null(prior$discount)) {
    "Dirichlet-process"
  } else {
    "Pitman-Yor"
  }
}

# As src/bind_mixture_prior.cpp reads it, for `n` rows.
prior_laws <- function(prior, call, n = 1) {
  laws <- list(concentration = concentration_law(prior$concentration, "concentration", call))
  if (is.null(prior$components)) {
    return(c(laws, list(discount = discount_law(prior$discount %||% 0, call))))
  }
  components <- components_law(prior$components, call)
  c(laws, list(components = components, log_masses = component_log_masses(components, n, call)))
}

# `valid` judges a single number.
number_or_law <- function(x, valid, rule, arg, call) {
  if (missing(x) || !(is_distribution(x) && length(x) == 1 && is_law(x))) {
    return(finite_law(check_number(x, valid, rule, arg, call)))
  }
  as_law(distribution_elements(x)[[1]], arg, call)
}

concentration_law <- function(x, arg, call) {
  rule <- "a number from 1e-100 to 1e12, or a distribution of positive numbers"
  law <- number_or_law(x, function(c) c >= 1e-100 && c <= 1e12, rule, arg, call)
  if (in_core(cpp_law_tails(law, 0), call) > 0) {
    refuse("{.arg {arg}} must be {rule}, but {format(x)} has mass at or below 0.", call)
  }
  law
}

discount_law <- function(x, call) {
  rule <- "a number from 0 to below 1, or a distribution of such numbers"
  law <- number_or_law(x, function(d) d >= 0 && d < 1, rule, "discount", call)
  ends <- in_core(cpp_law_quantiles(law, 0:1), call)
  if (ends[1] < 0 || ends[2] > 1 || (ends[2] == 1 && cpp_law_kind(law) != "continuous")) {
    refuse("{.arg discount} must be {rule}, but {format(x)} has mass outside them.", call)
  }
  law
}

most_components <- 1e5

components_rule <- "a whole number from 1 to 100,000, or a distribution of whole numbers up to that"

components_law <- function(x, call) {
  whole <- function(m) m >= 1 && m <= most_components && m == round(m)
  number_or_law(x, whole, components_rule, "components", call)
}

# Of 1, 2, ... components, given at least one. Data can pull the number far into the prior's tail.
component_log_masses <- function(law, n, call) {
  ends <- in_core(cpp_law_quantiles(law, c(1e-12, 0), lower = FALSE), call)
  usable <- cpp_law_kind(law) == "discrete" && ends[1] <= most_components && ends[2] >= 1
  last <- if (usable) min(ends[2], 2 * ends[1] + 100 + min(n, 1e4))
  logs <- if (usable) in_core(cpp_law_log_density(law, as.double(0:last)), call)
  if (!usable || abs(sum(exp(logs)) - 1) > 1e-6) {
    refuse("{.arg components} must be {components_rule}, but is {format_law(law)}.", call)
  }
  logs <- logs[2:max(which(logs > -Inf))]
  logs - max(logs) - log(sum(exp(logs - max(logs))))
}

# The `logs` of the prior probabilities of some stored draws' partitions. With `redraw`, also their
# `strengths` and `discounts` drawn afresh, at evenly spread quantiles.
integrate_prior <- function(host, laws, n, counts, sizes, redraw = FALSE) {
  uniforms <- double()
  if (redraw) {
    uniforms <- matrix(0, 2, length(counts))
    uniforms[, order(counts)] <- t(even_points(length(counts), 2))
  }
  in_core(cpp_integrate_prior(host, laws, n, counts, sizes, uniforms), host$call)
}

# Given its hyperparameters, every prior is a Pitman-Yor urn.
urns_of <- function(fit, draws) {
  column <- function(name) if (name %in% colnames(fit$summaries)) fit$summaries[draws, name]
  concentration <- column("concentration")
  if (is.null(fit$prior$components)) {
    list(strengths = concentration, discounts = column("discount") %||% double(length(draws)))
  } else {
    list(strengths = concentration * column("n_components"), discounts = -concentration)
  }
}

# The prior of a mixture's partition.

# It holds what the user gave, so that it can be saved and printed.
new_partition_prior <- function(concentration, call) {
  prior <- list(concentration = concentration)
  prior_laws(prior, call)
  lapply(prior, function(x) if (is_number(x)) as_number(x) else x)
}

# As src/bind_mixture.cpp reads it.
prior_laws <- function(prior, call) {
  list(concentration = concentration_law(prior$concentration, "concentration", call))
}

concentration_law <- function(x, arg, call) {
  rule <- "a number from 1e-100 to 1e12, or a distribution of positive numbers"
  if (missing(x) || !(is_distribution(x) && length(x) == 1 && is_law(x))) {
    return(finite_law(check_number(x, function(c) c >= 1e-100 && c <= 1e12, rule, arg, call)))
  }
  law <- as_law(distribution_elements(x)[[1]], arg, call)
  if (in_core(cpp_law_tails(law, 0), call) > 0) {
    refuse("{.arg {arg}} must be {rule}, but {format(x)} has mass at or below 0.", call)
  }
  law
}

# A function of the number of clusters: the log of its factor in the prior of a partition. For each
# number, `weights` also has the posterior weights of the concentration's `values`.
partition_factor <- function(law, n) {
  nodes <- cpp_concentration_nodes(law, n)
  terms <- function(k) nodes[, 2] + k * log(nodes[, 1])
  list(
    values = nodes[, 1],
    weights = function(k) tilt(rep(1, nrow(nodes)), terms(k)),
    log = function(k) {
      distinct <- unique(k)
      log_sum <- function(x) max(x) + log(sum(exp(x - max(x))))
      vapply(lapply(distinct, terms), log_sum, double(1))[match(k, distinct)]
    }
  )
}

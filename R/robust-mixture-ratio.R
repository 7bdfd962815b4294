# The ratio of two priors for a partition, as prior_ratio() gives it. Both are from prior_laws().

partition_ratio <- function(own, other, n, column, settings) {
  log_ratio <- function(counts, sizes) {
    logs <- lapply(list(own, other), function(laws) {
      integrate_prior(settings$host, laws, n, counts, sizes)$logs
    })
    logs[[2]] - logs[[1]]
  }
  escapes <- has_more_clusters(other, own, n)
  ratio <- if (is_fixed(own$discount) && identical(own$discount, other$discount)) {
    # The sizes cancel, so any will do.
    by_count <- function(k) {
      distinct <- unique(k)
      log_ratio(distinct, rep(1, sum(distinct)))[match(k, distinct)]
    }
    ratio_of("n_clusters", by_count, n, count_extremes(own, other, n, by_count), escapes)
  } else {
    by_sizes <- ratio_of(column, identity, NULL, c(-Inf, Inf), escapes)
    c(by_sizes, of_fit = function(fit) log_ratio(fit$summaries[, "n_clusters"], fit$clusters[1, ]))
  }
  if (is.null(own$components) || is.null(other$components) ||
        !identical(own$concentration, other$concentration)) {
    return(ratio)
  }
  c(components_ratio(own, other), list(without_components = ratio))
}

# `most` is the greatest value of a `variable` that is a count.
ratio_of <- function(variable, log_ratio, most, extremes, escapes) {
  terms <- function(values) {
    x <- values[, variable]
    valid <- if (is.null(most)) TRUE else x >= 1 & x <= most
    cbind(partition = replace(x * NA, valid, log_ratio(if (is.null(most)) x else round(x[valid]))))
  }
  list(
    terms = terms, extremes = extremes, exact = TRUE, escapes = escapes, variables = variable,
    discrete = TRUE
  )
}

is_fixed <- function(law) {
  identical(law$family, "finite") && length(law$values) == 1
}

has_more_clusters <- function(laws, than, n) {
  most <- function(laws) {
    if (is.null(laws$components)) n else min(n, cpp_law_quantiles(laws$components, 1))
  }
  most(laws) > most(than)
}

count_extremes <- function(own, other, n, log_ratio) {
  fixed <- c(is_fixed(own$concentration), is_fixed(other$concentration))
  if (all(fixed)) {
    return(range(log_ratio(c(1, n))))
  }
  if (fixed[2] && own$discount$values == 0) {
    # The log ratio is concave. Quadrature leaves out mass, which can only raise it.
    peak <- floor(bisect(0, n - 1, function(k) diff(log_ratio(pmax(1, floor(k) + 0:1))) >= 0))
    return(c(-Inf, max(log_ratio(pmin(n, pmax(1, peak + -1:2)))) + 1e-9))
  }
  hyperprior_extremes(own$concentration, other$concentration)
}

# Integrating cannot take a ratio beyond the range of the hyperpriors' own.
hyperprior_extremes <- function(own, other) {
  if (cpp_family_covers(own, other)) cpp_family_normalised_extremes(own, other) else c(-Inf, Inf)
}

# Where two priors differ only in the number of components, that number carries over too.
components_ratio <- function(own, other) {
  log_ratio <- function(m) {
    cpp_law_log_density(other$components, m) - cpp_law_log_density(own$components, m)
  }
  shared <- seq_len(min(length(own$log_masses), length(other$log_masses)))
  escapes <- has_more_clusters(other, own, Inf) ||
    any(own$log_masses[shared] == -Inf & other$log_masses[shared] > -Inf)
  ratio_of(
    "n_components", log_ratio, Inf, hyperprior_extremes(own$components, other$components), escapes
  )
}

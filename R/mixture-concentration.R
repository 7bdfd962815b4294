#' The prior number of clusters
#'
#' `dp_n_clusters()` gives its exact prior distribution, under any prior of [dp_mixture()]. A
#' hyperprior is integrated out by quadrature. `dp_concentration()` finds the concentration of a
#' Dirichlet process under which a given number is expected.
#'
#' @param n The number of observations, a whole number. With a `discount` or `components` it is at
#'   most 100,000, or 5000 if the discount, or the components' concentration, has a hyperprior.
#' @inheritParams dp_mixture
#' @param clusters A numeric vector of expected numbers of clusters, strictly between 1 and `n`.
#' @returns `dp_n_clusters()`: a data frame with `k`, from 1 to `n`, and its `probability`.
#'   Probabilities below `1e-280` (`1e-30` but for a Dirichlet process) may be given as 0.
#'   `dp_concentration()`: a numeric vector.
#' @examples
#' head(dp_n_clusters(82, concentration = 1), 10)
#' head(dp_n_clusters(82, components = dist_poisson(3)), 10)
#' dp_concentration(82, clusters = c(3, 5, 10))
#' @export
dp_n_clusters <- function(n, concentration = if (is.null(components)) dist_gamma(2, 2) else 1,
                          discount = 0, components = NULL) {
  call <- environment()
  n <- check_count(n)
  check_size(n)
  prior <- new_partition_prior(concentration, discount, components, call)
  # The work is the rows times the clusters, for each value that a cluster's size is discounted by.
  discounted_by <- if (is.null(prior$components)) prior$discount else prior$concentration
  most <- if (is.null(discounted_by)) Inf else if (is.numeric(discounted_by)) 1e5 else 5000
  check_that(n, n <= most, paste("at most", format_count(most), "under this prior"), "n", call)
  likely <- in_core(cpp_cluster_count_prior(new_host(1), prior_laws(prior, call, n), n))
  probability <- double(n)
  probability[seq_along(likely)] <- likely
  new_estimates(list(k = seq_len(n), probability = probability))
}

#' @rdname dp_n_clusters
#' @export
dp_concentration <- function(n, clusters) {
  n <- check_count(n, least = 2)
  wanted <- check_numbers(clusters, 1, n)
  if (any(wanted %in% c(1, n))) {
    refuse("{.arg clusters} must be strictly between 1 and {n}, not at either end.", environment())
  }
  # The two digammas cancel at a large concentration, so there their series are subtracted.
  further <- function(c) {
    if (c < 1000) {
      return(c * (digamma(c + n) - digamma(c + 1)))
    }
    series <- function(x) 1 / (2 * x) + 1 / (12 * x^2) - 1 / (120 * x^4)
    c * (log1p((n - 1) / (c + 1)) + (series(c + 1) - series(c + n)))
  }
  vapply(wanted, function(k) {
    gap <- function(t) 1 + further(exp(t)) - k
    exp(stats::uniroot(gap, c(-5, 3), extendInt = "upX", tol = 1e-13)$root)
  }, double(1))
}

#' The prior number of clusters
#'
#' `dp_n_clusters()` gives its exact prior distribution: observation \eqn{i + 1} opens a cluster
#' with probability \eqn{c / (c + i)}, independently of the others. A hyperprior is integrated out
#' by quadrature. `dp_concentration()` finds the concentration under which a given number is
#' expected.
#'
#' @param n The number of observations, a whole number.
#' @inheritParams dp_mixture
#' @param clusters A numeric vector of expected numbers of clusters, strictly between 1 and `n`.
#' @returns `dp_n_clusters()`: a data frame with `k`, from 1 to `n`, and its `probability`.
#'   Probabilities below `1e-280` may be given as 0. `dp_concentration()`: a numeric vector.
#' @examples
#' head(dp_n_clusters(82, concentration = 1), 10)
#' dp_concentration(82, clusters = c(3, 5, 10))
#' @export
dp_n_clusters <- function(n, concentration) {
  n <- check_count(n)
  check_size(n)
  law <- concentration_law(concentration, "concentration", environment())
  likely <- in_core(cpp_cluster_count_prior(new_host(1), law, n))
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

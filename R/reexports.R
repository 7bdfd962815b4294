#' @importFrom distributional dist_normal
#' @export
distributional::dist_normal

#' @importFrom distributional dist_lognormal
#' @export
distributional::dist_lognormal

#' @importFrom distributional dist_student_t
#' @export
distributional::dist_student_t

#' @importFrom distributional dist_cauchy
#' @export
distributional::dist_cauchy

#' @importFrom distributional dist_uniform
#' @export
distributional::dist_uniform

#' @importFrom distributional dist_exponential
#' @export
distributional::dist_exponential

#' @importFrom distributional dist_gamma
#' @export
distributional::dist_gamma

#' @importFrom distributional dist_inverse_gamma
#' @export
distributional::dist_inverse_gamma

#' @importFrom distributional dist_beta
#' @export
distributional::dist_beta

#' @importFrom distributional dist_poisson
#' @export
distributional::dist_poisson

#' @importFrom distributional dist_binomial
#' @export
distributional::dist_binomial

#' @importFrom distributional dist_dirichlet
#' @export
distributional::dist_dirichlet

#' @importFrom distributional dist_multivariate_normal
#' @export
distributional::dist_multivariate_normal

#' @importFrom distributional dist_categorical
#' @export
distributional::dist_categorical

#' @importFrom distributional dist_truncated
#' @export
distributional::dist_truncated

#' @importFrom distributional dist_mixture
#' @export
distributional::dist_mixture

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' @section Where to start:
#' `vignette("bnprobust")` introduces the package, and `vignette("recipes")` has short analyses to
#' copy. `browseVignettes("bnprobust")` lists the rest of the manual.
#'
#' @section Functions by task:
#' **Estimate a distribution**
#'
#' * State a prior and update it with data: [dp_prior()], [dp_posterior()].
#' * Estimate a summary: [dp_mean()], [dp_variance()], [dp_quantile()], [dp_cdf()].
#' * Estimate the shares of categories: [dp_proportions()].
#' * Estimate survival, or competing risks: [dp_survival()], [dp_incidence()].
#' * Draw any other statistic: [dp_draws()].
#' * Compare groups, or judge a diagnostic test: [dp_contrast()], [dp_roc()].
#' * Allow for weights, clusters or a survey design: [bnprobust-surveys].
#' * Understand the limits when there is no prior: [bnprobust-limits].
#'
#' **Fit a regression**
#'
#' * Model a mean, a hazard or a quantile: [dp_lm()], [dp_glm()], [dp_coxph()], [dp_rq()].
#' * Use any other model that takes weights: [dp_bootstrap()].
#' * Find an adjusted difference or ratio: [bnprobust-effects].
#' * Use a fit in emmeans, marginaleffects, modelsummary or car: [bnprobust-ecosystem].
#'
#' **Fit a mixture**
#'
#' * Estimate a density, with or without predictors: [dp_mixture()], [predict.dp_mixture()].
#' * Choose the components' distribution: [dp_kernel_normal()], [dp_kernel_poisson()],
#'   [dp_kernel_binomial()], [dp_kernel_categorical()].
#' * Choose a prior for the number of clusters: [dp_n_clusters()], [dp_concentration()].
#' * Find clusters: [dp_clusters()], [dp_similarity()].
#' * Impute missing values, or draw new rows: [dp_impute()], [simulate.dp_mixture()].
#' * Compare mixtures: [loo.dp_mixture()].
#' * Pool studies in a meta-analysis: [dp_meta()].
#'
#' **Check the prior**
#'
#' * See what changes under other priors: [prior_sensitivity()].
#' * Find how much prior overturns a claim: [dp_tipping()].
#' * See what holds under every nearby prior: [dr_range()], [dr_breakdown()].
#' * Measure the distance between two distributions: [dr_separation()], [tv_distance()].
#' * Bound that distance: [tv_bound()], [tv_certificate()].
#'
#' **Report the results**
#'
#' * Summarise and plot [a posterior][plot.dp()], [draws][summary.bnprobust_draws()],
#'   [a regression][summary.dp_glm()], [a mixture][summary.dp_mixture()] or
#'   [a sensitivity analysis][summary.prior_sensitivity()].
#' * Get a plain data frame: [tidy()], and for a regression [`glance()`][fitted.dp_glm] and
#'   [`augment()`][fitted.dp_glm].
#' * Start a whole report: `rmarkdown::draft("report.Rmd", "analysis", "bnprobust")`.
#'
#' **Write down or sample a distribution**
#'
#' * Continuous: [dist_normal()], [dist_lognormal()], [dist_student_t()], [dist_cauchy()],
#'   [dist_uniform()], [dist_exponential()], [dist_gamma()], [dist_inverse_gamma()], [dist_beta()].
#' * Discrete: [dist_poisson()], [dist_binomial()], [dist_categorical()].
#' * Multivariate: [dist_multivariate_normal()], [dist_dirichlet()].
#' * Made from others, or your own: [dist_truncated()], [dist_mixture()], [masses()],
#'   [log_density()].
#' * Draw from a Dirichlet process: [dp_sample_measure()], [dp_sample_bins()], [dp_sample_urn()].
#' * Use the Dirichlet distribution: [rdirichlet()], [ddirichlet()].
#'
#' @section Options:
#' * `mc.cores`: the default number of threads, 2 if it is not set. Results never depend on it.
#' * `bnprobust.max_bytes`: work that would need more memory is refused before it takes any. A
#'   mixture is judged by the clusters of its first draws. The default is `4e9`.
#'
#' The environment variable `BNPROBUST_SIMD`, read when the package loads, forces the vector
#' instructions to `baseline`, `avx2` or `avx512`. A seed gives the same draws on each, to rounding.
#'
#' @section Other machines:
#' With future.apply installed and a `future::plan()` set, the chains of [dp_mixture()] and the
#' draws of a slow statistic in [dp_draws()] run on the plan's workers, one thread each. The workers
#' need bnprobust installed. They get your options, sort order and time zone, so on the same
#' platform the results equal those of a sequential run.
#'
#' @section Errors:
#' Every error that the package raises has the class `bnprobust_error`.
#'
#' @useDynLib bnprobust, .registration = TRUE
#' @importFrom Rcpp sourceCpp
#' @importFrom stats coef confint fitted predict residuals vcov
#' @importFrom rlang %||% %|% .data caller_arg caller_env
"_PACKAGE"

.onLoad <- function(libname, pkgname) {
  in_core(cpp_choose_path())
  # marginaleffects takes only the classes that it has been told of.
  known <- getOption("marginaleffects_model_classes")
  options(marginaleffects_model_classes = union(known, "dp_glm"))
  setHook(packageEvent("marginaleffects", "onLoad"), register_weights_warning)
  if (isNamespaceLoaded("marginaleffects")) register_weights_warning()
}

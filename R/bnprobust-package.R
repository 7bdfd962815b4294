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
#' @keywords internal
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

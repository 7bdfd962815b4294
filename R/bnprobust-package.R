#' @section Options:
#' * `mc.cores`: the default number of threads, 2 if it is not set. Results never depend on it.
#' * `bnprobust.max_bytes`: a request whose result would be larger is refused before any memory is
#'   taken. The default is `4e9`.
#'
#' The environment variable `BNPROBUST_SIMD`, read when the package loads, forces the vector
#' instructions to `baseline`, `avx2` or `avx512`. A seed gives the same draws on each, to rounding.
#'
#' @section Other machines:
#' With future.apply installed and a `future::plan()` set, the chains of [dp_mixture()] and the
#' draws of a slow statistic in [dp_draws()] run on the plan's workers, one thread each. The workers
#' need bnprobust installed. On the same platform the results equal those of a sequential run.
#'
#' @section Errors:
#' Every error that the package raises has the class `bnprobust_error`.
#'
#' @keywords internal
#' @useDynLib bnprobust, .registration = TRUE
#' @importFrom Rcpp sourceCpp
#' @importFrom stats coef confint predict vcov
#' @importFrom rlang %||% %|% .data caller_arg caller_env
"_PACKAGE"

.onLoad <- function(libname, pkgname) {
  in_core(cpp_choose_path())
}

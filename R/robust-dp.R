# A `dp` or a `dp_glm` under other priors: exactly where that can be done, and otherwise by draws.

compare_processes <- function(object, alternative, breaks, request, settings) {
  call <- settings$call
  request <- read_request(request, call)
  if (inherits(object, "dp_glm")) {
    check_unused(list(breaks = breaks), "a regression", call)
    return(compare_regressions(object, alternative, request, settings))
  }
  for (process in processes_of(object)) {
    check_dp(process, arg = "x", call = call)
    check_lacks(special_times(process), "For other priors, `x`", call)
  }
  others <- process_alternatives(object, alternative, call)
  is_plain <- function(x) {
    !is_grouped(x) && !is_censored(x) && !has_design(x) && has_exact_estimates(x)
  }
  exact <- is.null(request$statistic) && !request$contrast &&
    all(vapply(c(list(object), others), is_plain, logical(1)))
  result <- if (exact) {
    do.call(check_dots_unused, c(request$extra, call = call), quote = TRUE)
    compare_exactly(object, others, breaks, settings)
  } else {
    check_unused(list(breaks = breaks), "a statistic, groups, a design or censored data", call)
    known_as(compare_statistics(c(list(object), others), request, settings), "object", "x")
  }
  c(result, list(priors = process_priors(c(list(original = object), others), call)))
}

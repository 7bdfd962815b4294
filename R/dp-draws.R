#' Posterior draws of any quantity
#'
#' Draws distributions from a Dirichlet process and evaluates a statistic on each. The weights are
#' made as they are needed, so memory does not grow with the draws times the observations.
#'
#' @section Compiled statistics:
#' | `statistic` | Argument | Value for a drawn distribution |
#' |---|---|---|
#' | `"mean"`, `"var"`, `"sd"` | | its moments, with no \eqn{n - 1} correction |
#' | `"median"`, `"quantile"` | `probs` | the least value where it reaches the probability |
#' | `"cdf"` | `q` | \eqn{Pr(X \le q)} |
#' | `"survival"` | `times` | \eqn{Pr(X > t)} |
#' | `"rmst"` | `tau` | the restricted mean, \eqn{E \min(X, \tau)} |
#' | `"cov"`, `"cor"` | | one value for each pair of columns |
#' | `"proportions"` | | the probability of each category |
#' | `"incidence"` | `times` | the probability of each competing cause by then |
#'
#' The functions `mean`, `var`, `sd`, `median` and `quantile` stand for their names. With several
#' columns the statistic is drawn for all of them jointly, or for those named in the argument
#' `columns`.
#'
#' A draw of a quantile of one column takes time in proportion to \eqn{\log n}, unless the base is a
#' function. Draws of moments take time in proportion to the distinct observations plus
#' \eqn{c \log(1 / tol)}, for the concentration \eqn{c}. They use single-precision weights, with
#' centred data and sums in double precision.
#'
#' The `"mean"` of one column is drawn by inverting its exact law wherever that costs less: from
#' about 4000 distinct values, or a concentration of about 150. Its time then does not grow with the
#' concentration. The distribution function of these draws is within `1e-8` of the exact one, but
#' for rounding, and a `tol` below that asks for weights. Weights also serve under a design, for a
#' base that is a function or has no mean, for a law too irregular to tabulate, and where priors are
#' compared. So draws from separate calls need not come from the same drawn distributions, even
#' after the same [set.seed()].
#'
#' @section Your own statistic:
#' Give a `function(x, w, ...)` that returns a numeric vector of the same length each time, with no
#' missing values. Its names become the variable names. The weights argument may also be called
#' `weights`, and sums to 1.
#'
#' `x` holds the *distinct* values among the observations and any atoms drawn from the base, sorted
#' if they are single numbers. So take every variable from `x`, not from the original data.
#'
#' At concentration 0 it is also evaluated without each distinct row, for its limits: see
#' [bnprobust-limits].
#'
#' The statistic may use random numbers, which [set.seed()] before the call fixes. Under a `future`
#' plan, draws that would take over a second in all go to its workers, with the same results.
#'
#' @inheritParams dp_sample_measure
#' @param statistic The name of a compiled statistic, or a function.
#' @param ... Arguments of the statistic.
#' @returns A [posterior::draws_matrix] with a column for each value of the statistic, and the
#'   [summary()][summary.bnprobust_draws] and other methods of this package.
#' @examples
#' post <- dp_posterior(rivers)
#' dp_draws(post, "quantile", probs = c(0.5, 0.9))
#'
#' slope <- function(x, w) coef(lm(mpg ~ wt, data = x, weights = w))
#' tidy(dp_draws(dp_posterior(mtcars), slope, draws = 200))
#' @export
dp_draws <- function(object, statistic, draws = 4000, ..., tol = 1e-8,
                     threads = getOption("mc.cores", 2L)) {
  call <- environment()
  if (!is_grouped(object)) check_dp(object)
  draw <- prepare_statistic(statistic, call)(...)
  draws <- check_count(draws)
  tol <- check_fraction(tol)
  host <- new_host(threads, "Drawing")
  result <- if (is_grouped(object)) {
    join_groups(draw_groups(host, object, draw, draws, tol), names(object$processes))
  } else {
    draw(host, object, draws, tol)
  }
  new_draws(result$values, result$allowances)
}

# A function of the statistic's arguments. It returns a function that draws from one process.
prepare_statistic <- function(statistic, call) {
  check_that(
    statistic, is.function(statistic) || rlang::is_string(statistic, names(compiled_statistics)),
    cli::format_inline("a function or one of {.or {.val {names(compiled_statistics)}}}"),
    "statistic", call
  )
  name <- if (is.function(statistic)) compiled_name(statistic) else statistic
  function(...) {
    if (!is.null(name)) {
      return(bind_compiled(name, list(...), call))
    }
    own_statistic(bind_statistic(statistic, call)(...), call)
  }
}

# `evaluate` takes atoms and their weights.
own_statistic <- function(evaluate, call) {
  force(evaluate)
  function(host, object, draws, tol) {
    check_uncensored(object, "A statistic of your own", call)
    check_lacks(special_times(object), "A statistic of your own", call)
    draw_by_design(object, draws = draws, function(object, draws) {
      values <- map_measures(host, object, draws, tol, evaluate)
      allowed <- has_no_prior(object) && is.null(object$design$fixed)
      list(
        values = `attr<-`(values, "units", NULL),
        allowances = if (allowed) statistic_allowances(host, object, evaluate, values)
      )
    })
  }
}

bind_compiled <- function(name, arguments, call) {
  known <- c(names(formals(compiled_statistics[[name]]))[-1], "columns")
  unknown <- !rlang::names2(arguments) %in% known | duplicated(rlang::names2(arguments))
  do.call(check_dots_unused, c(arguments[unknown], list(call = call)), quote = TRUE)
  columns <- arguments$columns
  arguments$columns <- NULL
  function(host, object, draws, tol) {
    if (name %in% c("var", "sd", "cov", "cor")) {
      check_uncensored(object, paste0("\"", name, "\""), call)
    }
    range <- switch(name, var = , sd = c(0, Inf), cor = c(-1, 1))
    result <- draw_by_design(object, draws = draws, range = range, function(object, draws) {
      job <- new_job(host, object, draws, tol, columns, numbers = name != "proportions")
      do.call(compiled_statistics[[name]], c(list(job), arguments), quote = TRUE)
    })
    if (anyNA(result$values) && !is_censored(object)) {
      at <- which(is.na(result$values), arr.ind = TRUE)[1, ]
      refuse("{.val {colnames(result$values)[at[2]]}} is undefined on draw {at[1]}.", call, at = at)
    }
    result
  }
}

compiled_name <- function(statistic) {
  known <- list(
    mean = mean, median = stats::median, quantile = stats::quantile, var = stats::var,
    sd = stats::sd, cov = stats::cov, cor = stats::cor,
    # Attaching posterior masks these two.
    var = posterior::var, sd = posterior::sd
  )
  found <- Position(function(candidate) identical(candidate, statistic), known)
  if (!is.na(found)) names(known)[found]
}

# A function of the statistic's other arguments, which returns a function of `x` and `w`.
bind_statistic <- function(statistic, call) {
  arguments <- names(formals(args(statistic) %||% function() NULL))
  if (!any(c("w", "weights") %in% arguments)) {
    refuse(c(
      "{.arg statistic} must have an argument named {.arg w} or {.arg weights}, but has
       {if (length(arguments) > 0) 'only' else 'none'} {.arg {arguments}}.",
      i = "Without one it would ignore the weights, and every draw would be the same."
    ), call)
  }
  function(...) {
    evaluate <- if (identical(statistic, stats::weighted.mean)) {
      # It takes no data frame, not even of one column.
      function(x, w) statistic(if (is.data.frame(x) && length(x) == 1) x[[1]] else x, w, ...)
    } else if ("w" %in% arguments) {
      function(x, w) statistic(x, w = w, ...)
    } else {
      function(x, w) statistic(x, weights = w, ...)
    }
    structure(evaluate, uses = list(statistic, ...))
  }
}

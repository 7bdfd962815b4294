#' Weights, clusters and surveys
#'
#' `dp_posterior(formula)` and every regression take the same description of how the rows were
#' sampled. In each draw a sampling unit, which is a row or a cluster of rows, gets one random
#' multiplier. A row's weight is that multiplier times its own `weights`.
#'
#' @section Surveys:
#' With `strata`, `fpc`, or a [survey::svydesign()] as `data`, the sample is a survey. In a stratum
#' of \eqn{m} units with the sampling fraction \eqn{f}, the multipliers are
#' \eqn{m \cdot Dirichlet(a, \dots, a)}, where \eqn{m a + 1 = (m - 1) / (1 - f)}. A total then has
#' exactly its design variance. Otherwise they are independent and exponential, as in the Bayesian
#' bootstrap.
#'
#' Clusters are taken within strata, so their labels may repeat from one stratum to the next. A
#' group, a `subset` or the complete cases keep the whole design: give all the rows as `data`. In a
#' regression a survey's weights are scaled to a mean of 1, the weight of a row from a prior's base.
#' Without `weights`, `fpc` gives them. In a census of every stratum, the limits are points.
#'
#' A stratum with one unit is refused, unless that unit is its whole population. So are designs
#' that are calibrated, post-stratified, two-phase, sampled in proportion to size without
#' replacement, given by replicate weights, or given population sizes at several stages.
#'
#' @section Estimates:
#' With no prior, [dp_mean()], [dp_cdf()], [dp_quantile()], [dp_variance()], [dp_survival()],
#' [dp_incidence()] and [dp_proportions()] estimate by the weights as given. For means and
#' probabilities without censoring, `std.error` is the posterior's to first order, which is the
#' design's linearised error. A survey's [dp_lm()], [dp_glm()] and [dp_coxph()] report their
#' coefficients and predictions in the same way.
#'
#' Draws, contrasts among them, have the posterior's own mean and standard deviation. With few
#' clusters that differs from the linearised error: by -10% to +20% on the 15 of `survey::apiclus1`.
#' The default limits allow for few and uneven units: see [bnprobust-limits].
#'
#' In `dp_posterior()` a prior's concentration stands beside Kish's effective size,
#' \eqn{(\sum w)^2 / \sum w^2}. [prior_sensitivity()] keeps the design. Such a posterior cannot be
#' updated, be a base, or go to [dp_tipping()] or [dp_sample_urn()].
#'
#' @section Groups or a regression:
#' A mean, or a difference of means, can come from `dp_posterior(y ~ group)` or from [dp_lm()]. They
#' estimate the same thing, but with few clusters or uneven weights their limits can differ twofold.
#'
#' * The limits of [dp_mean()] and of a contrast of groups allow for one more observation, at the
#'   most extreme value seen. It stands beside the effective size, which uneven weights make small.
#' * A regression's limits are Student's, from the CR2 error. They allow for leverage and for few
#'   clusters, but for no value that the sample missed.
#'
#' So the first are wider, and the second can fall short of their level when few clusters hold most
#' of the weight. Report the first for a mean or an unadjusted contrast, where the stated level must
#' hold. Report the regression when you adjust, or to compare with `svyglm()`. Choose before you see
#' either.
#'
#' @param strata The stratum of each row: a vector, looked up in `data`, or a one-sided formula. See
#'   [bnprobust-surveys].
#' @param fpc For each row, the number of units in its stratum's population, or the fraction of them
#'   that was sampled. Looked up in `data`. One number serves every row, but with several strata it
#'   must be a fraction.
#' @examplesIf requireNamespace("survey", quietly = TRUE)
#' data(api, package = "survey")
#' dp_mean(dp_posterior(api00 ~ awards, apistrat, weights = pw, strata = stype, fpc = fpc))
#' dp_lm(api00 ~ ell, apistrat, weights = pw, strata = stype, fpc = fpc)
#' @name bnprobust-surveys
NULL

sampling_arguments <- c("weights", "counts", "cluster", "strata", "fpc")

# From the code `given` for those arguments: the `columns` that a model frame gains, and any
# `survey`, which has the `sizes` and sampling `fractions` of the strata. They are found before rows
# are dropped, since a subgroup keeps the whole design.
read_sampling <- function(given, data, terms, env, by_trials, call) {
  numbers <- function(arg, code = given[[arg]]) {
    value <- from_argument(eval(code, data, environment(terms)), arg, call)
    if (inherits(value, "formula")) single_variable(value, data, arg, call) else value
  }
  cluster <- read_labels(given$cluster, data, env, "cluster", call)
  strata <- read_labels(given$strata, data, env, "strata", call)
  # model.frame() would refuse a formula, which is how survey's users give weights.
  weights <- numbers("weights")
  counts <- numbers("counts")
  fpc <- numbers("fpc")
  check_that(weights, NCOL(weights) <= 1, "a single column", "weights", call)
  columns <- Filter(Negate(is.null), list(weights = weights, counts = counts, cluster = cluster))
  if (is.null(strata) && is.null(fpc)) {
    return(list(columns = columns))
  }
  if (by_trials && is.null(cluster)) {
    refuse("In a survey without {.arg cluster}, {.arg counts} must be numbers, not text.", call)
  }
  rows <- if (is.data.frame(data)) nrow(data) else NROW(numbers("formula", terms[[2]]))
  if (NROW(fpc) == 1) fpc <- recycle_fpc(fpc, strata, rows, call)
  read <- Filter(Negate(is.null), mget(c("strata", "cluster", "fpc", "counts")))
  for (arg in names(which(vapply(read, NROW, integer(1)) != rows))) {
    refuse("{.arg {arg}} must have length {rows}, as the data do, not {NROW(read[[arg]])}.", call)
  }
  strata <- strata %||% structure(rep(1L, rows), labels = "all")
  columns$cluster <- if (!is.null(cluster)) nested_in(cluster, strata)
  columns$strata <- as.vector(strata)
  units <- if (is.null(cluster)) {
    read_counts(counts %||% rep(1, length(strata)), length(strata), call) %|% 0
  } else {
    as.double(!duplicated(columns$cluster) & !is.na(columns$cluster))
  }
  sizes <- sums_by(units, strata, length(attr(strata, "labels")))
  survey <- new_survey(strata, sizes, fpc, call)
  if (is.null(weights) && !is.null(fpc)) columns$weights <- 1 / survey$fractions[strata]
  list(columns = columns, survey = survey)
}

from_argument <- function(expr, arg, call) {
  from_user(expr, paste(name_argument(arg), "could not be read."), call)
}

single_variable <- function(formula, data, arg, call) {
  frame <- from_argument(stats::model.frame(formula, data, na.action = stats::na.pass), arg, call)
  check_that(formula, length(frame) == 1, "a vector, or a formula of one variable", arg, call)
  frame[[1]]
}

# The `weights` of a model frame, or NULL.
frame_weights <- function(frame, call) {
  if (is.null(frame[["(weights)"]])) {
    return(NULL)
  }
  weights <- as_doubles(frame[["(weights)"]], "`weights`", call)
  check_range(weights, 0, largest_value, "finite and not negative", "`weights`", call)
  if (is.null(attr(frame, "survey")) || !any(weights > 0)) weights else weights / mean(weights)
}

# The cluster or stratum of each row as a number, or NULL. `code` gives a vector or a one-sided
# formula.
read_labels <- function(code, data, env, arg, call) {
  # Without a tilde, `a + b` or `a / b` would be arithmetic on two sets of identifiers.
  is_terms <- rlang::is_call(code, c("+", "*", "/", ":"), n = 2) &&
    all(vapply(as.list(code), is.name, logical(1)))
  is_terms <- is_terms || (rlang::is_call(code, "/") && length(all.vars(code[[3]])) > 0)
  value <- from_argument(eval(if (is_terms) base::call("~", code) else code, data, env), arg, call)
  if (is.null(value)) {
    return(NULL)
  }
  check_that(value, !rlang::is_string(value), "a vector, or a formula such as `~id`", arg, call)
  columns <- if (inherits(value, "formula")) {
    check_that(value, length(value) == 2, "a vector or a one-sided formula", arg, call)
    frame <- from_argument(stats::model.frame(value, data, na.action = stats::na.pass), arg, call)
    check_one_way(attr(frame, "terms"), arg, call)
    term_columns(frame)
  } else {
    if (is.data.frame(value) && length(value) == 1) value else list(value)
  }
  numbers <- number_rows(columns, arg, call)
  if (arg == "cluster") as.vector(numbers) else numbers
}

# Equal rows get equal numbers. For strata, the attribute `labels` names them.
number_rows <- function(columns, arg, call) {
  columns <- stats::setNames(lapply(columns, safe_column), seq_along(columns))
  categories <- as_categories(columns, name_argument(arg), call)
  numbers <- replace(as.vector(vctrs::vec_group_id(categories)), incomplete_rows(categories), NA)
  if (arg == "strata") {
    first <- match(seq_len(max(0, numbers, na.rm = TRUE)), numbers)
    attr(numbers, "labels") <- group_labels(lapply(columns, `[`, first))
  }
  numbers
}

# `a / b` is two terms. Elsewhere it means nesting, where the outer unit is the one that matters.
check_one_way <- function(terms, arg, call) {
  ways <- length(attr(terms, "term.labels"))
  if (ways != 1) {
    refuse(c(
      "{.arg {arg}} must give one way of {if (arg == 'cluster') 'clustering' else 'stratifying'},
       not {ways}.",
      i = "If {.code b} is nested in {.code a}, as in {.code ~a/b} or the stages {.code ~a + b} of a
           survey, write {.code ~a} for the outer unit.",
      i = "For the combinations of two variables, write {.code ~a:b}."
    ), call)
  }
}

#' How much prior it takes to overturn a claim
#'
#' Starts from the data alone, adds a Dirichlet-process prior of growing concentration, and finds
#' the least at which the claim's probability crosses `prob`. That is a number of observations.
#' The prior that `object` has is set aside, except in a group that a list of bases leaves out.
#'
#' With a `base`, it says how much borrowing from that guess, or from those earlier data, a claim
#' survives or needs. The concentration rises in steps of a factor of 2, or of 4 where there are
#' draws, up to 100 times the number of observations, and the first crossing is refined. A verdict
#' that changes and changes back within one step is missed. Under a named base, the steps stop at
#' 1024 for anything but a mean, a probability or a quantile of one column.
#'
#' @section The worst base:
#' Without a `base`, it takes the one on `support` that changes the verdict soonest. In a contrast
#' each of the two groups has a prior of that concentration, with its own worst base. Below
#' `guaranteed`, *no* Dirichlet-process priors on the support change the verdict.
#' `vignette("methods")` has the proof.
#'
#' | Claim | `concentration` | `guaranteed` |
#' |---|---|---|
#' | one-sided, on a mean, probability, quantile or superiority | under the worst base | the same |
#' | censored (restricted) means; contrasts of censored quantiles | from a search | a lower bound |
#' | two-sided, on any of those | from a search | a lower bound |
#' | any other statistic, or a ratio of values that may be negative | from a search | `NA` |
#'
#' A search tries bases of one point. Its result can be reached, but another base may need less.
#'
#' @section Monte Carlo error:
#' For one group without censoring, the results for a mean, a probability or a quantile are `exact`.
#' Others come from draws. The probability is then within Monte Carlo error of `prob` from `mc.low`
#' to `mc.high`, and `guaranteed` is such a lower limit too. Each limit is one-sided, at about
#' `mc_level`.
#'
#' Every probability here is the posterior's own. The default limits of [bnprobust-limits] allow
#' for one observation, so they may not support a claim that tips at 1 or less.
#'
#' @param object A result of [dp_posterior()]. For the methods, a result of `dp_tipping()`.
#' @param statistic As for [dp_draws()], or with `contrast` as for [dp_contrast()].
#' @inheritParams dr_breakdown
#' @inheritParams dp_sample_measure
#' @param base As for [dp_prior()]; with groups, also a list named by the groups that get one; or
#'   `NULL` for the worst, which needs data of one column.
#' @param support For the worst base: two numbers that enclose the data, and may be infinite. The
#'   default is the range of all the data, or 0 to 1 if they have no other values.
#' @param contrast `TRUE` to compare groups, as [dp_contrast()] does.
#' @param ... Named arguments of the statistic or the contrast, such as `tau` or `reference`. For
#'   the methods it must be empty.
#' @returns A data frame with a row for each `variable`:
#' * the claim's `probability` from the data alone, and whether it `holds`;
#' * the `concentration` at which that verdict changes, with `mc.low` and `mc.high`. It is `Inf` if
#'   the verdict stands up to `tried`, the greatest concentration that was tried;
#' * `guaranteed`, and whether the `base` was `"named"`, the `"worst"`, or from a `"search"`;
#' * `exact`, which is `TRUE` if there were no draws.
#'
#' `print()` puts it in words, `summary()` and `tidy()` give the plain table, and `plot()` shows the
#' probability against the concentration.
#' @examples
#' dp_tipping(dp_posterior(rivers), "median", above = 350)
#'
#' teeth <- dp_posterior(len ~ supp, ToothGrowth)
#' plot(dp_tipping(teeth, "mean", below = 0, contrast = TRUE))
#' dp_tipping(teeth, "mean", below = 0, contrast = TRUE, base = dist_normal(19, 8))
#' @export
dp_tipping <- function(object, statistic = "mean", above = NULL, below = NULL, prob = 0.95,
                       base = NULL, support = NULL, contrast = FALSE, ..., draws = 4000,
                       mc_level = 0.95, threads = getOption("mc.cores", 2L)) {
  call <- environment()
  check_that(object, inherits(object, "dp"), "a result of `dp_posterior()`", "object", call)
  for (process in processes_of(object)) {
    check_dp(process, allow_empty = TRUE, arg = "object")
    check_lacks(
      special_feature(process) %||% if (is.factor(process$atoms)) "categories", "`object`", call,
      "{.fn prior_sensitivity} compares named priors. For one category, give a logical response."
    )
    if (observed_count(process) == 0) refuse("{.arg object} must have data, but has none.", call)
  }
  request <- list(statistic = statistic, contrast = check_flag(contrast), extra = list(...))
  settings <- list(
    host = new_host(threads, "Searching"), call = call, request = read_request(request, call),
    claim = read_claim(above, below, object, call), prob = check_fraction(prob),
    draws = check_count(draws, least = 100), mc_level = check_fraction(mc_level)
  )
  if (!any(is.finite(settings$claim$ends))) {
    refuse("{.arg above} or {.arg below} must state a claim, with a finite number.", call)
  }
  if (is.null(base)) {
    settings$support <- read_support(support, object, call)
  } else {
    check_unused(list(support = support), "a named `base`", call)
    settings$bases <- read_bases(base, object, call)
  }
  models <- in_core(tipping_models(object, settings))
  # With common random numbers, a few draws are enough to rank the places of a search.
  delayedAssign("rough", tipping_models(object, replace(settings, "draws", rough_draws)))
  found <- in_core(lapply(stats::setNames(seq_along(models), names(models)), function(j) {
    find_tipping(models[[j]], rough[[j]], settings)
  }))
  stack <- function(field) stack_tables(lapply(found, `[[`, field), "variable")
  vctrs::new_data_frame(
    stack("row"), class = "dp_tipping", curves = stack("curve"), claim = settings$claim$text,
    prob = settings$prob, mc_level = settings$mc_level, support = settings$support,
    bases = describe_bases(settings$bases, object), contrast = settings$request$contrast
  )
}

rough_draws <- 400L

read_support <- function(support, object, call) {
  processes <- processes_of(object)
  if (!has_numeric_column(object)) {
    refuse("{.arg base} must be given, since the data are not one column of numbers.", call)
  }
  seen <- observed_values(processes)
  ends <- cpp_range(seen)
  if (is.null(support)) {
    if (is_binary(seen)) {
      return(c(0, 1))
    }
    if (ends[1] == ends[2]) refuse("{.arg support} must be given, as all the data are equal.", call)
    return(ends)
  }
  check_that(support, length(support) == 2, "two numbers", "support", call)
  support <- check_numbers(support, units = data_units(processes[[1]]), call = call)
  if (support[1] > ends[1] || support[2] < ends[2]) {
    refuse(
      "{.arg support} must enclose the data, {ends[1]} to {ends[2]}, but is {support[1]} to
       {support[2]}.",
      call
    )
  }
  support
}

observed_values <- function(processes) {
  parts <- c(processes, lapply(processes, `[[`, "censored"))
  unlist(lapply(parts, tally_values), use.names = FALSE)
}

# One for each process. It is NULL for a group that keeps its prior.
read_bases <- function(base, object, call) {
  processes <- processes_of(object)
  if (is_grouped(base)) base <- base$processes
  if (rlang::is_bare_list(base)) {
    check_group_names(base, object, "base", call)
    rule <- paste("one base, or a list named by some of the groups", list_some(names(processes), 8))
    check_that(base, names_groups(base, object), trimws(rule), "base", call)
    base <- Map(own_group, base, names(base))
    for (one in base) check_base(one, call)
    bases <- unname(base)[match(names(processes), names(base))]
  } else {
    check_base(base, call)
    bases <- rep(list(base), length(processes))
  }
  Map(check_base_suits, bases, processes, "base", list(call))
  bases
}

describe_bases <- function(bases, object) {
  given <- !vapply(bases, is.null, logical(1))
  labels <- vapply(bases[given], describe_base, character(1))
  if (!is_grouped(object) || length(labels) == 0) {
    return(labels)
  }
  if (all(given) && all(vapply(bases, identical, logical(1), bases[[1]]))) {
    return(paste(labels[1], "in each group"))
  }
  list_some(paste(labels, "in group", names(object$processes)[given]))
}

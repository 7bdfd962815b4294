#' Compare groups
#'
#' Draws of each group's statistic against a reference group's, or of every pair. Within a draw,
#' each group has one distribution, whatever it is compared with.
#'
#' The statistic `"superiority"` is \eqn{Pr(Y > X) + Pr(Y = X) / 2}, with \eqn{X} from the
#' reference. It takes time in proportion to the distinct values, and needs data without censoring.
#' At concentration 0 its posterior mean is the scaled Wilcoxon statistic. It is the area under
#' [dp_roc()]. An ordered factor is compared by the order of its levels.
#'
#' For groups with no prior, the limits allow for one more observation, which the two groups share:
#' see [bnprobust-limits]. They hold for each pair, and not for all pairs at once. With
#' weights or clusters they can be much wider than a regression's: [bnprobust-surveys] says why, and
#' which to report.
#'
#' @param object The result of `dp_posterior(y ~ group, data)`. Or a regression, whose adjusted
#'   effects are in [bnprobust-effects].
#' @param statistic As for [dp_draws()], or `"superiority"`. For categories the default is
#'   `"proportions"`.
#' @param type `"difference"`, `"ratio"`, or for a probability `"odds_ratio"`. `"superiority"` here
#'   means that statistic. Means and quantiles of dates have only a difference, which is in days,
#'   or for date-times in seconds.
#' @param reference The name of a group, `NULL` for the first, or `"all"` for each group against
#'   every earlier one. With several grouping variables, their values joined by `:`.
#' @inheritParams dp_draws
#' @returns Draws, as from [dp_draws()], with names such as `mean[b - a]`. They print with the
#'   probability that the contrast is positive: see [summary.bnprobust_draws()].
#' @examples
#' post <- dp_posterior(weight ~ group, PlantGrowth)
#' dp_contrast(post, reference = "all")
#' dr_breakdown(dp_contrast(post, "superiority"), above = 0.5)
#'
#' dp_contrast(dp_posterior(case ~ I(spontaneous > 0), infert), type = "odds_ratio")
#' @export
dp_contrast <- function(object, statistic = "mean", type = "difference", reference = NULL,
                        draws = 4000, ..., tol = 1e-8, threads = getOption("mc.cores", 2L)) {
  call <- environment()
  if (!missing(object) && inherits(object, "dp_glm")) {
    check_unused(list(tol = if (!missing(tol)) tol), "a regression", call)
    effects <- contrast_regression(
      host = new_host(threads, "Drawing"), fit = object, name = if (!missing(statistic)) statistic,
      type = type, reference = reference, draws = if (!missing(draws)) draws, ...
    )
    units <- if (!inherits(object$frame[[1]], "Surv")) {
      contrast_units(units_of(object$frame[[1]]), "mean", type, call)
    }
    return(with_neutral(effects, contrast_types[[type]]$neutral, units))
  }
  check_that(
    object, is_grouped(object) && length(object$processes) > 1,
    "a posterior of two or more groups, from `dp_posterior(y ~ group, data)`", "object", call
  )
  check_choice(type, c(names(contrast_types), "superiority"))
  pairs <- contrast_pairs(names(object$processes), reference, call)
  draws <- check_count(draws)
  tol <- check_fraction(tol)
  check_size(as.double(draws) * (length(pairs$other) + 1))
  host <- new_host(threads, "Drawing")
  if (identical(statistic, "superiority") || type == "superiority") {
    check_dots_unused(...)
    alone <- missing(statistic) || identical(statistic, "superiority")
    if (!alone || !type %in% c("difference", "superiority")) {
      refuse("Superiority must not be combined with another {.arg statistic} or {.arg type}.", call)
    }
    result <- draw_superiority(host, object, pairs, draws, tol)
    return(with_neutral(new_draws(result$values, result$allowances), 0.5))
  }
  if (missing(statistic)) statistic <- usual_statistic(object)
  draw <- prepare_statistic(statistic, call)(...)
  units <- contrast_units(data_units(object$processes[[1]]), statistic, type, call)
  each <- draw_groups(host, object, draw, draws, tol)
  with_neutral(contrast_draws(each, pairs, type, call), contrast_types[[type]]$neutral, units)
}

# The units of a contrast of data that have `units`, or NULL. The calendar's zero is arbitrary.
contrast_units <- function(units, statistic, type, call) {
  name <- if (is.function(statistic)) compiled_name(statistic) else statistic
  located <- isTRUE(name %in% c("mean", "median", "quantile", "rmst"))
  if (located && is_calendar(units)) {
    rule <- paste("\"difference\" for", describe_units(units))
    check_that(type, type == "difference", rule, "type", call)
  }
  if (type == "difference" && !is.null(units) && (located || identical(name, "sd"))) {
    switch(units, Date = "days", POSIXct = , secs = "seconds", mins = "minutes", units)
  }
}

# A bound can pass the end of a probability, where the draw itself does not.
odds_of <- function(p) {
  p <- pmin(pmax(p, 0), 1)
  p / (1 - p)
}

contrast_types <- list(
  difference = list(compare = `-`, label = "%s - %s", neutral = 0),
  ratio = list(compare = `/`, label = "%s / %s", neutral = 1, divides = TRUE),
  odds_ratio = list(
    compare = function(a, b) odds_of(a) / odds_of(b), label = "odds %s / %s", divides = TRUE,
    neutral = 1, range = c(0, Inf)
  )
)

# The positions in `labels` of each `other` group and its `base`. A group named "all" is that group.
contrast_pairs <- function(labels, reference, call) {
  base <- if (is.atomic(reference) && length(reference) == 1) {
    match(as.character(reference), labels)
  } else {
    if (is.null(reference)) 1L
  }
  if (identical(reference, "all") && is.na(base)) {
    later <- rev(seq_len(length(labels) - 1))
    bases <- seq_along(later)
    return(list(other = sequence(later, bases + 1L), base = rep(bases, later)))
  }
  rule <- paste("one of the groups", list_some(labels, 8))
  check_that(reference, isTRUE(base > 0), rule, "reference", call)
  list(other = seq_along(labels)[-base], base = rep(base, length(labels) - 1))
}

# `each` has the `values` and `allowances` of every group, and is named by them.
contrast_draws <- function(each, pairs, type, call) {
  how <- contrast_types[[type]]
  check_size(5 * length(each[[1]]$values) * length(pairs$other), call)
  if (type == "odds_ratio") {
    rule <- "a probability, for an odds ratio"
    for (one in each) {
      # A sum of weights can pass 1 by rounding.
      check_range(one$values[!is.na(one$values)], -1e-9, 1 + 1e-9, rule, "`statistic`", call)
    }
  }
  for (group in names(each)[unique(pairs$base)]) {
    against <- each[[match(group, names(each))]]$values
    if (isTRUE(how$divides) && any(against == 0, na.rm = TRUE)) {
      refuse(
        "For a ratio the {.arg reference}, {.val {group}}, must not be 0, but is on draw {draw}.",
        call, draw = row(against)[which(against == 0)[1]]
      )
    }
  }
  labels <- sprintf(how$label, names(each)[pairs$other], names(each)[pairs$base])
  sides <- lapply(pairs, function(groups) join_groups(each[groups], labels))
  allowances <- lapply(seq_len(ncol(sides$other$values)), function(j) {
    operands <- lapply(unname(sides[c("other", "base")]), function(side) {
      list(values = side$values[, j], allowance = side$allowances[[j]])
    })
    allowance <- joint_allowance(how$compare, operands, folds = isTRUE(how$divides))
    if (moves_draws(allowance)) allowance$range <- how$range
    allowance
  })
  new_draws(how$compare(sides$other$values, sides$base$values), allowances)
}

#' Compare groups
#'
#' Draws of each group's statistic against a reference group's. Within a draw, every group meets the
#' same draw of the reference.
#'
#' The statistic `"superiority"` is \eqn{Pr(Y > X) + Pr(Y = X) / 2}, with \eqn{X} from the
#' reference. It takes time in proportion to the distinct values, and needs data without censoring.
#' At concentration 0 its posterior mean is the scaled Wilcoxon statistic.
#'
#' For groups with no prior, the limits allow for one more observation, which the two groups share:
#' see [bnprobust-limits].
#'
#' @param object The result of `dp_posterior(y ~ group, data)`.
#' @param statistic As for [dp_draws()], or `"superiority"`.
#' @param type `"difference"` or `"ratio"`. `"superiority"` here means that statistic.
#' @param reference The name of a group, or `NULL` for the first. With several grouping variables,
#'   their values joined by `:`.
#' @inheritParams dp_draws
#' @returns Draws, as from [dp_draws()], with names such as `mean[b - a]`.
#' @examples
#' post <- dp_posterior(weight ~ group, PlantGrowth)
#' dp_contrast(post)
#' dr_breakdown(dp_contrast(post, "superiority"), above = 0.5)
#' @export
dp_contrast <- function(object, statistic = "mean", type = "difference", reference = NULL,
                        draws = 4000, ..., tol = 1e-8, threads = getOption("mc.cores", 2L)) {
  call <- environment()
  check_that(
    object, is_grouped(object) && length(object$processes) > 1,
    "a posterior of two or more groups, from `dp_posterior(y ~ group, data)`", "object", call
  )
  check_choice(type, c("difference", "ratio", "superiority"))
  labels <- names(object$processes)
  base <- if (is.atomic(reference) && length(reference) == 1) {
    match(as.character(reference), labels)
  } else {
    if (is.null(reference)) 1
  }
  check_that(
    reference, isTRUE(base > 0), paste("one of the groups", list_some(labels, 8)), "reference", call
  )
  draws <- check_count(draws)
  tol <- check_fraction(tol)
  check_size(as.double(draws) * length(labels))
  host <- new_host(threads, "Drawing")
  if (identical(statistic, "superiority") || type == "superiority") {
    check_dots_unused(...)
    if (type == "ratio" || !(missing(statistic) || identical(statistic, "superiority"))) {
      refuse("Superiority must not be combined with another {.arg statistic} or {.arg type}.", call)
    }
    return(draw_superiority(host, object, base, draws, tol))
  }
  each <- draw_groups(host, object, prepare_statistic(statistic, call)(...), draws, tol)
  against <- each[[base]]$values
  if (type == "ratio" && any(against == 0, na.rm = TRUE)) {
    refuse(
      "For a ratio the reference must not be 0, but is on draw {draw}.",
      call, draw = row(against)[which(against == 0)[1]]
    )
  }
  others <- join_groups(
    each[-base], paste(labels[-base], if (type == "ratio") "/" else "-", labels[base])
  )
  compare <- if (type == "ratio") `/` else `-`
  operand <- function(result, j) {
    list(values = result$values[, j], allowance = result$allowances[[j]])
  }
  references <- lapply(seq_len(ncol(against)), operand, result = each[[base]])
  allowances <- lapply(seq_len(ncol(others$values)), function(j) {
    operands <- list(operand(others, j), references[[(j - 1) %% ncol(against) + 1]])
    joint_allowance(compare, operands, folds = type == "ratio")
  })
  # The reference's columns are recycled over the other groups.
  new_draws(compare(others$values, c(against)), allowances)
}

draw_superiority <- function(host, object, base, draws, tol) {
  groups <- map_groups(object, function(process) {
    check_uncensored(process, "Superiority", host$call)
    job <- new_job(host, process, draws, tol)
    if (job$width > 1) {
      refuse("Superiority must have 1 column of data, not {job$width}.", host$call)
    }
    check_size(48 * expected_sticks(process, tol), host$call)
    values <- if (is.null(process$atoms)) double() else as.vector(job$values)
    list(
      concentration = process$concentration, values = values, scheme = process$counts,
      counts = process$counts, base = job_base(job)
    )
  }, host$call)
  values <- in_core(
    cpp_draw_superiority(host, key_of(object), c(groups[base], groups[-base]), tol, draws),
    host$call
  )
  colnames(values) <- paste0("superiority[", names(groups)[-base], " > ", names(groups)[base], "]")
  sizes <- vapply(groups, function(one) if (has_no_prior(one)) sum(one$counts) else Inf, double(1))
  new_draws(values, lapply(pmin(sizes[-base], sizes[base]), function(size) {
    if (size < Inf) new_allowance("observation", places = c(0, 1), sizes = c(size, size))
  }))
}

#' Meta-analysis whose effects need not be normal
#'
#' Random effects from a Dirichlet process: each estimate is normal about its study's effect, with a
#' known standard error, and the effects come from an unknown distribution. Studies may share an
#' effect, fall into groups, or stand apart.
#'
#' The model is \eqn{y_i \sim N(\theta_i, s_i^2)}, \eqn{\theta_i \sim P},
#' \eqn{P \sim DP(c, N(mean, sd^2))}. A large concentration gives normal random effects, and a tiny
#' one a common effect. The default hyperprior for it has a mean of 20, so the effects stay near
#' normal until the data say otherwise.
#'
#' Left out, `mean` has a vague normal prior, and `sd` a half normal one whose scale is twice the
#' estimates' standard deviation, or twice a typical standard error if that is more.
#'
#' The *mean effect* is the mean of \eqn{P}, and a *new study's* effect is one draw from it. The
#' mean of the part of \eqn{P} that no study has is drawn as a normal, with its right mean and
#' variance.
#'
#' A study is `apart` where its effect is further from the median study's than three of the effects'
#' robust deviations ([stats::mad()]), and than two typical standard errors.
#'
#' @param estimate,std.error Numbers for each study, which are looked up in `data` first. For the
#'   result of `metafor::escalc()`, give that alone, or `yi` and `sqrt(vi)`. Rows that lack either
#'   are dropped.
#' @param data A data frame, or `NULL`.
#' @param subset An index of the studies to use, also looked up in `data`.
#' @param mean,sd Numbers that fix the normal base, or `NULL` to learn them.
#' @param labels Text that names each study, also looked up in `data`. The default is escalc's
#'   labels, or the row names.
#' @param ... For `dp_meta()`, the settings of [dp_mixture()] for the chains and the partition's
#'   prior. Otherwise it must be empty.
#' @inheritParams dp_mixture
#' @returns A `dp_meta`, which is a `dp_mixture`, so [dp_clusters()], [dp_similarity()],
#'   [loo.dp_mixture()] and [prior_sensitivity()] work on it. Its draws gain `mean_effect`,
#'   `new_effect` and `effect_sd`, the standard deviation of \eqn{P}.
#'
#'   * `summary()`: those three, as a `term` with the estimate columns.
#'   * `tidy()`: a row for each `study`, with what was `observed`, the estimate columns of its
#'     shrunken effect, and the probability that it is `apart`.
#'   * `predict()`: a new study's effect.
#'   * `plot()`: a forest plot, as a ggplot.
#' @examples
#' schools <- data.frame(
#'   effect = c(28, 8, -3, 7, -1, 1, 18, 12), error = c(15, 10, 16, 11, 9, 11, 10, 18)
#' )
#' fit <- dp_meta(effect, error, schools)
#' fit
#' tidy(fit)
#' plot(fit)
#' @export
dp_meta <- function(estimate, std.error, data = NULL, mean = NULL, sd = NULL, ..., labels = NULL,
                    concentration = if (is.null(components)) dist_gamma(2, 0.1) else 1,
                    components = NULL, subset = NULL) {
  call <- environment()
  studies <- read_studies(
    rlang::enquo(estimate), rlang::enquo(std.error), rlang::enquo(labels), rlang::enquo(subset),
    data, call
  )
  check_unused(
    list(...)[intersect(names(list(...)), c("kernel", "support", "resolution", "na.rm"))],
    "a meta-analysis", call
  )
  kernel <- new_kernel(
    "effect", std.error = studies$std.error, sd = check_optional_positive(sd),
    mean = if (!is.null(mean)) check_number(mean, is.finite, "a number")
  )
  fit <- dp_mixture.default(
    studies["estimate"], kernel, concentration = concentration, components = components, ...
  )
  fit$data$dropped <- attr(studies, "dropped")
  fit$summaries <- cbind(fit$summaries, population_draws(fit, stored_draws(fit)))
  structure(fit, class = c("dp_meta", class(fit)))
}

read_studies <- function(estimate, std.error, labels, subset, data, call) {
  check_that(data, is.null(data) || is.list(data), "a data frame", "data", call)
  evaluate <- function(code, arg) {
    if (rlang::quo_is_missing(code)) refuse("{.arg {arg}} must be numbers, not missing.", call)
    from_user(rlang::eval_tidy(code, data), paste(name_argument(arg), "could not be read."), call)
  }
  only_data <- rlang::quo_is_missing(estimate) && !is.null(data)
  y <- if (only_data) data else evaluate(estimate, "estimate")
  if (is.list(y) && length(y) > 1 && rlang::quo_is_missing(std.error)) {
    data <- y
    check_that(
      data, all(escalc_names(data) %in% names(data)), "a result of `escalc()`, with `yi` and `vi`",
      "data", call
    )
    y <- data[[escalc_names(data)[1]]]
    errors <- sqrt(as_doubles(data[[escalc_names(data)[2]]], "`vi`", call))
  } else {
    errors <- evaluate(std.error, "std.error")
    code <- rlang::quo_get_expr(std.error)
    if (rlang::is_call(code, "$")) code <- code[[3]]
    if (rlang::is_symbol(code, escalc_names(data)[2])) {
      refuse(
        "{.arg std.error} must not be a variance: give {.code sqrt({as.character(code)})}.", call
      )
    }
  }
  if (is.data.frame(y) && length(y) == 1) y <- y[[1]]
  names <- evaluate(labels, "labels") %||% attr(y, "slab") %||% names(y) %||%
    row_names_of(data) %||% seq_len(NROW(y))
  y <- as_doubles(y, "`estimate`", call)
  if (is.data.frame(errors) && length(errors) == 1) errors <- errors[[1]]
  errors <- check_length(as_doubles(errors, "`std.error`", call), length(y), "std.error", call)
  check_that(names, length(names) == length(y), paste(length(y), "labels"), "labels", call)
  chosen <- evaluate(subset, "subset") %||% seq_along(y)
  if (is.logical(chosen)) chosen <- chosen %in% TRUE
  chosen <- seq_along(y) %in% check_index(chosen, length(y), NULL, call, "subset", "studies")
  kept <- chosen & !is.na(y + errors)
  if (sum(kept) < 2) {
    refuse("{.arg estimate} must have at least 2 studies with their errors, not {sum(kept)}.", call)
  }
  structure(
    data.frame(
      estimate = check_finite(y[kept], "`estimate`", call),
      std.error = check_range(errors[kept], 1e-150, 1e150, "positive", "`std.error`", call),
      row.names = make.unique(as.character(names[kept]) %|% "NA")
    ),
    dropped = sum(chosen & !kept)
  )
}

escalc_names <- function(data) {
  c(attr(data, "yi.names")[1] %||% "yi", attr(data, "vi.names")[1] %||% "vi")
}

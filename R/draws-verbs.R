# Methods for posterior's verbs and R's, which keep the weights and allowances of draws.R.

# As posterior would hold them, with the weights in a column.
as_ordinary_draws <- function(x) {
  if (!is_own_draws(x)) {
    return(x)
  }
  values <- cbind(1 * draw_values(x), .log_weight = log_weights_of(x))
  dimnames(values) <- list(draw = rownames(x), variable = colnames(values))
  class <- setdiff(class(x), c("bnprobust_independent", "bnprobust_draws"))
  structure(values, nchains = attr(x, "nchains"), class = class)
}

#' @exportS3Method stats::weights
weights.bnprobust_draws <- function(object, log = FALSE, normalize = TRUE, ...) {
  logs <- log_weights_of(object)
  if (!is.null(logs) && check_flag(normalize)) logs <- normalise_logs(logs)
  if (check_flag(log) || is.null(logs)) logs else exp(logs)
}

normalise_logs <- function(logs) {
  logs <- logs - max(logs)
  logs - log(sum(exp(logs)))
}

#' @exportS3Method posterior::weight_draws
weight_draws.bnprobust_draws <- function(x, weights, ...) {
  weighted <- posterior::weight_draws(as_ordinary_draws(x), weights, ...)
  rebuild_draws(x, draw_values(x), allowances_of(x), log_weights_of(weighted))
}

#' @exportS3Method posterior::resample_draws
resample_draws.bnprobust_draws <- function(x, weights = NULL, ...) {
  weights <- weights %||% stats::weights(x)
  x <- rebuild_draws(x, draw_values(x), allowances_of(x), log_weights = NULL)
  index <- posterior::draws_matrix(row = seq_len(nrow(x)))
  rows <- as.vector(posterior::resample_draws(index, weights = weights, ...))
  posterior::repair_draws(x[rows, ], order = FALSE)
}

#' @exportS3Method posterior::mutate_variables
mutate_variables.bnprobust_draws <- function(.x, ...) {
  changes <- rlang::enquos(..., .named = TRUE)
  columns <- lapply(stats::setNames(nm = colnames(draw_values(.x))), function(name) .x[, name])
  for (i in seq_along(changes)) {
    value <- rlang::eval_tidy(changes[[i]], columns)
    if (!is.null(value) && !is_own_draws(value)) {
      numbers <- cbind(value = vctrs::vec_recycle(as.double(value), nrow(.x)))
      untraced <- !is.null(rules_of(allowances_of(.x)))
      value <- rebuild_draws(.x, numbers, if (untraced) list(untraced_allowance()))
    }
    columns[[names(changes)[i]]] <- value
  }
  join_variables(columns, names(columns), environment())
}

#' @exportS3Method posterior::bind_draws
bind_draws.bnprobust_draws <- function(x, ..., along = "variable") {
  parts <- Filter(Negate(is.null), list(x, ...))
  by_variable <- identical(along, "variable")
  plain <- lapply(parts, function(part) {
    if (by_variable && is_own_draws(part)) {
      part <- rebuild_draws(part, draw_values(part), NULL, log_weights = NULL)
    }
    as_ordinary_draws(part)
  })
  bound <- do.call(posterior::bind_draws, c(plain, list(along = along)))
  if (by_variable) {
    parts <- lapply(parts, posterior::as_draws_matrix)
    return(join_variables(parts, colnames(draw_values(bound)), environment()))
  }
  class(bound) <- c("bnprobust_draws", class(bound))
  rebuild_draws(bound, draw_values(bound), stack_allowances(parts))
}

#' @export
cbind.bnprobust_draws <- function(...) {
  parts <- list(...)
  if (!all(vapply(parts, is_own_draws, logical(1)))) {
    return(do.call(cbind, lapply(parts, function(x) unclass(as_ordinary_draws(x)))))
  }
  labels <- unlist(Map(function(part, label) {
    own <- colnames(draw_values(part))
    if (length(own) == 1 && nzchar(label)) label else own
  }, parts, rlang::names2(parts)), use.names = FALSE)
  join_variables(parts, make.unique(labels), environment())
}

#' @export
rbind.bnprobust_draws <- function(...) {
  parts <- list(...)
  same <- length(unique(lapply(parts, colnames))) == 1
  if (same && all(vapply(parts, is_own_draws, logical(1)))) {
    return(do.call(posterior::bind_draws, c(unname(parts), along = "draw")))
  }
  do.call(rbind, lapply(parts, function(x) unclass(as_ordinary_draws(x))))
}

join_variables <- function(parts, labels, call) {
  values <- lapply(parts, draw_values)
  allowances <- Map(function(x, n) allowances_of(x) %||% vector("list", ncol(n)), parts, values)
  first <- independent_only_with(parts[[1]], parts)
  rebuild_draws(
    first, `colnames<-`(1 * do.call(cbind, unname(values)), labels), do.call(c, unname(allowances)),
    shared_log_weights(parts, call)
  )
}

# For the rows of one set of draws after those of another.
stack_allowances <- function(parts) {
  allowances <- lapply(parts, allowances_of)
  if (all(lengths(allowances) == 0)) {
    return(NULL)
  }
  values <- lapply(parts, function(part) draw_values(posterior::as_draws_matrix(part)))
  lapply(seq_len(ncol(values[[1]])), function(j) {
    each <- lapply(allowances, `[[`, j)
    if (!all(vapply(each, moves_draws, logical(1)))) {
      return(if (!is.null(rules_of(each))) untraced_allowance() else each[[1]])
    }
    drawn <- Map(function(x, allowance) as_drawn(x[, j], allowance), values, each)
    # Different fits, as of imputed copies, share no lineage: the first's would speak for them all.
    if (length(unique(lapply(each, `[[`, "lineage"))) > 1) drawn[[1]]$lineage <- NULL
    stack <- function(side) unlist(lapply(drawn, `[[`, side))
    utils::modifyList(drawn[[1]], list(low = stack("low"), high = stack("high")))
  })
}

# Another format keeps the allowances in an attribute. They hold while its values stay as they are.
converted <- function(x, convert, ...) {
  kept <- if (!is.null(allowances_of(x))) attributes(with_allowances(x, allowances_of(x)))
  `attr<-`(convert(as_ordinary_draws(x), ...), "allowed", kept[allowance_attributes])
}

#' @exportS3Method posterior::as_draws_array
as_draws_array.bnprobust_draws <- function(x, ...) {
  converted(x, posterior::as_draws_array, ...)
}

#' @exportS3Method posterior::as_draws_df
as_draws_df.bnprobust_draws <- function(x, ...) {
  converted(x, posterior::as_draws_df, ...)
}

#' @exportS3Method posterior::as_draws_rvars
as_draws_rvars.bnprobust_draws <- function(x, ...) {
  converted(x, posterior::as_draws_rvars, ...)
}

#' @export
as.data.frame.bnprobust_draws <- function(x, ...) {
  converted(x, as.data.frame, ...)
}

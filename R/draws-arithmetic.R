# Arithmetic on draws. It leaves the weights alone, and carries each allowance along.

#' @export
Ops.bnprobust_draws <- function(e1, e2) {
  operands <- if (missing(e2)) list(e1) else list(e1, e2)
  map_draws(get(.Generic, baseenv()), operands, .Generic %in% c("/", "^"), environment())
}

#' @export
Math.bnprobust_draws <- function(x, ...) {
  fn <- get(.Generic, baseenv())
  if (startsWith(.Generic, "cum")) {
    return(fn(as.vector(draw_values(x))))
  }
  # A bound can pass the end of the function's domain, where the draw itself does not.
  least <- switch(.Generic, log = , log2 = , log10 = , sqrt = 0, log1p = -1, -Inf)
  map_draws(
    function(values) fn(values, ...), list(x), .Generic == "abs", environment(),
    function(values) fn(pmax(values, least), ...)
  )
}

#' @export
mean.bnprobust_draws <- function(x, ...) {
  weights <- stats::weights(x)
  values <- draw_values(x)
  if (is.null(weights)) {
    return(mean(values, ...))
  }
  stats::weighted.mean(values, weights[row(values)], ...)
}

map_draws <- function(fn, operands, folds, call, on_bounds = fn) {
  are_draws <- vapply(operands, function(x) inherits(x, "draws_matrix") && is.matrix(x), logical(1))
  plain <- lapply(operands, function(x) if (inherits(x, "draws_matrix")) draw_values(x) else x)
  values <- do.call(fn, plain)
  own <- Filter(is_own_draws, operands)[[1]]
  log_weights <- shared_log_weights(operands[are_draws], call)
  allowances <- lapply(operands, allowances_of)
  if (any(lengths(allowances) > 0)) {
    columns <- lapply(plain, function(x) array(x, dim(values)))
    allowances <- lapply(seq_len(ncol(values)), function(j) {
      joint_allowance(on_bounds, folds = folds, Map(function(x, allowances) {
        list(values = as.double(x[, j]), allowance = allowances[[j]])
      }, columns, allowances))
    })
  }
  if (!all(vapply(operands[are_draws], inherits, logical(1), "bnprobust_independent"))) {
    class(own) <- setdiff(class(own), "bnprobust_independent")
  }
  # With nothing to carry, a comparison is a plain logical matrix.
  if (is.logical(values) && is.null(log_weights) && all(lengths(allowances) == 0) &&
        is.null(attr(own, "origin"))) {
    return(`dimnames<-`(values, list(draw = rownames(own), variable = colnames(values))))
  }
  rebuild_draws(own, values, allowances, log_weights)
}

shared_log_weights <- function(draws, call) {
  weights <- unique(Filter(Negate(is.null), lapply(draws, log_weights_of)))
  if (length(weights) > 1) {
    refuse("Draws that are combined must have the same weights.", call)
  }
  if (length(weights) == 1) weights[[1]]
}

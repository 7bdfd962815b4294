# Arithmetic on draws. It leaves the weights alone, and carries each allowance along.

utils::globalVariables(".Generic")

#' @export
Ops.bnprobust_draws <- function(e1, e2) {
  operands <- if (missing(e2)) list(e1) else list(e1, e2)
  fn <- get(.Generic, baseenv())
  if (length(operands) < 2 || !is_own_draws(e1) || !is_own_draws(e2)) {
    return(map_draws(fn, operands, .Generic %in% c("/", "^"), environment()))
  }
  labels <- lapply(operands, function(x) colnames(draw_values(x)))
  # A comparison has no slope by which to follow two variables that move together.
  compares <- .Generic %in% c("<", "<=", ">", ">=")
  result <- if (compares && is.finite(sum(draw_values(e1), draw_values(e2)))) {
    fn(e1 - e2, 0)
  } else {
    map_draws(fn, operands, .Generic == "/", environment())
  }
  if (!identical(labels[[1]], labels[[2]])) {
    colnames(result) <- paste(labels[[1]], .Generic, labels[[2]])
  }
  result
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
        as_operand(as.double(x[, j]), allowances[[j]])
      }, columns, allowances))
    })
  }
  own <- independent_only_with(own, operands[are_draws])
  # With nothing to carry, a comparison is a plain logical matrix.
  if (is.logical(values) && is.null(log_weights) && all(lengths(allowances) == 0) &&
        is.null(attr(own, "origin"))) {
    return(`dimnames<-`(values, list(draw = rownames(own), variable = colnames(values))))
  }
  rebuild_draws(own, values, allowances, log_weights)
}

# A variable with no other source is its own, so that it moves with whatever is made from it.
as_operand <- function(values, allowance) {
  if (moves_draws(allowance) && is.null(allowance$lineage)) {
    allowance$lineage <- new_lineage(list(key = rlang::hash(values)), stats::median(values), 1)
  }
  list(values = values, allowance = allowance)
}

# `x`, which stays marked as independent only if all the `others` are.
independent_only_with <- function(x, others) {
  if (!all(vapply(others, inherits, logical(1), "bnprobust_independent"))) {
    class(x) <- setdiff(class(x), "bnprobust_independent")
  }
  x
}

shared_log_weights <- function(draws, call) {
  weights <- unique(Filter(Negate(is.null), lapply(draws, log_weights_of)))
  if (length(weights) > 1) {
    refuse("Draws that are combined must have the same weights.", call)
  }
  if (length(weights) == 1) weights[[1]]
}

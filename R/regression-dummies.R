# Whitening would fill in the zeros of a factor's dummies. With those columns first it does not,
# since they share no row. See Dummies in src/core/regression/deviance_block.h.

# Below this many, plain columns are as fast.
fewest_dummies <- 12

# For the term with the most such columns, or NULL: the `order` of the kept columns that puts its
# `count` first, their `root`, the `design` of the rest, and the dummy `of_row`.
set_dummies_apart <- function(host, x, assign, anchor) {
  terms <- split(seq_along(anchor$kept), assign[anchor$kept])
  for (apart in terms[order(-lengths(terms))]) {
    found <- if (length(apart) >= fewest_dummies) own_dummies(x, anchor$kept[apart])
    if (!is.null(found)) {
      return(whiten_beside_dummies(host, x, anchor, apart, found))
    }
  }
}

# Each row's one column that is not 0, with its value, or NULL if some row has two.
own_dummies <- function(x, columns) {
  dummy <- rep(1L, nrow(x))
  values <- double(nrow(x))
  for (k in seq_along(columns)) {
    column <- x[seq.int((columns[k] - 1) * nrow(x) + 1, length.out = nrow(x))]
    rows <- which(column != 0)
    if (any(values[rows] != 0)) {
      return(NULL)
    }
    dummy[rows] <- k
    values[rows] <- column[rows]
  }
  list(dummy = dummy, values = values)
}

whiten_beside_dummies <- function(host, x, anchor, apart, found) {
  size <- length(anchor$kept)
  order <- c(apart, seq_len(size)[-apart])
  reduced <- in_core(
    cpp_reduce_design(host, anchor$root[, order], double(size), rep(1, size)), host$call
  )
  if (length(reduced$kept) < size) {
    return(NULL)
  }
  root <- reduced$triangle[seq_len(size), seq_len(size)]
  rest <- seq_len(size)[-seq_along(apart)]
  dummy <- found$dummy
  values <- found$values / diag(root)[dummy]
  left <- x[, anchor$kept[order[rest]], drop = FALSE] - values * root[dummy, rest, drop = FALSE]
  design <- solve_rows(
    host, root[rest, rest, drop = FALSE], left, TRUE, height = padded(length(rest) + 1)
  )
  design[length(rest) + 1, ] <- values
  list(order = order, count = length(apart), root = root, design = design, of_row = dummy - 1L)
}

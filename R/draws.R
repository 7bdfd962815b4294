# The class of this package's draws: a draws_matrix whose attributes follow its rows and columns.
#   allowances   one for each column, or NULL: see limits-allowance.R
#   log_weights  the weights. posterior, and draws saved by version 0.2, keep them in a column,
#                which every function of a matrix would take for a variable
#   origin       where rows have been repeated, the draw that each came from

weight_column <- ".log_weight"

new_draws <- function(values, allowances = NULL, independent = TRUE) {
  labels <- colnames(values)
  # posterior keeps names such as `.draw` for itself.
  reserved <- labels %in% c(".chain", ".iteration", ".draw", weight_column)
  colnames(values) <- make.unique(ifelse(reserved, paste0(labels, "_"), labels))
  draws <- posterior::as_draws_matrix(values)
  class(draws) <- c(if (independent) "bnprobust_independent", "bnprobust_draws", class(draws))
  with_allowances(draws, allowances)
}

is_own_draws <- function(x) {
  inherits(x, "bnprobust_draws") && is.matrix(x)
}

# The numbers alone, without any column of weights.
draw_values <- function(x) {
  attributes(x) <- list(dim = dim(x), dimnames = list(NULL, colnames(x)))
  if (weight_column %in% colnames(x)) x[, colnames(x) != weight_column, drop = FALSE] else x
}

# Functions such as plogis() change the values and keep the attributes. A few of each column's
# values, kept beside its allowance, show that.
marks_of <- function(x) {
  unname(.subset(x, spaced_rows(x, 32), which(colnames(x) != weight_column), drop = FALSE))
}

spaced_rows <- function(x, most) {
  unique(round(seq(1, nrow(x), length.out = min(nrow(x), most))))
}

allowance_attributes <- c("allowances", "marks", "sources")

# A source can be large, so it is stored once, and each allowance keeps only its key.
with_allowances <- function(x, allowances) {
  sources <- list()
  for (j in seq_along(allowances)) {
    source <- allowances[[j]]$lineage$source
    if (length(source) > 1) {
      sources[[source$key]] <- source
      allowances[[j]]$lineage$source <- source["key"]
    }
  }
  some <- any(lengths(allowances) > 0)
  attr(x, "reach") <- NULL
  attr(x, "allowances") <- if (some) unname(allowances)
  attr(x, "marks") <- if (some) marks_of(x)
  attr(x, "sources") <- if (length(sources) > 0) sources
  x
}

# One for each column of draw_values(), or NULL.
allowances_of <- function(x) {
  if (!is_own_draws(x)) {
    return(NULL)
  }
  allowances <- attr(x, "allowances")
  if (is.null(allowances)) {
    return(allowances_from_reach(x))
  }
  marks <- marks_of(x)
  if (!identical(dim(marks), dim(attr(x, "marks")))) {
    return(rep(list(untraced_allowance()), ncol(marks)))
  }
  same <- marks == attr(x, "marks") | (is.na(marks) & is.na(attr(x, "marks")))
  for (j in seq_along(if (!is.null(attr(x, "sources"))) allowances)) {
    source <- attr(x, "sources")[[allowances[[j]]$lineage$source$key %||% "none"]]
    if (!is.null(source)) allowances[[j]]$lineage$source <- source
  }
  for (j in which(colSums(same, na.rm = TRUE) < nrow(same))) {
    allowances[j] <- list(if (!is.null(allowances[[j]]$rule)) untraced_allowance())
  }
  allowances
}

# The rules for limits that any of the `allowances` ask for, or NULL.
rules_of <- function(allowances) {
  unlist(lapply(allowances, `[[`, "rule"))
}

untraced_allowance <- function() {
  new_allowance("posterior", lost = "a function changed the draws in a way that cannot be followed")
}

# Draws saved by version 0.2 allowed only for what lay beyond the data, in the attribute `reach`.
allowances_from_reach <- function(x) {
  reach <- attr(x, "reach")
  if (is.null(reach)) {
    return(NULL)
  }
  values <- draw_values(x)
  lapply(seq_len(ncol(values)), function(j) {
    row <- reach[match(colnames(values)[j], reach$label), ]
    open <- c(row$open_below, row$open_above)
    unseen <- c(row$unseen_below, row$unseen_above)
    if (anyNA(open) || !row$bootstrap) {
      return(if (!anyNA(open)) new_allowance(NULL, beyond = max(open, unseen > 0)))
    }
    drawn <- values[, j]
    shares <- rank_shares(drawn)
    moved <- function(side) {
      drawn + cpp_add_observation(0 * shares, c(-1, 1)[side], 1 / unseen[side])
    }
    new_allowance(
      "posterior", low = replace(moved(1), shares < open[1], -Inf),
      high = replace(moved(2), shares > 1 - open[2], Inf)
    )
  })
}

# Of any draws_matrix, or NULL.
log_weights_of <- function(x) {
  (if (is_own_draws(x)) attr(x, "log_weights")) %||%
    if (weight_column %in% colnames(x)) unname(.subset(x, TRUE, weight_column))
}

# Draws like `x`, with other `values` for its variables.
rebuild_draws <- function(x, values, allowances, log_weights = log_weights_of(x)) {
  force(log_weights)
  dimnames(values) <- list(draw = rownames(x), variable = colnames(values))
  attributes(values)[c("nchains", "origin", "log_weights", "class")] <- list(
    attr(x, "nchains"), attr(x, "origin"), log_weights, class(x)
  )
  with_allowances(values, allowances)
}

#' @export
`[.bnprobust_draws` <- function(x, i, j, ..., drop = FALSE) {
  kept <- NextMethod()
  if (!is_own_draws(kept)) {
    return(kept)
  }
  positions <- function(names, size, index) stats::setNames(seq_len(size), names)[index]
  columns <- if (missing(j)) seq_len(ncol(x)) else positions(colnames(x), ncol(x), as.vector(j))
  columns <- columns[colnames(x)[columns] != weight_column]
  allowances <- allowances_of(x)[match(columns, which(colnames(x) != weight_column))]
  rows <- if (missing(i)) TRUE else unname(positions(rownames(x), nrow(x), as.vector(i)))
  origin <- attr(x, "origin")[rows]
  if (!missing(i)) {
    # Rows that may have been chosen by their values are not the posterior that a lineage describes.
    impartial <- length(unique(diff(rows))) < 2 || identical(sort(rows), seq_len(nrow(x)))
    allowances <- lapply(seq_along(allowances), function(k) {
      allowance <- as_drawn(as.double(.subset(x, TRUE, columns[k])), allowances[[k]])
      if (!impartial) allowance$lineage <- NULL
      if (moves_draws(allowance)) {
        allowance[c("low", "high")] <- lapply(allowance[c("low", "high")], `[`, rows)
      }
      allowance
    })
    if (anyDuplicated(rows)) {
      origin <- origin %||% rows
      class(kept) <- setdiff(class(kept), "bnprobust_independent")
    }
  }
  attributes(kept)[c("origin", "log_weights")] <- list(origin, log_weights_of(x)[rows])
  with_allowances(kept, allowances)
}

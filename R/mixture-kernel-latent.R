# A response of two levels, or of ordered ones, as an interval of a normal variable (DeYoreo and
# Kottas 2015). Each cluster is then a probit regression. As a category it would be independent of
# the predictors there, and its probabilities would be flattened.

# The `column` as it is, unless it is such a response beside a numeric predictor.
as_latent <- function(column, x, predictors) {
  values <- if (!column$continuous) column$values %||% column$masses
  ordered <- length(values) == 2 || (is.ordered(values) && length(values) > 2)
  if (!ordered || all(vapply(predictors, is_discrete, logical(1)))) {
    return(column)
  }
  counts <- tabulate(level_codes(values, x, NULL), length(values)) + 0.5
  new_column(
    c("latent", "categorical"), continuous = TRUE, values = values, shape = 1,
    cuts = c(-Inf, stats::qnorm(cumsum(counts)[-length(counts)] / sum(counts)), Inf)
  )
}

# The cuts are on the core's scale, so the normal block's centre and unit play no part.
#' @export
column_cells.dp_column_latent <- function(column, x, context) {
  code <- level_codes(column$values, x, context)
  shares <- stats::pnorm(column$cuts)
  list(
    value = rep(NA_real_, length(code)), level = code - 1L, lower = column$cuts[code] %|% -Inf,
    upper = column$cuts[code + 1] %|% Inf,
    typical = stats::qnorm((shares[code] + shares[code + 1]) / 2)
  )
}

#' @export
column_values.dp_column_latent <- function(column, drawn, size) {
  column$values[findInterval(drawn("normal"), column$cuts)]
}

# The columns of a formula that divide the rows into groups, clusters or strata.

grouping_columns <- function(frame, call) {
  if (!is.null(attr(attr(frame, "terms"), "offset"))) {
    refuse("A formula of groups must not have an {.fn offset}.", call)
  }
  term_columns(frame)
}

# Columns whose values are equal, and in order, just where those of factor() would be.
as_categories <- function(columns, what, call) {
  vctrs::new_data_frame(lapply(columns, function(column) {
    if (NCOL(column) > 1 || !is.atomic(column)) {
      refuse("{what} must be a single column, not {describe(column)}.", call)
    }
    if (is.character(column) || inherits(column, "integer64")) {
      return(factor(as.character(column)))
    }
    values <- as.vector(unclass(column))
    if (is.double(values)) ifelse(values == round(values), values, signif(values, 15)) else values
  }))
}

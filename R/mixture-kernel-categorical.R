#' @rdname dp_kernel_normal
#' @export
dp_kernel_categorical <- function(shape = 1) {
  new_kernel("categorical", shape = check_optional_positive(shape) %||% 1)
}

most_levels <- 1000

#' @export
kernel_column.dp_kernel_categorical <- function(kernel, x, context) {
  if (inherits(x, "Surv")) {
    refuse("{context$what} must not be censored, for a categorical kernel.", context$call)
  }
  seen <- x[!is_missing_cell(x)]
  values <- if (is.factor(x)) {
    factor(levels(x), levels(x), ordered = is.ordered(x), exclude = NULL)
  } else if (is.logical(x)) {
    c(FALSE, TRUE)
  } else {
    sort(unique(seen), method = "radix")
  }
  if (isTRUE(attr(kernel, "by_type"))) check_categories(seen, context$what, context$call)
  if (length(values) > most_levels) {
    refuse(
      "{context$what} must have at most {most_levels} levels, not {length(values)}.", context$call
    )
  }
  new_column(
    "categorical", n_levels = length(values),
    shape = if (isTRUE(attr(kernel, "by_type"))) default_shape(context) else kernel$shape,
    values = values
  )
}

# NA is learned. A fixed shape would inflate rare levels, and shrink every cluster towards the
# others.
default_shape <- function(context) {
  if (context$alone || (context$rows < 30 && context$role == "joint")) 1 else NA_real_
}

check_categories <- function(x, what, call) {
  advice <- "If they are categories, give the column {.fn dp_kernel_categorical} in {.arg kernel}."
  text <- unique(as.character(x))
  numeric <- grepl("^[ <>$]*[-+]?[0-9.,]*[0-9][0-9.,]*([eE][-+]?[0-9]+)?[ %]*$", text)
  if (is.character(x) && mean(numeric[match(x, text)]) >= 0.5) {
    refuse(c(
      "{what} is text that looks like numbers, such as {.val {example}}.",
      i = paste("Convert it to numbers.", advice)
    ), call, example = text[c(which(is.na(suppressWarnings(as.double(text)))), 1)[1]])
  }
  all_differ <- is.character(x) && length(text) == length(x) && length(x) >= 5
  if (all_differ || length(text) > max(10, length(x) / 2)) {
    refuse(c(
      "{what} looks like identifiers: it has {length(text)} values in {length(x)} rows.",
      i = paste("Drop it.", advice)
    ), call)
  }
}

#' @export
column_cells.dp_column_categorical <- function(column, x, context) {
  list(code = (level_codes(column$values, x, context) - 1L) %|% column$n_levels)
}

level_codes <- function(values, x, context) {
  labels <- as.character(values)
  code <- if (is.factor(x)) match(levels(x), labels)[x] else match(as.character(x), labels)
  unknown <- which(is.na(code) & !is_missing_cell(x))
  if (length(unknown) > 0) {
    refuse(
      "{context$what} must have the fitted levels, {list_some(labels, 8)}, but has
       {.val {as.character(x[unknown[1]])}}.",
      context$call
    )
  }
  code
}

#' @export
column_values.dp_column_categorical <- function(column, drawn, size) {
  column$values[drawn("code") + 1]
}

#' @export
column_parameters.dp_column_categorical <- function(column, cells, cluster, hyper) {
  counts <- level_counts(cells$code %||% cells$level, length(column$values), cluster)
  level_parameters(counts + hyper$shape, as.character(column$values))
}

level_counts <- function(code, levels, cluster) {
  unclass(table(cluster, factor(code, seq_len(levels) - 1)))
}

# The probabilities of the first levels, which have these `labels`, from the posterior's `counts`.
level_parameters <- function(counts, labels) {
  parameters <- lapply(seq_along(labels), function(k) {
    list(counts[, k] / rowSums(counts), level = labels[k])
  })
  stats::setNames(parameters, rep("prob", length(labels)))
}

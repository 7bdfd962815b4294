# From the user's data to the atoms of a process.

is_numeric_column <- function(atoms) {
  NCOL(atoms) == 1 && !is.factor(atoms) &&
    (!is.data.frame(atoms) || (holds_numbers(atoms[[1]]) && NCOL(atoms[[1]]) == 1))
}

as_atoms <- function(x, arg, call, units = NULL, categories = FALSE) {
  if (categories && holds_categories(x)) {
    return(as_category_atoms(x))
  }
  if (is.data.frame(x)) {
    # Grouping, keys and row names describe the user's rows, not the distinct ones.
    class <- if (inherits(x, "tbl_df")) c("tbl_df", "tbl")
    columns <- lapply(x, safe_column)
    if (is_numeric_column(x)) {
      columns[[1]] <- in_units_of(columns[[1]], with_units(0, units), name_argument(arg), call)
    }
    return(vctrs::new_data_frame(columns, n = nrow(x), class = class))
  }
  if (is.table(x) && (length(dim(x)) > 1 || has_numeric_labels(x))) {
    refuse(c(
      "{.arg {arg}} is a table, so either its labels or its cells could be the data.",
      i = if (length(dim(x)) > 1) {
        "For the labels, use a formula with {.code as.data.frame(x)} and {.code counts = Freq}."
      } else {
        "For the labels, use {.code dp_posterior(as.numeric(names(x)), counts = x)}."
      },
      i = "For the cells, use {.code dp_posterior(as.vector(x))}."
    ), call)
  }
  if (length(dim(x)) > 1 && !inherits(x, "Surv") && prod(dim(x)[-1]) != 1) {
    atoms <- as_double_matrix(x, arg, call)
    return(array(atoms, dim(atoms), list(NULL, colnames(atoms))))
  }
  as_doubles(safe_column(x), name_argument(arg), call, units)
}

has_numeric_labels <- function(table) {
  labels <- names(table)[!is.na(names(table))]
  length(labels) > 0 && !anyNA(suppressWarnings(as.double(labels)))
}

check_atoms <- function(atoms, arg, call) {
  if (is.factor(atoms)) {
    return(atoms)
  }
  if (!is.data.frame(atoms)) {
    return(check_finite(atoms, name_argument(arg), call))
  }
  for (j in which(vapply(atoms, is.double, logical(1)))) {
    if (!inherits(atoms[[j]], "integer64")) {
      check_finite(unclass(atoms[[j]]), name_column(names(atoms)[j]), call)
    }
  }
  atoms
}

incomplete_rows <- function(atoms) {
  !vctrs::vec_detect_complete(comparable_rows(atoms))
}

# vctrs cannot compare `Surv` objects, which are matrices underneath.
comparable_rows <- function(atoms) {
  if (!is.data.frame(atoms)) {
    return(atoms)
  }
  plain <- function(column) if (inherits(column, "Surv")) unclass(column) else column
  vctrs::new_data_frame(lapply(atoms, plain), n = nrow(atoms))
}

read_observations <- function(x, counts, drop_missing, units, call, categories = FALSE) {
  check_that(x, !is.null(x), "a vector, matrix or data frame", "x", call)
  atoms <- as_atoms(x, "x", call, units, categories)
  if (NROW(atoms) == 0 || NCOL(atoms) == 0) {
    refuse("{.arg x} must have at least one observation, but is empty.", call)
  }
  if (!is.null(counts)) {
    counts <- read_counts(counts, NROW(atoms), call)
  }
  if (anyNA(atoms) || anyNA(counts)) {
    missing <- incomplete_rows(atoms) | is.na(counts %||% 1)
    check_missing(missing, anyNA(counts), drop_missing, call)
    atoms <- vctrs::vec_slice(atoms, !missing)
    counts <- counts[!missing]
  }
  list(atoms = check_atoms(atoms, "x", call), counts = counts)
}

read_counts <- function(counts, size, call) {
  check_not_svytable(counts, "counts", call)
  column <- if (is.data.frame(counts) && length(counts) == 1) counts[[1]] else counts
  values <- as_doubles(column, "`counts`", call)
  if (length(values) != size) {
    refuse("{.arg counts} must have length {size}, as {.arg x} does, not {length(values)}.", call)
  }
  whole <- round(values)
  bad <- which(values < 0 | values == Inf | abs(values - whole) > 1e-8 * whole)
  if (length(bad) > 0) {
    refuse("{.arg counts} must be whole and not negative, but has {.val {values[bad[1]]}}.", call)
  }
  if (sum(whole, na.rm = TRUE) > 1e12) {
    refuse("{.arg counts} must sum to at most 1e12, not {sum(whole, na.rm = TRUE)}.", call)
  }
  whole
}

refuse_zero_counts <- function(call) {
  refuse("{.arg counts} must have a positive count, but all are 0.", call)
}

check_missing <- function(missing, in_counts, drop_missing, call) {
  where <- if (in_counts) "`x` or `counts`" else "`x`"
  if (all(missing)) {
    refuse("All {length(missing)} observations in {where} are missing.", call, where = where)
  }
  if (!drop_missing) {
    refuse(c(
      "{where} has {sum(missing)} observation{?s} with missing values.",
      i = "Use {.code na.rm = TRUE} to drop them."
    ), call)
  }
}

tally_atoms <- function(host, atoms, counts) {
  if (is.null(dim(atoms)) && !is.factor(atoms)) {
    return(in_core(cpp_tally(host, atoms, counts), host$call))
  }
  keys <- if (is.factor(atoms)) {
    as.double(atoms)
  } else if (is_numeric_column(atoms)) {
    as_doubles(atoms[[1]], "`x`", host$call)
  } else {
    as.double(vctrs::vec_group_id(comparable_rows(atoms)))
  }
  tally <- tally_atoms(host, as.vector(keys), counts)
  list(atoms = vctrs::vec_slice(atoms, vctrs::vec_match(tally$atoms, keys)), counts = tally$counts)
}

# Appends `more`, which came from the argument `arg`, in the shape and column types of `atoms`.
bind_atoms <- function(atoms, more, arg, call) {
  if (is.null(atoms)) {
    return(more)
  }
  more <- match_columns(more, atoms, arg, call)
  if (is.factor(atoms)) {
    more <- if (is.data.frame(more)) more[[1]] else more
    check_that(more, holds_categories(more), "categories, as the other data are", arg, call)
    return(bind_column(atoms, more, "The categories", arg, call))
  }
  if (!is.data.frame(atoms)) {
    more <- as_double_matrix(more, arg, call)
    return(if (is.matrix(atoms)) rbind(atoms, unname(more)) else c(atoms, more))
  }
  more <- if (is.data.frame(more)) more else as.data.frame(more)
  columns <- Map(bind_column, atoms, more, name_column(names(atoms)), arg, list(call))
  vctrs::new_data_frame(columns, class = setdiff(class(atoms), "data.frame"))
}

match_columns <- function(more, atoms, arg, call) {
  order <- match_names(colnames(more), colnames(atoms), arg, call)
  if (NCOL(more) != NCOL(atoms)) {
    refuse("{.arg {arg}} must have {NCOL(atoms)} column{?s}, not {NCOL(more)}.", call)
  }
  if (is.null(order)) more else more[, order, drop = FALSE]
}

bind_column <- function(column, more, what, arg, call) {
  if (is.factor(column) && (is.character(more) || is.factor(more))) {
    levels(column) <- union(levels(column), levels(as.factor(more)))
    more <- factor(more, levels(column), ordered = is.ordered(column))
  } else if (holds_numbers(column) && holds_numbers(more)) {
    more <- in_units_of(more, column, what, call)
  }
  withCallingHandlers(
    if (inherits(column, "Surv")) c(column, more) else vctrs::vec_c(column, more),
    error = function(error) {
      refuse("{what} of {.arg {arg}} must match {describe(column)}, not {describe(more)}.", call)
    }
  )
}

# The table that a mixture is fitted to, and new rows like it.

# The `frame` has the user's columns and row names. `named` says whether the names are the user's.
# For a `formula`, the response is the first column.
read_mixture_data <- function(x, kernel, drop_missing, call) {
  check_that(x, !is.null(x), "a vector, matrix or data frame", "x", call)
  frame <- as_table(x, "x", call)
  if (nrow(frame) == 0 || length(frame) == 0) {
    refuse("{.arg x} must have at least one observation, but is empty.", call)
  }
  data <- list(frame = frame, named = has_column_names(x), formula = attr(x, "bnprobust_formula"))
  kernels <- kernels_by_column(kernel, data, call)
  data$sizes <- lapply(kernels, kernel_sizes, nrow(frame), call)
  kept <- if (drop_missing) missing_cells(frame) == 0 else TRUE
  if (!any(kept)) {
    refuse("Every row of {.arg x} has a missing value, so {.arg na.rm} leaves none.", call)
  }
  c(if (all(kept)) data else slice_data(data, which(kept)), dropped = sum(!kept))
}

slice_data <- function(data, rows) {
  # A saved fit may be opened without the packages whose methods keep its columns' classes.
  columns <- lapply(data$frame, function(x) {
    if (!inherits(x, "Surv")) {
      return(vctrs::vec_slice(x, rows))
    }
    cells <- unclass(x)[rows, , drop = FALSE]
    `attributes<-`(cells, utils::modifyList(attributes(x), attributes(cells)))
  })
  names <- attr(data$frame, "row.names")[rows]
  data$frame <- with_row_names(vctrs::new_data_frame(columns, n = length(rows)), names)
  data$sizes <- lapply(data$sizes, `[`, rows)
  data
}

has_column_names <- function(x) {
  !inherits(x, "Surv") && length(dim(x)) == 2 && is_named(colnames(x))
}

as_table <- function(x, arg, call) {
  if (is.table(x) || length(dim(x)) > 2) x <- as_atoms(x, arg, call)
  single <- inherits(x, "Surv") || length(dim(x)) < 2
  columns <- if (single) {
    list(x)
  } else if (is.data.frame(x)) {
    as.list(x)
  } else {
    cells <- if (is.character(x) || is.logical(x)) x else as_double_matrix(x, arg, call)
    lapply(seq_len(ncol(x)), function(j) cells[, j])
  }
  fallback <- paste0("x", if (length(columns) > 1) seq_along(columns))
  given <- if (has_column_names(x)) colnames(x) else fallback
  names <- make.unique(ifelse(is.na(given) | given == "", fallback, given))
  columns <- Map(function(column, name) {
    column <- safe_column(column)
    if (!is.atomic(column) || (NCOL(column) > 1 && !inherits(column, "Surv"))) {
      refuse(
        "{what} must be a single column of values, not {describe(column)}.", call,
        what = if (single) name_argument(arg) else name_column(name)
      )
    }
    if (!inherits(column, "Surv")) attributes(column)[c("names", "dim", "dimnames")] <- NULL
    column
  }, columns, names[seq_along(columns)])
  frame <- vctrs::new_data_frame(stats::setNames(columns, names[seq_along(columns)]), n = NROW(x))
  with_row_names(frame, if (is.null(dim(x))) names(x) else row_names_of(x))
}

# NULL where they only count the rows.
row_names_of <- function(x) {
  if (!is.data.frame(x)) rownames(x) else if (.row_names_info(x) > 0) attr(x, "row.names")
}

with_row_names <- function(table, names) {
  if (length(names) > 0 && !anyDuplicated(names) && !anyNA(names)) {
    attr(table, "row.names") <- names
  }
  table
}

# A blank cell of text is how most files hold a missing one.
is_missing_cell <- function(x) {
  if (inherits(x, "Surv")) {
    return(is.na(rowSums(unclass(x))))
  }
  if (is.character(x)) is.na(x) | !nzchar(trimws(x)) else is.na(x)
}

# How many each row has.
missing_cells <- function(columns) {
  Reduce(`+`, lapply(columns, is_missing_cell), 0)
}

# How errors name a column.
column_label <- function(data, name) {
  if (data$named || length(data$frame) > 1) name_column(name) else "`x`"
}

# A setting for each column. A list, or a vector with the names of columns, has some of them;
# anything else is for every one that is `eligible`.
by_column <- function(value, data, eligible, arg, call, is_list = rlang::is_bare_list(value)) {
  columns <- names(data$frame)
  if (!is_list) {
    return(stats::setNames(lapply(eligible, function(yes) if (yes) value), columns))
  }
  if (!rlang::is_named2(value) || anyDuplicated(names(value)) || !all(names(value) %in% columns)) {
    refuse(
      "{.arg {arg}} must be named by columns, among {.val {columns}}, but has the names
       {.val {rlang::names2(value)}}.",
      call
    )
  }
  lapply(stats::setNames(nm = columns), function(name) as.list(value)[[name]])
}

# In the form of the fitted data. A formula's response may be absent, and is then missing.
read_new_data <- function(fit, newdata, size, call) {
  data <- fit$data
  if (!is.null(newdata)) {
    data$frame <- if (is.null(data$formula)) {
      match_new_columns(newdata, data, call)
    } else {
      new_formula_frame(newdata, data, call)
    }
  }
  sized <- !vapply(data$sizes, is.null, logical(1))
  if (!any(sized)) check_unused(list(size = size), "this kernel", call)
  sizes <- by_column(size, data, sized, "size", call)
  for (name in names(which(sized))) {
    if (is.null(newdata) && is.null(sizes[[name]])) next
    fitted <- unique(data$sizes[[name]])
    if (is.null(sizes[[name]]) && length(fitted) > 1) {
      refuse(
        "{.arg size} must be given, since the fitted trials, exposures or errors of
         {.val {name}} vary.",
        call
      )
    }
    data$sizes[[name]] <- new_sizes(
      fit$model$columns[[name]], sizes[[name]] %||% fitted, nrow(data$frame), call
    )
  }
  data
}

match_new_columns <- function(newdata, data, call) {
  wanted <- names(data$frame)
  if (is.null(dim(newdata)) && length(wanted) > 1 && is.atomic(newdata)) {
    newdata <- as_rows(newdata, "newdata", call)
  }
  by_name <- data$named && has_column_names(newdata)
  if (by_name && all(wanted %in% colnames(newdata))) newdata <- newdata[, wanted, drop = FALSE]
  frame <- as_table(newdata, "newdata", call)
  if (by_name) match_names(names(frame), wanted, "newdata", call)
  if (length(frame) != length(wanted)) {
    refuse("{.arg newdata} must have {length(wanted)} column{?s}, not {length(frame)}.", call)
  }
  stats::setNames(frame, wanted)
}

# The rows with these columns missing.
without_columns <- function(data, names) {
  data$frame[names] <- list(rep(NA, nrow(data$frame)))
  data
}

# One row with every cell missing.
blank_row <- function(fit, size, call) {
  data <- without_columns(slice_data(fit$data, 1), names(fit$data$frame))
  fit$data$formula <- NULL
  data$sizes <- read_new_data(fit, data$frame, size, call)$sizes
  rownames(data$frame) <- NULL
  data
}

# Equal for rows that are.
row_kinds <- function(data) {
  columns <- c(comparable_rows(data$frame), Filter(Negate(is.null), data$sizes))
  vctrs::vec_group_id(vctrs::new_data_frame(stats::setNames(columns, seq_along(columns))))
}

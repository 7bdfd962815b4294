# What every compiled statistic needs: the chosen columns as numbers, and a way to draw more.

new_job <- function(host, object, draws, tol = 1e-8, columns = NULL, numbers = TRUE) {
  call <- host$call
  check_size(draws, call)
  if (!numbers) check_unused(list(columns = columns), "categories", call)
  if (is_censored(object) || !numbers) {
    return(
      list(
        host = host, call = call, object = object, draws = draws, tol = tol, width = 1L,
        units = object$units
      )
    )
  }
  # With no data, a few draws from the base show its columns and its scale.
  example <- object$atoms %||% draw_base(host, object, 64L)
  check_not_categories(example, call)
  if (!is.null(columns)) {
    columns <- choose_columns(example, columns, call)
  }
  as_numbers <- function(atoms) {
    if (is.null(dim(atoms))) {
      return(atoms)
    }
    as_double_matrix(if (is.null(columns)) atoms else atoms[, columns, drop = FALSE], "x", call)
  }
  values <- as_numbers(example)
  list(
    host = host, call = call, object = object, draws = draws, tol = tol, values = values,
    width = NCOL(values), names = colnames(values) %||% seq_len(NCOL(values)),
    as_numbers = as_numbers, prototype = vctrs::vec_slice(example, 0),
    units = object$units %||% shared_units(example, columns)
  )
}

# Points can be converted only if all the chosen columns have the same units.
shared_units <- function(atoms, columns) {
  if (is.data.frame(atoms)) {
    units <- unique(lapply(atoms[columns %||% TRUE], units_of))
    if (length(units) == 1) units[[1]]
  }
}

job_column <- function(job, j) {
  if (is.matrix(job$values)) job$values[, j] else job$values
}

choose_columns <- function(atoms, columns, call) {
  check_that(
    columns, length(columns) > 0 && (is.character(columns) || is.numeric(columns)),
    "column names or positions", "columns", call
  )
  columns <- safe_column(columns)
  found <- match(columns, if (is.character(columns)) colnames(atoms) else seq_len(NCOL(atoms)))
  if (anyNA(found)) {
    refuse("{.arg columns} must be in the data, unlike {.val {columns[is.na(found)][1]}}.", call)
  }
  found
}

# The process of one column, or NULL where its distribution function is not at hand. It leaves out
# any design.
job_process <- function(job, column = if (job$width == 1) 1) {
  object <- job$object
  if (has_exact_estimates(object)) {
    process_of(object, job$call)
  } else if (!is.null(column) && has_no_prior(object)) {
    tally <- tally_atoms(job$host, job_column(job, column), object$counts)
    as_process(new_dp(0, NULL, tally$atoms, tally$counts), job$call)
  }
}

# A 2-row matrix of the least and greatest value of each column.
job_ranges <- function(job) {
  if (job$width == 1) {
    return(cbind(cpp_range(job$values)))
  }
  vapply(seq_len(job$width), function(j) cpp_range(job$values[, j]), double(2))
}

# The centre and unit that keep the moments of each column near 1.
job_scale <- function(job) {
  object <- job$object
  ranges <- job_ranges(job)
  centre <- if (is.null(object$atoms)) {
    apply(cbind(job$values), 2, stats::median)
  } else {
    # Clamping makes a constant column exactly 0.
    average <- drop(crossprod(object$counts, job$values)) / sum(object$counts)
    pmin(pmax(unname(average), ranges[1, ]), ranges[2, ])
  }
  if (!is.null(object$atoms) && object$concentration > 0) {
    guess <- apply(cbind(job_sampler(job)(16L)), 2, cpp_range)
    ranges <- rbind(pmin(ranges[1, ], guess[1, ]), pmax(ranges[2, ], guess[2, ]))
  }
  spread <- ranges[2, ] - ranges[1, ]
  list(centre = unname(centre), unit = ifelse(spread > 1e-300 & is.finite(spread), spread, 1))
}

job_sampler <- function(job) {
  function(n) {
    fresh <- draw_base(job$host, job$object, n)
    job$as_numbers(bind_atoms(job$prototype, fresh, "base(n)", job$call))
  }
}

# As as_sampler() in src/bind_dp_draw.cpp takes it.
job_base <- function(job) {
  if (is_law(job$object$base)) {
    base_law(job$object$base, job$call)
  } else if (job$object$concentration > 0) {
    job_sampler(job)
  }
}

# In the order of Feature::Kind in src/core/dp/feature_draws.h.
feature_kinds <- c("value", "product", "at_most", "above", "capped")

# Draws of the integral of each feature. The arguments that describe them are recycled.
draw_features <- function(job, kind, column, other = column, threshold = 0,
                          scale = list(centre = double(job$width), unit = rep(1, job$width))) {
  object <- job$object
  features <- vctrs::vec_recycle_common(
    kind = match(kind, feature_kinds), column = column, other = other, threshold = threshold
  )
  check_size(4 * job$draws * length(features$kind), job$call)
  check_size(expected_sticks(object, job$tol), job$call)
  atoms <- if (is.null(object$atoms)) vctrs::vec_slice(job$values, 0) else job$values
  in_core(
    cpp_draw_features(
      job$host, key_of(object), atoms, atom_scheme(object), object$concentration, job_base(job),
      job$tol, c(features, scale), job$draws
    ),
    job$call
  )
}

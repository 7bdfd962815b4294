#' Draw from a Dirichlet process
#'
#' The three constructions of the process, for a prior or a posterior. Write \eqn{\alpha} for its
#' measure: the concentration \eqn{c} times the base, plus the counts of the data.
#'
#' * `dp_sample_bins()` draws the probabilities of the cells of a partition. They are Dirichlet,
#'   with the measures of the cells as parameters.
#' * `dp_sample_measure()` draws whole distributions by stick-breaking. Each has the observed
#'   atoms, and about \eqn{c \log(1 / tol)} atoms of its own from the base.
#' * `dp_sample_urn()` draws future observations. Each is a draw from \eqn{\alpha} with probability
#'   \eqn{M / (M + m)}, and otherwise repeats one of the \eqn{m} before it, where \eqn{M} is the
#'   total of \eqn{\alpha}.
#'
#' @param object A `dp`, from [dp_prior()] or [dp_posterior()].
#' @param breaks Strictly increasing numbers \eqn{b_1, \dots, b_k}.
#' @param draws The number of draws, a whole number.
#' @param tol A number between 0 and 1. Stick-breaking stops when less than this fraction of the
#'   base's weight is left, and one last atom takes the rest.
#' @param size The number of future observations in each draw, a whole number.
#' @inheritParams rdirichlet
#' @returns
#' * `dp_sample_bins()`: a matrix with a row for each draw and a column for each of the cells
#'   \eqn{(-\infty, b_1], \dots, (b_k, \infty)}.
#' * `dp_sample_measure()`: a data frame with the columns `.draw`, `atom` and `weight`. The weights
#'   of a draw sum to 1. Where the observations are rows, `atom` is a data frame or a matrix.
#' * `dp_sample_urn()`: a `draws` by `size` matrix. Where the observations are rows, a data frame
#'   with the columns `.draw` and `atom`.
#' @examples
#' post <- dp_posterior(c(0.1, 0.2, 0.2, 0.9), dp_prior(2, dist_uniform(0, 1)))
#' dp_sample_bins(post, breaks = c(0.25, 0.5), draws = 3)
#' head(dp_sample_measure(post, draws = 1))
#' dp_sample_urn(post, size = 6, draws = 2)
#' @export
dp_sample_measure <- function(object, draws, tol = 1e-8, threads = getOption("mc.cores", 2L)) {
  draws <- check_count(draws)
  if (is_grouped(object)) {
    object <- with_shared_units(object)
    return(for_groups(object, function(one) dp_sample_measure(one, draws, tol, threads)))
  }
  check_dp(object)
  check_uncensored(object, "Stick-breaking")
  check_lacks(special_times(object), "Stick-breaking", environment())
  tol <- check_fraction(tol)
  sticks <- expected_sticks(object, tol)
  check_size(draws * (length(object$counts) + sticks) * (NCOL(object$atoms) + 1.5))
  batch <- draw_measures(new_host(threads, "Drawing"), new_key(), object, tol, 1L, draws, TRUE)
  observed <- length(object$counts)
  atom <- if (object$concentration == 0) {
    vctrs::vec_rep(slice_atoms(batch$pool, seq_len(observed)), draws)
  } else {
    slice_atoms(batch$pool, sequence(rbind(observed, batch$fresh), rbind(1L, batch$first_fresh)))
  }
  vctrs::new_data_frame(list(
    .draw = rep.int(seq_len(draws), observed + batch$fresh),
    atom = atom, weight = batch$weights[[1]]
  ))
}

#' @rdname dp_sample_measure
#' @export
dp_sample_bins <- function(object, breaks, draws, threads = getOption("mc.cores", 2L)) {
  call <- environment()
  if (is_grouped(object)) {
    object <- with_shared_units(object)
    return(for_groups(object, function(one) dp_sample_bins(one, breaks, draws, threads)))
  }
  check_dp(object)
  breaks <- check_breaks(breaks, data_units(object), call)
  draws <- check_count(draws)
  check_size(draws * (length(breaks) + 1))
  if (NCOL(object$atoms) > 1) {
    refuse("{.arg object} must have one column to be binned, not {NCOL(object$atoms)}.", call)
  }
  host <- new_host(threads, "Drawing")
  bins <- if (is_censored(object)) {
    left <- survival_at(new_job(host, object, draws), breaks)
    cbind(1, left) - cbind(left, 0)
  } else {
    draw_cells(host, object, breaks, draws)
  }
  edges <- number_labels(c(-Inf, breaks, Inf))
  closing <- c(rep("]", length(breaks)), ")")
  dimnames(bins) <- list(NULL, paste0("(", edges[-length(edges)], ", ", edges[-1], closing))
  bins
}

#' @rdname dp_sample_measure
#' @export
dp_sample_urn <- function(object, size, draws = 1, threads = getOption("mc.cores", 2L)) {
  if (is_grouped(object)) {
    return(for_groups(object, function(one) dp_sample_urn(one, size, draws, threads)))
  }
  check_dp(object)
  check_uncensored(object, "The urn")
  check_lacks(special_feature(object), "The urn", environment())
  size <- check_count(size)
  draws <- check_count(draws)
  check_size(as.double(size) * draws * NCOL(object$atoms))
  host <- new_host(threads, "Drawing")
  urn <- in_core(cpp_draw_urn(host, new_key(), object$concentration, object$counts, size, draws))
  pool <- atom_pool(host, object, urn$fresh)
  if (is_numeric_column(pool)) {
    values <- slice_atoms(pool, urn$atoms)
    dim(values) <- c(draws, size)
    return(values)
  }
  vctrs::new_data_frame(list(
    .draw = rep(seq_len(draws), each = size),
    atom = slice_atoms(pool, as.vector(t(urn$atoms)))
  ))
}

check_breaks <- function(breaks, units, call, least = 0) {
  values <- check_numbers(breaks, least = least, units = units, call = call)
  at <- which(values[-1] <= values[-length(values)])[1]
  if (!is.na(at)) {
    refuse("{.arg breaks} must increase, but {values[at + 1]} follows {values[at]}.", call)
  }
  values
}

slice_atoms <- function(pool, rows) {
  if (is_numeric_column(pool)) {
    as_double_matrix(pool, "object", NULL)[as.vector(rows)]
  } else {
    vctrs::vec_slice(pool, rows)
  }
}

draw_weights <- function(host, key, object, tol, first, draws, joined = FALSE) {
  in_core(
    cpp_draw_weights(
      host, key, object$concentration, atom_scheme(object), tol, first, draws, joined
    ),
    host$call
  )
}

# Draws `first` onwards. Each has the observed atoms of `pool`, and `fresh` more from `first_fresh`.
draw_measures <- function(host, key, object, tol, first, draws, joined = FALSE) {
  drawn <- draw_weights(host, key, object, tol, first, draws, joined)
  observed <- length(object$counts)
  fresh <- drawn$lengths - observed
  list(
    weights = drawn$weights, pool = atom_pool(host, object, sum(fresh)), fresh = fresh,
    first_fresh = observed + cumsum(fresh) - fresh + 1L
  )
}

# The probabilities of the cells that `breaks` make, for data without censoring.
draw_cells <- function(host, object, breaks, draws, tol = 1e-8) {
  by_sticks <- is.function(object$base) || (is_earlier(object$base) && !is_law(object$base))
  if (by_sticks || needs_weights(object) || has_design(object)) {
    draw_bins_by_sticks(host, object, breaks, draws, tol)
  } else {
    draw_bins(host, as_process(object, host$call), breaks, draws)
  }
}

draw_bins <- function(host, process, breaks, draws) {
  draw_dirichlet(host, draws, rbind(in_core(cpp_cell_masses(process, breaks), host$call)))
}

draw_bins_by_sticks <- function(host, object, breaks, draws, tol) {
  job <- new_job(host, object, draws, tol)
  if (job$width > 1) {
    refuse("{.arg object} must have one column to be binned, not {job$width}.", host$call)
  }
  below <- draw_features(job, "at_most", 1L, threshold = c(breaks, Inf))
  pmax(below - cbind(0, below[, -ncol(below), drop = FALSE]), 0) / below[, ncol(below)]
}

#' Say what a vector or a function is
#'
#' [dr_separation()] and its kin take no bare vector or function, because draws read as masses, or a
#' density read as its logarithm, would give a falsely small answer. Neither of these need be
#' normalised.
#'
#' Two sets of masses that both have names are matched by name, and a name that one of them lacks
#' has mass 0 there.
#'
#' `log_density()` refuses a function that looks like a density: one that is never negative, and
#' either dies away or integrates to 1. If yours really is a logarithm, subtract a constant from it.
#'
#' @param p A numeric vector or table of masses, not all 0.
#' @param log `TRUE` if `p` holds logarithms.
#' @param fn A function that takes a point and returns its log density, or `-Inf`. It is much faster
#'   if it also takes many points at once: a vector of them in one dimension, and a matrix with one
#'   in each row otherwise.
#' @param lower,upper Numeric vectors with the ends of each coordinate, outside which the density is
#'   0. Their length gives the dimension, which is at most 8 for a search. Names, if they have any,
#'   match these ends to the coordinates of another distribution, or to the columns of draws. Take
#'   a draw's variables by name in `fn`, since they keep the order of those columns.
#' @param variables For a prior in [prior_sensitivity()]: the names of the variables that `fn`
#'   reads, where `theta` stands for `theta[1]`, `theta[2]` and so on. `fn` gets just those, in that
#'   order. `lower` and `upper` then have one number, one for each name, or names among these.
#' @returns An object to give as `f` or `g`.
#' @examples
#' tv_distance(masses(table(mtcars$gear)), masses(c(`3` = 1, `4` = 1, `5` = 1)))
#'
#' wavy <- log_density(function(x) sin(x) / 2 - x^2 / 2)
#' dr_separation(wavy, dist_normal(0, 1))
#' @export
masses <- function(p, log = FALSE) {
  call <- environment()
  check_that(p, length(p) > 0, "one or more numbers", "p", call)
  check_flag(log)
  column <- if (is.data.frame(p) && length(p) == 1) p[[1]] else p
  values <- as_doubles(column, "`p`", call)
  range <- cpp_range(values)
  least <- if (log) -Inf else 0
  if (!isTRUE(range[1] >= least && range[2] < Inf)) {
    rule <- if (log) "below Inf" else "finite and not negative"
    check_range(values, least, .Machine$double.xmax, rule, "`p`", call)
  }
  if (range[2] == least) {
    refuse("{.arg p} must have some mass, but all of it is {least}.", call)
  }
  structure(
    list(family = "masses", p = values, log = log, labels = mass_labels(column)),
    class = "bnprobust_masses"
  )
}

#' @rdname masses
#' @export
log_density <- function(fn, lower = -Inf, upper = Inf, variables = NULL) {
  call <- environment()
  check_that(fn, is.function(fn), "a function", "fn", call)
  if (!is.null(variables)) {
    valid <- is.character(variables) && length(variables) > 0 && !anyNA(variables)
    check_that(variables, valid && !anyDuplicated(variables), "distinct names", "variables", call)
    lower <- ends_by_variable(lower, variables, -Inf, "lower", call)
    upper <- ends_by_variable(upper, variables, Inf, "upper", call)
  }
  ends <- recycle_together(list(lower = check_numbers(lower), upper = check_numbers(upper)), call)
  order <- match_names(names(upper), names(lower), "upper", call)
  box <- cbind(ends$lower, ends$upper[order %||% TRUE])
  labels <- Find(function(given) length(given) == nrow(box), list(names(lower), names(upper)))
  if (any(box[, 1] >= box[, 2])) {
    refuse("{.arg lower} must be less than {.arg upper} in every coordinate.", call)
  }
  if (looks_like_density(fn, box)) {
    refuse(c(
      "{.arg fn} must return the log of a density, but looks like the density itself.",
      i = "Use {.code log = TRUE}, as in {.code log_density(function(x) dnorm(x, log = TRUE))}."
    ), call)
  }
  structure(
    list(family = "function", fn = fn, box = box, labels = labels, variables = variables),
    class = "bnprobust_log_density"
  )
}

ends_by_variable <- function(ends, variables, open, arg, call) {
  given <- names(ends)
  valid <- if (is_named(given)) {
    all(given %in% variables) && !anyDuplicated(given)
  } else {
    length(ends) %in% c(1, length(variables))
  }
  check_that(ends, valid, "one number, one for each of `variables`, or named by them", arg, call)
  all <- stats::setNames(rep(open, length(variables)), variables)
  replace(all, if (is_named(given)) given else TRUE, check_numbers(ends, arg = arg, call = call))
}

#' @export
print.bnprobust_masses <- function(x, ...) {
  say(paste(if (x$log) "Log masses" else "Masses", "on", format_count(length(x$p)), "points"))
  invisible(x)
}

#' @export
print.bnprobust_log_density <- function(x, ...) {
  say(paste("A log density on", format_box(x$box)))
  invisible(x)
}

format_box <- function(box) {
  ends <- t(apply(box, 1, format, digits = 4, trim = TRUE))
  paste0("[", ends[, 1], ", ", ends[, 2], "]", collapse = " x ")
}

mass_labels <- function(p) {
  if (length(dim(p)) > 1 && !is.null(dimnames(p)) && all(lengths(dimnames(p)) > 0)) {
    return(do.call(paste, c(unname(expand.grid(dimnames(p))), sep = ":")))
  }
  names(p)
}

looks_like_density <- function(fn, box) {
  if (isFALSE(formals(args(fn) %||% function() NULL)[["log"]])) {
    return(TRUE)
  }
  bounded <- all(is.finite(box))
  cube <- even_points(1024, nrow(box))
  points <- if (bounded) spread_evenly(cube, box) else spread_widely(cube, box)
  # A function of named variables cannot be tried yet.
  values <- tryCatch(in_batches(fn, points, "fn", NULL)(points), error = function(error) NA)
  far <- (apply(abs(points), 1, max) > 1e30)[!is.na(values)]
  values <- values[!is.na(values)]
  if (length(values) == 0 || min(values) < 0 || min(values) == max(values)) {
    return(FALSE)
  }
  if (bounded) {
    return(abs(mean(values) * prod(box[, 2] - box[, 1]) - 1) < 0.02)
  }
  all(values[far] < 1e-12 * max(values))
}

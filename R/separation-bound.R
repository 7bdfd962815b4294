# In the order of Method in src/core/separation/bounds.h.
bound_methods <- c("sharp", "kobayashi", "smith_rigat", "linear")

#' Bounds on total variation from the DeRobertis separation
#'
#' The formulas, from plain numbers to plain numbers. The total variation between \eqn{F} and
#' \eqn{G} is the most that they differ on the probability of any event.
#'
#' Write \eqn{d} for the separation, \eqn{d_A} for the local separation on a region \eqn{A},
#' \eqn{p = F(A)}, \eqn{e = 1 - p}, and \eqn{T(d) = \tanh(\log(1 + d) / 4)}.
#'
#' | `method` | Global | Local |
#' |---|---|---|
#' | `"smith_rigat"` | \eqn{d / 2} | \eqn{e d + p d_A / 2} |
#' | `"linear"` | \eqn{d / 4} | none |
#' | `"kobayashi"` | \eqn{T(d)} | \eqn{e d / (e d + 1) + p T(d_A)} |
#' | `"sharp"` | \eqn{T(d)} | the supremum over all pairs with the given \eqn{d, d_A, p} |
#'
#' Each is its published formula, so all but `"sharp"` can exceed 1. Where \eqn{d} is infinite,
#' \eqn{e d} is infinite too, even at \eqn{e = 0}: \eqn{G} may have mass where \eqn{F} has none.
#'
#' Two more bounds take the place of `separation`, and can be small when it is infinite. Like the
#' sharp one, they are attained.
#'
#' * The **range bound** takes `outside`. Scale the ratio \eqn{g / f} so that its infimum on \eqn{A}
#'   is 1: `outside` is then its range off \eqn{A}. The bound falls as `mass` rises, so a lower
#'   confidence limit may stand in for `mass`.
#' * The **two-mass bound** takes `mass_g`, \eqn{q = G(A)}. With \eqn{S = 1 + d_A} it is
#'   \eqn{1 - p + (\sqrt{p S} - \sqrt{q})^2 / (S - 1)} if \eqn{1 / S < q / p < S}, and
#'   \eqn{1 - \min(p, q)} otherwise.
#'
#' @param separation,local Numeric vectors of global and local separations, from 0 to `Inf`.
#' @param mass,mass_g Numeric vectors of the region's probability under \eqn{F} and \eqn{G}.
#' @param method One of `"sharp"`, `"kobayashi"`, `"smith_rigat"` and `"linear"`.
#' @param scale `"tv"` for the scale 0 to 1, or `"l1"` for \eqn{\int |f - g|}, which is twice that.
#' @param outside `c(lo, hi)`, or a matrix with one such row for each bound.
#' @returns A numeric vector of upper bounds. Arguments of length 1 are recycled.
#' @references Smith and Rigat (2012), Isoseparation and robustness in parametric Bayesian
#'   inference, *Annals of the Institute of Statistical Mathematics* 64, 495-519.
#'
#'   Kobayashi, Upper bounds on total variation distance by the DeRobertis separation (poster).
#' @examples
#' tv_bound(c(0.1, 1, 10))
#' tv_bound(3, local = 0.5, mass = 0.9)
#' tv_bound(local = 0.1, mass = 0.999, outside = c(0, 5))
#' tv_bound(local = 0.5, mass = 0.99, mass_g = 0.9)
#' @export
tv_bound <- function(separation = NULL, local = NULL, mass = NULL, method = "sharp", scale = "tv",
                     outside = NULL, mass_g = NULL) {
  call <- environment()
  index <- match(check_choice(method, bound_methods), bound_methods)
  factor <- scale_factor(scale)
  given <- list(separation = separation, outside = outside, mass_g = mass_g)
  form <- names(given)[!vapply(given, is.null, logical(1))]
  check_bound_form(form, !is.null(local), !is.null(mass), method, call)
  numbers <- function(x, high, arg = caller_arg(x)) {
    check_numbers(x, 0, high, least = 0, arg = arg, call = call)
  }
  if (is.null(local)) {
    return(factor * cpp_global_bound(index, numbers(separation, Inf)))
  }
  third <- switch(form,
    separation = numbers(separation, Inf),
    mass_g = numbers(mass_g, 1),
    outside = check_outside(outside, call)
  )
  arguments <- list(local = numbers(local, Inf), mass = numbers(mass, 1))
  arguments[[form]] <- third
  x <- recycle_together(arguments, call)
  factor * switch(form,
    separation = cpp_local_bound(index, check_nested(x, call), x$local, x$mass),
    mass_g = cpp_two_mass_bound(x$local, x$mass, x$mass_g),
    outside = cpp_range_bound(x$local, x$mass, x$outside[, 1], x$outside[, 2])
  )
}

scale_factor <- function(scale, call = caller_env()) {
  c(tv = 1, l1 = 2)[[check_choice(scale, c("tv", "l1"), call = call)]]
}

check_bound_form <- function(form, has_local, has_mass, method, call) {
  if (length(form) != 1) {
    refuse(
      "Exactly one of {.arg separation}, {.arg outside} and {.arg mass_g} must be given, not
       {length(form)}.",
      call
    )
  }
  if (has_local != has_mass || (form != "separation" && !has_local)) {
    refuse("A local bound must have both {.arg local} and {.arg mass}.", call)
  }
  if (form != "separation" && method != "sharp") {
    refuse("With {.arg {form}}, {.arg method} must be \"sharp\", not {.val {method}}.", call)
  }
  if (has_local && method == "linear") {
    refuse("{.arg method} must have a local form, but \"linear\" has none.", call)
  }
}

check_outside <- function(outside, call) {
  ranges <- check_range(as_rows(outside, "outside", call), 0, Inf, "0 or more", "`outside`", call)
  check_that(
    outside, ncol(ranges) == 2 && all(ranges[, 1] <= ranges[, 2]),
    "`c(lo, hi)` with `lo <= hi`, or a matrix of such rows", "outside", call
  )
  ranges
}

check_nested <- function(x, call) {
  at <- which(x$local > x$separation)[1]
  if (!is.na(at)) {
    refuse(
      "{.arg local} must be at most {.arg separation}, but {x$local[at]} > {x$separation[at]}.",
      call
    )
  }
  x$separation
}

recycle_together <- function(arguments, call) {
  sizes <- vctrs::list_sizes(arguments)
  if (length(unique(sizes[sizes != 1])) > 1) {
    refuse("{.arg {names(arguments)}} must have one length, or length 1, not {sizes}.", call)
  }
  vctrs::vec_recycle_common(!!!arguments)
}

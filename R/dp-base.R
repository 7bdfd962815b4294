# The base measure: a univariate law, a multivariate distribution, or a function that draws.

is_law <- function(base) {
  is_distribution(base) && !is_multivariate(distribution_elements(base)[[1]])
}

base_law <- function(base, call) {
  as_law(distribution_elements(base)[[1]], "base", call)
}

check_base <- function(base, call) {
  check_that(
    base, is.function(base) || is_distribution(base),
    "a distribution, such as `dist_normal(0, 1)`, or a `function(n)`", "base", call
  )
  if (length(base) != 1) {
    refuse("{.arg base} must be one distribution, not {length(base)}.", call)
  }
  if (is_law(base)) {
    # Making the law now brings out a fault in it, such as a truncation that leaves nothing.
    in_core(cpp_law_tails(base_law(base, call), 0), call)
  }
}

check_base_fits <- function(base, atoms, call) {
  if (!is_distribution(base)) {
    return(invisible())
  }
  variates <- if (is_law(base)) 1 else dim(distribution_elements(base)[[1]])
  if (variates != NCOL(atoms)) {
    refuse(
      "{.arg x} must have {variates} column{?s}, as the base of {.arg prior} does, not
       {NCOL(atoms)}.",
      call
    )
  }
  if (variates > 1) {
    match_names(colnames(atoms), coordinate_names(base, call), "x", call)
  }
  if (is.data.frame(atoms)) {
    as_double_matrix(vctrs::vec_slice(atoms, 1), "x", call)
  }
}

draw_base <- function(host, object, n) {
  base <- object$base
  call <- host$call
  if (is_law(base)) {
    return(in_core(cpp_law_sample(host, new_key(), base_law(base, call), n), call))
  }
  if (is_distribution(base)) {
    return(draw_multivariate(host, base, n))
  }
  drawn <- withCallingHandlers(base(n), error = function(error) {
    refuse("{.arg base} failed when asked for {n} value{?s}.", call, parent = error)
  })
  units <- if (is.null(object$atoms)) units_of(drawn) else data_units(object)
  atoms <- as_atoms(drawn, "base(n)", call, units)
  if (NROW(atoms) != n) {
    refuse("{.arg base} must return the {n} values or rows asked for, not {NROW(atoms)}.", call)
  }
  if (anyNA(atoms)) {
    refuse("{.arg base} must return no missing values, but gave {sum(is.na(atoms))}.", call)
  }
  check_atoms(atoms, "base(n)", call)
}

# The observed atoms, followed by `fresh` draws from the base.
atom_pool <- function(host, object, fresh) {
  if (fresh == 0) {
    return(object$atoms)
  }
  bind_atoms(object$atoms, draw_base(host, object, fresh), "base(n)", host$call)
}

# The expected number of atoms from the base in one draw, as in src/core/dp/sticks.h.
expected_sticks <- function(object, tol) {
  if (object$concentration == 0) 0 else 2 - object$concentration * log(tol)
}

# The base measure: a univariate law, a multivariate distribution, a function that draws, or earlier
# data. A comparison of priors may also use a law that it has made itself.

is_law <- function(base) {
  if (is_earlier(base)) {
    return(has_exact_estimates(base))
  }
  rlang::is_bare_list(base) ||
    (is_distribution(base) && !is_multivariate(distribution_elements(base)[[1]]))
}

is_univariate_distribution <- function(base) {
  is_distribution(base) && is_law(base)
}

base_law <- function(base, call) {
  if (is_earlier(base)) {
    earlier_law(base, call)
  } else if (is_distribution(base)) {
    as_law(distribution_elements(base)[[1]], "base", call)
  } else {
    base
  }
}

describe_base <- function(base) {
  if (inherits(base, c("dp", "bnprobust_design_rows")) && !is.null(attr(base, "label"))) {
    attr(base, "label")
  } else if (is_earlier(base)) {
    describe_earlier(base)
  } else if (is.function(base)) {
    "a function"
  } else if (is_distribution(base)) {
    format(base)
  } else {
    format_law(base)
  }
}

check_base <- function(base, call) {
  check_that(
    base, is.function(base) || is_distribution(base) || is_earlier(base),
    "a distribution, such as `dist_normal(0, 1)`, a `function(n)`, or a `dp_posterior()`", "base",
    call
  )
  if (is_earlier(base)) {
    return(check_earlier(base, call))
  }
  if (length(base) != 1) {
    refuse("{.arg base} must be one distribution, not {length(base)}.", call)
  }
  if (is_law(base)) {
    # Making the law now brings out a fault in it, such as a truncation that leaves nothing.
    in_core(cpp_law_tails(base_law(base, call), 0), call)
  }
}

check_base_fits <- function(base, atoms, call) {
  if (is_earlier(base) && !is_law(base)) {
    bind_atoms(vctrs::vec_slice(base$atoms, 1), vctrs::vec_slice(atoms, 1), "x", call)
  }
  if (!is_distribution(base) && !is_law(base)) {
    return(invisible())
  }
  if (is.factor(atoms)) {
    refuse(c(
      "For categories such as {.val {levels(atoms)[1]}}, the base of {.arg prior} must be over
       labels, not {describe_base(base)}.",
      i = "Give {.fn dist_categorical} the labels as its {.arg outcomes}."
    ), call)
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
  if (is_earlier(base)) {
    return(draw_earlier(host, base, n))
  }
  drawn <- withCallingHandlers(base(n), error = function(error) {
    refuse("{.arg base} failed when asked for {n} value{?s}.", call, parent = error)
  })
  units <- if (is.null(object$atoms)) units_of(drawn) else data_units(object)
  atoms <- as_atoms(drawn, "base(n)", call, units, is.null(object$atoms) || has_categories(object))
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

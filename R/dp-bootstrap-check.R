# Whether a statistic of a refit takes the weights as repeating the rows.

# A right statistic has a ratio and an agreement near 1: see compare_responses().
least_response <- 0.75

check_weighted <- function(source, evaluate, call) {
  withr::local_seed(1)
  size <- length(source$weights)
  patterns <- lapply(1:12, function(i) {
    replace(rep(1, size), source$used, sample(rep_len(c(1, 3), length(source$used))))
  })
  quietly <- function(expr) tryCatch(suppressWarnings(expr), error = function(error) NULL)
  value_of <- function(fit) quietly(as.double(evaluate(fit)))
  weighted_fit <- function(times) {
    quietly(fit_weighted(source$call, source$weights * times, source$env))
  }
  # The first copies keep their places, for a statistic that picks out a row.
  repeated_fit <- function(times, arrange = identity) {
    quietly(fit_rows(source, c(seq_len(size), arrange(rep(seq_len(size), times - 1)))))
  }
  fits <- list(weighted_fit(patterns[[1]]), repeated_fit(patterns[[1]]))
  # With nothing to compare, the statistic is given the benefit of the doubt.
  if (any(vapply(fits, is.null, logical(1)))) {
    return(invisible())
  }
  values <- lapply(fits, value_of)
  in_any_order <- !is.null(values[[2]]) &&
    isTRUE(all.equal(values[[2]], value_of(repeated_fit(patterns[[1]], rev)), tolerance = 1e-5))
  ignores <- if (!is.null(values[[2]]) && length(values[[2]]) != length(values[[1]])) {
    # It has a value for each row, so it averages nothing.
    FALSE
  } else if (in_any_order) {
    measure <- function(make) {
      lapply(patterns, function(times) {
        fit <- make(times)
        list(value = value_of(fit), coef = quietly(as.double(coef(fit))))
      })
    }
    both <- lapply(list(weighted_fit, repeated_fit), measure)
    compare <- function(name) do.call(compare_responses, lapply(both, lapply, `[[`, name))
    value <- compare("value")
    # Repeats also move knots and ties, by as much as the coefficients show.
    usual <- compare("coef")
    lacks <- function(name) any(value[[name]] < least_response * min(1, usual[[name]]))
    lacks("ratio") || (!is.null(usual) && all(usual$agreement > 0.9) && lacks("agreement"))
  } else {
    # It pairs the fit's rows with others that were not repeated.
    is.list(fits[[1]]) && identical(values[[1]], value_of(with_other_weights(fits[[1]])))
  }
  if (ignores) {
    refuse(c(
      "{.arg statistic} must weight the rows that it uses, but does not respond to their weights
       as it does to repeating them.",
      i = "Each draw keeps the rows and changes {.code weights(fit)}. For an average over them,
           write {.code weighted.mean(x, weights(fit))}."
    ), call)
  }
}

# The model of these `rows` of its data, and of any variables that it finds outside them.
fit_rows <- function(source, rows) {
  size <- length(source$weights)
  code <- source$call
  take <- function(variables) {
    lapply(Filter(function(x) NROW(x) == size && !is.function(x), variables), take_rows, rows)
  }
  names <- stats::setNames(nm = unique(c(all.vars(source$formula), all.vars(code))))
  home <- list2env(take(lapply(names, get0, source$home)), parent = source$home)
  formula <- source$formula
  code$formula <- rlang::new_formula(rlang::f_lhs(formula), rlang::f_rhs(formula), home)
  if (is.data.frame(source$data)) {
    code$data <- source$data[rows, , drop = FALSE]
  } else if (!is.null(source$data)) {
    code$data <- utils::modifyList(as.list(source$data), take(as.list(source$data)))
  }
  if (!is.null(code[["subset"]])) code$subset <- rows %in% source$used
  fit_weighted(code, source$weights[rows], source$env)
}

# For each value that varies: the `ratio` of its spreads over the `weighted` and the `repeated`
# fits, and their `agreement`, a rank correlation.
compare_responses <- function(weighted, repeated) {
  sizes <- lengths(c(weighted, repeated))
  if (sizes[1] == 0 || any(sizes != sizes[1])) {
    return(NULL)
  }
  sides <- lapply(list(weighted, repeated), function(values) do.call(cbind, values))
  spreads <- lapply(sides, apply, 1, stats::sd)
  levels <- lapply(sides, function(side) abs(rowMeans(side)))
  # A test statistic grows with the number of rows, which the repeats double.
  growth <- pmin(pmax(levels[[2]] / levels[[1]], 1, na.rm = TRUE), 2)
  ratios <- growth * spreads[[1]] / spreads[[2]]
  varying <- which(spreads[[2]] > 1e-6 * levels[[2]] + 1e-12 & !is.na(ratios))
  list(ratio = ratios[varying], agreement = vapply(varying, function(j) {
    suppressWarnings(stats::cor(sides[[1]][j, ], sides[[2]][j, ], method = "spearman")) %|% 0
  }, double(1)))
}

# Changes the weights wherever a fit keeps them, and nothing that was estimated.
with_other_weights <- function(fit) {
  tilt <- function(part, names) {
    for (name in intersect(names, names(part))) {
      part[[name]] <- part[[name]] * seq_along(part[[name]])
    }
    part
  }
  for (name in intersect(c("model", "call"), names(fit))) {
    fit[[name]] <- tilt(fit[[name]], c("weights", "(weights)"))
  }
  tilt(fit, c("weights", "prior.weights"))
}

# A pair of densities that only a search can compare. See separation-pair.R.

search_pair <- function(host, f, g) {
  call <- host$call
  dimension <- side_dimension(f)
  if (dimension > 8) {
    refuse("A search must have at most 8 dimensions, not {dimension}.", call)
  }
  densities <- list(as_density(f, call), as_density(g, call))
  whole <- check_box(NULL, dimension, call)
  delayedAssign("survey", survey_ratio(densities, whole, call))
  integrator <- if (dimension == 1) line_integrals else box_integrals
  delayedAssign("integrals", integrator(densities, check_found(survey, call), call))
  extremes <- function(on) {
    if (all(on == whole)) {
      survey$extremes
    } else {
      survey_ratio(densities, matrix(on, ncol = 2), call)$extremes
    }
  }
  list(
    exact = FALSE,
    check = function(on) check_box(on, dimension, call),
    log_range = function(on) {
      found <- extremes(on)
      width_of(found[found[1] <= found[2]])
    },
    distance = function() integrals$distance(),
    evidence = function(on) {
      splits <- integrals$splits(on)
      new_evidence(extremes(on), survey$extremes, splits[, 1], splits[, 2])
    },
    best = function(others) integrals$best(others),
    profile = function(on) integrals$profile(on),
    extremes = function() survey$extremes
  )
}

check_found <- function(survey, call) {
  lost <- vapply(survey$frames %||% list(NULL, NULL), is.null, logical(1))
  if (any(lost)) {
    refuse("{.arg {c('f', 'g')[lost]}} must have some mass, but was -Inf wherever tried.", call)
  }
  survey
}

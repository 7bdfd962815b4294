# The standard panel of alternatives.

# The factor on the width, and the shift in units of the scale.
panel_changes <- list(
  narrower = c(1 / 2, 0), wider = c(2, 0), shifted_down = c(1, -1), shifted_up = c(1, 1)
)

standard_panel <- function(prior, call) {
  if (!is_log_density(prior)) {
    return(
      lapply(panel_changes, function(change) lapply(prior, change_law, change[1], change[2], call))
    )
  }
  lapply(panel_changes[1:2], function(change) {
    original <- prior$fn
    prior$fn <- function(x) original(x) / change[1]^2
    prior
  })
}

change_law <- function(law, width, shift, call) {
  p <- law$parameters
  # A law of positive numbers moves by its coefficient of variation, and at most by the factor e.
  factor <- function(shape) exp(shift * min(1, 1 / sqrt(shape)))
  tighter <- 1 / width^2
  changed <- switch(law$family,
    normal = ,
    lognormal = list(parameters = c(p[1] + shift * p[2], width * p[2])),
    student_t = list(parameters = c(p[1], p[2] + shift * p[3], width * p[3])),
    gamma = list(parameters = tighter * c(p[1], p[2] / factor(p[1]))),
    inverse_gamma = list(parameters = tighter * c(p[1], p[2] * factor(p[1]))),
    beta = list(parameters = tighter * p * factor(min(p))^c(0.5, -0.5)),
    poisson = list(parameters = p * factor(p)),
    binomial = list(
      parameters = c(
        p[1], stats::plogis(stats::qlogis(p[2]) + log(factor(p[1] * p[2] * (1 - p[2]))))
      )
    ),
    # Nothing on the same support is wider than a uniform.
    uniform = if (width <= 1) {
      normal <- new_law("normal", mean(p) + shift * diff(p) / 2, width * diff(p) / 2)
      list(family = "truncated", part = normal)
    },
    truncated = list(part = change_law(law$part, width, shift, call)),
    mixture = list(parts = lapply(law$parts, change_law, width, shift, call)),
    refuse("{.arg alternative} must be given, since a prior is outside the named families.", call)
  )
  law[names(changed)] <- changed
  law
}

# The standard panel of alternatives.

# The factor on the width, and the shift in units of the scale.
panel_changes <- list(
  narrower = c(1 / 2, 0), wider = c(2, 0), shifted_down = c(1, -1), shifted_up = c(1, 1)
)

standard_panel <- function(prior, draws, settings) {
  if (is_log_density(prior)) {
    return(power_panel(prior))
  }
  each <- settings$panel == "each"
  directions <- if (each) 1 else shift_directions(prior, draws)
  panel <- lapply(panel_changes, function(change) {
    Map(function(law, shift, name) {
      if (!is_flat(law)) {
        change_law(law, change[1], shift, settings$call)
      } else if (change[1] < 1) {
        narrow_flat(law, draws$values[, name])
      } else {
        law
      }
    }, prior, change[2] * directions, names(prior))
  })
  if (each) one_at_a_time(prior, panel) else panel
}

one_at_a_time <- function(prior, panel) {
  do.call(c, lapply(names(prior), function(name) {
    changes <- lapply(panel, `[`, name)
    changes <- Filter(function(change) length(changed_priors(prior, change)) > 0, changes)
    stats::setNames(changes, paste(name, names(changes), recycle0 = TRUE))
  }))
}

flat_panel_note <- function(prior) {
  flat <- if (!is_log_density(prior)) names(Filter(is_flat, prior))
  if (length(flat) > 0) {
    paste0(
      "The panel only narrows a flat prior (", list_some(flat), "), to a normal that reaches ",
      "beyond the draws. Name an `alternative` for a harder test."
    )
  }
}

power_panel <- function(prior) {
  lapply(panel_changes[1:2], function(change) {
    original <- prior$fn
    prior$fn <- function(x) original(x) / change[1]^2
    prior$label <- paste("the prior to the power", 1 / change[1]^2)
    prior
  })
}

# 1, or -1 for a variable that plainly trades off against those before it. Were both shifted the
# same way, their effects would cancel.
shift_directions <- function(prior, draws) {
  least <- -4.5 / sqrt(nrow(draws$values) * draws$mixing$share)
  directions <- rep(1, length(prior))
  total <- 0
  columns <- match(names(prior), colnames(draws$values))
  for (j in seq_along(prior)) {
    x <- draws$values[, columns[j]]
    pull <- (x - sum(x) / length(x)) / diff(cpp_law_quantiles(prior[[j]], c(0.25, 0.75)))
    if (is_flat(prior[[j]]) || is_lkj(prior[[j]]) || !is.finite(sum(pull))) next
    if (sum(total * pull) < least * sqrt(crossprod(total) * crossprod(pull))) directions[j] <- -1
    total <- total + directions[j] * pull
  }
  directions
}

change_law <- function(law, width, shift, call) {
  p <- law$parameters
  if (!is.null(law[["change"]])) {
    return(law$change(width, shift))
  }
  if (is_lkj(law)) {
    # A correlation has the variance 1 / (2 eta + size - 1). Below 1, eta favours the extremes.
    eta <- ((2 * p[1] + law$lkj - 1) / width^2 - law$lkj + 1) / 2
    return(if (width == 1) law else lkj_law(max(eta, min(p[1], 1)), law$lkj))
  }
  # A law of positive numbers moves by its coefficient of variation, and at most by the factor e.
  factor <- function(shape) exp(shift * min(1, 1 / sqrt(shape)))
  tighter <- 1 / width^2
  same_median <- function(shape) {
    ratio <- stats::qgamma(0.5, tighter * shape) / stats::qgamma(0.5, shape)
    if (shape > 0.1) ratio else tighter
  }
  changed <- switch(law$family,
    normal = ,
    lognormal = list(parameters = c(p[1] + shift * p[2], width * p[2])),
    student_t = list(parameters = c(p[1], p[2] + shift * p[3], width * p[3])),
    # A density that peaks at 0 is a prior on a scale, and its width is that scale.
    gamma = list(parameters = if (p[1] <= 1) {
      c(p[1], p[2] / width / factor(p[1]))
    } else {
      c(tighter * p[1], p[2] * same_median(p[1]) / factor(p[1]))
    }),
    inverse_gamma = list(parameters = c(tighter * p[1], p[2] * same_median(p[1]) * factor(p[1]))),
    beta = list(parameters = tighter * p * factor(min(p))^c(0.5, -0.5)),
    poisson = list(parameters = p * factor(p)),
    binomial = {
      log_odds <- stats::qlogis(p[2]) + log(factor(p[1] * p[2] * (1 - p[2])))
      list(parameters = c(p[1], stats::plogis(log_odds)))
    },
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

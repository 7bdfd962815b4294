# Student's limits for adjusted effects. The averages and the coefficients share one sandwich.

# A joint sandwich, as in limits-regression.R. `influences` are a measure's, for each scenario.
effect_sandwich <- function(host, problem, influences) {
  influences <- do.call(c, influences)
  gather <- function(name) do.call(rbind, lapply(influences, `[[`, name))
  own <- fit_sandwich(problem$model, host, problem, NULL)
  units <- count_units(problem$data)
  extras <- gather("extras")
  unit <- largest_size(extras)
  both <- new_sandwich(host, problem, extras / unit * sqrt(units / max(units - 1, 1)))
  size <- ncol(own$root)
  covariance <- matrix(both$covariance, size + nrow(extras))
  # The fit's own may have been widened, and put in other units.
  scales <- rep(c(both$unit / own$unit, 1), c(size, nrow(extras)))
  covariance <- covariance * outer(scales, scales)
  covariance[seq_len(size), seq_len(size)] <- own$covariance
  list(
    centre = drop(gather("centre")), covariance = covariance,
    map = cbind(own$unit * gather("gradient"), diag(unit, nrow(extras))),
    parts = list(c(own, list(columns = seq_len(size)))),
    most_degrees = max(1, (units - 1) * (own$degrees_kept %||% 1))
  )
}

# Student's law suits a difference, within the width of the means' `range`, and the log of a ratio
# of means that must be positive.
on_own_scale <- function(host, effects, type, range) {
  values <- draw_values(effects)
  new_draws(values, Map(function(allowance, j) {
    lineage <- allowance$lineage
    logged <- type == "odds_ratio" || (type == "ratio" && range[1] == 0)
    if (is.null(lineage) || (type != "difference" && !(logged && lineage$centre > 0))) {
      return(allowance)
    }
    slopes <- lineage$influence / if (logged) lineage$centre else 1
    student <- contrast_students(host, lineage$source$sandwich, rbind(slopes))
    student$centre <- if (logged) log(lineage$centre) else lineage$centre
    allowance <- new_allowance("student", student = student, lineage = lineage)
    if (logged) {
      allowance <- as_drawn(values[, j], allowance)
      allowance[c("low", "high")] <- lapply(allowance[c("low", "high")], exp)
    } else if (any(abs(unlist(student_limits(student, 1e-4))) > diff(range))) {
      allowance <- as_drawn(values[, j], c(allowance, list(range = c(-1, 1) * diff(range))))
    }
    allowance
  }, allowances_of(effects), seq_len(ncol(values))))
}

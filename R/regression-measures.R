# What an adjusted effect averages over the rows. A measure has:
#   names      of its columns
#   range      of its values
#   average    a function that gives its draws for a sample and some scenarios
#   influence  a function of one scenario, which gives each column's `centre` under equal weights,
#              its `gradient` in the whitened coefficients, and what else each row does to it, as
#              `extras`
effect_measure <- function(fit, times, call) {
  UseMethod("effect_measure")
}

#' @export
effect_measure.dp_rq <- function(fit, times, call) {
  refuse(c(
    "{.arg object} must be a model of means or of survival, not a {.fn dp_rq}.",
    i = "An average of conditional quantiles is no quantile. Compare its coefficients instead."
  ), call)
}

#' @export
effect_measure.dp_glm <- function(fit, times, call) {
  check_unused(list(times = times), "a model that is not Cox's", call)
  family <- fit$family
  deviance <- deviance_of(family)
  list(
    names = "mean",
    range = switch(deviance$variance, constant = c(-Inf, Inf), binomial = c(0, 1), c(0, Inf)),
    average = function(host, sample, scenarios, changes) {
      cpp_average_means(host, sample, scenarios, changes, deviance)
    },
    influence = function(scenario, problem) {
      means <- valid_means(scenario$start, family)
      list(average_influence(problem, scenario, means, family$mu.eta(scenario$start)))
    }
  )
}

# Of the average of `values`, which have these `slopes` in the linear predictor.
average_influence <- function(problem, scenario, values, slopes) {
  counts <- problem$data$counts
  shares <- row_shares(problem$data)
  centre <- sum(shares * counts * values)
  gradient <- drop(scenario$design %*% (shares * counts * slopes))[seq_along(problem$anchor$kept)]
  list(centre = centre, gradient = gradient, extras = shares * (values - centre))
}

# For one count of each row.
row_shares <- function(data) {
  data$weights / sum(data$weights * data$counts)
}

#' @export
effect_measure.dp_coxph <- function(fit, times, call) {
  times <- check_numbers(times, units = units_of(fit$frame[[1]]), call = call)
  rows <- frame_rows(fit, call)
  used <- rows$weights * rows$counts > 0
  spells <- rows$y[used, , drop = FALSE]
  last <- min(tapply(spells[, "exit"], spells[, "stratum"], max))
  if (any(times > last)) {
    refuse(
      "{.arg times} must be at most {last}, where the follow-up{whose} ends, not {max(times)}.",
      call, whose = if (nrow(fit$baselines) > 1) " of a stratum" else ""
    )
  }
  if (are_episodes(spells, fit$frame[["(cluster)"]][used])) {
    refuse(c(
      "Each row of {.arg object} must be a whole person, but its rows are split in time.",
      i = "Survival cannot be averaged over pieces of follow-up. If the rows are people after all,
           give their identifiers as {.arg cluster}."
    ), call)
  }
  list(
    names = paste0("survival[", number_labels(times), "]"), range = c(0, 1),
    average = function(host, sample, scenarios, changes) {
      cpp_average_survival(host, sample, scenarios, changes, times, nrow(fit$baselines))
    },
    influence = function(scenario, problem) lapply(times, survival_influence, scenario, problem)
  )
}

# Whether some cluster has several rows, and none has two that overlap. With no clusters, whether
# every late entry takes up where another row left off.
are_episodes <- function(spells, cluster) {
  if (!is.null(cluster)) {
    order <- order(cluster, spells[, "entry"])
    again <- which(duplicated(cluster[order]))
    after <- spells[order[again], "entry"] >= spells[order[again - 1], "exit"]
    return(length(again) > 0 && all(after))
  }
  entries <- vctrs::vec_count(spells[spells[, "entry"] > min(spells[, "entry"]), "entry"])
  exits <- tabulate(match(spells[, "exit"], entries$key), nrow(entries))
  nrow(entries) > 0 && all(entries$count <= exits)
}

# A row's weight also moves the baseline hazards, as an event and by being at risk.
survival_influence <- function(time, scenario, problem) {
  data <- problem$data
  cells <- problem$anchor$cells
  strata <- nrow(problem$model$baselines)
  reached <- cells$time <= time
  baselines <- sums_by(cells$hazard * reached, cells$stratum, strata)
  stratum <- scenario$y[4, ]
  risks <- exp(scenario$start)
  survival <- exp(-baselines[stratum] * risks)
  found <- average_influence(problem, scenario, survival, -survival * risks * baselines[stratum])

  # How fast the average falls as the hazard of each cell rises.
  falls <- sums_by(row_shares(data) * data$counts * survival * risks, stratum, strata)
  falls <- falls[cells$stratum] * reached
  found$gradient <- found$gradient + drop(cells$drift %*% falls)
  # The cells run backwards within each stratum. This counts those that come before a row's time.
  grid <- sort(unique(cells$time))
  place <- function(time, stratum) stratum * (length(grid) + 1) - findInterval(time, grid)
  later <- function(time) {
    findInterval(place(time, data$y[4, ]) - 0.5, place(cells$time, cells$stratum))
  }
  joins <- later(data$y[2, ]) + 1
  crowding <- c(0, cumsum(falls * cells$bend))
  moves <- -exp(data$start) * (crowding[later(data$y[1, ]) + 1] - crowding[joins])
  died <- which(data$y[3, ] > 0)
  cell <- joins[died]
  moves[died] <- moves[died] + falls[cell] *
    (cells$hazard[cell] / cells$events[cell] + exp(data$start[died]) * cells$tied_bend[cell])
  found$extras <- found$extras - data$weights * moves
  found
}

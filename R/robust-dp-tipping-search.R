# The least concentration at which a claim's verdict changes, for a model from tipping_models().

# `rough` is the same model with few draws.
find_tipping <- function(model, rough, settings) {
  alone <- chance_of(model$outcome(0, NULL))
  start <- list(probability = alone[["probability"]])
  start$holds <- start$probability >= settings$prob
  trace <- function(chance, ...) trace_verdict(chance, alone, model, settings, ...)
  trace_at <- function(places, ...) {
    trace(function(concentration) chance_of(model$outcome(concentration, places)), ...)
  }
  if (!is.null(settings$bases)) {
    return(tipping_result(start, trace_at(NULL), NA_real_, "named", model))
  }
  # The side that threatens each end of the claim: 1 for the least values, 2 for the greatest.
  sides <- (if (start$holds) 1:2 else 2:1)[is.finite(settings$claim$ends)]
  bound <- if (!is.null(model$extreme)) {
    trace(function(concentration) extreme_chance(model, concentration, sides))
  }
  known <- !is.null(bound) && length(sides) == 1
  if (known && model$attained[sides]) {
    return(tipping_result(start, bound, min(bound$mc.low, bound$tried), "worst", model))
  }
  search_at <- function(probe) {
    free <- if (known) sides else seq_len(model$groups)
    worst_places(rough, min(max(probe, 0.01), model$most), free, start$holds)
  }
  places <- search_at(bound$concentration %||% max(1, model$size / 20))
  found <- trace_at(places, from = bound$concentration)
  better <- if (is.null(bound)) search_at(found$concentration) else places
  if (!identical(better, places)) {
    again <- trace_at(better, from = found$concentration)
    if (again$concentration < found$concentration) found <- again
  }
  guaranteed <- if (is.null(bound)) NA_real_ else min(bound$mc.low, bound$tried, found$mc.low)
  tipping_result(start, found, guaranteed, "search", model, bound)
}

chance_of <- function(outcome) {
  probability <- min(1, max(0, outcome[["above"]] + outcome[["below"]] - 1))
  c(probability = probability, score = unname(outcome["score"]))
}

# The bound on the probability over every base. Each end of the claim meets its own side.
extreme_chance <- function(model, concentration, sides) {
  extremes <- lapply(sides, model$extreme, concentration = concentration)
  chance_of(if (length(sides) < 2) extremes[[1]] else c(extremes[[1]][1], extremes[[2]][2]))
}

# One point for each group, of which those `free` are tried across the support.
worst_places <- function(model, concentration, free, holds) {
  best <- function(candidates) {
    margins <- vapply(candidates, function(places) {
      model$outcome(concentration, places)[["margin"]]
    }, double(1))
    candidates[[order(margins, decreasing = !holds)[1]]]
  }
  points <- model$points
  corners <- list(range(points), rev(range(points)))
  places <- best(lapply(corners, `[`, seq_len(model$groups)))
  for (group in free) places <- best(lapply(points, function(x) replace(places, group, x)))
  places
}

# `chance` is chance_of() at a concentration, and `alone` that at 0. The steps start `from` a guess.
trace_verdict <- function(chance, alone, model, settings, from = NULL) {
  prob <- settings$prob
  holds <- alone[["probability"]] >= prob
  error <- if (model$exact) 0 else sqrt(prob * (1 - prob) / settings$draws)
  curve <- c(list(concentration = 0), as.list(alone))
  # Negative once the verdict has changed. The probit of a probability is nearly straight.
  margin <- function(at, needed = prob) {
    probit <- function(p) stats::qnorm(pmin(pmax(p, 1e-5 * prob), 1 - 1e-5 * (1 - prob)))
    z <- probit(at$probability)
    # Where every draw agrees, the score tells how far from the verdict they lie.
    z <- ifelse(at$probability %in% 0:1 & (at$score / z > 1) %|% FALSE, at$score, z)
    (z - probit(needed)) * (2 * holds - 1)
  }
  evaluate <- function(concentration) {
    if (!concentration %in% curve$concentration) {
      curve <<- Map(c, curve, c(concentration, unname(chance(concentration))))
    }
    lapply(curve, `[`, match(concentration, curve$concentration))
  }
  stands <- function(concentration) (evaluate(concentration)$probability >= prob) == holds
  low <- 0
  high <- if (model$exact) 1 else max(1, sqrt(model$size) / 4)
  high <- min(max(high, 1.5 * from), model$most)
  while (stands(high) && high < model$most) {
    low <- high
    high <- min(high * (if (model$exact) 2 else 4), model$most)
  }
  root <- Inf
  if (!stands(high)) {
    tolerance <- if (model$exact) 1e-8 * high else 2e-3 * max(1, low)
    # There is nothing to gain from coming much closer than the draws can tell.
    root <- stats::uniroot(function(concentration) {
      at <- evaluate(concentration)
      margin(at) * (abs(at$probability - prob) >= error / 3)
    }, c(low, high), tol = tolerance)$root
    if (root <= tolerance) root <- 0
    around <- if (model$exact) 1:8 / 4 else c(0.85, 1.15, 1.6)
    for (wanted in around * (if (root > 0) root else 1)) {
      if (all(abs(curve$concentration / wanted - 1) > 0.1)) evaluate(wanted)
    }
  }
  curve <- lapply(curve, `[`, order(curve$concentration))
  limits <- vapply(c(1, -1), function(direction) {
    needed <- prob + direction * stats::qnorm(settings$mc_level) * error
    if (model$exact) root else first_zero(curve$concentration, margin(curve, needed))
  }, double(1))
  list(
    concentration = root, mc.low = min(limits, root), mc.high = max(limits, root),
    tried = max(curve$concentration), curve = curve[c("concentration", "probability")]
  )
}

# Where the line through the points first comes down to 0.
first_zero <- function(x, y) {
  at <- which(y <= 0)[1]
  if (is.na(at) || at == 1) {
    return(if (is.na(at)) Inf else x[1])
  }
  x[at - 1] + (x[at] - x[at - 1]) * y[at - 1] / (y[at - 1] - y[at])
}

tipping_result <- function(start, found, guaranteed, base, model, bound = NULL) {
  line <- function(traced, kind) {
    if (!is.null(traced)) {
      new_estimates(c(traced$curve, list(base = rep(kind, length(traced$curve$probability)))))
    }
  }
  list(
    row = c(start, found[c("concentration", "mc.low", "mc.high")], list(
      guaranteed = guaranteed, base = base, exact = model$exact, tried = found$tried
    )),
    curve = vctrs::vec_rbind(line(found, base), line(bound, "bound"))
  )
}

# Any statistic under several Dirichlet-process priors, from draws with common random numbers.

# `request` has the `statistic`, whether it is a `contrast`, and its `extra` arguments.
read_request <- function(request, call) {
  if (length(request$extra) > 0 && !rlang::is_named(request$extra)) {
    refuse("The arguments of {.arg statistic} must be named.", call)
  }
  request$contrast <- request$contrast || identical(request$statistic, "superiority")
  request
}

draw_request <- function(object, request) {
  statistic <- request$statistic
  draw <- if (request$contrast) {
    function(...) dp_contrast(object, statistic, ...)
  } else {
    function(...) dp_draws(object, statistic, ...)
  }
  do.call(draw, request$extra, quote = TRUE)
}

# Censored data may have no mean, so theirs is restricted to the time that every group has reached.
with_usual_statistic <- function(request, object, call) {
  processes <- processes_of(object)
  if (!is.null(request$statistic)) {
    return(request)
  }
  request$statistic <- usual_statistic(object)
  if (any(vapply(processes, is_censored, logical(1)))) {
    request$statistic <- "rmst"
    if (is.null(request$extra$tau)) {
      if (!is_grouped(object) && observed_count(object) == 0) processes <- list(object$base)
      request$extra$tau <- min(vapply(processes, function(one) max(all_times(one)), double(1)))
      request$notes <- paste0("the mean is restricted to ", number_labels(request$extra$tau), ".")
    }
  } else if (!has_exact_estimates(processes[[1]]) && !has_categories(object)) {
    request$extra$columns <- request$extra$columns %||% numeric_columns(processes[[1]], call)
  }
  request
}

# `objects` are the same data under the original prior, and then under the others.
compare_statistics <- function(objects, request, settings) {
  request <- with_usual_statistic(request, objects[[1]], settings$call)
  objects <- lapply(objects, with_all_levels, objects)
  drawn <- lapply(with_common_keys(objects), draw_request, request)
  result <- compare_drawn(drawn[[1]], drawn[-1], settings, request$notes)
  if (rlang::is_string(request$statistic, c("mean", "var", "sd"))) {
    wild <- vapply(objects, has_wild_base, logical(1), settings$host)
    for (j in which(wild[1] | wild[-1])) {
      result$comparisons[[j]]$overall$reliable <- FALSE
      result$comparisons[[j]]$notes <- c(wild_base_note, result$comparisons[[j]]$notes)
    }
  }
  result
}

has_wild_base <- function(object, host) {
  any(vapply(processes_of(object), function(process) {
    if (!is_univariate_distribution(process$base)) {
      return(FALSE)
    }
    guess <- process_of(new_prior(process$base, 1), host$call)
    !is.finite(estimate_mean(host, guess, 0.25, FALSE)$std.error)
  }, logical(1)))
}

wild_base_note <- paste(
  "a base has no finite variance, so the estimates and shifts do not settle, however many the",
  "draws. The intervals, tv and probabilities do."
)

# `original` and each of the `others` are draws whose rows share their random numbers.
compare_drawn <- function(original, others, settings, notes = NULL) {
  shown <- choose_variables(colnames(original), settings$variable, settings$call)
  before <- describe_drawn(original, shown, settings)
  comparisons <- lapply(others, function(other) {
    after <- describe_drawn(other, shown, settings)
    moved <- after$table$estimate - before$table$estimate
    changes <- vapply(seq_along(shown), function(j) {
      drawn_change(before$values[, j], after$values[, j], moved[j])
    }, c(shift = 0, tv = 0, mcse = 0))
    lost <- !is.null(attr(original, "rows") %||% attr(other, "rows"))
    largest <- which.max(changes["tv", ])[1]
    list(
      overall = list(
        tv = changes["tv", largest], mcse = changes["mcse", largest], bound = NA_real_,
        bound_concave = NA_real_, local_separation = NA_real_, pareto_k = NA_real_,
        reliable = !lost, exact = FALSE
      ),
      variables = append(after$table, list(shift = changes["shift", ], tv = changes["tv", ]), 5),
      draws = if (settings$keep_draws) other, sample = after$sample,
      notes = c(
        notes, drawn_note, if (before$robust != after$robust) robust_note, after$notes,
        if (lost) "some draws did not converge, and are left out."
      )
    )
  })
  list(baseline = before$table, comparisons = comparisons, sample = before$sample)
}

drawn_note <- "tv is the largest of any one variable, from new draws. It has no bound."

robust_note <- paste(
  "where there is no prior, limits and probabilities are the robust ones, so a light prior can",
  "narrow them. shift and tv compare the posteriors themselves."
)

# The attribute `rows` says which draws were kept, of a regression that lost some.
describe_drawn <- function(drawn, shown, settings) {
  draws <- read_draws(drawn, shown, settings$call, needed = character())
  estimates <- summarise_draws_of(drawn, tail_probability(settings$level), TRUE, shown)
  table <- c(list(variable = shown), estimates[estimate_columns])
  table$probability <- claim_probabilities(settings$claim, draws)
  rows <- attr(drawn, "rows")
  list(
    table = table, values = if (is.null(rows)) draws$values else draws$values[rows, , drop = FALSE],
    sample = plotted_sample(draws$values, weights_of(draws), shown),
    robust = !is.null(rules_of(draws$allowances)),
    notes = intersect(attr(estimates, "notes"), undefined_note)
  )
}

# `tv` is the greatest change in the probability of an interval between 40 quantiles. That is the
# total variation when the two densities cross at most twice, and otherwise less.
drawn_change <- function(before, after, moved) {
  known <- !is.na(before) & !is.na(after)
  if (sum(known) < 2) {
    return(rep(NA_real_, 3))
  }
  before <- before[known]
  after <- after[known]
  scale <- if (all(is.finite(before))) stats::sd(before) else stats::mad(before)
  # The same weights, summed in another order, must not fall on two sides of a cut.
  same <- before == after | abs(after - before) <= 1e-12 * pmin(abs(before), abs(after))
  after[same] <- before[same]
  cuts <- unique(stats::quantile(c(before, after), 1:40 / 41, type = 1, names = FALSE))
  cells <- lapply(list(before, after), findInterval, cuts, left.open = TRUE)
  counts <- lapply(cells, function(cell) tabulate(cell + 1, length(cuts) + 1))
  gaps <- c(0, cumsum(counts[[2]] - counts[[1]]))
  ends <- sort(c(which.min(gaps), which.max(gaps))) - 1
  inside <- lapply(cells, function(cell) cell >= ends[1] & cell < ends[2])
  gains <- inside[[2]] - inside[[1]]
  c(if (all(same)) 0 else moved / scale, abs(mean(gains)), stats::sd(gains) / sqrt(length(gains)))
}

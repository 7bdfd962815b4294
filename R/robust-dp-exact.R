# Two Dirichlet-process posteriors of one column, compared without simulation.

compare_exactly <- function(object, others, breaks, settings) {
  call <- settings$call
  process <- as_process(object, call)
  breaks <- if (is.null(breaks)) {
    usual_breaks(process)
  } else {
    check_breaks(breaks, data_units(object), call, 1)
  }
  original <- describe_process(process, breaks, settings)
  shown <- choose_variables(original$variable, settings$variable, call)
  keep <- function(columns) lapply(columns, `[`, match(shown, columns$variable, 0))
  comparisons <- lapply(lapply(others, as_process, call), function(other) {
    variables <- describe_process(other, breaks, settings)
    variables <- lapply(variables, `[`, match(original$variable, variables$variable))
    variables$variable <- original$variable
    moved <- variables$estimate - original$estimate
    cells <- lapply(list(process, other), cpp_cell_masses, breaks)
    tv <- vapply(seq_along(breaks), function(j) {
      sides <- lapply(cells, function(masses) c(sum(masses[seq_len(j)]), sum(masses[-seq_len(j)])))
      cell_distance(sides[[1]], sides[[2]], settings)
    }, double(1))
    if (length(moved) > length(tv)) {
      tv <- c(mean_distance(process, other, original, variables, settings), tv)
    }
    variables <- append(
      variables, list(shift = ifelse(moved == 0, 0, moved / original$std.error), tv = tv), 5
    )
    list(
      overall = compare_cells(cells[[1]], cells[[2]], settings), variables = keep(variables),
      notes = c(
        paste0("tv and bound are for the cells cut at ", list_some(number_labels(breaks), 6), "."),
        if (has_no_prior(process) != has_no_prior(other)) robust_note
      )
    )
  })
  list(baseline = keep(original), comparisons = comparisons)
}

# Quartiles that leave data on both sides: beyond the data the priors never come to agree.
usual_breaks <- function(process) {
  quartiles <- 1:3 / 4
  if (length(process$counts) == 0) {
    return(unique(cpp_law_quantiles(process$law, quartiles)))
  }
  reached <- cumsum(process$counts)
  at <- findInterval(quartiles * sum(process$counts), reached, left.open = TRUE) + 1
  process$values[unique(pmax(1, pmin(at, length(reached) - 1)))]
}

# The mean, if there is one, and the distribution function at each break.
describe_process <- function(process, breaks, settings) {
  alpha <- tail_probability(settings$level)
  labels <- paste0("cdf[", number_labels(breaks), "]")
  robust <- has_no_prior(process)
  cdf <- c(
    list(variable = labels), cpp_estimate_cdf(settings$host, process, breaks, alpha, TRUE, robust)
  )
  average <- c(list(variable = "mean"), estimate_mean(settings$host, process, alpha, robust))
  if (!is.null(settings$claim)) {
    cdf$probability <- share_probability(cdf$estimate, process, settings$claim)
    average$probability <- mean_probability(average, process, settings)
  }
  if (is.finite(average$estimate)) Map(c, average, cdf) else cdf
}

# The probability of a claim on the share of some set, whose `estimate` is given. With no prior, one
# more observation may fall on either side.
share_probability <- function(estimate, process, claim) {
  total <- process$concentration + sum(process$counts)
  extra <- has_no_prior(process)
  reached <- function(end, inside, outside, at_end) {
    point <- as.double(inside > 0)
    ifelse(inside > 0 & outside > 0, stats::pbeta(end, inside, outside), at_end(point, end))
  }
  pmax(0, reached(claim$ends[2], total * estimate + extra, total * (1 - estimate), `<`) -
         reached(claim$ends[1], total * estimate, total * (1 - estimate) + extra, `<=`))
}

mean_probability <- function(average, process, settings) {
  claim <- settings$claim
  allowance <- if (has_no_prior(process)) data_allowance(process, process$values)
  if (!is.null(allowance) && is_binary(process$values)) {
    return(share_probability(average$estimate, process, claim))
  }
  if (!isTRUE(average$std.error > 0)) {
    return(as.double(is.null(allowance) && claim$holds(average$estimate)))
  }
  reached <- vapply(1:2, function(side) {
    mean_cdf_at(process, claim$ends[side], settings, allowance$places[side])
  }, double(1))
  student <- allowance$student
  by_student <- stats::pt((claim$ends - student$centre) / student$error, student$degrees %||% 1)
  below_top <- min(reached[2], by_student[2], na.rm = TRUE)
  max(0, below_top - max(reached[1], by_student[1], na.rm = TRUE))
}

mean_cdf_at <- function(process, points, settings, added = NULL) {
  finite <- is.finite(points)
  found <- cpp_mean_cdf(settings$host, process, points[finite], added)
  replace(as.double(points > 0), finite, found)
}

mean_distance <- function(process, other, original, variables, settings) {
  spreads <- c(original$std.error[1], variables$std.error[1])
  if (anyNA(spreads) || min(spreads) == 0) {
    return(as.double(max(spreads) > 0 || original$estimate[1] != variables$estimate[1]))
  }
  grid <- sort(unlist(lapply(list(process, other), function(each) {
    ends <- cpp_estimate_mean(settings$host, each, 0.01)
    seq(ends$conf.low, ends$conf.high, length.out = 16)
  })))
  gaps <- mean_cdf_at(process, grid, settings) - mean_cdf_at(other, grid, settings)
  sum(abs(diff(c(0, gaps, 0)))) / 2
}

# `f` and `g` are the parameters of two Dirichlet posteriors. NULL where the answer is plain: they
# are singular, or the same single point.
cell_pair <- function(f, g, settings) {
  if (all((f > 0) == (g > 0)) && sum(f > 0) > 1) {
    dirichlet_pair(settings$host, f[f > 0], g[g > 0], on_simplex = sum(f > 0) <= 8)
  }
}

cell_distance <- function(f, g, settings) {
  pair <- cell_pair(f, g, settings)
  if (is.null(pair)) as.double(any((f > 0) != (g > 0))) else pair$distance(resolution = 1024)
}

compare_cells <- function(f, g, settings) {
  tv <- bound <- cell_distance(f, g, settings)
  local <- if (tv > 0) Inf else 0
  pair <- cell_pair(f, g, settings)
  if (!is.null(pair)) {
    bound <- least_bound(pair$evidence(pair$best(no_evidence())))
    local <- expm1(pair$log_range(pair$central(tail_probability(settings$level) / sum(f > 0))))
  }
  list(
    tv = tv, mcse = 0, bound = bound, bound_concave = NA_real_, local_separation = local,
    pareto_k = NA_real_, reliable = TRUE, exact = TRUE
  )
}

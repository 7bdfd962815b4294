# Each statistic takes a job from new_job(), and returns named `values` and perhaps their `reach`.

compiled_statistics <- list(
  mean = function(job) {
    labelled(job, "mean", draw_location(job, "value", seq_len(job$width)))
  },
  var = function(job) {
    moments <- draw_comoments(job)
    labelled(job, "var", scale_columns(moments$variance, moments$unit^2))
  },
  sd = function(job) {
    moments <- draw_comoments(job)
    labelled(job, "sd", scale_columns(sqrt(moments$variance), moments$unit))
  },
  median = function(job) {
    labelled(job, "median", draw_quantiles(job, 0.5), "quantile", 0.5, show_at = FALSE)
  },
  quantile = function(job, probs) {
    probs <- check_numbers(probs, 0, 1, call = job$call)
    labelled(job, "quantile", draw_quantiles(job, probs), "quantile", probs)
  },
  cdf = function(job, q) {
    q <- check_numbers(q, units = job$object$units, call = job$call)
    labelled(job, "cdf", draw_tails(job, q, lower = TRUE), "cdf", q)
  },
  survival = function(job, times) {
    times <- check_numbers(times, units = job$object$units, call = job$call)
    labelled(job, "survival", draw_tails(job, times, lower = FALSE), "survival", times)
  },
  rmst = function(job, tau) {
    tau <- check_numbers(tau, -largest_value, units = job$object$units, call = job$call)
    values <- draw_location(job, "capped", each_column(job, tau), rep(tau, job$width))
    labelled(job, "rmst", values, at = tau, show_at = length(tau) > 1)
  },
  cov = function(job) {
    pairs <- column_pairs(job, "cov")
    moments <- draw_comoments(job, pairs)
    units <- moments$unit[pairs$first] * moments$unit[pairs$second]
    list(values = `colnames<-`(scale_columns(moments$covariance, units), pairs$labels))
  },
  cor = function(job) {
    pairs <- column_pairs(job, "cor")
    constant <- which(diff(job_ranges(job)) == 0 & job$object$concentration == 0)
    if (length(constant) > 0) {
      refuse("{name_column(job$names[constant[1]])} must vary to have a correlation.", job$call)
    }
    moments <- draw_comoments(job, pairs)
    sd <- sqrt(moments$variance)
    values <- moments$covariance / (sd[, pairs$first] * sd[, pairs$second])
    list(values = `colnames<-`(pmin(pmax(values, -1), 1), pairs$labels))
  }
)

each_column <- function(job, at) {
  rep(seq_len(job$width), each = length(at))
}

scale_columns <- function(values, factors) {
  values * rep(factors, each = nrow(values))
}

# `values` has a column for each of `at` within each column of the data.
labelled <- function(job, name, values, kind = NULL, at = 0, show_at = !is.null(kind)) {
  column <- each_column(job, at)
  index <- list(if (job$width > 1) job$names[column], if (show_at) number_labels(at))
  index <- do.call(paste, c(index[lengths(index) > 0], sep = ","))
  colnames(values) <- if (length(index) == 0) name else make.unique(paste0(name, "[", index, "]"))
  ranges <- function() asplit(job_ranges(job)[, column, drop = FALSE], 1)
  reach <- if (!is.null(kind)) {
    new_reach(job$object, kind, rep(at, job$width), colnames(values), ranges())
  }
  list(values = values, reach = reach)
}

draw_location <- function(job, kind, column, threshold = Inf) {
  if (is_censored(job$object)) {
    return(restricted_means(job, threshold))
  }
  scale <- job_scale(job)
  if (kind == "capped") {
    scale$centre <- pmin(scale$centre, min(threshold))
  }
  values <- draw_features(job, kind, column, threshold = threshold, scale = scale)
  scale_columns(values, scale$unit[column]) + rep(scale$centre[column], each = job$draws)
}

column_pairs <- function(job, name) {
  if (job$width < 2) {
    refuse("{.val {name}} must have at least 2 columns of data, not 1.", job$call)
  }
  check_size(job$draws * choose(job$width, 2), job$call)
  later <- rev(seq_len(job$width - 1))
  first <- rep(seq_along(later), later)
  second <- sequence(later, from = seq_along(later) + 1L)
  labels <- paste0(name, "[", job$names[first], ",", job$names[second], "]")
  list(first = first, second = second, labels = labels)
}

# The variance of each column and the covariance of each pair, in the units of job_scale().
draw_comoments <- function(job, pairs = NULL) {
  scale <- job_scale(job)
  own <- seq_len(job$width)
  first <- c(own, pairs$first)
  second <- c(own, pairs$second)
  kind <- rep(c("value", "product"), c(job$width, length(first)))
  raw <- draw_features(job, kind, c(own, first), c(own, second), scale = scale)
  central <- raw[, -own, drop = FALSE] - raw[, first] * raw[, second]
  list(
    variance = pmax(central[, own, drop = FALSE], 0), covariance = central[, -own, drop = FALSE],
    unit = scale$unit
  )
}

draw_quantiles <- function(job, probs) {
  if (is_censored(job$object)) {
    return(draw_censored_quantiles(job$host, job$object, probs, job$draws))
  }
  check_size(as.double(job$draws) * length(probs) * job$width, job$call)
  process <- job_process(job)
  if (is.null(process)) {
    if (job$object$concentration > 0 && any(probs %in% 0:1)) {
      refuse("{.arg probs} must be strictly between 0 and 1 with this base, not 0 or 1.", job$call)
    }
    fixed <- job$object$concentration == 0
    return(map_measures(job$host, job$object, job$draws, job$tol, function(x, w) {
      cpp_weighted_quantiles(if (fixed) job$values else job$as_numbers(x), w, probs)
    }))
  }
  sorted <- sort(unique(probs))
  values <- in_core(cpp_draw_quantiles(job$host, new_key(), process, sorted, job$draws), job$call)
  values[, match(probs, sorted), drop = FALSE]
}

draw_tails <- function(job, points, lower) {
  if (is_censored(job$object)) {
    return(if (lower) 1 - survival_at(job, points) else survival_at(job, points))
  }
  process <- job_process(job)
  if (is.null(process)) {
    kind <- if (lower) "at_most" else "above"
    values <- draw_features(job, kind, each_column(job, points), threshold = rep(points, job$width))
    return(pmin(values, 1))
  }
  check_size(job$draws * (length(points) + 1), job$call)
  sorted <- sort(unique(points))
  sums <- draw_bins(job$host, process, sorted, job$draws)
  # Summing from the tail's own end keeps the digits of a small tail. Dividing by the whole sum
  # makes a certain event exactly 1.
  order <- if (lower) seq_len(ncol(sums)) else rev(seq_len(ncol(sums)))
  for (j in seq_along(sorted)) {
    sums[, order[j + 1]] <- sums[, order[j + 1]] + sums[, order[j]]
  }
  sums[, match(points, sorted) + !lower, drop = FALSE] / sums[, order[ncol(sums)]]
}

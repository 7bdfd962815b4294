# Draws of means, comoments, quantiles and tails, for a job from new_job().

scale_columns <- function(values, factors) {
  values * rep(factors, each = nrow(values))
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

# Draws of one mean from its exact law, or NULL where weights cost less or are needed: several
# columns, groups that share units, and priors that are compared must all meet the same ones.
invert_mean <- function(job) {
  object <- job$object
  alone <- job$width == 1 && !is_censored(object) && !has_design(object) &&
    is.null(object$common_key)
  process <- if (alone) job_process(job)
  values <- if (!is.null(process)) {
    in_core(cpp_invert_mean(job$host, new_key(), process, job$tol, job$draws), job$call)
  }
  if (!is.null(values)) matrix(values)
}

column_pairs <- function(job, name) {
  if (job$width < 2) {
    refuse("{.val {name}} must have at least 2 columns of data, not 1.", job$call)
  }
  check_size(7 * job$draws * choose(job$width, 2), job$call)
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
  if (is_censored(job$object) || (needs_weights(job$object) && !any(probs %in% 0:1))) {
    return(draw_censored_quantiles(job$host, job$object, probs, job$draws))
  }
  check_size(6 * job$draws * length(probs) * job$width, job$call)
  process <- if (!has_design(job$object)) job_process(job)
  if (is.null(process)) {
    if (job$object$concentration > 0 && any(probs %in% 0:1)) {
      refuse("{.arg probs} must be strictly between 0 and 1 with this base, not 0 or 1.", job$call)
    }
    return(draw_column_quantiles(job, probs))
  }
  sorted <- sort(unique(probs))
  values <- in_core(cpp_draw_quantiles(job$host, new_key(), process, sorted, job$draws), job$call)
  values[, match(probs, sorted), drop = FALSE]
}

# Every column meets the same weights, and the same atoms from the base.
draw_column_quantiles <- function(job, probs) {
  object <- job$object
  none <- vctrs::vec_slice(job$values, 0)
  observed <- if (is.null(object$atoms)) none else job$values
  order <- in_core(cpp_order_columns(job$host, observed), job$call)
  numbers <- length(object$counts) + expected_sticks(object, job$tol) * (1 + NCOL(object$atoms))
  # Whole blocks of draws for two threads, where memory allows.
  size <- min(max(2^20 %/% numbers %/% 32 * 32, min(32, 2^24 %/% numbers), 1), job$draws)
  check_size((3 * size + 32) * numbers, job$call)
  key <- key_of(object)
  do.call(rbind, lapply(seq(1, job$draws, by = size), function(first) {
    count <- min(size, job$draws - first + 1)
    job$host$report((first - 1) / job$draws)
    batch <- draw_weights(job$host, key, object, job$tol, first, count)
    extra <- sum(batch$lengths - length(object$counts))
    fresh <- if (extra > 0) job_sampler(job)(extra) else none
    in_core(cpp_column_quantiles(job$host, observed, order, fresh, batch$weights, probs), job$call)
  }))
}

draw_tails <- function(job, points, lower) {
  if (is_censored(job$object) || needs_weights(job$object)) {
    return(if (lower) 1 - survival_at(job, points) else survival_at(job, points))
  }
  process <- if (!has_design(job$object)) job_process(job)
  if (is.null(process)) {
    kind <- if (lower) "at_most" else "above"
    values <- draw_features(job, kind, each_column(job, points), threshold = rep(points, job$width))
    return(pmin(values, 1))
  }
  check_size(4 * job$draws * (length(points) + 1), job$call)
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

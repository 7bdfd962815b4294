# Each statistic takes a job from new_job(), and returns named `values` and their `allowances`.

compiled_statistics <- list(
  mean = function(job) {
    values <- invert_mean(job) %||% draw_location(job, "value", seq_len(job$width))
    result <- capped_means(job, "mean", values, Inf)
    result$allowances <- with_row_lineage(result$allowances, job$values, job$object$counts)
    result
  },
  var = function(job) {
    moments <- draw_comoments(job)
    values <- scale_columns(moments$variance, moments$unit^2)
    labelled(job, "var", values, function(j, i, drawn) {
      variance_allowance(job$object, job_column(job, j), drawn)
    })
  },
  sd = function(job) {
    moments <- draw_comoments(job)
    labelled(job, "sd", scale_columns(sqrt(moments$variance), moments$unit), function(j, ...) {
      variance <- moments$variance[, j]
      allowance <- variance_allowance(job$object, job_column(job, j), variance, moments$unit[j])
      root <- function(x) moments$unit[j] * sqrt(x)
      joint_allowance(root, list(list(values = variance, allowance = allowance)))
    })
  },
  median = function(job) {
    quantiles(job, "median", 0.5, show_at = FALSE)
  },
  quantile = function(job, probs) {
    quantiles(job, "quantile", check_numbers(probs, 0, 1, call = job$call))
  },
  cdf = function(job, q) {
    tails(job, "cdf", check_numbers(q, units = job$units, call = job$call))
  },
  survival = function(job, times) {
    tails(job, "survival", check_numbers(times, units = job$units, call = job$call))
  },
  rmst = function(job, tau) {
    tau <- check_numbers(tau, -largest_value, units = job$units, call = job$call)
    values <- draw_location(job, "capped", each_column(job, tau), rep(tau, job$width))
    capped_means(job, "rmst", values, tau)
  },
  proportions = function(job) {
    draw_proportions(job$host, job$object, job$draws, job$tol)
  },
  incidence = function(job, times) {
    check_competing(job$object, job$call)
    draw_incidence(job, check_numbers(times, units = job$units, call = job$call))
  },
  cov = function(job) {
    pairs <- column_pairs(job, "cov")
    moments <- draw_comoments(job, pairs)
    units <- moments$unit[pairs$first] * moments$unit[pairs$second]
    paired(job, pairs, scale_columns(moments$covariance, units), covariance_allowance)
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
    paired(job, pairs, pmin(pmax(values, -1), 1), correlation_allowance)
  }
)

capped_means <- function(job, name, values, tau) {
  labelled(job, name, values, at = tau, show_at = length(tau) > 1, function(j, i, drawn) {
    capped_allowance(job$object, job_column(job, j), tau[i])
  })
}

quantiles <- function(job, name, probs, show_at = TRUE) {
  object <- job$object
  values <- draw_quantiles(job, probs)
  result <- labelled(job, name, values, at = probs, show_at = show_at, function(j, i, drawn) {
    if (!is_censored(object)) quantile_allowance(job_process(job, j), probs[i], drawn)
  })
  if (is_censored(object)) {
    result$allowances <- Map(censored_quantile_allowance, list(object), probs, asplit(values, 2))
  }
  with_beyond(result, beyond_data_chance(object, "quantile", rep(probs, job$width)))
}

tails <- function(job, name, points) {
  object <- job$object
  delayedAssign("censored", survival_allowances(object, points, name == "cdf"))
  values <- draw_tails(job, points, lower = name == "cdf")
  result <- labelled(job, name, values, at = points, show_at = TRUE, function(j, i, drawn) {
    if (is.infinite(points[i])) {
      new_allowance("observation")
    } else if (is_censored(object)) {
      censored[[i]]
    } else {
      bounded_allowance(object, c(0, 1))
    }
  })
  ranges <- function() asplit(job_ranges(job)[, each_column(job, points), drop = FALSE], 1)
  with_beyond(result, beyond_data_chance(object, name, rep(points, job$width), ranges()))
}

with_beyond <- function(result, beyond) {
  allowances <- all_allowances(result)
  for (k in which(beyond > 0)) allowances[[k]] <- c(allowances[[k]], list(beyond = beyond[k]))
  replace(result, "allowances", list(allowances))
}

paired <- function(job, pairs, values, allow) {
  colnames(values) <- pairs$labels
  list(values = values, allowances = if (has_no_prior(job$object)) {
    lapply(seq_along(pairs$first), function(k) {
      allow(job$object, job$values[, pairs$first[k]], job$values[, pairs$second[k]], values[, k])
    })
  })
}

each_column <- function(job, at) {
  rep(seq_len(job$width), each = length(at))
}

# `values` has a column for each of `at` within each column of the data. With no prior,
# `allow(j, i, drawn)` gives the allowance of the draws for column j and the i-th of `at`.
labelled <- function(job, name, values, allow, at = 0, show_at = FALSE) {
  column <- each_column(job, at)
  index <- list(if (job$width > 1) job$names[column], if (show_at) number_labels(at))
  index <- do.call(paste, c(index[lengths(index) > 0], sep = ","))
  colnames(values) <- if (length(index) == 0) name else make.unique(paste0(name, "[", index, "]"))
  list(values = values, allowances = if (has_no_prior(job$object)) {
    lapply(seq_along(column), function(k) allow(column[k], (k - 1) %% length(at) + 1, values[, k]))
  })
}

# What tidy() says about a normal column in each cluster.

# `hyper` has the normal block's prior for this column. Point masses come into the mean and the
# deviation by their shares of the cluster's rows.
#' @export
column_parameters.dp_column_normal <- function(column, cells, cluster, hyper) {
  spread <- if (column$continuous) continuous_parameters(column, cells, cluster, hyper)
  if (column$n_levels == 0) {
    return(spread)
  }
  counts <- level_counts(cells$code, column$n_levels, cluster)
  shares <- counts / rowSums(counts)
  values <- cbind(outer(rep(1, nrow(counts)), column$masses), spread$mean[[1]])
  mean <- rowSums(shares * values)
  between <- rowSums(shares * (values - mean)^2)
  share <- if (column$continuous) shares[, column$n_levels] else 0
  quantile <- function(p) {
    within <- if (column$continuous) share * (spread$mean$quantile(p) - spread$mean[[1]]) else 0
    mean + sign(p - 0.5) * sqrt(within^2 + stats::qnorm(p)^2 * between / rowSums(counts))
  }
  c(
    list(
      mean = list(mean, quantile = quantile),
      sd = list(sqrt(between + share * (spread$sd[[1]] %||% 0)^2))
    ),
    level_parameters(
      counts + hyper$shape,
      if (is_calendar(column$units)) {
        format(with_units(column$masses, column$units))
      } else {
        number_labels(column$masses)
      }
    )
  )
}

# With bounds, the mean and the deviation are those of the cluster's most likely law.
continuous_parameters <- function(column, cells, cluster, hyper) {
  law <- cluster_normals(cells, cluster, hyper)
  sd <- law$spread * exp(lgamma((law$df - 1) / 2) - lgamma(law$df / 2)) / sqrt(2)
  moments <- function(centre) {
    if (!any(is.finite(column$support))) {
      return(list(mean = cpp_link(column, centre, "from_core"), sd = column$unit * sd))
    }
    z <- seq(-8, 8, 0.25)
    values <- matrix(cpp_link(column, centre + outer(sd, z), "from_core"), length(sd))
    mean <- drop(values %*% stats::dnorm(z)) / 4
    list(mean = mean, sd = sqrt(drop((values - mean)^2 %*% stats::dnorm(z)) / 4))
  }
  quantile <- function(p) {
    moments(law$centre + law$spread / sqrt(law$weight * law$df) * stats::qt(p, law$df))$mean
  }
  at_centre <- moments(law$centre)
  list(mean = list(at_centre$mean, quantile = quantile), sd = list(at_centre$sd))
}

# The posterior of one column in each cluster. A censored cell comes in by its expected moments, as
# in the EM algorithm, and counts for the share of a row's information that it holds.
cluster_normals <- function(cells, cluster, hyper) {
  lower <- cells$lower %||% cells$value
  upper <- cells$upper %||% cells$value
  seen <- as.double(lower > -Inf | upper < Inf)
  open <- which(is.na(cells$value) & seen)
  value <- cells$value %|% 0
  value[open] <- pmin(pmax(0, lower[open]), upper[open])
  variance <- 0 * value
  total <- function(x) rowsum(seen * x, cluster)[, 1]
  size <- total(1)
  for (step in seq_len(if (length(open) > 0) 100 else 1)) {
    centre <- (hyper$weight * hyper$mean + total(value)) / (hyper$weight + size)
    squares <- hyper$scale + total((value - centre[cluster])^2 + variance) +
      hyper$weight * (centre - hyper$mean)^2
    at <- centre[cluster[open]]
    sd <- sqrt(squares / (hyper$df + size))[cluster[open]]
    within <- truncated_moments((lower[open] - at) / sd, (upper[open] - at) / sd)
    value[open] <- at + sd * within$mean
    variance[open] <- sd^2 * within$variance
  }
  information <- total(1 - variance / (squares / (hyper$df + size))[cluster])
  list(
    centre = centre, spread = sqrt(squares), df = hyper$df + size,
    weight = hyper$weight + information
  )
}

# Of a standard normal variable on an interval. Far out it is at the nearer end.
truncated_moments <- function(low, high) {
  nearest <- pmin(pmax(0, low), high)
  ends <- lapply(list(low, high), function(z) pmin(pmax(z, -40), 40))
  side <- ifelse(nearest > 0, -1, 1)
  mass <- abs(stats::pnorm(side * high) - stats::pnorm(side * low))
  change <- function(f) (f(ends[[1]]) - f(ends[[2]])) / mass
  mean <- change(stats::dnorm)
  variance <- 1 + change(function(z) z * stats::dnorm(z)) - mean^2
  usable <- mass > 1e-200 & high - low > 1e-5
  list(mean = ifelse(usable, mean, nearest), variance = ifelse(usable, variance, 0))
}

# The parameters of the summary clusters.

# Given the clustering, and the hyperparameters at their posterior means: for each parameter, a list
# of its posterior mean in each cluster and, for a location, its `quantile` function.
cluster_parameters <- function(fit, cluster) {
  model <- fit$model
  hyper <- rowMeans(fit$hyperparameters)
  rows <- model_rows(model, fit$data$values, fit$data$size)
  sums <- rowsum(rows, cluster)
  a <- hyper[1] + sums[, 1]
  if (model$family == "poisson") {
    b <- hyper[2] + sums[, 2]
    return(list(mean = list(a / b, quantile = function(p) stats::qgamma(p, a, b))))
  }
  if (model$family == "binomial") {
    b <- hyper[2] + sums[, 2]
    return(list(prob = list(a / (a + b), quantile = function(p) stats::qbeta(p, a, b))))
  }
  size <- tabulate(cluster)
  weight <- hyper[1] + size
  df <- model$df + size - (if (model$family == "full") ncol(rows) - 1 else 0)
  columns <- lapply(seq_len(ncol(rows)), function(j) {
    average <- sums[, j] / size
    squares <- hyper[1 + j] + rowsum((rows[, j] - average[cluster])^2, cluster)[, 1] +
      hyper[1] * size / weight * (average - model$mean[j])^2
    centre <- model$centre[j] + model$unit[j] * (hyper[1] * model$mean[j] + sums[, j]) / weight
    spread <- model$unit[j] * sqrt(squares)
    list(
      mean = list(
        centre, quantile = function(p) centre + spread / sqrt(weight * df) * stats::qt(p, df)
      ),
      sd = list(spread * exp(lgamma((df - 1) / 2) - lgamma(df / 2)) / sqrt(2))
    )
  })
  suffix <- if (ncol(rows) > 1) paste0("_", mixture_columns(fit))
  stats::setNames(do.call(c, columns), paste0(c("mean", "sd"), rep(suffix, each = 2)))
}

mixture_columns <- function(fit) {
  values <- fit$data$values
  make.unique(colnames(values) %||% paste0("x", if (ncol(values) > 1) seq_len(ncol(values))))
}

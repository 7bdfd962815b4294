# The kernel of a meta-analysis: an estimate of known error about its cluster's effect.

#' @export
kernel_sizes.dp_kernel_effect <- function(kernel, n, call) {
  kernel$std.error
}

#' @export
new_sizes.dp_column_effect <- function(column, size, n, call) {
  check_length(check_exposure(size, "size", call), n, "size", call)
}

typical_error <- function(errors) {
  stats::median(errors)
}

#' @export
kernel_column.dp_kernel_effect <- function(kernel, x, context) {
  errors <- context$size
  centre <- stats::weighted.mean(x, (min(errors) / errors)^2)
  unit <- max(stats::sd(x / max(errors)) * max(errors), typical_error(errors))
  # The log density is a difference of terms as large as the square of this ratio.
  if (max(abs(x - centre) / errors) > 1e6) {
    refuse(
      "{.arg std.error} must be over a millionth of the spread of the estimates.", context$call
    )
  }
  if (!is.null(kernel[["sd"]]) && abs(log10(kernel[["sd"]] / unit)) > 30) {
    refuse("{.arg sd} must be within a factor of 1e30 of the estimates' spread.", context$call)
  }
  new_column("effect", centre = centre, unit = unit, summed = new_summed(
    "effect", ((kernel[["mean"]] %||% centre) - centre) / unit, (kernel[["sd"]] %||% unit) / unit,
    c(is.null(kernel[["mean"]]), is.null(kernel[["sd"]])), max(0, log(unit / min(errors)))
  ))
}

#' @export
column_cells.dp_column_effect <- function(column, x, context) {
  y <- (as_doubles(x, context$what, context$call) - column$centre) / column$unit
  error <- context$size / column$unit
  list(
    sums = c(y / error^2, 0 * y + 1 / error^2, stats::dnorm(y, 0, error, log = TRUE)) %|% 0,
    log_jacobian = -log(column$unit) * !is.na(y)
  )
}

#' @export
column_values.dp_column_effect <- function(column, drawn, size) {
  stats::rnorm(length(size), column$centre + column$unit * drawn("summed"), size)
}

# The effect of each stored cluster: its posterior `mean` and a `drawn` value, with its draw's index
# and base. All are on the core's scale. A fit gives the same ones every time.
cluster_effects <- function(fit, draws) {
  withr::local_preserve_seed()
  set.seed(fit$key[1] %% 2^31, "Mersenne-Twister", "Inversion")
  draw <- rep(seq_along(draws$weights), draws$cluster_counts)
  base <- list(mean = draws$hyperparameters[1, ], sd = draws$hyperparameters[2, ])
  precision <- base$sd[draw]^-2 + draws$clusters[3, ]
  mean <- ((base$mean / base$sd^2)[draw] + draws$clusters[2, ]) / precision
  count <- length(draws$weights)
  list(
    draw = draw, base = base, mean = mean, drawn = stats::rnorm(length(draw), mean, precision^-0.5),
    normals = matrix(stats::rnorm(2 * count), count),
    uniforms = matrix(stats::runif(2 * count), count),
    masses = stats::rgamma(length(draw), draws$clusters[1, ] - draws$discounts[draw])
  )
}

# The same random numbers serve any prior for the partition, so far as they can.
population_draws <- function(fit, draws) {
  effects <- cluster_effects(fit, draws)
  base <- effects$base
  total <- function(x) c(rowsum(x, effects$draw, reorder = FALSE))
  strength <- pmax(0, draws$strengths + draws$cluster_counts * draws$discounts)
  unseen <- stats::qgamma(effects$uniforms[, 1], strength)
  whole <- total(effects$masses) + unseen
  # The expected sum of the squares of the unseen atoms' shares.
  lumpiness <- pmin(1, (1 - draws$discounts) / (strength + 1))
  rest <- base$mean + base$sd * sqrt(lumpiness) * effects$normals[, 1]
  rest_variance <- base$sd^2 * (1 - lumpiness)
  mean <- (total(effects$masses * effects$drawn) + unseen * rest) / whole
  squares <- total(effects$masses * (effects$drawn - mean[effects$draw])^2) +
    unseen * (rest_variance + (rest - mean)^2)
  reached <- cumsum(effects$masses)
  ends <- cumsum(draws$cluster_counts)
  picked <- 1 + findInterval(
    c(0, reached[ends])[seq_along(ends)] + effects$uniforms[, 2] * whole, reached
  )
  new <- ifelse(
    picked <= ends, effects$drawn[picked], rest + sqrt(rest_variance) * effects$normals[, 2]
  )
  column <- fit$model$columns[[1]]
  cbind(
    mean_effect = column$centre + column$unit * mean,
    new_effect = column$centre + column$unit * new,
    effect_sd = column$unit * sqrt(squares / whole)
  )
}

population_variables <- c("mean_effect", "new_effect", "effect_sd")

# A row for each draw whose labels were kept, and a column for each study.
study_effects <- function(fit, field = "drawn") {
  draws <- stored_draws(fit)
  before <- (cumsum(draws$cluster_counts) - draws$cluster_counts)[fit$labelled]
  column <- fit$model$columns[[1]]
  found <- cluster_effects(fit, draws)[[field]][t(fit$labels) + before]
  matrix(column$centre + column$unit * found, length(before))
}

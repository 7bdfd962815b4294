# Draws of the change in the whitened coefficients. `data` is from whiten_rows().

draw_changes <- function(host, data, model, anchor, prior, draws, key) {
  force(key)
  solve <- function(from_base, first, count) {
    solve_draws(host, key, model$family, data, from_base, prior$concentration, anchor, first, count)
  }
  if (prior$concentration == 0) {
    return(solve(data_without_rows(data), 1L, draws))
  }
  # A whole number of the core's blocks of 16 draws.
  cells <- expected_sticks(prior, 1e-6) * nrow(anchor$null_space)
  check_size(160 * cells, host$call)
  batch <- 16L * as.integer(max(2, min(256, 2^17 %/% cells)))
  stick_key <- new_key()
  do.call(rbind, lapply(seq.int(1L, draws, by = batch), function(first) {
    count <- min(batch, draws - first + 1L)
    sticks <- cpp_draw_weights(
      host, stick_key, prior$concentration, double(), 1e-6, first, count, TRUE
    )
    fresh <- base_rows(host, model, prior, sum(sticks$lengths))
    fresh$weights <- fresh$weights * sticks$weights[[1]]
    host$report(first / draws)
    solve(whiten_rows(host, fresh, anchor, rep(seq_len(count) - 1L, sticks$lengths)), first, count)
  }))
}

# `data` is the whitened `rows` of `frame`.
with_scheme <- function(data, rows, frame, call) {
  clusters <- if (!is.null(frame[["(cluster)"]])) data$owners
  data$scheme <- new_scheme(
    data$counts, data$weights, clusters, rows$strata[data$order], attr(frame, "survey"), call
  )
  data
}

solve_draws <- function(host, key, family, data, from_base, concentration, anchor, first, count) {
  data$scheme <- data$scheme %||% new_scheme(data$counts, data$weights)
  in_core(
    cpp_draw_coefficients(
      host, key, deviance_codes(family), data, from_base, concentration, length(anchor$kept), first,
      count
    ),
    host$call
  )
}

data_without_rows <- function(data) {
  data$scheme <- NULL
  lapply(data, function(field) if (is.matrix(field)) field[, 0, drop = FALSE] else field[0])
}

# A base that a comparison of priors has made gives rows of the design itself.
gives_design <- function(base) {
  inherits(base, "bnprobust_design_rows")
}

base_rows <- function(host, model, prior, n) {
  if (gives_design(prior$base)) {
    return(prior$base(n))
  }
  data <- as.data.frame(draw_base(host, prior, n))
  frame <- new_frame(model, model$terms, data, host$call, "`base(n)`")
  frame[[1]] <- if (is.character(frame[[1]]) || is.factor(frame[[1]])) {
    factor(frame[[1]], model$response_levels)
  } else {
    conform_type(frame[[1]], model$frame[[1]], names(frame)[1], host$call)
  }
  if (anyNA(frame, recursive = TRUE)) {
    refuse("{.arg base} must return rows on which the formula has no missing values.", host$call)
  }
  design_rows(model, frame, host$call)
}

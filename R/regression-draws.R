# Draws of the change in the whitened coefficients. `data` is from whiten_rows().

draw_changes <- function(host, data, model, anchor, prior, draws) {
  key <- new_key()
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

solve_draws <- function(host, key, family, data, from_base, concentration, anchor, first, count) {
  in_core(
    cpp_draw_coefficients(
      host, key, deviance_codes(family), data, from_base, concentration, length(anchor$kept), first,
      count
    ),
    host$call
  )
}

data_without_rows <- function(data) {
  lapply(data, function(field) if (is.matrix(field)) field[, 0, drop = FALSE] else field[0])
}

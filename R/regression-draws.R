# The rows under draws of the random distribution. `problem` is from pose_regression().

# As Sample in src/core/regression/sample.h. The rows are from whiten_rows().
new_sample <- function(data, key, draws, first = 1L, from_base = no_rows(data), concentration = 0) {
  list(
    data = data, from_base = from_base, concentration = concentration, key = key, first = first,
    draws = draws
  )
}

no_rows <- function(data) {
  list(
    design = data$design[, 0, drop = FALSE], y = double(), start = double(), weights = double(),
    owners = integer()
  )
}

# Binds the rows that `use` gives for each sample. It also gets the sample's rows from the base, as
# base_rows() gave them, or NULL. The `key` alone decides every sample, so that an effect can meet
# the draws of its fit again.
map_samples <- function(host, problem, draws, key, use) {
  prior <- problem$prior
  if (prior$concentration == 0) {
    return(use(new_sample(problem$data, key, draws), NULL))
  }
  # A whole number of the core's blocks of 16 draws.
  cells <- expected_sticks(prior, 1e-6) * length(problem$columns)
  check_size(160 * cells, host$call)
  batch <- 16L * as.integer(max(2, min(256, 2^17 %/% cells)))
  local_seed_from(key[1])
  stick_key <- new_key()
  do.call(rbind, lapply(seq.int(1L, draws, by = batch), function(first) {
    count <- min(batch, draws - first + 1L)
    sticks <- cpp_draw_weights(
      host, stick_key, prior$concentration, double(), 1e-6, first, count, TRUE
    )
    fresh <- base_rows(host, problem$model, prior, sum(sticks$lengths))
    fresh$weights <- fresh$weights * sticks$weights[[1]]
    fresh$owners <- rep(seq_len(count) - 1L, sticks$lengths)
    host$report(first / draws)
    from_base <- whiten_rows(host, fresh, problem$anchor)
    use(new_sample(problem$data, key, count, first, from_base, prior$concentration), fresh)
  }))
}

# For a base's function, which draws from R's generator. `half` is one number of a key.
local_seed_from <- function(half, frame = parent.frame()) {
  withr::local_preserve_seed(frame)
  set.seed(half %/% 2)
}

# A base that a comparison of priors has made gives rows of the design itself.
gives_design <- function(base) {
  inherits(base, "bnprobust_design_rows")
}

# The attribute `inputs` has the variables that they came from.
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
  structure(design_rows(model, frame, host$call), inputs = data)
}

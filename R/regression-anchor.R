# The fit from which every draw starts, and the rows in its coordinates, as the core takes them.

# Some rows from the base stand in for the prior while the anchor is found.
with_prior_rows <- function(host, rows, model, prior) {
  if (prior$concentration == 0) {
    return(rows)
  }
  count <- 200L + 10L * ncol(rows$x)
  pilot <- base_rows(host, model, prior, count)
  pilot$weights <- pilot$weights * prior$concentration / count
  Map(function(a, b) if (is.matrix(a)) rbind(a, b) else c(a, b), rows, pilot)
}

# The fit with equal weights, from which every draw starts. `root` whitens the `kept` columns.
anchor_fit <- function(rows, family, call) {
  if (all(rows$weights == 0)) {
    refuse("{.arg weights} must have a positive weight, but all are 0.", call)
  }
  linear <- identical(deviance_codes(family), c(1L, 1L))
  fit <- if (linear) {
    stats::lm.wfit(rows$x, rows$y, rows$weights, rows$offset)
  } else {
    score_anchor(rows, family, call)
  }
  if (fit$rank == 0) {
    refuse("The model must have a coefficient that the data determine, but has none.", call)
  }
  own <- seq_len(fit$rank)
  triangle <- qr.R(fit$qr)[own, , drop = FALSE]
  root <- triangle[, own, drop = FALSE]
  null_space <- rbind(
    -backsolve(root, triangle[, -own, drop = FALSE]), diag(ncol(triangle) - fit$rank)
  )
  # In units of the dispersion, one tolerance serves data of any scale.
  dispersion <- if (linear || deviance_codes(family)[1] %in% 2:3) {
    1
  } else {
    max(mean(fit$weights * fit$residuals^2), 1e-12 * mean(fit$weights * fit$linear.predictors^2))
  }
  list(
    kept = fit$qr$pivot[own], coefficients = unname(fit$coefficients[fit$qr$pivot[own]]),
    root = root / sqrt(dispersion), null_space = null_space[order(fit$qr$pivot), , drop = FALSE]
  )
}

score_anchor <- function(rows, family, call) {
  # The likelihood is not used, and costs more than a step.
  family$aic <- function(...) NA_real_
  run <- function(...) {
    from_user(
      suppressWarnings(
        stats::glm.fit(
          rows$x, rows$y, rows$weights, offset = rows$offset, family = family, intercept = FALSE,
          ...
        )
      ),
      "The model could not be fitted, even with equal weights.", call
    )
  }
  fit <- run(control = list(maxit = 100))[c("coefficients", "linear.predictors")]
  start <- replace(fit$coefficients, is.na(fit$coefficients), 0)
  further <- run(start = start, control = list(maxit = 1))
  moved <- abs(further$linear.predictors - fit$linear.predictors)[rows$weights > 0]
  # Under separation every step moves some predictors as far again, towards a mean of 0 or 1.
  can_separate <- deviance_codes(family)[1] %in% 2:3 && family$link %in% family_links[2:6]
  if (can_separate && max(moved) > 0.02) {
    effects <- abs(further$coefficients - start) * apply(abs(rows$x), 2, max)
    refuse(c(
      "The data must not be separated, but {.val {terms}} would be infinite in every draw.",
      i = "Drop or merge those terms, or give a {.arg prior} with a positive concentration."
    ), call, terms = colnames(rows$x)[which(effects > max(moved) / 10)])
  }
  further
}

# As Observations in src/core/regression/draws.h.
whiten_rows <- function(rows, anchor, owners) {
  order <- order(owners)
  size <- length(anchor$kept)
  design <- matrix(0, 4 * ceiling(size / 4), length(order))
  start <- rows$offset[order]
  # In pieces, so that no second copy of a large design is made.
  for (first in 16384 * (seq_len(ceiling(length(order) / 16384)) - 1)) {
    piece <- seq(first + 1, min(first + 16384, length(order)))
    x <- rows$x[order[piece], anchor$kept, drop = FALSE]
    design[seq_len(size), piece] <- backsolve(anchor$root, t(x), transpose = TRUE)
    start[piece] <- start[piece] + x %*% anchor$coefficients
  }
  list(
    design = design, y = rows$y[order], start = start, weights = rows$weights[order],
    owners = as.integer(owners[order])
  )
}

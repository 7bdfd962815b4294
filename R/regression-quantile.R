#' Quantile regression
#'
#' Each draw of the rows' distribution gives the coefficients that minimise the check loss under it:
#' exactly those of `quantreg::rq()` with that draw's weights. All of `probs` meet the same weights,
#' so a difference between quantiles has the right posterior. Fitted quantiles may cross.
#'
#' With several `probs`, the draws and `coef()` have names such as `x[0.25]`.
#'
#' With no prior the default limits are Student's, about the posterior mean. The standard error is
#' the posterior's, and the degrees of freedom allow for leverage, clusters and the few rows in a
#' tail. The limits are infinite where the rows that decide a term hardly reach that quantile, or
#' where ties leave every draw the same. See [bnprobust-limits].
#'
#' @param probs One or more different probabilities, strictly between 0 and 1: quantreg's `tau`.
#' @param ... Must be empty.
#' @param counts Whole numbers, looked up in `data`, that say how often each row was seen.
#' @inheritParams dp_lm
#' @returns A `dp_rq`, which has the methods of a [dp_lm()].
#' @examples
#' fit <- dp_rq(dist ~ speed, cars, probs = c(0.25, 0.5, 0.75))
#' fit
#' predict(fit, data.frame(speed = 20))
#'
#' # Does the spread grow with speed?
#' draws <- posterior::as_draws(fit)
#' draws[, "speed[0.75]"] - draws[, "speed[0.25]"]
#' @export
dp_rq <- function(formula, data = NULL, probs = 0.5, prior = dp_prior(0), weights, cluster,
                  draws = 4000, subset, na.action = stats::na.omit, offset, contrasts = NULL,
                  threads = getOption("mc.cores", 2L), counts, strata, fpc, ...) {
  host <- new_host(threads, "Fitting")
  check_misplaced(...names(), "tau", "Give the quantiles as {.arg probs}.", host$call)
  check_dots_unused(...)
  probs <- check_numbers(probs, 0, 1, units = NULL)
  odd <- probs[probs %in% 0:1 | duplicated(probs)]
  if (length(odd) > 0) {
    refuse(
      "{.arg probs} must be strictly between 0 and 1, with no repeats, but has {odd[1]}.", host$call
    )
  }
  frame <- read_frame(formula, data, match.call(), na.action, parent.frame(), host$call)
  model <- new_regression(
    frame, match.call(), stats::gaussian(), contrasts, host$call, "dp_rq", probs = unname(probs)
  )
  fit_regression(host, model, prior, check_count(draws))
}

# Its coefficients are 0, and it has whitened `fits` for each quantile. The core works in units of
# the response's `spread`.
#' @export
anchor_fit.dp_rq <- function(model, host, rows) {
  weights <- rows$weights * rows$counts
  fit <- least_squares(host, rows$x, double(length(weights)), weights)
  size <- length(fit$kept)
  data <- whiten_rows(host, rows, c(fit[c("kept", "root")], list(coefficients = 0, unit = 1)))
  y <- (rows$y - rows$offset)[weights > 0]
  gaps <- abs(y - stats::median(y))
  fit$spread <- if (any(gaps > 0)) stats::median(gaps[gaps > 0]) else max(abs(y[1]), 1)
  fit$fits <- lapply(model$probs, function(prob) {
    found <- double(size)
    # The second round is from residuals that a far start has not rounded.
    for (round in 1:2) {
      left <- quantile_residuals(data, found, fit$spread)
      change <- in_core(cpp_fit_quantile(host, left, size, weights, prob), host$call)
      found <- found + fit$spread * drop(change)
    }
    if (anyNA(found)) refuse("The model could not be fitted at {.arg probs} = {prob}.", host$call)
    found
  })
  c(fit, list(information = rows$weights, residuals = double(length(weights))))
}

quantile_residuals <- function(rows, whitened, spread) {
  fitted <- drop(crossprod(rows$design, c(whitened, double(nrow(rows$design) - length(whitened)))))
  rows$y <- (rows$y - rows$start - fitted) / spread
  rows$start <- 0 * rows$y
  rows
}

#' @export
solve_sample.dp_rq <- function(model, host, sample, anchor) {
  size <- length(anchor$kept)
  check_size(20 * host$threads * length(sample$data$start), host$call)
  # Tied responses give equal coefficients, which rounding errors must not part.
  scales <- anchor$spread * column_sizes(t(invert_root(anchor$root)))
  digits <- rep(11 - floor(log10(scales * sqrt(sum(sample$data$counts)))), each = sample$draws)
  do.call(cbind, Map(function(prob, fit) {
    both <- c("data", "from_base")
    sample[both] <- lapply(sample[both], quantile_residuals, fit, anchor$spread)
    changes <- in_core(cpp_draw_quantile_coefficients(host, sample, size, prob), host$call)
    round(unwhiten(host, anchor, rep(fit, each = sample$draws) + anchor$spread * changes), digits)
  }, model$probs, anchor$fits))
}

# A sandwich would need the density at the quantile, which the draws allow for. The design's
# leverages say how many units, and how many rows in the tail, they rest on.
#' @export
fit_sandwich.dp_rq <- function(model, host, problem, values) {
  root <- problem$anchor$root
  size <- ncol(root)
  of_design <- function(problem) {
    replace(new_sandwich(host, problem), c("covariance", "unit"), list(c(diag(size)), 1))
  }
  of_units <- of_design(problem)
  of_rows <- if (is.null(model$frame[["(cluster)"]])) of_units else of_design(unclustered(problem))
  parts <- lapply(seq_along(model$probs), function(k) {
    columns <- list(columns = (k - 1) * size + seq_len(size))
    in_tail <- 2 * min(model$probs[k], 1 - model$probs[k])
    of_tail <- replace(of_rows, c("degrees_kept", "fewest_degrees"), list(in_tail, fewest_in_tail))
    list(c(of_units, columns), c(of_tail, columns))
  })
  each <- diag(length(model$probs))
  centre <- colMeans(values)
  whitened <- tcrossprod(values - rep(centre, each = nrow(values)), each %x% root)
  spread <- problem$anchor$spread
  degrees <- max(1, nrow(values) - 1)
  list(
    centre = unname(centre), map = each %x% (spread * invert_root(root)),
    covariance = crossprod(whitened / spread) / degrees, most_degrees = degrees,
    parts = do.call(c, parts)
  )
}

# The degrees are about twice the rows expected beyond the quantile. With fewer than this, even one
# degree of freedom covers under 90%.
fewest_in_tail <- 0.75

unclustered <- function(problem) {
  data <- problem$data
  problem$data <- list(design = data$design, counts = data$ties, owners = seq_along(data$ties))
  problem$anchor$information <- data$weights / data$ties
  problem
}

#' @export
describe_loss.dp_rq <- function(model) {
  paste("check loss at", list_some(number_labels(model$probs), 9))
}

#' @export
row_residuals.dp_rq <- function(model, rows, predictors, type, call) {
  check_choice(type %||% "response", "response", "type", call)
  rows$y - predictors
}

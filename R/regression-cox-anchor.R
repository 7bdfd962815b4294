# Cox's fit with equal weights, by Newton's method.

#' @export
anchor_fit.dp_coxph <- function(model, host, rows) {
  weights <- rows$weights * rows$counts
  if (sum(weights * rows$y[, "status"]) == 0) {
    refuse("The formula's response must have an event, but every time is censored.", host$call)
  }
  fit <- cox_start(host, rows, weights)
  pieces <- cox_pieces(host, rows, fit)
  x <- from_origin(rows$x, fit$origin)[pieces$expected > 0 & weights > 0, fit$kept, drop = FALSE]
  span <- function(coefficients) diff(cpp_range(times_coefficients(x, coefficients)))
  for (iteration in 1:200) {
    root <- tryCatch(chol(pieces$information), error = function(error) NULL)
    if (is.null(root)) break
    whitened <- backsolve(root, pieces$score, transpose = TRUE)
    fit$root <- root %*% fit$root
    step <- backsolve(fit$root, whitened)
    # A leap could land where a separated likelihood is flat to rounding, and pass for a maximum.
    share <- min(1, max(4, span(fit$coefficients)) / span(step))
    moved <- cox_ascend(host, rows, fit, share * step, pieces$log_likelihood)
    fit <- moved$fit
    pieces <- moved$pieces
    if (moved$stuck || sum(whitened^2) < 1e-10 * max(1, sum(pieces$events) / 1000)) break
  }
  check_settled(x, step, span(step), host$call)
  fit$coefficients <- replace(double(ncol(rows$x)), fit$kept, fit$coefficients)
  c(fit[names(fit) != "unit"], list(
    information = rows$weights * pieces$expected, residuals = rows$y[, "status"] - pieces$expected,
    centred = pieces$centred, scores = pieces$scores * rep(rows$weights, each = length(fit$kept)),
    cells = pieces[c("time", "stratum", "events", "hazard", "bend", "tied_bend", "drift")]
  ))
}

# As CoxPieces in src/core/regression/cox.h.
cox_pieces <- function(host, rows, anchor) {
  data <- whiten_rows(host, rows, anchor)
  in_core(cpp_cox_pieces(host, data, length(anchor$kept), data$weights * data$counts), host$call)
}

# An anchor with coefficients of 0. A column is aliased if the others determine it within each risk
# set, which only the information shows.
cox_start <- function(host, rows, weights) {
  size <- ncol(rows$x)
  origin <- unname(apply(rows$x, 2, function(x) {
    if (all(x == x[1])) x[1] else if (all(x %in% -1:1)) 0 else sum(weights / sum(weights) * x)
  }))
  centred <- from_origin(rows$x, origin)
  sizes <- pmax(column_sizes(centred), sqrt(least_size))
  start <- list(
    kept = seq_len(size), root = diag(sizes, size), coefficients = double(size), origin = origin,
    level = mean(rows$offset), unit = 1
  )
  pieces <- cox_pieces(host, rows, start)
  # The information is a difference, whose rounding errors follow the uncentred squares.
  squares <- colSums((centred / rep(sizes, each = nrow(centred)))^2 * (weights * pieces$expected))
  scales <- ifelse(diag(pieces$information) > 1e-12 * squares, sqrt(squares), Inf)
  parts <- eigen(pieces$information / outer(scales, scales), symmetric = TRUE)
  factor <- t(parts$vectors) * sqrt(parts$values * (parts$values > 1e-12))
  factor <- factor * rep(ifelse(scales < Inf, scales * sizes, 0), each = size)
  found <- least_squares(host, factor, double(size), rep(1, size))
  start[c("kept", "root", "null_space")] <- found[c("kept", "root", "null_space")]
  replace(start, "coefficients", list(double(length(found$kept))))
}

# Takes the longest of the halved steps that does not lower the likelihood, or else is `stuck`.
cox_ascend <- function(host, rows, fit, step, least) {
  for (halvings in 0:30) {
    tried <- replace(fit, "coefficients", list(fit$coefficients + step / 2^halvings))
    pieces <- cox_pieces(host, rows, tried)
    finite <- all(is.finite(c(pieces$log_likelihood, pieces$information)))
    if (finite && pieces$log_likelihood >= least - 1e-12 * abs(least)) {
      return(list(fit = tried, pieces = pieces, stuck = FALSE))
    }
  }
  list(fit = fit, pieces = cox_pieces(host, rows, fit), stuck = TRUE)
}

# Right-censored data: the posterior of Susarla and Van Ryzin, for a process from dp-times.R.

is_censored <- function(object) {
  length(object$censored$counts) > 0 || !is.null(object$entered) ||
    (is_earlier(object$base) && is_censored(object$base))
}

# Whether the data came as `Surv()`, even if none is censored.
has_survival_times <- function(object) {
  !is.null(object$censored) || is_censored(object)
}

check_uncensored <- function(object, what, call = caller_env()) {
  if (is_censored(object)) {
    refuse(c(
      "{what} must have data without
       {if (is.null(object$entered)) 'censoring' else 'delayed entry'}.",
      i = "Censored data give survival, quantiles and restricted means. For anything else, give
           {.fn dp_posterior} the times and statuses as columns of a data frame."
    ), call)
  }
}

draw_hazards <- function(host, cells, marks, probs, draws) {
  key <- cells$key %||% new_key()
  in_core(cpp_draw_hazards(host, key, cells, marks, probs, draws, cells$entries), host$call)
}

# Draws of the survival, and of the restricted mean, at each time. Both are missing past the
# horizon.
draw_at_times <- function(host, cells, times, draws) {
  check_size(6 * draws * length(times), host$call)
  marks <- findInterval(times, cells$end)
  sorted <- sort(unique(marks))
  drawn <- draw_hazards(host, cells, sorted, double(), draws)
  columns <- ifelse(times > cells$horizon, NA_integer_, match(marks, sorted))
  survival <- drawn$survival[, columns, drop = FALSE]
  capped <- scale_columns(survival, ifelse(is.finite(times), times, 0))
  moment <- drawn$moment[, columns, drop = FALSE]
  list(survival = survival, moment = moment, rmst = moment + capped)
}

# A draw whose curve never falls so far is Inf.
draw_censored_quantiles <- function(host, object, probs, draws) {
  if (any(probs %in% 0:1)) {
    refuse(
      "{.arg probs} must be strictly between 0 and 1 for censored data, not 0 or 1.", host$call
    )
  }
  check_size(6 * draws * length(probs), host$call)
  cells <- cells_to_draw(object, double(), TRUE, host$call)
  sorted <- sort(unique(probs))
  reached <- draw_hazards(host, cells, integer(), sorted, draws)$reached
  reached[reached == 0] <- NA
  values <- cells$end[reached]
  smooth <- which(cells$from_base[reached])
  if (length(smooth) > 0) {
    # One point for each draw keeps the quantiles of a draw in order.
    share <- stats::runif(draws)[row(reached)[smooth]]
    values[smooth] <- point_within(cells$law, cells$start[reached[smooth]], values[smooth], share)
  }
  matrix(values %|% Inf, draws)[, match(probs, sorted), drop = FALSE]
}

survival_at <- function(job, times) {
  cells <- cells_to_draw(job$object, times, FALSE, job$call)
  draw_at_times(job$host, cells, times, job$draws)$survival
}

restricted_means <- function(job, tau) {
  check_base_mean(job$object, tau, job$call)
  draw_at_times(job$host, cells_to_draw(job$object, tau, TRUE, job$call), tau, job$draws)$rmst
}

check_base_mean <- function(object, tau, call) {
  object <- with_earlier_data(object)
  if (object$concentration == 0) {
    return(invisible())
  }
  guess <- process_of(new_dp(1, object$base), call)
  # Capping tames only the upper tail.
  exposed <- any(tau == Inf) || law_ends(guess$law)[1] == -Inf
  if (exposed && is.nan(cpp_estimate_variance(guess))) check_moment(NaN, "mean", object, call)
}

undefined_note <- paste(
  "NA or Inf marks what lies beyond the last time, which is censored: neither the data nor the",
  "prior says where that mass falls."
)

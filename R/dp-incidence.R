#' Cumulative incidence of competing risks
#'
#' The probability of an event of each cause by each time. The response is
#' `Surv(time, status)` or `Surv(start, stop, status)`, where `status` is a factor whose first level
#' is censoring.
#'
#' At each time of an event, the hazards of the causes and of none are Dirichlet, with the numbers
#' at risk as parameters. The posterior mean is the Aalen-Johansen estimate of
#' [survival::survfit()], and is exact. The errors and limits come from draws. The concentration
#' must be 0. Every row starts free of any event: there are no moves from one cause to another.
#'
#' [dp_draws()] and [dp_contrast()] take the statistic `"incidence"`, with `times`. The other
#' estimators, such as [dp_survival()], concern the first event of any cause.
#'
#' @inheritParams dp_survival
#' @param draws The number of draws.
#' @returns A data frame with `time`, `cause`, `estimate`, `std.error`, `conf.low` and `conf.high`,
#'   after any grouping columns. Past a last time that is censored, they are `NA`.
#' @examplesIf requireNamespace("survival", quietly = TRUE)
#' patients <- transform(survival::pbc, end = factor(status, 0:2, c("none", "transplant", "death")))
#' post <- dp_posterior(survival::Surv(time, end) ~ sex, patients)
#' dp_incidence(post, c(1000, 3000))
#' dp_contrast(post, "incidence", times = 3000)
#' plot(post)
#' @export
dp_incidence <- function(object, times, level = 0.95, draws = 4000,
                         threads = getOption("mc.cores", 2L), limits = "robust") {
  if (is_grouped(object)) {
    return(for_groups(object, function(one) {
      dp_incidence(one, times, level, draws, threads, limits)
    }))
  }
  check_dp(object)
  host <- new_host(threads, "Drawing")
  check_competing(object, host$call)
  times <- check_numbers(times, units = data_units(object))
  alpha <- tail_probability(level)
  robust <- check_limits(limits)
  draws <- check_count(draws)
  drawn <- bind_compiled("incidence", list(times = times), host$call)(host, object, draws, 1e-8)
  table <- summarise_draws_of(new_draws(drawn$values, drawn$allowances), alpha, robust)
  table$estimate <- ifelse(is.na(table$estimate), NA, as.vector(expected_incidence(object, times)))
  attr(table, "notes") <- c(
    attr(table, "notes"), entry_note(object, max(times)),
    paste("The estimates are exact. The other columns come from", draws, "draws.")
  )
  causes <- colnames(object$causes)
  at <- list(
    time = rep(times, length(causes)), cause = rep(factor(causes, causes), each = length(times))
  )
  as_dates(with_leading(at, table, estimate_columns), "time", data_units(object))
}

check_competing <- function(object, call) {
  if (is.null(object$causes)) {
    refuse(c(
      "{.arg object} must have competing risks, but has no causes.",
      i = "Give {.fn Surv} a factor as the status, whose first level is censoring."
    ), call)
  }
}

# Aalen and Johansen's estimate, with a column for each cause, if `more` were at risk throughout.
expected_incidence <- function(object, times, more = 0) {
  events <- tally_values(object)
  risk <- at_risk(object, events) + object$counts + more
  before <- cumprod(c(1, 1 - object$counts / risk))[seq_along(events)]
  sums <- apply(rbind(0, object$causes * (before / risk)), 2, cumsum)
  matrix(sums, length(events) + 1)[findInterval(times, events) + 1, , drop = FALSE]
}

# Causes at one time are drawn one after another, which gives their Dirichlet hazards.
incidence_cells <- function(object, times, call) {
  if (needs_weights(object)) {
    return(weighted_cells(object, times, FALSE, call))
  }
  events <- event_table(object)
  later <- object$causes %*% lower.tri(diag(ncol(object$causes)))
  cells <- list(
    end = events$time, inside = events$count, cause = events$cause,
    beyond = at_risk(object, events$time) + as.vector(later)
  )
  order <- order(events$time)
  c(
    lapply(cells, `[`, order[events$count[order] > 0]),
    list(horizon = hazard_cells(object, double(), FALSE, call)$horizon)
  )
}

# The core sums each cell's mass times its position, which here says whether it has the cause.
draw_incidence <- function(job, times) {
  object <- job$object
  causes <- colnames(object$causes)
  check_size(6 * job$draws * length(times) * length(causes), job$call)
  cells <- incidence_cells(object, times, job$call)
  cells$key <- cells$key %||% new_key()
  values <- do.call(cbind, lapply(seq_along(causes), function(k) {
    if (is.null(cells$entries)) {
      cells$position <- as.double(cells$cause == k)
    } else {
      cells$entries$positions <- as.double(cells$entries$causes == k)
    }
    pmin(draw_at_times(job$host, cells, times, job$draws)$moment, 1)
  }))
  labels <- paste0("incidence[", rep(causes, each = length(times)), ",", number_labels(times), "]")
  list(
    values = `colnames<-`(values, make.unique(labels)),
    allowances = incidence_allowances(object, times)
  )
}

# One more observation has this cause, at the start or just in time. Or it has another at the start,
# or none at all.
incidence_allowances <- function(object, times) {
  mean <- expected_incidence(object, times)
  waiting <- expected_incidence(object, times, 1)
  curves <- extreme_curves(object, times)
  n <- max(at_risk(object, c(-Inf, all_times(object)), TRUE))
  low <- pmin(waiting, mean * n / (n + 1))
  high <- pmax(waiting + curves$high$mean / (curves$left + 1), (n * mean + 1) / (n + 1))
  high[times <= first_entry(object)] <- 0
  lapply(seq_along(mean), function(j) matching_allowance(mean[j], c(low[j], high[j]), c(0, 1)))
}

# Fits from brms and rstanarm. A fit gives a record, which is plain data: its `values`, `chains`,
# total `log_lik`, and what its package says of the priors. A record gives a model, with no need of
# that package:
#   entries   a new_entry() for each prior that was read
#   unread    the names of the other priors
#   notes     on the variables that the entries derive
#   reported  the variables to show by default
#   gap       by draw, the fit's own log density less what the entries make it, of the size `total`
#   suspect   a known cause of a gap that is not constant, or NULL
#   hidden    the number of independent terms that the gap still holds, since they are not saved

is_model_fit <- function(x) {
  inherits(x, c("brmsfit", "stanreg", "bnprobust_record"))
}

record_fit <- function(fit, call, arg = "x") {
  if (inherits(fit, "bnprobust_record")) {
    return(fit)
  }
  draws <- read_draws(fit, call = call, arg = arg)
  if (!identical(fit$algorithm, "sampling")) {
    refuse_fit(paste("it was made by", fit$algorithm, "and not by sampling"), call)
  }
  record <- list(values = `rownames<-`(draws$values, NULL), chains = draws$chains)
  details <- if (inherits(fit, "brmsfit")) record_brms(fit, call) else record_rstanarm(fit, call)
  structure(c(record, details), class = "bnprobust_record")
}

refuse_fit <- function(reason, call) {
  refuse(c(
    "{.arg x} must be a fit whose priors can be read, but {reason}.",
    i = "Give them as {.arg prior}, on the variables that they apply to."
  ), call)
}

# The `law` of a `variable` that lies within `bounds`. `key` has the class, and whatever else a
# brms::prior() would pick it by. `values` are the draws, where the fit does not save them.
new_entry <- function(variable, law, key, bounds = c(-Inf, Inf), values = NULL, aliases = NULL) {
  blank <- list(class = "", coef = "", group = "", resp = "", dpar = "", nlpar = "")
  if (!is.null(law)) {
    list(
      variable = variable, law = within_bounds(law, bounds, NULL), bounds = bounds,
      key = utils::modifyList(blank, key), values = values, aliases = aliases
    )
  }
}

name_entries <- function(entries) {
  stats::setNames(entries, vapply(entries, `[[`, "", "variable"))
}

# The sum of a field over the `parts` that have it.
sum_field <- function(parts, field) {
  Reduce(`+`, lapply(parts, function(part) part[[field]] %||% 0), 0)
}

# The log prior of the entries at each draw, up to a constant.
entries_log_prior <- function(entries, values) {
  entries <- name_entries(entries)
  list_log_density(lapply(entries, `[[`, "law"), with_entries(values, entries))
}

with_entries <- function(values, entries) {
  cbind(values, do.call(cbind, lapply(entries, `[[`, "values")))
}

# The model, with its `draws`, derived variables included, and its `prior` as a list of laws.
read_fit <- function(fit, call, arg = "x") {
  record <- record_fit(fit, call, arg)
  model <- if (record$package == "brms") read_brms(record, call) else read_rstanarm(record, call)
  model$entries <- name_entries(model$entries)
  if (length(model$entries) == 0) {
    refuse_fit(paste("none of them is a plain density:", list_some(model$unread)), call)
  }
  checked <- gap_is_constant(model)
  if (!checked && length(model$unread) == 0) {
    reason <- "the priors and likelihood that it states do not add up to its own log density"
    refuse_fit(paste0(reason, model$suspect), call)
  }
  model$caveat <- if (length(model$unread) > 0) {
    paste0(
      "Priors that could not be read, and are left unchanged: ", list_some(model$unread, 8), ".",
      if (!checked) " Without them, the others cannot be checked against the fit's log density."
    )
  }
  model$draws <- `attr<-`(with_entries(record$values, model$entries), "nchains", record$chains)
  c(model, list(prior = lapply(model$entries, `[[`, "law"), record = record))
}

gap_is_constant <- function(model) {
  gap <- model$gap
  if (!all(is.finite(gap))) {
    return(FALSE)
  }
  # CmdStan writes its draws with as few as six digits.
  rounded <- all(abs(model$total - signif(model$total, 9)) <= 1e-14 * abs(model$total))
  tolerance <- if (rounded) 1e-4 * (10 + max(abs(model$total))) else 1e-6 + 1e-9 * max(abs(gap))
  if (model$hidden == 0) {
    return(width_of(gap) <= tolerance)
  }
  # Each hidden term falls short of its peak by about half a chi-squared. So the greatest gaps lie
  # close together, unless a misread prior blurs them.
  count <- min(length(gap), 10)
  reach <- stats::qchisq(min(0.99, 10 * count / length(gap)), model$hidden) / 2
  width_of(sort(gap, decreasing = TRUE)[seq_len(count)]) <= tolerance + reach
}

compare_fit <- function(fit, alternative, refit, settings) {
  call <- settings$call
  model <- read_fit(fit, call)
  settings$variable <- settings$variable %||% model$reported
  settings$log_lik <- settings$log_lik %||% model$record$log_lik
  settings$log_prior <- model$log_prior
  if (any(grepl("^(r_|b\\[.* )", colnames(model$draws)))) {
    settings$marginal_log_lik <- marginal_log_lik(model$draws, model$prior)
  }
  # A fit can be run again, so a shift is trusted only if two standard errors make 0.1 sd at most.
  settings$greatest_error <- 0.05
  alternatives <- if (!is.null(alternative)) read_fit_alternatives(alternative, model, call)
  compare <- function(alternatives, refit) {
    compare_read_priors(model$draws, model$prior, alternatives, refit, settings)
  }
  given <- if (!isTRUE(refit)) read_given_refits(refit, call)
  result <- compare(alternatives, given)
  check_refit_priors(given, model$prior, result$alternatives, call)
  if (isTRUE(refit)) {
    refits <- refit_unreliable(fit, model, result, call)
    if (length(refits$draws) > 0) {
      renewed <- c("comparisons", "priors")
      result[renewed] <- compare(refits$alternatives, refits$draws)[renewed]
    }
    for (name in names(refits$notes)) {
      result$comparisons[[name]]$notes <- c(refits$notes[[name]], result$comparisons[[name]]$notes)
    }
  }
  result$caveat <- model$caveat
  result$notes <- c(
    model$notes, result$notes,
    if (is.null(settings$log_lik)) "There is no diagnosis, as the fit gives no log likelihood."
  )
  result
}

# The intercept where the predictors are at their `means`, which are named by their slopes.
centred_intercept <- function(values, intercept, means) {
  if (all(c(intercept, names(means)) %in% colnames(values))) {
    drop(values[, intercept] + values[, as.character(names(means)), drop = FALSE] %*% c(means))
  }
}

centring_note <- "An intercept's prior is on its value where the predictors are at their means."

# Refits of a fit: those that are given, and those by the model's own update(), under the
# alternatives that reweighting cannot be trusted for.

# A fit becomes its draws, with the derived variables and its `prior` as an attribute.
read_given_refits <- function(refit, call) {
  if (is_model_fit(refit)) {
    model <- read_fit(refit, call, "refit")
    structure(model$draws, prior = model$prior)
  } else if (rlang::is_bare_list(refit)) {
    lapply(refit, read_given_refits, call)
  } else {
    refit
  }
}

# Draws that barely overlap the original ones cannot show that they had another prior, but a fit
# states its own. A log ratio with the standard deviation s moves a mean by about s sd at most, so
# rounded priors pass.
check_refit_priors <- function(refits, prior, alternatives, call) {
  if (!rlang::is_bare_list(refits)) refits <- stats::setNames(list(refits), names(alternatives)[1])
  for (name in intersect(names(refits), names(alternatives))) {
    draws <- refits[[name]]
    found <- attr(draws, "prior")
    if (is.null(found) || is_log_density(alternatives[[name]])) next
    wanted <- replace(prior, names(alternatives[[name]]), alternatives[[name]])
    for (variable in intersect(names(wanted), names(found))) {
      gap <- list_log_density(wanted[variable], draws) - list_log_density(found[variable], draws)
      if (!isTRUE(stats::sd(gap) <= 0.05)) {
        refuse(
          "{.arg refit} must be made under {.val {name}}, where {.val {variable}} has the prior
           {format_law(wanted[[variable]])}, but has {format_law(found[[variable]])}.",
          call
        )
      }
    }
  }
}

# By alternative: the refits' `draws`, `notes`, and all the `alternatives` as they were fitted.
refit_unreliable <- function(fit, model, result, call) {
  if (inherits(fit, "bnprobust_record")) {
    refuse("{.arg refit} must not be TRUE for a stored record, which has no model to run.", call)
  }
  refits <- list(draws = list(), notes = list(), alternatives = result$alternatives)
  reliable <- vapply(result$comparisons, function(one) one$overall$reliable, logical(1))
  for (name in names(which(!reliable))) {
    laws <- result$alternatives[[name]]
    laws <- if (!is_log_density(laws)) laws[changed_priors(model$prior, laws)]
    arguments <- if (!is.null(laws)) update_arguments(fit, model, laws)
    if (is.null(arguments)) {
      refits$notes[[name]] <- paste0(
        "it was not refitted, as it cannot be given to ", model$record$package, "'s update()."
      )
      next
    }
    other <- read_fit(update_fit(fit, arguments, name, call), call, "refit")
    refits$draws[[name]] <- other$draws
    # The refit is read as the fit was, so these are the priors that its draws really have.
    refits$alternatives[[name]] <- other$prior[changed_priors(model$prior, other$prior)]
    refits$notes[[name]] <- "the model was refitted under it."
  }
  refits
}

# Those that give these `laws` to the fit, or NULL if its package cannot.
update_arguments <- function(fit, model, laws) {
  if (inherits(fit, "stanreg")) {
    rstanarm_arguments(model, laws)
  } else {
    brms_arguments(fit, model, laws)
  }
}

update_fit <- function(fit, arguments, name, call = NULL) {
  arguments <- c(arguments, list(refresh = 0, seed = sample.int(.Machine$integer.max, 1)))
  withCallingHandlers(
    if (inherits(fit, "brmsfit")) {
      do.call(function(...) stats::update(fit, ...), arguments)
    } else {
      update_rstanarm(fit, arguments)
    },
    error = function(error) {
      refuse("{.arg x} could not be refitted under {.val {name}}.", call, parent = error)
    }
  )
}

# The call is run where the formula was written, on the data that the fit kept. rstanarm need not
# be attached there, though its functions call one another by name.
update_rstanarm <- function(fit, arguments) {
  again <- stats::update(fit, evaluate = FALSE)
  again[[1]] <- as.name(fit$stan_function)
  again$formula <- stats::formula(fit)
  if (is.data.frame(fit$data)) again$data <- quote(.data_of_fit)
  again <- as.call(c(as.list(again)[!names(again) %in% names(arguments)], arguments))
  functions <- mget(rstanarm_functions, asNamespace("rstanarm"))
  home <- environment(again$formula) %||% globalenv()
  eval(again, c(functions, list(.data_of_fit = fit$data)), home)
}

# Whether a law is truncated more tightly than the `bounds` of its parameter.
is_cut_within <- function(law, bounds) {
  whole <- if (law$family == "truncated") {
    law_ends(law$part)
  } else if (is_flat(law) || is_foreign(law)) {
    c(-Inf, Inf)
  } else {
    law_ends(law)
  }
  any(prior_ends(law) != c(max(whole[1], bounds[1]), min(whole[2], bounds[2])))
}

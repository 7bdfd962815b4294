# The priors of an rstanarm fit, after its autoscaling.

rstanarm_functions <- c("stan_glm", "stan_glm.nb", "stan_glmer", "stan_lmer", "stan_glmer.nb")

record_rstanarm <- function(fit, call) {
  if (!isTRUE(fit$stan_function %in% rstanarm_functions)) {
    refuse_fit(paste0("it is from ", fit$stan_function, "(), not stan_glm() or stan_glmer()"), call)
  }
  priors <- rstanarm::prior_summary(fit)
  # The fit's own draws leave out its log density, and the effects of a new group.
  all <- as.matrix(fit$stanfit)
  x <- as.matrix(rstanarm::get_x(fit))
  list(
    package = "rstanarm", priors = unclass(priors)[names(priors)],
    rotated = isTRUE(attr(priors, "QR")), means = colMeans(x) * !isTRUE(attr(priors, "sparse")),
    family = c(fit$family$family, fit$family$link), terms = fit$glmod$reTrms$cnms,
    new_groups = all[, grepl("_NEW_", colnames(all), fixed = TRUE), drop = FALSE],
    log_posterior = unname(all[, "log-posterior"]), weight = sum(fit$weights),
    log_lik = unname(rowSums(rstanarm::log_lik(fit)))
  )
}

read_rstanarm <- function(record, call) {
  values <- record$values
  slopes <- setdiff(names(record$means), "(Intercept)")
  aux <- setdiff(colnames(values)[!grepl("^(b|Sigma)\\[", colnames(values))], names(record$means))
  if (length(aux) > 1 || !all(slopes %in% colnames(values))) {
    refuse_fit(paste("it has parameters of an unknown kind:", list_some(aux)), call)
  }
  groups <- read_decov(record, aux)
  entries <- c(
    if ("(Intercept)" %in% names(record$means)) list(`(Intercept)` = rstanarm_intercept(record)),
    Map(rstanarm_slope, stats::setNames(nm = slopes), seq_along(slopes), list(record)),
    lapply(stats::setNames(nm = aux), rstanarm_aux, record), groups$entries
  )
  read <- lengths(entries) > 0
  log_prior <- entries_log_prior(entries[read], values) + groups$log_prior
  jacobians <- sum_field(entries, "jacobian")
  gap <- record$log_posterior - record$log_lik - log_prior - jacobians - groups$rest
  if (record$family[1] == "gaussian" && record$weight > 0) {
    # With weights, Stan's normal density has the root of sigma where log_lik() has sigma.
    rooted <- gap - record$weight / 2 * log(values[, aux])
    if (stats::sd(rooted) < stats::sd(gap)) gap <- rooted
  }
  list(
    entries = entries[read], unread = names(entries)[!read], hidden = groups$hidden,
    notes = c(if (any(record$means[slopes] != 0)) centring_note, groups$notes),
    reported = grep("^b\\[", colnames(values), value = TRUE, invert = TRUE), log_prior = log_prior,
    total = record$log_posterior, gap = gap,
    suspect = if (record$weight > 0 && identical(record$family, c("gaussian", "identity"))) {
      ": stan_glm() can sample a linear model without its weights"
    }
  )
}

# Of the coefficient `j`. NULL for a family that is not a plain density of it.
rstanarm_law <- function(prior, j = 1, student = stan_families$student_t) {
  if (is.na(prior$dist %||% NA)) {
    return(flat_law(c(-Inf, Inf)))
  }
  pick <- function(x) x[min(j, length(x))]
  scale <- pick(prior$adjusted_scale %||% prior$scale)
  switch(prior$dist,
    normal = new_law("normal", pick(prior$location), scale),
    student_t = student(pick(prior$df), pick(prior$location), scale),
    cauchy = student(1, pick(prior$location), scale),
    exponential = new_law("gamma", 1, if (length(scale) > 0) 1 / scale else prior$rate)
  )
}

# The draws are those of a polynomial of a standard normal, which is what Stan samples.
rstanarm_slope <- function(name, j, record) {
  law <- if (!record$rotated) rstanarm_law(record$priors[["prior"]], j, polynomial_t_law)
  entry <- new_entry(name, law, list(class = "b", coef = name))
  if (!is.null(law[["stan"]])) {
    x <- record$values[, name]
    normal <- stats::qnorm(pmin(law$tail(x, TRUE), law$tail(x, FALSE)))
    entry$jacobian <- stats::dnorm(normal, log = TRUE) - law$log_density(x)
  }
  entry
}

# Under other links the intercept is shifted, by an amount that is not saved, to keep means valid.
rstanarm_intercept <- function(record) {
  family <- record$family
  plain <- family[1] == "gaussian" || (family[1] == "binomial") != (family[2] == "log")
  means <- record$means[names(record$means) != "(Intercept)"]
  variable <- utils::tail(make.unique(c(colnames(record$values), "Intercept")), 1)
  new_entry(
    variable, if (plain) rstanarm_law(record$priors$prior_intercept), list(class = "Intercept"),
    values = centred_intercept(record$values, "(Intercept)", means), aliases = "(Intercept)"
  )
}

# A normal or t starts at its location.
rstanarm_aux <- function(name, record) {
  law <- rstanarm_law(record$priors$prior_aux)
  if (is.null(law)) {
    return(NULL)
  }
  start <- if (law$family %in% c("normal", "student_t")) mode_of(law) else 0
  entry <- new_entry(
    name, within_bounds(law, c(start, Inf), NULL), list(class = name), c(0, Inf), aliases = "aux"
  )
  c(entry, list(jacobian = log(record$values[, name] - start)))
}

# The arguments of update() that give these `laws` to their entries, or NULL if rstanarm cannot.
rstanarm_arguments <- function(model, laws) {
  all <- replace(model$prior, names(laws), laws)
  classes <- vapply(model$entries, function(entry) entry$key$class, "")
  roles <- ifelse(classes %in% c("sd", "tau", "L"), "prior_covariance", "prior_aux")
  roles[classes == "b"] <- "prior"
  roles[classes == "Intercept"] <- "prior_intercept"
  changed <- unique(roles[names(all) %in% names(laws)])
  arguments <- lapply(stats::setNames(nm = changed), function(role) {
    if (role == "prior_covariance") {
      write_decov(all[roles == role], model$record)
    } else {
      write_rstanarm_prior(all[roles == role], role == "prior_aux")
    }
  })
  if (!any(vapply(arguments, isFALSE, logical(1)))) arguments
}

# One prior for all of these `laws`: NULL if they are flat, and FALSE if there is none.
write_rstanarm_prior <- function(laws, positive) {
  if (any(vapply(laws, is_cut_within, logical(1), c(if (positive) 0 else -Inf, Inf)))) {
    return(FALSE)
  }
  if (all(vapply(laws, is_flat, logical(1)))) {
    return(NULL)
  }
  parts <- lapply(unname(laws), function(law) {
    law <- if (law$family == "truncated") law$part else law
    law[["stan"]] %||% list(name = law$family, numbers = law$parameters)
  })
  family <- unique(vapply(parts, `[[`, "", "name"))
  p <- if (length(family) == 1) do.call(rbind, lapply(parts, `[[`, "numbers"))
  starts_at <- function(location) !positive || location == 0
  switch(if (is.null(p)) "mixed" else family,
    normal = if (starts_at(p[1, 1])) rstanarm::normal(p[, 1], p[, 2], autoscale = FALSE),
    student_t = if (starts_at(p[1, 2])) rstanarm::student_t(p[, 1], p[, 2], p[, 3], FALSE),
    gamma = if (positive && p[1, 1] == 1) rstanarm::exponential(p[1, 2], autoscale = FALSE)
  ) %||% FALSE
}
